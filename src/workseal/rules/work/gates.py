"""Gates: a move held back until its keepers approve, or report that an outside condition holds."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from workseal.refusals import Cause, Code, Obstacle, invalid, listed, too_large
from workseal.rules import values
from workseal.rules.events import Event, EventKind, PartyOf, last_of
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item
from workseal.rules.work.roles import FORWARD, Trigger

MOST_GATES = 100
MOST_KEEPERS = 100


class GateKind(StrEnum):
    APPROVAL = "APPROVAL"
    EXTERNAL = "EXTERNAL"


class _Demands(NamedTuple):
    """What a kind of gate asks of a pass."""

    independence: bool  # Its keeper must not have worked on the item.
    evidence: bool


_DEMANDS = {
    GateKind.APPROVAL: _Demands(independence=True, evidence=False),
    GateKind.EXTERNAL: _Demands(independence=False, evidence=True),
}


@dataclass(frozen=True, slots=True)
class Pass:
    seq: int  # Its event, which has the attribution and the evidence.
    party: str


@dataclass(frozen=True, slots=True)
class Gate:
    id: str
    item_id: str
    kind: GateKind
    label: str
    before: Trigger
    keeper_ids: tuple[str, ...]
    needed: int
    attribution: Attribution
    passes: tuple[Pass, ...] = ()


def folded(events: Sequence[Event], party_of: PartyOf) -> Gate | None:
    """The gate that these events leave, without the passes that were withdrawn or voided."""
    added = last_of(events, EventKind.GATE_ADDED)
    if added is None or is_removed(events):
        return None
    voided = last_of(events, EventKind.GATE_VOIDED)
    passes = (
        Pass(event.seq, party_of(event))
        for event in events
        if event.kind == EventKind.GATE_PASSED and event.attribution.trusted
        if voided is None or event.seq > voided.seq
    )
    detail = added.detail
    return Gate(
        id=detail["gateId"],
        item_id=added.item_id or "",
        kind=GateKind(detail["kind"]),
        label=detail["label"],
        before=Trigger(detail["before"]),
        keeper_ids=tuple(detail["keepers"]),
        needed=detail["needed"],
        attribution=added.attribution,
        passes=tuple(passes),
    )


def is_removed(events: Sequence[Event]) -> bool:
    last = last_of(events, EventKind.GATE_REMOVED, EventKind.GATE_RESTORED)
    return last is not None and last.kind == EventKind.GATE_REMOVED


def should_come_back(events: Sequence[Event]) -> bool:
    """Whether the gate is removed, though every removal of it has been withdrawn."""
    removals = (event for event in events if event.kind == EventKind.GATE_REMOVED)
    return is_removed(events) and not any(event.attribution.trusted for event in removals)


def given(gate: Gate, item: Item) -> list[Pass]:
    """The passes that were given in the item's present round of work.

    RETURN and REOPEN void a gate's passes. But a gate may have missed that, if it was restored
    later or stored by format 1. The passes of a gate before START count in every round.
    """
    since = 0 if gate.before is Trigger.START else item.round_seq
    return [each for each in gate.passes if each.seq > since]


def counted(gate: Gate, item: Item, workers: Container[str]) -> list[Pass]:
    """The passes that count.

    An approval by someone who worked on the item is ignored, except on a gate before START.
    """
    if not approves_the_work(gate):
        return given(gate, item)
    return [each for each in given(gate, item) if each.party not in workers]


def is_open(gate: Gate, item: Item, workers: Container[str]) -> bool:
    return not gate.attribution.trusted or len(counted(gate, item, workers)) >= gate.needed


def holds_back(gate: Gate, item: Item, workers: Container[str], trigger: Trigger) -> bool:
    """A closed gate stops its own trigger and each later one, whatever the item's role."""
    is_due = FORWARD.index(gate.before) <= FORWARD.index(trigger)
    return is_due and not is_open(gate, item, workers)


def stops_start(gate: Gate, item: Item) -> bool:
    return holds_back(gate, item, (), Trigger.START)


def approves_the_work(gate: Gate) -> bool:
    """Whether its keepers judge the work, rather than allow it to begin or report a fact."""
    return _DEMANDS[gate.kind].independence and gate.before is not Trigger.START


def check_gate(label: str, before: Trigger, keepers: Sequence[str]) -> list[Obstacle | None]:
    return [
        values.short_text("input.label", label),
        None if before in FORWARD else invalid("input.before", "must be START, SUBMIT or COMPLETE"),
        None if keepers else invalid("input.keepers", "is empty"),
        too_large("input.keepers", f"{MOST_KEEPERS} actors")
        if len(keepers) > MOST_KEEPERS
        else None,
    ]


def can_be_kept(item: Item, keepers: Sequence[Actor], needed: int) -> list[Obstacle | None]:
    readers = [keeper.name for keeper in keepers if not keeper.has(Access.WORK)]
    return [
        values.within("input.needed", needed, 1, len({keeper.party for keeper in keepers})),
        invalid("input.keepers", f"names {listed(readers)}, who can only read")
        if readers
        else None,
        too_large(item.id, f"{MOST_GATES} gates", "Remove one.")
        if item.gates >= MOST_GATES
        else None,
    ]


def may_pass(gate: Gate, actor: Actor, evidence: str | None, *, is_worker: bool) -> Obstacle | None:
    if actor.id not in gate.keeper_ids:
        message = f"{actor.name} is not a keeper of the gate {gate.id}."
        return Obstacle(Code.FORBIDDEN, message, "Ask one of its keepers.", (gate.id,))
    demands = _DEMANDS[gate.kind]
    if demands.evidence and not (evidence and evidence.strip()):
        remedy = "Say what shows that the condition holds, such as a build's address."
        return invalid("evidence", f"is needed for an {gate.kind} gate", remedy)
    if demands.independence and is_worker:
        message = f"{actor.name} worked on {gate.item_id}, and so can't approve it."
        remedy = "Ask another keeper, or have a maintainer replace the gate."
        return Obstacle(Code.FORBIDDEN, message, remedy, (gate.id,), cause=Cause.OWN_WORK)
    return None
