"""What a briefing reads: of each kind of record, those that matter most, and how many there are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.kinds import TASK_STATES
from workseal.records.rows import Row, maybe
from workseal.rules.events import Event
from workseal.rules.fleet.briefing_content import Inherited, ItemRecords, host_notes
from workseal.rules.fleet.task_states import TaskState
from workseal.rules.trust.actors import Actor
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Selection(Generic[T]):
    records: Sequence[T] = ()
    total: int = 0
    withheld: int = 0


@dataclass(frozen=True, slots=True)
class Surroundings:
    ancestors: Sequence[ItemRecords | None] = ()  # Nearest first. None for one that is withheld.
    notes: Selection[Note] = field(default_factory=Selection)
    moves: Selection[Event] = field(default_factory=Selection)
    advice: Selection[tuple[Event, bool]] = field(default_factory=Selection)  # And if it was read.
    blockers: Selection[Item] = field(default_factory=Selection)
    blocker_notes: Selection[Note] = field(default_factory=Selection)
    summaries: Sequence[Event] = ()  # The blockers' last moves.
    state: TaskState | None = None
    inherited: Sequence[Inherited] = ()
    authors: Sequence[Actor] = ()  # Of most of those records.


async def surroundings(view: View, most: int, ids: Sequence[str]) -> list[Surroundings]:
    """With at most `most` records of each kind. An item that was just deleted has none."""
    rows = await view.rows("briefings/surroundings", keys=ids, limit=most)
    found = {row["key"]: _decoded(row["record"]) for row in rows}
    return [found.get(item_id) or Surroundings() for item_id in ids]


def _decoded(row: Row) -> Surroundings:
    states = ((TASK_STATES.codec.decode(each), is_seen) for each, is_seen in row["states_above"])
    return Surroundings(
        ancestors=[maybe(_with_text, each) for each in row["ancestors"]],
        notes=_selection(row["notes"], decoding.note),
        moves=_selection(row["moves"], decoding.event),
        advice=_selection(row["advice"], lambda pair: (decoding.event(pair[0]), bool(pair[1]))),
        blockers=_selection(row["blockers"], decoding.item),
        blocker_notes=_selection(row["blocker_notes"], decoding.note),
        summaries=[*map(decoding.event, row["summaries"])],
        state=maybe(TASK_STATES.codec.decode, row["state"]),
        inherited=[
            Inherited(state.item_id if is_seen else None, note)
            for state, is_seen in states
            for note in host_notes(state)
        ],
        authors=[*map(decoding.actor, row["authors"])],
    )


def _with_text(pair: list[Row]) -> ItemRecords:
    return ItemRecords(decoding.item(pair[0]), decoding.item_text(pair[1]))


def _selection(row: Row, decode: Callable[[Any], T]) -> Selection[T]:
    return Selection([*map(decode, row["records"])], row["total"], row["withheld"])
