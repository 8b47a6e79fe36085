"""Parts of the graph, with their edges, and questions about how items hold each other back."""

from collections.abc import AsyncGenerator, Sequence
from datetime import datetime
from typing import Annotated, Generic, TypeVar, Unpack

from workseal.client.calls import call, stream
from workseal.client.enums import EdgeKind, Role, Trust, Way
from workseal.client.frozen import frozen
from workseal.client.items import ITEM, Item, ItemFilter, PlainItem, filter_input
from workseal.client.pages import Listing, Page, TrustedPaging, every_node
from workseal.client.records import From, Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json

ItemT = TypeVar("ItemT", bound=PlainItem, covariant=True)


@frozen
class Edge(Record):
    """Reads `from_id KIND to_id`."""

    from_id: str
    kind: EdgeKind
    to_id: str
    unblock_at: Role | None = None  # The role that a blocker must reach. None: TERMINAL.


@frozen
class Subgraph(Generic[ItemT]):
    items: tuple[ItemT, ...]  # Nearest first.
    depths: dict[str, int]  # The fewest steps to each item, by its id.
    edges: tuple[Edge, ...]  # Every edge between two of the items, of whatever kind.


_FREED = Listing("wouldFree", {}, Item, of_item=True)
_EDGES = Listing("dependencies", {"direction": "Direction!"}, Edge, of_item=True)
_FIRST_EDGES = f"dependencies(direction: OUT, first: 100) {{ {_EDGES.fields()} }}"


@frozen
class _LinkedItem(Record):
    """An item with the first page of the edges that leave it, which is nearly always all."""

    item: Annotated[Item, From()]
    edges: Annotated[Json, From(_FIRST_EDGES)]


_LINKED_ITEMS = Listing("items", {"filter": "ItemFilter"}, _LinkedItem)


class Graphs(Session):
    @call
    async def subgraph(
        self,
        item_ids: str | Sequence[str],
        along: Way | Sequence[Way],
        *,
        depth: int | None = None,
        trust: Trust | None = None,
    ) -> Subgraph[Item]:
        """Return the items within `depth` steps of these, along any of the ways: at most 5,000."""
        return await self._subgraph(Item, ids=item_ids, along=along, depth=depth, trust=trust)

    @call
    async def subgraph_as_of(
        self,
        item_ids: str | Sequence[str],
        along: Way | Sequence[Way],
        when: datetime,
        *,
        depth: int | None = None,
        trust: Trust | None = None,
    ) -> Subgraph[PlainItem]:
        """Like `subgraph`, with the items and edges as they were at that time."""
        asked = {"ids": item_ids, "along": along, "depth": depth, "when": when}
        return await self._subgraph(PlainItem, trust=trust, **asked)

    async def _subgraph(self, record: type[ItemT], **variables: object) -> Subgraph[ItemT]:
        query = f"""query(
            $ids: [ID!]!, $along: [Way!]!, $depth: Int, $when: DateTime, $trust: Trust
        ) {{
            subgraph(from: $ids, along: $along, depth: $depth, asOf: $when, trust: $trust) {{
                nodes {{ depth item {{ {selection(record)} }} }}
                edges {{ {selection(Edge)} }}
            }}
        }}"""
        data = await self._field(query, **variables)
        return Subgraph(
            items=tuple(record.parse(node["item"]) for node in data["nodes"]),
            depths={node["item"]["id"]: node["depth"] for node in data["nodes"]},
            edges=tuple(map(Edge.parse, data["edges"])),
        )

    @stream
    async def whole_graph(
        self,
        filter: ItemFilter | None = None,
        *,
        limit: int | None = None,
        trust: Trust | None = None,
    ) -> AsyncGenerator[Item | Edge, None]:
        """Yield the items that pass the filter, oldest first, and then every edge among them.

        It reads a page at a time, so it takes a workspace of any size, but not at one moment.
        """
        return self._whole_graph(filter, limit, trust)

    async def _whole_graph(
        self, filter: ItemFilter | None, limit: int | None, trust: Trust | None
    ) -> AsyncGenerator[Item | Edge, None]:
        paging = TrustedPaging(first=500, trust=trust)
        first = await _LINKED_ITEMS.fetch(self, paging, filter=filter_input(filter))
        ids: set[str] = set()
        edges: list[Edge] = []
        async for linked in every_node(first, limit):
            yield (item := linked.item)
            ids.add(item.id)
            if item.parent_id:
                edges.append(Edge(item.id, "CHILD_OF", item.parent_id))
            leaving = _EDGES.page(self, linked.edges, paging, id=item.id, direction="OUT")
            edges += [edge async for edge in every_node(leaving)]
        for edge in edges:
            if edge.to_id in ids:  # An edge may name an item that is withheld, or filtered out.
                yield edge

    @call
    async def path(
        self, from_id: str, to_id: str, *, trust: Trust | None = None
    ) -> list[Item] | None:
        """Say why `to_id` waits for `from_id`: a shortest chain, with both. None if it doesn't."""
        query = f"""query($start: ID!, $end: ID!, $trust: Trust) {{
            path(from: $start, to: $end, trust: $trust) {{ {ITEM} }}
        }}"""
        chain = await self._field(query, start=from_id, end=to_id, trust=trust)
        return None if chain is None else [Item.parse(data) for data in chain]

    @call
    async def would_free(self, item_id: str, **paging: Unpack[TrustedPaging]) -> Page[Item]:
        """List what would become ready if this item, and all below it, were completed now."""
        return await _FREED.fetch(self, paging, id=item_id)
