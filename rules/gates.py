"""Gates: a move held back until its keepers approve, or report that an outside condition holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from workseal.rules import values
from workseal.rules.actors import Access, Actor
from workseal.rules.items import Item
from workseal.rules.refusals import Code, Obstacle, invalid, listed, too_large
from workseal.rules.roles import FORWARD, Role, Trigger
from workseal.rules.trust import Attribution

MOST_GATES = 100
MOST_KEEPERS = 100


class GateKind(StrEnum):
    APPROVAL = "APPROVAL"
    EXTERNAL = "EXTERNAL"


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


def counted(gate: Gate, item: Item) -> list[Pass]:
    """Approving the work and then doing it is still approving one's own. Leave to start is not."""
    if gate.kind is GateKind.EXTERNAL or gate.before is Trigger.START:
        return list(gate.passes)
    return [given for given in gate.passes if given.party not in item.workers]


def is_open(gate: Gate, item: Item) -> bool:
    return not gate.attribution.trusted or len(counted(gate, item)) >= gate.needed


def holds_back(gate: Gate, item: Item, trigger: Trigger) -> bool:
    """A closed gate stops its own trigger and each later one, wherever the item has got to."""
    return FORWARD.index(gate.before) <= FORWARD.index(trigger) and not is_open(gate, item)


def voided(gate: Gate) -> Gate | None:
    """What reopening an item, or returning it from review, makes of a gate; None if no change."""
    return replace(gate, passes=()) if gate.kind is GateKind.APPROVAL and gate.passes else None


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


def may_pass(
    gate: Gate, item: Item, holder: Actor | None, actor: Actor, evidence: str | None
) -> Obstacle | None:
    if actor.id not in gate.keeper_ids:
        message = f"{actor.name} is not a keeper of the gate {gate.id}."
        return Obstacle(Code.FORBIDDEN, message, "Ask one of its keepers.", (gate.id,))
    if gate.kind is GateKind.EXTERNAL:
        is_blank = not (evidence and evidence.strip())
        remedy = "Say what shows that the condition holds, such as a build's address."
        return invalid("evidence", "is needed for an EXTERNAL gate", remedy) if is_blank else None
    is_working = holder is not None and holder.party == actor.party and item.role is not Role.REVIEW
    if is_working or actor.party in item.workers:
        message = f"{actor.name} worked on {item.id}, and so can't approve it."
        remedy = "Ask another keeper, or have a maintainer replace the gate."
        return Obstacle(Code.FORBIDDEN, message, remedy, (gate.id,))
    return None
