"""Reads one list for many owners at once: a page of each, and their counts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from enum import StrEnum
from typing import Any, Generic, Protocol, Self, TypeVar

from workseal.graph import queries
from workseal.graph.read import cursors, long_text
from workseal.graph.read.cursors import Place
from workseal.graph.read.extras import Extras
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.rows import Row, plain
from workseal.rules.work.filters import ItemFilter, as_parameter
from workseal.rules.work.items import Item

T = TypeVar("T")

Owner = str | None  # The id of the record that a nested list belongs to.


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    nodes: list[T]
    has_next_page: bool
    end_cursor: str | None
    items: list[Item]  # Those that the rows point to, where the query brought them along.
    extras: Extras = field(default_factory=Extras)


@dataclass(frozen=True, slots=True)
class Counts:
    total: int = 0
    withheld: int = 0


class Paged(Hashable, Protocol[T]):
    """What a connection asks of a list."""

    def place(self, cursor: str | None) -> Place: ...

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[T]]: ...

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]: ...


@dataclass(frozen=True)
class Listing(Generic[T]):
    """A list, with its arguments. Equal listings are read in one query."""

    page_query: str
    count_query: str
    decode: Callable[[Row], T] = field(compare=False)
    start: Place = (0,)
    arguments: tuple[tuple[str, Hashable], ...] = ()
    order: str = ""  # Where one query serves several orders, each has cursors of its own.
    count_arguments: tuple[tuple[str, Hashable], ...] = ()  # The count's, where they differ.
    text_fields: frozenset[str] | None = None  # Unless one is selected, its rows need no text.

    def place(self, cursor: str | None) -> Place:
        return self.start if cursor is None else cursors.decode(self._kind, cursor, self.start)

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[T]]:
        """A page with much text ends early."""
        most = min(long_text.PAGE * len(owners), long_text.READ)
        with view.budget.reading(len(owners) * (first + 1), most) as longest:
            rows = await self._by_owner(view, owners, first, after, longest)
        weight = sum(long_text.weight_of(row) for owner in owners for row in rows[owner][:first])
        most = long_text.PAGE if weight <= long_text.READ else most // len(owners)
        sizes = dict.fromkeys(owners, first)
        if weight > most:
            fits = {owner: long_text.fitting(rows[owner][:first], most) for owner in owners}
            sizes |= {owner: fit for owner, fit in fits.items() if fit < len(rows[owner])}
        lacking = [owner for owner in owners if long_text.lacks_text(rows[owner][: sizes[owner]])]
        sizes |= dict.fromkeys(lacking, min((sizes[owner] for owner in lacking), default=first))
        view.budget.spend(row for owner in owners for row in rows[owner][: sizes[owner]])
        if lacking:
            whole = await self._by_owner(view, lacking, sizes[lacking[0]], after, None)
            rows |= {owner: whole[owner] for owner in lacking}
        return [self._page(rows[owner], sizes[owner], after) for owner in owners]

    async def _by_owner(
        self, view: View, owners: Sequence[Owner], first: int, after: Place, longest: int | None
    ) -> dict[Owner, list[Row]]:
        given = self._text_wanted(view) | {"after": after, "limit": first + 1, "longest": longest}
        rows: dict[Owner, list[Row]] = defaultdict(list)
        for row in await self._rows(view, self.page_query, owners, **given):
            rows[row.get("owner")].append(row)
        return rows

    def _text_wanted(self, view: View) -> Row:
        is_of_notes = self.decode in (decoding.note, decoding.memory)
        return {
            "no_text": not view.selects(long_text.OF_NOTES if is_of_notes else self.text_fields),
            "weighs_items": view.selected is not None and view.selects(long_text.OF_ITEMS),
        }

    async def with_item(
        self, view: View, query: str, item_id: str, first: int
    ) -> tuple[Item, Page[T]] | None:
        """An item and its first page, by a query that gives both. None unless the view shows it."""
        for row in await self._rows(view, query, (), id=item_id, limit=first + 1):
            return decoding.item(row["record"]), self._page(row["rows"], first, self.start)
        return None

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        return await self._counts(view, owners)

    async def _counts(self, view: View, owners: Sequence[Owner], **more: Any) -> list[Counts]:
        more |= {key: _parameter(value) for key, value in self.count_arguments}
        rows = await self._rows(view, self.count_query, owners, **more)
        counts = {row.get("owner"): Counts(row["total"], row["withheld"]) for row in rows}
        return [counts.get(owner, Counts()) for owner in owners]

    @property
    def _kind(self) -> str:
        return self.order or self.page_query

    async def _rows(self, view: View, name: str, owners: Sequence[Owner], **more: Any) -> list[Row]:
        given = {key: _parameter(value) for key, value in self.arguments}
        return await view.rows(name, owners=owners, **(given | more))

    def _page(self, rows: list[Row], first: int, after: Place) -> Page[T]:
        shown = rows[:first]
        return Page(
            nodes=[self.decode(row["record"]) for row in shown],
            has_next_page=len(rows) > first,
            end_cursor=self._cursor(shown, after) if shown else None,
            items=[decoding.item(row["item"]) for row in shown if "item" in row],
            extras=Extras.of(shown),
        )

    def _cursor(self, rows: list[Row], after: Place) -> str:
        return cursors.encode(self._kind, rows[-1]["cursor"])


def _parameter(value: Any) -> Any:
    if isinstance(value, ItemFilter):
        return as_parameter(value)
    return plain(value) if is_dataclass(value) else value


class LogOrder(StrEnum):
    OLDEST = "OLDEST"
    NEWEST = "NEWEST"


@dataclass(frozen=True)
class TwoWayListing(Listing[T]):
    """A list that can be read from either end. Its rows lie between the places $low and $high."""

    low: Place = field(kw_only=True)
    high: Place = field(kw_only=True)

    def in_order(self, order: LogOrder) -> Self:
        if order is LogOrder.OLDEST:
            return replace(self, start=self.low)
        return replace(self, start=self.high, page_query=queries.descending(self.page_query))

    async def _rows(self, view: View, name: str, owners: Sequence[Owner], **more: Any) -> list[Row]:
        after, low, high = more.pop("after", self.start), self.low, self.high
        if self.start == low:
            low = max(low, after)
        else:
            high = min(high, after)
        return await super()._rows(view, name, owners, low=low, high=high, **more)


class RankedListing(Listing[T]):
    """For a list whose order shifts with every write. Its place is the rows that have been given.

    Each row's `cursor` is a number that identifies it.
    """

    def place(self, cursor: str | None) -> Place:
        return () if cursor is None else cursors.decode_set(self._kind, cursor)

    def _cursor(self, rows: list[Row], after: Place) -> str:
        given: list[Any] = [*after, *(row["cursor"] for row in rows)]
        return cursors.encode_set(self._kind, given)


class TreeListing(Listing[T]):
    """A walk stops at a withheld item, so what lies behind one is withheld too."""

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        shown = await self._counts(view, owners)
        every = await self._counts(view, owners, everything=True)
        pairs = zip(shown, every, strict=True)
        return [Counts(some.total, max(0, whole.total - some.total)) for some, whole in pairs]
