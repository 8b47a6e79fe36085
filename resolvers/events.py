"""Reading the log."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import listings
from workseal.graph.read.pages import LogOrder
from workseal.refusals import Refusal, invalid
from workseal.resolvers.roots import query
from workseal.rules.events import Event
from workseal.rules.trust.attribution import Trust
from workseal.schema import names
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.events import EventConnection
from workseal.schema.scalars import Seq


@query(EventConnection)
async def events(
    info: Info,
    item_id: ID | None = None,
    under: ID | None = None,
    actor_id: ID | None = None,
    kinds: list[str] | None = None,
    since: datetime | None = None,
    after_seq: Seq | None = None,
    order: LogOrder | None = LogOrder.OLDEST,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[Event]:
    """The log. It outlives the items that it describes. `under` keeps the events of one item and
    of all that is now below it. `actorId` may be a name. An unknown item, actor or kind is
    refused."""
    if item_id is not None and under is not None:
        raise Refusal(invalid("itemId", "and under can't both be given", "Leave one out."))
    reader = open_reader(info, trust)
    names.require_kinds(kinds)
    await names.require_logged_item(reader, item_id)
    await names.require_item(reader, under)
    author = await names.actor_id_of(reader, actor_id)
    listing = listings.events(
        order or LogOrder.OLDEST,
        of_item=item_id is not None,
        is_under=under is not None,
        is_scoped=reader.view.caller.scope is not None,
        actor_id=author,
        kinds=kinds,
        since=since,
        after_seq=after_seq or 0,
    )
    return Connection(reader, listing, under or item_id or author, first, after)
