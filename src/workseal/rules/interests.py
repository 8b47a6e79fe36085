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
        """Whether the event matches, leaving aside where in the tree it happened."""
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
        """Whether the event's item lay within `tops` at the time.

        An event with no item counts only for a subscriber to a channel.
        """
        if item_id is None:
            return self.channel_id is not None
        return places.was_within(item_id, seq, tops)
