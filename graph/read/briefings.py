"""What a briefing reads: of each kind of record, those that matter most, and how many there are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from workseal.graph.read.lookups import Lookup
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.kinds import TASK_STATES
from workseal.rules.fleet.briefing_content import Inherited, host_notes

T = TypeVar("T")

Group = tuple[str, ...]  # The ids of items whose records are read as one list.


@dataclass(frozen=True, slots=True)
class Selection(Generic[T]):
    records: list[T]
    total: int
    withheld: int


@dataclass(frozen=True, eq=False)
class Kind(Generic[T]):
    query: str
    decode: Callable[[Any], T]
    noun: str  # What a briefing calls one that is withheld.

    async def read(self, view: View, limit: int, groups: Sequence[Group]) -> list[Selection[T]]:
        found = {
            tuple(row["group"]): Selection(
                [*map(self.decode, row["records"])], row["total"], row["withheld"]
            )
            for row in await view.rows(self.query, groups=groups, limit=limit)
        }
        return [found[group] for group in groups]


def _inherited(rows: list[Any]) -> list[Inherited]:
    states = ((TASK_STATES.codec.decode(row), is_in_scope) for row, is_in_scope in rows)
    return [
        Inherited(state.item_id if is_in_scope else None, note)
        for state, is_in_scope in states
        for note in host_notes(state)
    ]


NOTES = Kind("briefings/notes", decoding.note, "note")
ADVICE = Kind(
    "briefings/advice", lambda pair: (decoding.event(pair[0]), bool(pair[1])), "inbox note"
)
RECENT_MOVES = Kind("briefings/recent_moves", decoding.event, "move")
BLOCKERS = Kind("briefings/blockers", decoding.item, "blocker")
SUMMARIES = Lookup("briefings/summaries", lambda rows: [decoding.event(row) for row in rows])
INHERITED = Lookup("briefings/states_above", _inherited)
