"""Finds the root causes of a wait: the items at the far end of the chains that block an item."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from workseal.rules.work.cycles import Moment
from workseal.rules.work.insight import Unfinished


class Causes:
    """`items` must hold every unfinished item that those asked about may wait for."""

    def __init__(self, items: Iterable[Unfinished]) -> None:
        self._items = {item.id: item for item in items}
        self._children: dict[str | None, list[str]] = defaultdict(list)
        for item in self._items.values():
            if item.trusted:
                self._children[item.parent_id].append(item.id)

    def of(self, item_id: str) -> list[Unfinished]:
        """The item's root causes, oldest first.

        Each either waits for nothing, and so needs work, or is stopped, and so needs a decision.
        """
        if item_id not in self._items:
            return []
        found, seen = set(), set()
        frontier = [Moment(item_id, is_entry=False)]
        while frontier:
            if (moment := frontier.pop()) in seen:
                continue
            seen.add(moment)
            frontier += self._before(moment)
            item = self._items[moment.item_id]
            if item.trusted and (item.is_stopped or (not moment.is_entry and self._is_free(item))):
                found.add(item.id)
        return sorted(self._items[cause] for cause in found - {item_id})

    def _before(self, moment: Moment) -> Iterator[Moment]:
        item = self._items[moment.item_id]
        if item.trusted or not moment.is_entry:
            yield from (Moment(b, False) for b in item.waiting_for if b in self._items)
        if not moment.is_entry:
            yield from (Moment(child, False) for child in self._children[item.id])
        if item.parent_id and item.parent_id in self._items:
            yield Moment(item.parent_id, True)

    def _is_free(self, item: Unfinished) -> bool:
        if item.waiting_for or self._children[item.id]:
            return False
        while item.parent_id and item.parent_id in self._items:
            item = self._items[item.parent_id]
            if item.trusted and (item.waiting_for or item.is_stopped):
                return False
        return True
