"""Reads what walks find: a traversal's pages, a subgraph and a path."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

from workseal.graph.read import junctions, long_text, lookups
from workseal.graph.read.cursors import Place
from workseal.graph.read.junctions import Present
from workseal.graph.read.pages import Counts, Listing, Owner, Page
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.rows import Row
from workseal.refusals import Refusal, too_large
from workseal.rules.work import paths
from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role
from workseal.rules.work.snapshots import Snapshot
from workseal.rules.work.walks import Edge, EdgeKind, Junctions, Walk, Walking, Way, around

MOST_NODES = 5_000
MOST_EDGES = 50_000
MOST_SEARCHED = 20_000


class Node(NamedTuple):
    item: Item | Snapshot
    depth: int


class Subgraph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


async def subgraph(
    view: View, starts: Sequence[str], ways: Collection[Way], depth: int | None
) -> Subgraph:
    walk = partial(around, starts=starts, ways=ways, depth=depth)
    [depths] = await junctions.run(Present(view, ways, depth, MOST_NODES), [walk])
    found = await lookups.ITEM.read(view, list(depths))
    nodes = [Node(item, depths[item.id]) for item in found if isinstance(item, Item)]
    members = {node.item.id: True for node in nodes}
    [row] = await view.rows(
        "traversal/edges", ids=list(members), members=members, limit=MOST_EDGES + 1
    )
    edges = [Edge(a, b, EdgeKind(kind), role and Role(role)) for a, b, kind, role in row["edges"]]
    return with_edges(nodes, edges)


def with_edges(nodes: list[Node], dependencies: list[Edge]) -> Subgraph:
    """Adds the edges to their parents."""
    if len(dependencies) > MOST_EDGES:
        remedy = "Give a smaller depth, or fewer ways."
        raise Refusal(too_large("The subgraph", f"{MOST_EDGES:,} dependencies", remedy))
    parents = {item.id: item.parent_id for item, _ in nodes}
    tree = [Edge(i, up, EdgeKind.CHILD_OF) for i, up in parents.items() if up and up in parents]
    return Subgraph(nodes, tree + dependencies)


async def path(view: View, from_id: str, to_id: str) -> list[str] | None:
    source = Present(view, paths.WAYS, most=MOST_SEARCHED, with_waits=True)
    [ids] = await junctions.run(source, [partial(paths.chain, from_id=from_id, to_id=to_id)])
    return ids


@dataclass(frozen=True)
class WalkListing(Listing[Item]):
    """What each item reaches along one way, nearest first."""

    way: Way = field(kw_only=True)
    depth: int | None = field(kw_only=True)
    wanted: ItemFilter | None = field(kw_only=True)

    @classmethod
    def along(cls, way: Way, depth: int | None, wanted: ItemFilter | None) -> Self:
        query = "traversal/junctions"
        return cls(query, query, decoding.item, (0, 0), way=way, depth=depth, wanted=wanted)

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[Item]]:
        pages = await self._reached(view, owners, after, first + 1)
        ids = list({item_id for page in pages for _, item_id in page})
        found = await view.rows("items/by_id", keys=ids, **self._text_wanted(view)) if ids else []
        records = {row["key"]: row["record"] for row in found}

        def rows(page: list[tuple[Place, str]]) -> list[Row]:
            return [{"record": records.get(i), "cursor": list(place)} for place, i in page]

        return [self._page_of(rows(page), first, after) for page in pages]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        """What lies behind a withheld item is withheld too."""
        shown = map(len, await self._reached(view, owners, self.start))
        every = map(len, await self._reached(view, owners, self.start, everything=True))
        return [Counts(n, max(0, whole - n)) for n, whole in zip(shown, every, strict=True)]

    def _page_of(self, rows: list[Row], first: int, after: Place) -> Page[Item]:
        """An item may have been deleted between the two queries. The list goes on after it."""
        first = long_text.fitting(rows[:first])
        page = self._page([row for row in rows[:first] if row["record"]], first, after)
        end = self._cursor(rows[:first], after) if rows[:first] else None
        return Page(page.nodes, len(rows) > first, end, [])

    async def _reached(
        self,
        view: View,
        owners: Sequence[Owner],
        after: Place,
        enough: int | None = None,
        *,
        everything: bool = False,
    ) -> list[list[tuple[Place, str]]]:
        def reach(start: str, known: Junctions) -> Walking[list[tuple[Place, str]]]:
            walk, found = Walk(known, [start], [self.way]), list[tuple[Place, str]]()
            while walk.goes_on(self.depth) and (enough is None or len(found) < enough):
                level = yield from walk.step()
                places = (((walk.depth, j.number), j.id) for j in level if j.is_wanted)
                found += (each for each in places if each[0] > after)
            return found[:enough]

        source = Present(view, [self.way], self.depth, wanted=self.wanted, everything=everything)
        return await junctions.run(source, [partial(reach, owner or "") for owner in owners])
