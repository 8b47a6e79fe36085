"""Adding, passing and removing gates."""

from dataclasses import replace

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.graph.read import lookups
from workseal.refusals import Refusal, not_found, require
from workseal.resolvers.roots import mutation, write
from workseal.rules import events, values
from workseal.rules.trust.actors import Access
from workseal.rules.work import gates, items
from workseal.rules.work.gates import Pass
from workseal.rules.work.roles import Trigger
from workseal.schema.context import Info
from workseal.schema.events import Event
from workseal.schema.gates import Gate, GateInput


@mutation(Gate, Access.MAINTAIN)
async def add_gate(info: Info, input: GateInput) -> gates.Gate:
    """Hold back a forward move of one item, and each later one, until its keepers pass the gate.
    One before START also keeps the item and all below it from being ready."""
    before, names = input.before or Trigger.START, input.keepers
    require(*gates.check_gate(input.label, before, names))

    async def apply(change: Change) -> str:
        graph = change.graph
        item = await change.item(input.item_id)
        found = {name: graph.actor_called(name) for name in names}
        require(*(not_found("actor", name) for name, keeper in found.items() if keeper is None))
        keepers = {keeper.id: keeper for keeper in found.values() if keeper}
        parties = {keeper.party for keeper in keepers.values()}
        needed = len(parties) if input.needed is None else input.needed
        require(*gates.can_be_kept(item, list(keepers.values()), needed))

        by = change.next_attribution
        gate = gates.Gate(
            f"g-{by.seq}", item.id, input.kind, input.label, before, tuple(keepers), needed, by
        )
        facts = {
            "gateId": gate.id,
            "kind": gate.kind,
            "before": before,
            "keepers": gate.keeper_ids,
            "needed": needed,
        }
        change.log("gate.added", item.id, facts, {"label": gate.label})
        graph.gates.put(gate.id, gate)
        return gate.id

    keepers = want_all(Fact.ACTOR, names) | want_all(Fact.ACTOR_NAME, names)
    done = await write(info, apply, want(Fact.ITEM, input.item_id) | keepers)
    return await done.record(lookups.GATE, done.result)


@mutation(Gate, Access.WORK)
async def pass_gate(info: Info, id: ID, evidence: str | None = None) -> gates.Gate:
    """As one of its keepers, approve, or report with `evidence` that the outside condition holds.
    Nobody approves an item that they worked on. Harmless to repeat."""
    require(values.long_text("evidence", evidence))

    async def apply(change: Change) -> None:
        graph, keeper = change.graph, change.actor
        gate = await _gate(change, id)
        require(None if gate.attribution.trusted else items.withheld(id))
        facts = await graph.item_facts(gate.item_id)
        parties = {given.party for given in gates.given(gate, facts.item)}
        if keeper.id in gate.keeper_ids and keeper.party in parties:
            return
        require(gates.may_pass(gate, keeper, evidence, is_worker=facts.is_worker(keeper)))
        text = {"evidence": evidence} if evidence else None
        event = change.log("gate.passed", gate.item_id, {"gateId": id}, text)
        graph.gates.put(id, replace(gate, passes=(*gate.passes, Pass(event.seq, keeper.party))))

    return await (await write(info, apply, want(Fact.GATE, id))).record(lookups.GATE, id)


@mutation(Event, Access.MAINTAIN)
async def remove_gate(info: Info, id: ID) -> events.Event:
    """Take a gate away, passed or not."""

    async def apply(change: Change) -> int:
        gate = await _gate(change, id)
        change.graph.gates.put(id, None)
        return change.log("gate.removed", gate.item_id, {"gateId": id}).seq

    done = await write(info, apply, want(Fact.GATE, id))
    return await done.record(lookups.EVENT, done.result)


async def _gate(change: Change, gate_id: str) -> gates.Gate:
    if (gate := change.graph.gates.get(gate_id)) and await change.find(gate.item_id):
        return gate
    raise Refusal(not_found("gate", gate_id))
