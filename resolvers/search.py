"""Searching."""

from workseal.graph.read import listings
from workseal.graph.read.listings import Hit
from workseal.graph.read.ranking import Match, Ranking
from workseal.graph.read.similar import SimilarListing
from workseal.resolvers.roots import query
from workseal.rules.trust.attribution import Trust
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.search import SearchConnection, SimilarConnection
from workseal.text.likeness import Wanted
from workseal.text.search import require_text


@query(SearchConnection)
async def search(
    info: Info,
    text: str,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
    count_items: bool | None = False,
) -> Connection[Hit]:
    """Items and current notes that hold every word, best first. A word matches by its stem or its
    beginning, also as a part of an identifier, and is never search syntax. An item's id, tags and
    links count as its words. The filter applies to the item. Each page has the best hits that no
    earlier page gave, so a hit comes once even if its score changes meanwhile. With `countItems`,
    the counts are of items rather than of hits."""
    reader = open_reader(info, trust)
    wanted = await resolved(filter, reader)
    listing = listings.search(info.context.workspace, text, wanted, bool(count_items))
    return Connection(reader, listing, None, first, after)


@query(SimilarConnection)
async def similar(
    info: Info,
    text: str,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[Match]:
    """The items that are most like a report or a question, best first and each once, up to 500.
    An item's current notes count for it. No word in particular is needed, and none is search
    syntax. The first 100,000 characters are read."""
    require_text(text)
    reader = open_reader(info, trust)
    wanted = await resolved(filter, reader)
    ranking = Ranking(reader.view, Wanted.of(text), filter=wanted, by_item=True)
    return Connection(reader, SimilarListing(ranking), None, first, after)
