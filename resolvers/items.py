"""Reading, creating, editing and deleting items."""

from strawberry import ID

from workseal.engine.work.deletion import DeleteItem, DeleteItems, UndeleteItem
from workseal.engine.work.edits import UpdateItem
from workseal.engine.work.item_creation import CreateItem, CreateItems
from workseal.graph.read import groups, listings, lookups
from workseal.graph.read.extras import item_with_extras
from workseal.graph.read.groups import Grouping
from workseal.refusals import Refusal, invalid
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import items as rules
from workseal.rules.work.items import ItemOrder
from workseal.rules.work.readiness import is_ready
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.deletion import Deleted, Deletion, Undeleted, Undeletion
from workseal.schema.dependencies import DependencyInput, read_with_blockers
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.item_inputs import ItemInput, ItemPatch
from workseal.schema.items import Item, ItemConnection, ItemCount


@query(Item | None)
async def item(info: Info, id: ID, trust: Trust | None = None) -> rules.Item | None:
    """One item, or null if there is none. One that the trust level hides is refused as WITHHELD."""
    reader = open_reader(info, trust)
    await read_with_blockers(info, id)
    is_worth_it = reader.view.selects_text and not reader.known(lookups.ITEM, id)
    if is_worth_it and (found := await item_with_extras(reader.view, id)):
        reader.know(lookups.ITEM, {id: found[0]})
        reader.know_extras(found[1])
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


@query(list[ItemCount], cost=1_000)
async def item_counts(
    info: Info, by: list[Grouping], filter: ItemFilter | None = None, trust: Trust | None = None
) -> list[groups.Group]:
    """The items that pass the filter, finished ones too, counted in groups. The largest comes
    first, and an empty one is left out."""
    if len(set(by)) < len(by):
        raise Refusal(invalid("by", "names a grouping twice"))
    reader = open_reader(info, trust)
    return await groups.item_counts(reader.view, await resolved(filter, reader), by)


@mutation(Item, UpdateItem)
async def update_item(
    info: Info, id: ID, patch: ItemPatch, if_version: int | None = None
) -> rules.Item:
    """Edit an item. Absent fields stay; null clears. What loosens a gate, and editing the text of
    another's item, are for MAINTAIN."""
    done = await send(info, UpdateItem(id, patch.value(), if_version))
    return await done.item_even_if_withheld(id)


@mutation(Item, CreateItem)
async def create_item(info: Info, input: ItemInput) -> rules.Item:
    """Create one item, in QUEUE."""
    done = await send(info, CreateItem([input.value()]))
    return await done.item_even_if_withheld(done.result[0])


@mutation(list[Item], CreateItems)
async def create_items(
    info: Info, items: list[ItemInput], dependencies: list[DependencyInput] | None = None
) -> list[rules.Item]:
    """A whole plan of up to 5,000 items, all or nothing. Parents and dependencies may name the
    `ref` or `id` of an item in the same call."""
    links = [edge.link() for edge in dependencies or ()]
    done = await send(info, CreateItems([item.value() for item in items], links))
    return await done.reader(own_items=done.result).items(done.result)


@mutation(list[ID], DeleteItem)
async def delete_item(info: Info, id: ID, recursive: bool | None = False) -> list[str]:
    """Delete one item as `deleteItems` does, and give only the ids deleted."""
    return (await send(info, DeleteItem(id, bool(recursive)))).result


@mutation(Deletion, DeleteItems)
async def delete_items(info: Info, ids: list[ID], recursive: bool | None = False) -> Deleted:
    """Take items out of every read, and with `recursive` all below them, until `undeleteItem`.
    Their events stay in the log. An AGENT can't delete what a host's notes bind."""
    done = await send(info, DeleteItems(ids, bool(recursive)))
    claims = await done.records(lookups.CLAIM, done.result["claims"])
    freed = await done.reader().all_shown(lookups.ITEM, done.result.get("unblocked_if_ready", ()))
    ready = [item.id for item in freed if item.trusted and is_ready(item, done.applied.now)]
    return Deleted(done.result["ids"], claims, done.result["unblocked"] + ready)


@mutation(Undeletion, UndeleteItem)
async def undelete_item(info: Info, id: ID) -> Undeleted:
    """Bring back a deleted item and those that were deleted with it, each in its place and role,
    with its notes, gates and dependencies. Nobody holds them."""
    done = await send(info, UndeleteItem(id))
    return Undeleted(done.result["ids"], done.result["left_out"])
