"""Adding, passing and removing gates."""

from strawberry import ID

from workseal.engine.work.gates import AddGate, PassGate, RemoveGate
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules import events
from workseal.rules.work import gates
from workseal.rules.work.roles import Trigger
from workseal.schema.context import Info
from workseal.schema.events import Event
from workseal.schema.gates import Gate, GateInput


@mutation(Gate, AddGate)
async def add_gate(info: Info, input: GateInput) -> gates.Gate:
    """Hold back a forward move of one item, and each later one, until its keepers pass the gate.
    One before START also keeps the item and all below it from being ready."""
    before = input.before or Trigger.START
    command = AddGate(input.item_id, input.kind, input.label, input.keepers, before, input.needed)
    done = await send(info, command)
    return await done.record(lookups.GATE, done.result)


@mutation(Gate, PassGate)
async def pass_gate(info: Info, id: ID, evidence: str | None = None) -> gates.Gate:
    """As one of its keepers, approve, or report with `evidence` that the outside condition holds.
    Nobody approves an item that they worked on. Harmless to repeat."""
    return await (await send(info, PassGate(id, evidence))).record(lookups.GATE, id)


@mutation(Event, RemoveGate)
async def remove_gate(info: Info, id: ID) -> events.Event:
    """Take a gate away, passed or not."""
    done = await send(info, RemoveGate(id))
    return await done.record(lookups.EVENT, done.result)
