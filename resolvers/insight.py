"""`insight`."""

from strawberry import ID

from workseal.graph.read import insight as reading
from workseal.resolvers.roots import query
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import insight as rules
from workseal.schema.context import Info, open_reader
from workseal.schema.insight import Insight


@query(Insight)
async def insight(info: Info, under: ID | None = None, trust: Trust | None = None) -> rules.Insight:
    """Computed over the unfinished items below `under`, by default all. What they wait for
    elsewhere is left out."""
    reader = open_reader(info, trust)
    if under is not None:
        await reader.item(under)
    async with info.context.store.whole_reads:
        return await reading.insight(reader.view, under)
