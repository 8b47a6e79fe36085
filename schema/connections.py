"""Paged lists. Rows and counts are each read only when selected."""

from functools import partial
from typing import Any, Generic, TypeVar

from workseal.graph.read import lookups
from workseal.graph.read.pages import Counts, Listing, Owner, Page, Paged
from workseal.refusals import Refusal, invalid, too_large
from workseal.schema.declare import doc, field, output
from workseal.schema.readers import Reader

T = TypeVar("T")

PAGE_SIZE = 20
LARGEST_PAGE = 500


class Connection(Generic[T]):
    def __init__(
        self,
        reader: Reader,
        listing: Paged[T],
        owner: Owner,
        first: int | None,
        after: str | None,
    ) -> None:
        self._reader, self._listing, self._owner = reader, listing, owner
        self._first = PAGE_SIZE if first is None else first
        if self._first < 0:
            raise Refusal(invalid("first", "can't be negative"))
        if self._first > LARGEST_PAGE:
            raise Refusal(too_large("first", f"{LARGEST_PAGE} rows", "Go on with `after`."))
        self._after = listing.place(after)
        self._group = (listing, self._first, self._after)

    async def page(self) -> Page[T]:
        return await self._reader.batched(self._group, self._pages, self._owner)

    async def read_with_owner(self, query: str) -> None:
        """Read the first page and the item that owns it together, before either is asked for."""
        reader, owner = self._reader, self._owner or ""
        assert isinstance(self._listing, Listing)
        if found := await self._listing.with_item(reader.view, query, owner, self._first):
            item, page = found
            reader.know(lookups.ITEM, {each.id: each for each in (item, *page.items)})
            reader.loader(self._group, self._pages).prime(owner, page)

    async def counts(self) -> Counts:
        read = partial(self._listing.counts, self._reader.view)
        return await self._reader.batched(self._listing, read, self._owner)

    async def _pages(self, owners: list[Owner]) -> list[Page[T]]:
        pages = await self._listing.pages(self._reader.view, owners, self._first, self._after)
        self._reader.know(lookups.ITEM, {item.id: item for page in pages for item in page.items})
        for page in pages:
            self._reader.know_extras(page.extras)
        return pages


@output
class PageInfo:
    """Where a page ends."""

    has_next_page: bool = doc("Whether there are rows after this page.")
    end_cursor: str | None = doc("Pass it as `after` for the next page. Null if this one is empty.")


async def _nodes(root: Connection[T]) -> list[T]:
    """The rows of this page."""
    return (await root.page()).nodes


async def _page_info(root: Connection[T]) -> Page[T]:
    """How to get the next page."""
    return await root.page()


async def _total_count(root: Connection[T]) -> int:
    """How many rows the caller can see, on all pages."""
    return (await root.counts()).total


async def _withheld_count(root: Connection[T]) -> int:
    """How many rows the trust level hid."""
    return (await root.counts()).withheld


def connection_type(name: str, node: Any, description: str) -> Any:
    members = {
        "__doc__": description,
        "nodes": field(list[node])(_nodes),
        "page_info": field(PageInfo)(_page_info),
        "total_count": field(int)(_total_count),
        "withheld_count": field(int)(_withheld_count),
    }
    return output(type(name, (), members))
