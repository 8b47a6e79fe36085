"""What each item passes down to those below it, worked out once however many ask."""

from collections import defaultdict

from workseal.graph.tables import Table
from workseal.rules.work import readiness
from workseal.rules.work.items import Item
from workseal.rules.work.readiness import FREE, Hold


class Holds:
    """Without it, a cascade up a deep tree would walk to the root again at every level."""

    def __init__(self, items: Table[str, Item]) -> None:
        self._items = items
        self._passed: dict[str, Hold] = {}
        self._children: dict[str | None, list[str]] = defaultdict(list)  # Those in `_passed`.
        items.on_change = self._reconsider

    def above(self, item: Item) -> Hold:
        unknown: dict[str, Item] = {}
        parent_id = item.parent_id
        # Without the write lock, two moves can be seen half made, and then form a ring.
        while parent_id and parent_id not in self._passed and parent_id not in unknown:
            if (parent := self._items.get(parent_id)) is None:
                break
            unknown[parent_id], parent_id = parent, parent.parent_id
        for parent in reversed(unknown.values()):
            self._passed[parent.id] = readiness.passed_down(parent, self._from(parent.parent_id))
            self._children[parent.parent_id].append(parent.id)
        return self._from(item.parent_id)

    def _from(self, parent_id: str | None) -> Hold:
        return self._passed.get(parent_id or "", FREE)

    def _reconsider(self, item_id: str, before: Item | None, after: Item | None) -> None:
        is_in_place = before and after and before.parent_id == after.parent_id
        if after and is_in_place:
            known = self._passed.get(item_id)
            if known is None or known == readiness.passed_down(after, self._from(after.parent_id)):
                return
        stale = [item_id]
        for each in stale:
            self._passed.pop(each, None)
            stale += self._children.pop(each, ())
