"""Finds why one item waits for another: a shortest chain of the waits that hold now.

The waits are those that `root_causes` follows. The search goes out from both ends, each time from
the one with fewer edges to follow, so a large epic on the way costs nothing.
"""

from collections.abc import Iterator
from itertools import groupby

from workseal.rules.work.cycles import Moment
from workseal.rules.work.insight import Unfinished
from workseal.rules.work.walks import Junction, Junctions, Walking, Way

WAYS = (Way.BLOCKERS, Way.DEPENDENTS, Way.ANCESTORS, Way.DESCENDANTS)

_MANY = range(1_000)  # Stands for a list of edges that was too long to be read unasked.


def chain(junctions: Junctions, from_id: str, to_id: str) -> Walking[list[str] | None]:
    """From the item that is waited for to the one that waits. An ancestor that isn't shown passes
    on what it inherits, and is left out."""
    ends = [junction.unfinished for junction in (yield from junctions.get((from_id, to_id)))]
    if len(ends) < 2 or ends[0] is None or ends[1] is None:
        return None
    # What lies below a paused, gated or deferred item waits for it too.
    stop = [Moment(from_id, is_entry=True)] if ends[0].trusted and ends[0].is_stopped else []
    forward = _Search(junctions, [Moment(from_id, is_entry=False), *stop], is_forward=True)
    backward = _Search(junctions, [Moment(to_id, is_entry=False)], is_forward=False)
    while forward.frontier and backward.frontier:
        search, other = sorted((forward, backward), key=_Search.breadth)
        if (yield from search.read_edges()):
            continue
        yield from search.step()
        if met := next((moment for moment in search.frontier if moment in other.came_from), None):
            moments = (*reversed(forward.way_back(met)), *backward.way_back(met))
            ids = [item_id for item_id, _ in groupby(moment.item_id for moment in moments)]
            return [
                junction.id for junction in (yield from junctions.get(ids)) if junction.is_shown
            ]
    return None


class _Search:
    """A breadth-first search among moments: forward to those that wait, or else back."""

    def __init__(self, junctions: Junctions, starts: list[Moment], *, is_forward: bool) -> None:
        self._junctions, self._is_forward = junctions, is_forward
        self.frontier = starts
        self.came_from: dict[Moment, Moment | None] = dict.fromkeys(starts)

    def breadth(self) -> int:
        return sum(len(near.ends.get(way, _MANY)) for _, near, way in self._exits())

    def read_edges(self) -> Walking[bool]:
        """Read the long lists of edges that the next step needs. Says whether there were any."""
        unread = [(near.id, way) for _, near, way in self._exits() if way not in near.ends]
        for way in dict.fromkeys(way for _, way in unread):
            yield from self._junctions.get((i for i, other in unread if other is way), way)
        return bool(unread)

    def step(self) -> Walking[None]:
        exits = list(self._exits())
        reached = yield from self._junctions.get(
            i for _, near, way in exits for i in near.ends[way]
        )
        unfinished = {junction.id: junction.unfinished for junction in reached}
        self.frontier = []
        for moment, near, way in exits:
            for far in filter(None, map(unfinished.get, near.ends[way])):
                for beyond in (Moment(far.id, is_entry=False), Moment(far.id, is_entry=True)):
                    pair = ((moment, near.unfinished), (beyond, far))
                    earlier, later = pair if self._is_forward else pair[::-1]
                    if beyond not in self.came_from and _waits(*later, *earlier):
                        self.came_from[beyond] = moment
                        self.frontier.append(beyond)

    def way_back(self, moment: Moment) -> list[Moment]:
        moments = [moment]
        while before := self.came_from[moments[-1]]:
            moments.append(before)
        return moments

    def _exits(self) -> Iterator[tuple[Moment, Junction, Way]]:
        """The ways that can lead on from each moment of the frontier."""
        for moment in self.frontier:
            ways = _EXITS[self._is_forward, moment.is_entry]
            if near := self._junctions.known[moment.item_id]:
                yield from ((moment, near, way) for way in ways)


# By whether the search goes forward, and whether the moment is an entry.
_EXITS = {
    (True, True): (Way.DESCENDANTS,),
    (True, False): (Way.DEPENDENTS, Way.ANCESTORS),
    (False, True): (Way.BLOCKERS, Way.ANCESTORS),
    (False, False): (Way.BLOCKERS, Way.ANCESTORS, Way.DESCENDANTS),
}


def _waits(
    later: Moment, waiter: Unfinished | None, earlier: Moment, awaited: Unfinished | None
) -> bool:
    if waiter is None or awaited is None:
        return False
    if earlier.is_entry:
        return waiter.parent_id == awaited.id and (later.is_entry or waiter.is_shown)
    if not (awaited.trusted and awaited.is_shown and waiter.is_shown):
        return False
    if awaited.parent_id == waiter.id:
        return not later.is_entry
    return awaited.id in waiter.waiting_for and (waiter.trusted or not later.is_entry)
