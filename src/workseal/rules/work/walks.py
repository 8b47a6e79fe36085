"""Walks along the edges between items.

A walk reads only as much of the graph as it needs. It is a generator: when it lacks some items, it
yields a `Need`, and whoever runs it adds them to what is known and resumes it.
"""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

from workseal.refusals import Refusal, too_large
from workseal.rules.work.insight import Unfinished
from workseal.rules.work.roles import Role

T = TypeVar("T")


class Way(StrEnum):
    BLOCKERS = "BLOCKERS"
    DEPENDENTS = "DEPENDENTS"
    ANCESTORS = "ANCESTORS"
    DESCENDANTS = "DESCENDANTS"
    RELATED = "RELATED"
    DISCOVERED_FROM = "DISCOVERED_FROM"
    DISCOVERIES = "DISCOVERIES"
    DUPLICATE_OF = "DUPLICATE_OF"
    DUPLICATES = "DUPLICATES"
    SUPERSEDED = "SUPERSEDED"
    SUPERSEDED_BY = "SUPERSEDED_BY"


class EdgeKind(StrEnum):
    CHILD_OF = "CHILD_OF"
    BLOCKS = "BLOCKS"
    RELATES_TO = "RELATES_TO"
    DISCOVERED_FROM = "DISCOVERED_FROM"
    DUPLICATES = "DUPLICATES"
    SUPERSEDES = "SUPERSEDES"


# The way that follows each kind of edge from its `from` end, and the way that follows it back.
WAYS_ALONG = {
    EdgeKind.CHILD_OF: (Way.ANCESTORS, Way.DESCENDANTS),
    EdgeKind.BLOCKS: (Way.DEPENDENTS, Way.BLOCKERS),
    EdgeKind.RELATES_TO: (Way.RELATED, Way.RELATED),
    EdgeKind.DISCOVERED_FROM: (Way.DISCOVERED_FROM, Way.DISCOVERIES),
    EdgeKind.DUPLICATES: (Way.DUPLICATE_OF, Way.DUPLICATES),
    EdgeKind.SUPERSEDES: (Way.SUPERSEDED, Way.SUPERSEDED_BY),
}


class Edge(NamedTuple):
    from_id: str
    to_id: str
    kind: EdgeKind
    unblock_at: Role | None = None


class Junction(NamedTuple):
    """An item, with the items that its own edges lead to."""

    id: str
    number: int
    is_shown: bool
    ends: Mapping[Way, Sequence[str]]  # A way is absent until its edges have been read.
    is_wanted: bool = True  # Whether it passes the caller's filter.
    unfinished: Unfinished | None = None  # Read only for a path.


class Need(NamedTuple):
    ids: Collection[str]
    way: Way | None  # Set if all their edges along this way are needed too.


Known = dict[str, Junction | None]  # None for an item that is missing or out of scope.
Walking = Generator[Need, None, T]


class Junctions:
    """One walk's access to what is known. It refuses to look at more than `most` items."""

    def __init__(self, known: Known, most: int | None = None) -> None:
        self.known = known
        self.most = most
        self.seen: set[str] = set()

    def get(self, ids: Iterable[str], way: Way | None = None) -> Walking[list[Junction]]:
        known, distinct = self.known, dict.fromkeys(ids)
        self.seen.update(distinct)
        if self.most and len(self.seen) > self.most:
            raise too_far(self.most)

        def is_lacking(item_id: str) -> bool:
            junction = known.get(item_id)
            return bool(way and way not in junction.ends) if junction else item_id not in known

        if lacking := list(filter(is_lacking, distinct)):
            yield Need(lacking, way)
        return [junction for item_id in distinct if (junction := known[item_id])]

    def ends(self, near: Iterable[Junction], way: Way) -> Walking[list[Junction]]:
        """The items that are one edge from any of these."""
        whole = yield from self.get((junction.id for junction in near), way)
        return (yield from self.get(end for junction in whole for end in junction.ends[way]))


def too_far(most: int) -> Refusal:
    remedy = "Give a smaller depth, fewer ways, or items that are nearer each other."
    return Refusal(too_large("The walk", f"{most:,} items", remedy))


