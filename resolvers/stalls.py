"""The lists of work that needs attention."""

from workseal.graph.read import listings
from workseal.resolvers.roots import query
from workseal.rules.trust.attribution import Trust
from workseal.rules.work.items import Item
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.items import ItemConnection


@query(ItemConnection)
async def blocked(
    info: Info,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[Item]:
    """Unfinished items that are paused, or held back by a dependency, a deferral or a gate before
    START, their own or an ancestor's. In the order made."""
    reader = open_reader(info, trust)
    return Connection(reader, listings.blocked(await resolved(filter, reader)), None, first, after)


@query(ItemConnection)
async def stalled(
    info: Info,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[Item]:
    """Items in WORK or REVIEW that lack a required note of that role, whose claim has lapsed, or
    that were dropped three times. In the order made."""
    reader = open_reader(info, trust)
    return Connection(reader, listings.stalled(await resolved(filter, reader)), None, first, after)


@query(ItemConnection)
def gated(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None, trust: Trust | None = None
) -> Connection[Item]:
    """Unfinished items that have a gate, open or not. In the order made."""
    return Connection(open_reader(info, trust), listings.gated(), None, first, after)
