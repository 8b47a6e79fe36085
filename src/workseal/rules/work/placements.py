"""Where items were in the hierarchy when an event happened."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Placement(NamedTuple):
    seq: int  # The event that created or moved the item.
    parent_id: str | None


@dataclass(frozen=True, slots=True)
class Placements:
    by_item: Mapping[str, Sequence[Placement]]  # Oldest first.

    def was_within(self, item_id: str, seq: int, tops: Collection[str]) -> bool:
        """Whether the item was at or below each of `tops`, just before that event or just after.

        So a move belongs both to the place that it left and to the one that it entered.
        """
        return any(self._line(item_id, at).issuperset(tops) for at in (seq, seq - 1))

    def _line(self, item_id: str | None, seq: int) -> set[str]:
        line = set[str]()
        while item_id is not None and item_id not in line:
            line.add(item_id)
            item_id = self._parent(item_id, seq)
        return line

    def _parent(self, item_id: str, seq: int) -> str | None:
        """A plan may log a child before its parent, which then counts as where it will be made."""
        if not (history := self.by_item.get(item_id)):
            return None
        return history[max(0, bisect_right(history, seq, key=lambda p: p.seq) - 1)].parent_id
