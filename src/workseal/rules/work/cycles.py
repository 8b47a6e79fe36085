"""No item may wait for itself.

Each item has two moments, its entry and its finish, and every rule of order is a "comes after"
edge between moments. So inherited blockers and a parent's wait for its children need no rule of
their own: the whole rule is that these edges form no cycle. Met dependencies count too, since
items reopen.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain, groupby
from typing import NamedTuple

from workseal.refusals import Code, Obstacle
from workseal.rules.work.dependencies import Link
from workseal.rules.work.items import Item


class Moment(NamedTuple):
    item_id: str
    is_entry: bool


Wait = tuple[Moment, Moment]  # The first comes after the second.


def for_blocker(blocker_id: str, item_id: str) -> list[Wait]:
    return [(Moment(item_id, True), Moment(blocker_id, False))]


def for_link(link: Link) -> list[Wait]:
    return for_blocker(link.from_id, link.to_id) if link.blocks else []


def for_parent(parent_id: str, child_id: str) -> list[Wait]:
    return [
        (Moment(child_id, True), Moment(parent_id, True)),
        (Moment(parent_id, False), Moment(child_id, False)),
    ]


def find_cycle(waits: Sequence[Wait]) -> Obstacle | None:
    sorter: TopologicalSorter[Moment] = TopologicalSorter()
    for later, earlier in chain(waits, _finishes(waits)):
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        return _cycle(error.args[1][::-1])
    return None


def closing_links(known: Sequence[Wait], links: Sequence[Sequence[Wait]]) -> dict[int, Obstacle]:
    """Add the links in order, and skip each that would close a cycle. Returns those, by index."""
    every = [*known, *chain.from_iterable(links)]
    finishes = _finishes(every)
    knot = _knot(every + finishes)
    after: dict[Moment, list[Moment]] = defaultdict(list)
    before: dict[Moment, list[Moment]] = defaultdict(list)
    for later, earlier in chain(known, finishes):
        if later in knot and earlier in knot:
            after[later].append(earlier)
            before[earlier].append(later)

    closing = {}
    for index, link in enumerate(links):
        waits = [(later, earlier) for later, earlier in link if later in knot and earlier in knot]
        for later, earlier in waits:
            after[later].append(earlier)
            before[earlier].append(later)
        for later, earlier in waits:
            if _do_meet(_reach(after, earlier), _reach(before, later)):
                closing[index] = _cycle([later, *_path(after, earlier, later)])
                for added, target in waits:
                    after[added].pop()
                    before[target].pop()
                break
    return closing


def _finishes(waits: Iterable[Wait]) -> list[Wait]:
    ids = dict.fromkeys(moment.item_id for wait in waits for moment in wait)
    return [(Moment(item_id, False), Moment(item_id, True)) for item_id in ids]


def _knot(waits: list[Wait]) -> set[Moment]:
    """The moments that can lie on a cycle. Those with no edge in, or none out, are peeled away."""
    knot = set(chain.from_iterable(waits))
    for edges in (waits, [(earlier, later) for later, earlier in waits]):
        sorter: TopologicalSorter[Moment] = TopologicalSorter()
        for node, predecessor in edges:
            sorter.add(node, predecessor)
        try:
            sorter.prepare()
        except CycleError:
            while loose := sorter.get_ready():
                sorter.done(*loose)
                knot.difference_update(loose)
        else:
            return set()
    return knot


def _reach(edges: dict[Moment, list[Moment]], start: Moment) -> Iterator[Moment]:
    seen, frontier = {start}, deque([start])
    while frontier:
        yield (here := frontier.popleft())
        steps = [step for step in edges[here] if step not in seen]
        seen.update(steps)
        frontier += steps


def _do_meet(forward: Iterator[Moment], backward: Iterator[Moment]) -> bool:
    """Searching from both ends in turn costs only as much as the smaller side does."""
    ahead, behind = set(), set()
    for one, other in zip(forward, backward, strict=False):
        ahead.add(one)
        behind.add(other)
        if one in behind or other in ahead:
            return True
    return False


def _path(after: dict[Moment, list[Moment]], start: Moment, goal: Moment) -> list[Moment]:
    came_from = {start: start}
    frontier = deque([start])
    while frontier and goal not in came_from:
        here = frontier.popleft()
        for step in after[here]:
            if step not in came_from:
                came_from[step] = here
                frontier.append(step)
    if goal not in came_from:
        return []
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


def _cycle(moments: Sequence[Moment]) -> Obstacle:
    ids = [item_id for item_id, _ in groupby(moment.item_id for moment in moments)]
    if len(ids) == 1:
        ids *= 2
    shown = ids if len(ids) <= 10 else [*ids[:5], "...", *ids[-4:]]
    return Obstacle(
        Code.CYCLE,
        message=f"{ids[0]} would wait for itself: {' -> '.join(shown)}.",
        remedy="Drop one link of that path. A parent waits for its children, "
        "and they wait for its blockers.",
        ids=tuple(ids),
    )


def parents_first(item_ids: Iterable[str], waits: Iterable[Wait]) -> list[str]:
    """These items, each after those of them that the waits put above it."""
    wanted = dict.fromkeys(item_ids)
    sorter = TopologicalSorter[str](dict.fromkeys(wanted, ()))
    for later, earlier in waits:
        if later.is_entry and earlier.is_entry:
            sorter.add(later.item_id, earlier.item_id)
    return [item_id for item_id in sorter.static_order() if item_id in wanted]


def finishing_order(tree: Sequence[Item]) -> list[str]:
    """The unfinished, verified items: each after its children, and after all that it waits for."""
    ids = {item.id for item in tree}
    sorter: TopologicalSorter[Moment] = TopologicalSorter()
    for item in sorted(tree, key=lambda item: item.number):
        sorter.add(Moment(item.id, False), Moment(item.id, True))
        parent_id = item.parent_id
        waits = for_parent(parent_id, item.id) if parent_id and parent_id in ids else []
        for blocker in ids.intersection(item.waiting_for):
            waits += for_blocker(blocker, item.id)
        for later, earlier in waits:
            sorter.add(later, earlier)
    wanted = {item.id for item in tree if item.keeps_parent_open}
    return [i for i, is_entry in sorter.static_order() if not is_entry and i in wanted]


def follows_from(obstacle: Obstacle, failed: set[str]) -> bool:
    """Whether the obstacle is only that an item which failed earlier is unfinished."""
    return obstacle.code in (Code.BLOCKED, Code.CHILDREN_OPEN) and failed.issuperset(obstacle.ids)
