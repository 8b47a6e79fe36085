"""Which events a subscriber has asked for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workseal.rules.work.placements import Placements


class Outline(NamedTuple):
    """Enough of an event to tell whom it concerns."""

    seq: int
    kind: str
    item_id: str | None
    channel_id: str | None


@dataclass(frozen=True, slots=True)
class Interest:
    kinds: Sequence[str] | None = None
    under: str | None = None
    item_id: str | None = None
    channel_id: str | None = None

    def asks_for(self, event: Outline) -> bool:
        """Wherever in the tree it happened."""
        return (
            (self.kinds is None or event.kind in self.kinds)
            and self.item_id in (None, event.item_id)
            and self.channel_id in (None, event.channel_id)
        )

    def tops(self, scope: str | None) -> list[str]:
        """The items that an event must lie within, for a subscriber with this scope."""
        return [top for top in (scope, self.under) if top is not None]

    def lies_within(
        self, item_id: str | None, seq: int, tops: Collection[str], places: Placements
    ) -> bool:
        """Whether the event's item lay there at the time. Of those with none, a message counts."""
        if item_id is None:
            return self.channel_id is not None
        return places.was_within(item_id, seq, tops)
