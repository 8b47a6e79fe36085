"""What needs a person."""

from workseal.graph.read import needs as reads
from workseal.resolvers.roots import query
from workseal.rules.fleet.needs import Need
from workseal.rules.trust.attribution import Trust
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.needs import NeedConnection


@query(NeedConnection)
def needs(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None, trust: Trust | None = None
) -> Connection[Need]:
    """What waits for a person, by kind and then oldest first. Healthy work is never listed."""
    return Connection(open_reader(info, trust), reads.listing(), None, first, after)
