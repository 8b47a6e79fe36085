"""Chooses the memories and earlier notes that a briefing brings, and words their entries."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from workseal.rules.fleet.briefings import Entry, Rank, Section, named
from workseal.rules.memory.memories import Memory, is_stale
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.notes import Note

MOST_MEMORIES = 8  # Besides those that are pinned.
MOST_NOTES = 5


class Why(Enum):
    """Why a briefing brings it."""

    PINNED = "pinned"
    PATHS = "about this item's paths"
    LEARNT_HERE = "learnt on this item"
    WORDS = "on a like subject"
    UPSTREAM = "from work that this item rests on"
    SUBTREE = "kept for this subtree"


class Lesson(NamedTuple):
    note: Note
    why: Why

    @property
    def is_stale(self) -> bool:
        return is_stale(self.note)


@dataclass(frozen=True, slots=True)
class Lessons:
    brought: Sequence[Lesson] = ()
    left_out: int = 0  # Those that fit too.


def chosen(fitting: Sequence[Lesson], told: Collection[str]) -> Lessons:
    """`fitting` has the best first. `told` are in the briefing already.

    Each text is brought once, since agents that learn the same thing often each record it.
    """
    unique: dict[str, Lesson] = {}
    for lesson in sorted(fitting, key=lambda each: each.is_stale and each.why is not Why.PINNED):
        if lesson.note.id not in told:
            unique.setdefault(" ".join(lesson.note.body.casefold().split()), lesson)
    pinned = [each for each in unique.values() if each.why is Why.PINNED]
    others = [each for each in unique.values() if each.why is not Why.PINNED]
    memories = [each for each in others if isinstance(each.note, Memory)]
    notes = [each for each in others if not isinstance(each.note, Memory)]
    brought = [*pinned, *memories[:MOST_MEMORIES], *notes[:MOST_NOTES]]
    return Lessons(brought, len(unique) - len(brought))


def lesson_entries(lessons: Lessons, by: Callable[[Attribution], str]) -> Iterator[Entry]:
    for lesson in lessons.brought:
        note, section = lesson.note, Section.LEARNT_ELSEWHERE
        key = f" {named(note.key)}" if note.key else ""
        is_memory = isinstance(note, Memory)
        parts = [
            f"Memory {note.id}{key}" if is_memory else f"Note {note.id}{key} on {note.item_id}",
            lesson.why.value,
            f"written {note.created_at:%Y-%m-%d}",
            *(["stale: its files have changed since"] if lesson.is_stale else []),
            *([f"review {note.decision}"] if note.decision else []),
            by(note.attribution),
        ]
        rank = Rank.CORE if lesson.why is Why.PINNED else Rank.CONTEXT
        yield Entry(section, " · ".join(parts), note.body, rank, note.attribution.seq, note.id)
