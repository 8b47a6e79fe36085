"""Caches the blockage that each item passes down to the items below it."""

from collections import defaultdict

from workseal.engine.table import Table
from workseal.rules.work import readiness
from workseal.rules.work.items import Item
from workseal.rules.work.readiness import NO_BLOCKAGE, Blockage


class InheritedBlockage:
    """Without it, a cascade up a deep tree would walk to the root again at every level."""

    def __init__(self, items: Table[str, Item]) -> None:
        self._items = items
        self._passed: dict[str, Blockage] = {}
        self._children: dict[str | None, list[str]] = defaultdict(list)  # Those in `_passed`.
        items.on_change = self._forget_if_stale

    def above(self, item: Item) -> Blockage:
        """What the item inherits from its ancestors."""
        unknown: dict[str, Item] = {}
        parent_id = item.parent_id
        # A read without the write lock can see half of a move: a missing parent, or a ring.
        while parent_id and parent_id not in self._passed and parent_id not in unknown:
            if (parent := self._items.peek(parent_id)) is None:
                break
            unknown[parent_id], parent_id = parent, parent.parent_id
        for parent in reversed(unknown.values()):
            self._passed[parent.id] = readiness.passed_down(parent, self._from(parent.parent_id))
            self._children[parent.parent_id].append(parent.id)
        return self._from(item.parent_id)

    def _from(self, parent_id: str | None) -> Blockage:
        return self._passed.get(parent_id or "", NO_BLOCKAGE)

    def _forget_if_stale(self, item_id: str, before: Item | None, after: Item | None) -> None:
        is_in_place = before and after and before.parent_id == after.parent_id
        if after and is_in_place:
            known = self._passed.get(item_id)
            if known is None or known == readiness.passed_down(after, self._from(after.parent_id)):
                return
        stale = [item_id]
        for each in stale:
            self._passed.pop(each, None)
            stale += self._children.pop(each, ())
