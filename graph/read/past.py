"""Reads a subgraph of an earlier time, from the log."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import partial

from workseal.graph.read import history, junctions
from workseal.graph.read.junctions import Asked
from workseal.graph.read.views import View
from workseal.graph.read.walks import MOST_NODES, MOST_SEARCHED, Node, Subgraph, with_edges
from workseal.rules.work.snapshots import Snapshot
from workseal.rules.work.walks import WAYS_ALONG, Edge, EdgeKind, Junction, Way, around, too_far

# An item's own events name its parent and the dependencies that end at it. For these ways, the
# events of the items at the other end must be read.
_TO_TARGETS = {
    forward for kind, (forward, _) in WAYS_ALONG.items() if kind is not EdgeKind.CHILD_OF
}
_NAMED_ELSEWHERE = {*_TO_TARGETS, Way.DESCENDANTS}


async def subgraph(
    view: View, starts: Sequence[str], ways: Collection[Way], depth: int | None, time: datetime
) -> Subgraph:
    past = _Past(view, time)
    [depths] = await junctions.run(past, [partial(around, starts=starts, ways=ways, depth=depth)])
    items = [then for item_id in depths if (then := past.snapshots[item_id])]
    among = [edge for then in items for edge in then.dependencies if edge.from_id in depths]
    return with_edges([Node(then, depths[then.id]) for then in items], among)


class _Past:
    """A source of junctions. It knows an edge once it has read the item whose events name it."""

    most = MOST_NODES

    def __init__(self, view: View, time: datetime) -> None:
        self._view, self._time = view, time
        self.snapshots: dict[str, Snapshot | None] = {}
        self._ends: dict[tuple[str, Way], list[str]] = defaultdict(list)

    async def read(self, asked: Asked, ahead: int) -> list[Junction]:
        wanted = [*asked, *await self._candidates(asked)]
        if unread := [
            item_id for item_id in dict.fromkeys(wanted) if item_id not in self.snapshots
        ]:
            if len(self.snapshots) + len(unread) > MOST_SEARCHED:
                raise too_far(MOST_NODES)
            found = await history.snapshots(self._view, None, self._time, unread)
            self.snapshots |= zip(unread, found, strict=True)
            self._add_edges(filter(None, found))
        return [self._junction(then, asked[i]) for i in asked if (then := self.snapshots[i])]

    async def _candidates(self, asked: Asked) -> list[str]:
        """The items that may have been their children, or at the far end of their dependencies."""
        parents = [item_id for item_id, ways in asked.items() if Way.DESCENDANTS in ways]
        sources = [item_id for item_id, ways in asked.items() if _TO_TARGETS.intersection(ways)]
        if not (parents or sources):
            return []
        given = {"parents": parents, "sources": sources, "limit": MOST_SEARCHED + 1}
        [row] = await self._view.rows("traversal/former", time=self._time, **given)
        return list(row["ids"])

    def _add_edges(self, snapshots: Iterable[Snapshot]) -> None:
        for then in snapshots:
            placing = [Edge(then.id, then.parent_id, EdgeKind.CHILD_OF)] if then.parent_id else []
            for from_id, to_id, kind, _ in (*placing, *then.dependencies):
                forward, back = WAYS_ALONG[kind]
                self._ends[from_id, forward].append(to_id)
                self._ends[to_id, back].append(from_id)

    def _junction(self, then: Snapshot, asked: Collection[Way]) -> Junction:
        ways = (way for way in Way if way in asked or way not in _NAMED_ELSEWHERE)
        ends = {way: list(self._ends.get((then.id, way), ())) for way in ways}
        return Junction(then.id, then.number, then.is_shown, ends)
