"""Reading and editing items."""

from strawberry import ID

from workseal.engine.work.edits import UpdateItem
from workseal.graph.read import listings
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import items as rules
from workseal.rules.work.items import ItemOrder
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.dependencies import read_with_blockers
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.item_inputs import ItemPatch
from workseal.schema.items import Item, ItemConnection


@query(Item | None)
async def item(info: Info, id: ID, trust: Trust | None = None) -> rules.Item | None:
    """One item, or null if there is none. One that the trust level hides is refused as WITHHELD."""
    reader = open_reader(info, trust)
    await read_with_blockers(info, id)
    return await reader.item_or_none(id)


@query(ItemConnection)
async def items(
    info: Info,
    filter: ItemFilter | None = None,
    order: ItemOrder | None = ItemOrder.OLDEST,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[rules.Item]:
    """The workspace's items, finished ones too."""
    reader = open_reader(info, trust)
    listing = listings.items(await resolved(filter, reader), order or ItemOrder.OLDEST)
    return Connection(reader, listing, None, first, after)


@mutation(Item, UpdateItem)
async def update_item(
    info: Info, id: ID, patch: ItemPatch, if_version: int | None = None
) -> rules.Item:
    """Edit an item. Absent fields stay; null clears. What loosens a gate, and editing the text of
    another's item, are for MAINTAIN."""
    return await (await send(info, UpdateItem(id, patch.value(), if_version))).own_item(id)