class Walk:
    """Goes out from some items a step at a time, and stops at any item that isn't shown.

    An item waits for its own blockers and for its ancestors', so all those are one step away.
    Blockers are inherited even through an ancestor that isn't shown.
    """

    def __init__(self, junctions: Junctions, starts: Iterable[str], ways: Collection[Way]) -> None:
        self._junctions, self._ways = junctions, ways
        self._level = list(dict.fromkeys(starts))
        self._passed: dict[Way, dict[str, Junction]] = defaultdict(dict)  # By `_with_family`.
        self.depth = 0
        self.depths = dict.fromkeys(self._level, 0)

    def goes_on(self, most_steps: int | None) -> bool:
        return bool(self._level) and (most_steps is None or self.depth < most_steps)

    def step(self) -> Walking[list[Junction]]:
        """The items that are reached for the first time, in the order made."""
        near = yield from self._junctions.get(self._level)
        found: dict[str, Junction] = {}
        for way in self._ways:
            far = yield from self._along(near, way)
            found |= {each.id: each for each in _shown(far) if each.id not in self.depths}
        level = sorted(found.values(), key=lambda junction: junction.number)
        self._level, self.depth = [junction.id for junction in level], self.depth + 1
        self.depths |= dict.fromkeys(self._level, self.depth)
        return level

    def carriers(self) -> dict[str, int]:
        """The ancestors through which the walk found blockers, at the depth of those blockers."""
        passed = self._passed[Way.ANCESTORS]
        children = defaultdict(list)
        for junction in passed.values():
            for parent_id in junction.ends[Way.ANCESTORS]:
                children[parent_id].append(junction.id)
        blocked = filter(self._has_blockers, passed)
        heirs = [child for item_id in blocked for child in children.pop(item_id, ())]
        for heir in heirs:
            heirs += children.pop(heir, ())
        parents = {heir: passed[heir].ends[Way.ANCESTORS][0] for heir in heirs}
        found: dict[str, int] = {}
        for item_id, depth in self.depths.items():
            line = [item_id] if depth < self.depth else []
            for heir in line:
                if heir in parents:
                    line.append(parents.pop(heir))
                    found.setdefault(line[-1], depth + 1)
        return {item_id: depth for item_id, depth in found.items() if passed[item_id].is_shown}

    def _has_blockers(self, item_id: str) -> bool:
        junction = self._junctions.known[item_id]
        ends = junction.ends.get(Way.BLOCKERS, ()) if junction and junction.is_shown else ()
        return any(end in self.depths for end in ends)

    def _along(self, near: list[Junction], way: Way) -> Walking[list[Junction]]:
        if way is Way.BLOCKERS:
            near = yield from self._with_family(near, Way.ANCESTORS)
        far = yield from self._junctions.ends(_shown(near), way)
        if way is Way.DEPENDENTS:
            far = yield from self._with_family(_shown(far), Way.DESCENDANTS)
        return far

    def _with_family(self, some: list[Junction], way: Way) -> Walking[list[Junction]]:
        """These and all their ancestors, or descendants, less those that an earlier step had."""
        passed, found = self._passed[way], []
        while some := [junction for junction in some if junction.id not in passed]:
            passed |= {junction.id: junction for junction in some}
            found += some
            some = yield from self._junctions.ends(some, way)
        return found


def _shown(junctions: Iterable[Junction]) -> list[Junction]:
    return [junction for junction in junctions if junction.is_shown]


def around(
    junctions: Junctions, starts: Iterable[str], ways: Collection[Way], depth: int | None
) -> Walking[dict[str, int]]:
    """The items of a subgraph with their depths, nearest first and then in the order made."""
    first = _shown((yield from junctions.get(starts)))
    walk = Walk(junctions, (junction.id for junction in first), ways)
    while walk.goes_on(depth):
        yield from walk.step()
    depths = walk.carriers() | walk.depths
    found = yield from junctions.get(depths)
    found.sort(key=lambda junction: (depths[junction.id], junction.number))
    return {junction.id: depths[junction.id] for junction in found}
