"""What happened in a period."""

from datetime import datetime

from workseal.graph.read import digests as reads
from workseal.refusals import require
from workseal.resolvers.roots import query
from workseal.rules import values
from workseal.rules.fleet.digests import DEFAULT_PERIOD, MOST_ENTRIES
from workseal.rules.trust.attribution import Trust
from workseal.schema.connections import PAGE_SIZE
from workseal.schema.context import Info, open_reader
from workseal.schema.digests import Digest


@query(Digest)
async def digest(
    info: Info,
    since: datetime | None = None,
    first: int | None = PAGE_SIZE,
    trust: Trust | None = None,
) -> reads.Digest:
    """What landed, what came back, what was learnt and what it cost since then, by default in the
    last 12 hours. `first` bounds each part, and is at most 200."""
    require(values.within("first", first, 0, MOST_ENTRIES))
    view, limit = open_reader(info, trust).view, PAGE_SIZE if first is None else first
    return await reads.digest(view, since or view.now - DEFAULT_PERIOD, limit)
