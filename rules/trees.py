"""The order in which a whole subtree can be finished."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from workseal.rules import cycles
from workseal.rules.cycles import Moment
from workseal.rules.items import Item
from workseal.rules.refusals import Code, Obstacle


def finishing_order(tree: Sequence[Item]) -> list[str]:
    """The unfinished, verified items: each after its children, and after all that it waits for."""
    ids = {item.id for item in tree}
    sorter: TopologicalSorter[Moment] = TopologicalSorter()
    for item in sorted(tree, key=lambda item: item.number):
        sorter.add(Moment(item.id, False), Moment(item.id, True))
        parent_id = item.parent_id
        waits = cycles.for_parent(parent_id, item.id) if parent_id and parent_id in ids else []
        for blocker in ids.intersection(item.waiting_for):
            waits += cycles.for_blocker(blocker, item.id)
        for later, earlier in waits:
            sorter.add(later, earlier)
    wanted = {item.id for item in tree if item.keeps_parent_open}
    return [i for i, is_entry in sorter.static_order() if not is_entry and i in wanted]


def follows_from(obstacle: Obstacle, failed: set[str]) -> bool:
    """Whether it would go away once the items that failed before it had passed."""
    return obstacle.code in (Code.BLOCKED, Code.CHILDREN_OPEN) and failed.issuperset(obstacle.ids)
