"""Lists, a page at a time."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from dataclasses import field, replace
from typing import Any, Generic, TypedDict, TypeVar

from workseal.client.calls import Blocking, Pending, finish
from workseal.client.enums import Trust
from workseal.client.errors import no_such
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json

T = TypeVar("T")
R = TypeVar("R", bound=Record)


class Paging(TypedDict, total=False):
    """Counts cost the server a query each, so they come only when asked for."""

    first: int
    after: str | None
    count_total: bool


class TrustedPaging(Paging, total=False):
    """For lists of written text, some of which a trust level may withhold."""

    trust: Trust | None
    count_withheld: bool


@frozen
class Page(Generic[T]):
    """One page of a list.

    `nodes` is this page alone, while iterating also fetches the later ones. A page from an
    `AsyncClient` fetches them with `async for`, `anext_page` and `awhole`.
    """

    nodes: tuple[T, ...]
    has_next_page: bool
    end_cursor: str | None
    total_count: int | None
    withheld_count: int | None
    _after: Callable[[str | None], Pending["Page[T]"]] = field(repr=False, compare=False)
    _is_blocking: bool = field(default=True, repr=False, compare=False)

    def next_page(self) -> "Page[T] | None":
        self._require(blocking=True)
        return finish(self._next())

    async def anext_page(self) -> "Page[T] | None":
        self._require(blocking=False)
        return await self._next()

    def whole(self) -> "Page[T]":
        """Fetch all the later pages, and return them with this one as a single page."""
        self._require(blocking=True)
        return finish(self._whole())

    async def awhole(self) -> "Page[T]":
        self._require(blocking=False)
        return await self._whole()

    def __iter__(self) -> Iterator[T]:
        self._require(blocking=True)
        page: Page[T] | None = self
        while page is not None:
            yield from page.nodes
            page = page.next_page()

    def __aiter__(self) -> AsyncIterator[T]:
        self._require(blocking=False)
        return every_node(self)

    def __bool__(self) -> bool:
        return bool(self.nodes)

    async def _next(self) -> "Page[T] | None":
        return await self._after(self.end_cursor) if self.has_next_page else None

    async def _whole(self) -> "Page[T]":
        nodes = tuple([node async for node in every_node(self)])
        return replace(self, nodes=nodes, has_next_page=False, end_cursor=None)

    def _require(self, *, blocking: bool) -> None:
        """Refuse a blocking call on an async page, or the reverse, even on the last page."""
        if blocking != self._is_blocking:
            raise TypeError(
                "This page is a Client's: use `for`, `next_page` or `whole`."
                if self._is_blocking
                else "This page is an AsyncClient's: use `async for`, `anext_page` or `awhole`."
            )


async def every_node(first: Page[T], limit: int | None = None) -> AsyncGenerator[T, None]:
    """Yield the nodes of a page and of all later ones, within a call of either client."""
    page: Page[T] | None = first
    while page is not None:
        for node in page.nodes[:limit]:
            yield node
        if limit is not None and (limit := limit - len(page.nodes)) <= 0:
            return
        page = await page._next()


@frozen
class Listing(Generic[R]):
    """One of the API's connections: where it is, what it takes, and how to read its nodes."""

    name: str
    arguments: dict[str, str]  # Their GraphQL types, by name. Paging and trust are implied.
    record: type[R]
    of_item: bool = False  # A field of `item(id: $id)`, rather than a root field.
    within: dict[str, dict[str, str]] = field(default_factory=dict)  # Other fields around it.

    async def fetch(self, session: Session, paging: Paging, **arguments: Any) -> Page[R]:
        options: Json = dict(paging)
        counts = [
            count
            for option, count in (
                ("count_total", "totalCount"),
                ("count_withheld", "withheldCount"),
            )
            if options.pop(option, False)
        ]
        given = {name: value for name, value in (arguments | options).items() if value is not None}
        data = await session._execute(self._query(counts, has_trust="trust" in given), given)
        levels = list(self._levels())
        for name in levels:
            if (data := data[name]) is None:
                if levels[0] == "item":
                    raise await session._missing_item(given["id"])
                raise no_such(levels[0], given["id"])
        return self.page(session, data, paging, **arguments)

    def page(self, session: Session, connection: Json, paging: Paging, **arguments: Any) -> Page[R]:
        """Turn a connection that is already fetched into a page that can fetch the rest."""

        async def after(cursor: str | None) -> Page[R]:
            following = paging.copy()
            following["after"] = cursor
            return await self.fetch(session, following, **arguments)

        return Page(
            nodes=tuple(map(self.record.parse, connection["nodes"])),
            has_next_page=connection["pageInfo"]["hasNextPage"],
            end_cursor=connection["pageInfo"]["endCursor"],
            total_count=connection.get("totalCount"),
            withheld_count=connection.get("withheldCount"),
            _after=after,
            _is_blocking=isinstance(session, Blocking),
        )

    def fields(self, *counts: str) -> str:
        return " ".join(
            [f"nodes {{ {selection(self.record)} }} pageInfo {{ hasNextPage endCursor }}", *counts]
        )

    def _query(self, counts: list[str], *, has_trust: bool) -> str:
        levels = self._levels()
        if has_trust:  # Trust is set on the root field.
            root = next(iter(levels))
            levels[root] = levels[root] | {"trust": "Trust"}
        body = self.fields(*counts)
        for name, arguments in reversed(levels.items()):
            body = f"{name}({_passed(arguments)}) {{ {body} }}"
        declared = (f"${name}: {kind}" for level in levels.values() for name, kind in level.items())
        return f"query({', '.join(declared)}) {{ {body} }}"

    def _levels(self) -> dict[str, dict[str, str]]:
        """Return the fields from the root down to this one, each with its arguments."""
        item = {"item": {"id": "ID!"}} if self.of_item else {}
        own = self.arguments | {"first": "Int! = 20", "after": "String"}
        return item | self.within | {self.name: own}


def _passed(arguments: dict[str, str]) -> str:
    return ", ".join(f"{name}: ${name}" for name in arguments)
