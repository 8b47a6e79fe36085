"""Searching."""

from workseal.graph.read import listings
from workseal.graph.read.listings import Hit
from workseal.resolvers.roots import query
from workseal.rules.trust.attribution import Trust
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.search import SearchConnection


@query(SearchConnection)
async def search(
    info: Info,
    text: str,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[Hit]:
    """Items and current notes that hold every word, best first. A word matches by its stem or its
    beginning, and is never search syntax. The filter applies to the item. Each page has the best
    hits that no earlier page gave, so a hit comes once even if its score changes meanwhile."""
    reader = open_reader(info, trust)
    listing = listings.search(info.context.workspace, text, await resolved(filter, reader))
    return Connection(reader, listing, None, first, after)
