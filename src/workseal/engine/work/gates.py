"""Adding, passing and removing gates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want, want_actors
from workseal.engine.situations import situation_of
from workseal.records.kinds import GATES
from workseal.refusals import Checks, Refusal, not_found, require
from workseal.rules import values
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access
from workseal.rules.work import gates, items
from workseal.rules.work.gates import Gate, GateKind, Pass
from workseal.rules.work.roles import Trigger


@dataclass(frozen=True)
class AddGate(Command[str]):
    """Returns the gate's id."""

    item_id: str
    kind: GateKind
    label: str
    keepers: Sequence[str]  # By DID or by name.
    before: Trigger = Trigger.START
    needed: int | None = None  # By default, a pass from each party among the keepers.

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return gates.check_gate(self.label, self.before, self.keepers)

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item_id) | want_actors(*self.keepers)

    async def apply(self, change: Change) -> str:
        item = await change.item(self.item_id)
        found = {name: await change.state.actor_called(name) for name in self.keepers}
        require(*(not_found("actor", name) for name, keeper in found.items() if keeper is None))
        keepers = {keeper.id: keeper for keeper in found.values() if keeper}
        parties = {keeper.party for keeper in keepers.values()}
        needed = len(parties) if self.needed is None else self.needed
        require(*gates.can_be_kept(item, list(keepers.values()), needed))

        by = change.next_attribution
        gate = Gate(
            f"g-{by.seq}", item.id, self.kind, self.label, self.before, tuple(keepers), needed, by
        )
        facts = {
            "gateId": gate.id,
            "kind": gate.kind,
            "before": gate.before,
            "keepers": gate.keeper_ids,
            "needed": needed,
        }
        change.log(EventKind.GATE_ADDED, item.id, facts, {"label": gate.label})
        change.state.put(GATES, gate)
        return gate.id


@dataclass(frozen=True)
class PassGate(Command[None]):
    id: str
    evidence: str | None = None

    access = Access.WORK

    def check(self) -> Checks:
        return [values.long_text("evidence", self.evidence)]

    def prefetch(self) -> Wanted:
        return want(GATES, self.id)

    async def apply(self, change: Change) -> None:
        keeper, gate = change.actor, await _gate(change, self.id)
        require(None if gate.attribution.trusted else items.withheld(gate.id))
        situation = await situation_of(change.state, gate.item_id)
        passed_by = {each.party for each in gates.given(gate, situation.item)}
        if keeper.id in gate.keeper_ids and keeper.party in passed_by:
            return
        require(gates.may_pass(gate, keeper, self.evidence, is_worker=situation.is_worker(keeper)))
        text = {"evidence": self.evidence} if self.evidence else None
        event = change.log(EventKind.GATE_PASSED, gate.item_id, {"gateId": gate.id}, text)
        change.state.put(GATES, replace(gate, passes=(*gate.passes, Pass(event.seq, keeper.party))))


@dataclass(frozen=True)
class RemoveGate(Command[int]):
    """Returns the number of its event."""

    id: str

    access = Access.MAINTAIN

    def prefetch(self) -> Wanted:
        return want(GATES, self.id)

    async def apply(self, change: Change) -> int:
        gate = await _gate(change, self.id)
        change.state.remove(GATES, gate)
        return change.log(EventKind.GATE_REMOVED, gate.item_id, {"gateId": gate.id}).seq


def void_passes(change: Change, passed: Iterable[Gate]) -> None:
    for gate in passed:
        if gate.passes:
            change.log(EventKind.GATE_VOIDED, gate.item_id, {"gateId": gate.id})
            change.state.put(GATES, replace(gate, passes=()))


async def _gate(change: Change, gate_id: str) -> Gate:
    gate = await change.state.find(GATES, gate_id)
    if gate and await change.item_or_none(gate.item_id):
        return gate
    raise Refusal(not_found("gate", gate_id))
