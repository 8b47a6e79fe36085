"""`subgraph` and `path`."""

import asyncio
from datetime import datetime
from typing import Annotated

from strawberry import ID, argument
from strawberry.utils.str_converters import to_camel_case

from workseal.graph.read import lookups, past, walks
from workseal.refusals import Refusal, invalid, listed, require
from workseal.resolvers.roots import query
from workseal.rules import values
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import items
from workseal.rules.work.snapshots import Snapshot
from workseal.rules.work.walks import Way
from workseal.schema import names
from workseal.schema.context import Info, open_reader, selected_at
from workseal.schema.dependencies import From
from workseal.schema.items import Item
from workseal.schema.readers import Reader
from workseal.schema.subgraphs import Subgraph

# The fields of `Item` that the log can answer for an earlier time.
_KNOWN_THEN = {"__typename", "asOf", *map(to_camel_case, Snapshot.__dataclass_fields__)} - {
    "dependencies"
}


@query(Subgraph, nodes=1_000)
async def subgraph(
    info: Info,
    starts: Annotated[list[ID], argument(name="from")],
    along: list[Way],
    depth: int | None = None,
    as_of: datetime | None = None,
    trust: Trust | None = None,
) -> walks.Subgraph:
    """The items within `depth` steps of these, each step along any of the ways, and the edges among
    them. No depth: no limit. At most 5,000 items. With `asOf`, the graph at that time, with items
    that have since been deleted; then an item has only its own plain fields, and `asOf`."""
    require(values.within("depth", depth, 0, 2**31), items.too_many("from", len(starts)))
    reader, ways = open_reader(info, trust), list(dict.fromkeys(along))
    if as_of is None:
        await asyncio.gather(*(names.require_shown_item(reader, item_id) for item_id in starts))
        return await walks.subgraph(reader.view, starts, ways, depth)
    if unknown := sorted(selected_at(info, "nodes", "item") - _KNOWN_THEN):
        remedy = "Use the edges and `item { asOf { holder notes } }`, or ask without `asOf`."
        raise Refusal(invalid("asOf", f"can't tell what {listed(unknown)} was then", remedy))
    await asyncio.gather(*(_require_logged(reader, item_id) for item_id in starts))
    return await past.subgraph(reader.view, starts, ways, depth, as_of)


@query(list[Item] | None, cost=100)
async def path(
    info: Info, source: From, to: ID, trust: Trust | None = None
) -> list[items.Item] | None:
    """Why `to` waits for `from`: a shortest chain from one to the other, both included. Each item
    is an unmet blocker of the next, its unfinished child, or a parent that passes a wait down to
    it. Null if `to` doesn't now wait for `from`, or does so only outside the caller's scope."""
    reader = open_reader(info, trust)
    await asyncio.gather(*(names.require_shown_item(reader, end) for end in (source, to)))
    ids = await walks.path(reader.view, source, to)
    return await reader.all_shown(lookups.ITEM, ids) if ids else None


async def _require_logged(reader: Reader, item_id: str) -> None:
    """Refuse an item that is withheld or never existed. One that was deleted since passes."""
    if await reader.item_or_none(item_id) is None:
        await names.require_logged_item(reader, item_id)
