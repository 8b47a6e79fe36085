"""A memory is a note on no item. So it is signed, reviewed, redacted and withdrawn as a note is.

In place of an item's id it has a shelf: `*` for the workspace, or `*ID` for the subtree of an item.
No item can have such an id. A key supersedes, and a rejection bars a text, on one shelf.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from workseal.refusals import Checks, Code, Obstacle, invalid
from workseal.rules import values
from workseal.rules.config.model import Approval
from workseal.rules.events import Event, EventKind, last_of
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.work import overlaps
from workseal.rules.work.notes import Decision, Note

LONGEST = 4_000
MOST_PINNED = 5
MARKING = (
    EventKind.NOTE_REVIEWED,
    EventKind.NOTE_FORGOTTEN,
    EventKind.NOTE_PINNED,
    EventKind.NOTE_OUTDATED,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory(Note):
    id_prefix: ClassVar[str] = "m-"

    paths: tuple[str, ...] = ()
    learnt_on: str | None = None  # The item that its author held.
    by_person: bool = False  # One with MAINTAIN, whose word needs nobody's approval.
    # The events that reviewed, forgot, pinned or outdated it. No item's history has them.
    event_seqs: tuple[int, ...] = ()
    forgotten_seq: int | None = None
    pinned_seq: int | None = None
    outdated_seq: int | None = None

    @property
    def subject_id(self) -> str | None:
        """The top of its subtree."""
        return self.item_id.removeprefix("*") or None

    @property
    def more_facts(self) -> dict[str, Any]:
        return {"paths": self.paths, "learntOn": self.learnt_on, "byPerson": self.by_person}


def shelf(under: str | None) -> str:
    return f"*{under or ''}"


def is_memory_id(note_id: str) -> bool:
    return note_id.startswith(Memory.id_prefix)


def is_a_memory(memory_id: str, mutation: str) -> Obstacle:
    """For a mutation that answers with a note on an item."""
    return Obstacle(Code.NOT_FOUND, f"{memory_id} is a memory.", f"Use {mutation}.", (memory_id,))


def check_memory(at: str, key: str | None, body: str, paths: Sequence[str]) -> Checks:
    return [
        values.short_text(f"{at}key", key),
        values.short_text(f"{at}body", body, LONGEST)
        if body.strip()
        else invalid(f"{at}body", "is blank", "Say what was learnt."),
        overlaps.check_paths(f"{at}paths", paths),
    ]


def marked(memory: Memory, events: Sequence[Event]) -> Memory:
    return replace(memory, **marks(events))


def marks(events: Sequence[Event]) -> dict[str, Any]:
    """The fields that a memory's later events set. Those that were withdrawn leave no mark."""
    trusted = [event for event in events if event.attribution.trusted]
    forgotten = last_of(trusted, EventKind.NOTE_FORGOTTEN)
    pinned = last_of(trusted, EventKind.NOTE_PINNED)
    outdated = last_of(trusted, EventKind.NOTE_OUTDATED)
    return {
        "event_seqs": tuple(event.seq for event in events),
        "forgotten_seq": forgotten.seq if forgotten else None,
        "pinned_seq": pinned.seq if pinned and pinned.detail["pinned"] else None,
        "outdated_seq": outdated.seq if outdated else None,
    }


def is_stale(note: Note) -> bool:
    return isinstance(note, Memory) and note.outdated_seq is not None


def is_outdated_by(paths: Sequence[str], files: Sequence[str]) -> bool:
    return bool(overlaps.overlaps(paths, [overlaps.Pending("", True, (), files)]))


def is_about(paths: Sequence[str], item_paths: Sequence[str]) -> bool:
    return bool(overlaps.overlaps(paths, [overlaps.Pending("", False, item_paths, ())]))


def awaits_approval(memory: Memory, approval: Approval) -> bool:
    """Whether the configuration keeps it out of briefings for now."""
    if approval is Approval.NONE or memory.by_person or memory.pinned_seq:
        return False
    is_enough = bool(memory.reviewed_by_person) or approval is not Approval.PERSON
    return not (memory.decision is Decision.APPROVE and is_enough)


def may_retire(actor: Actor, memory: Memory, author: Actor | None, doing: str) -> Obstacle | None:
    """Whoever finds a memory wrong may supersede or forget it.

    It takes MAINTAIN if the memory is pinned or approved, or if its author has MAINTAIN and didn't
    just import it. Anyone may supersede one that is already forgotten.
    """
    if memory.forgotten_seq:
        return None
    doing = f"{doing} {memory.id}"
    if memory.pinned_seq or memory.decision is Decision.APPROVE:
        return needs(actor, Access.MAINTAIN, f"{doing}, which is pinned or approved,", memory.id)
    if author is None or memory.import_key or not author.has(Access.MAINTAIN):
        return None
    return needs(actor, Access.MAINTAIN, f"{doing}, which is by {author.name},", memory.id)


def is_retired(memory: Memory) -> Obstacle | None:
    if not (memory.forgotten_seq or memory.superseded_by_id or memory.redacted):
        return None
    why = f"superseded by {memory.superseded_by_id}" if memory.superseded_by_id else "retired"
    remedy = "`workseal memories` lists those in force."
    return Obstacle(Code.CONFLICT, f"{memory.id} is {why}.", remedy, (memory.id,))


def no_room_to_pin(pinned_ids: Sequence[str]) -> Obstacle | None:
    if len(pinned_ids) < MOST_PINNED:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{MOST_PINNED} memories are pinned already: {', '.join(pinned_ids)}.",
        remedy="Unpin one. Every briefing has all that are pinned.",
        ids=tuple(pinned_ids),
    )
