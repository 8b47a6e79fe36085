"""Creating items, one or a whole plan at a time."""

from workseal.engine.work.item_creation import CreateItem, CreateItems
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.work import items as rules
from workseal.schema.context import Info
from workseal.schema.dependencies import DependencyInput
from workseal.schema.item_inputs import ItemInput
from workseal.schema.items import Item


@mutation(Item, CreateItem)
async def create_item(info: Info, input: ItemInput) -> rules.Item:
    """Create one item, in QUEUE."""
    done = await send(info, CreateItem([input.value()]))
    return await done.own_item(done.result[0])


@mutation(list[Item], CreateItems)
async def create_items(
    info: Info, items: list[ItemInput], dependencies: list[DependencyInput] | None = None
) -> list[rules.Item]:
    """A whole plan of up to 5,000 items, all or nothing. Parents and dependencies may name the
    `ref` or `id` of an item in the same call."""
    links = [edge.link() for edge in dependencies or ()]
    done = await send(info, CreateItems([item.value() for item in items], links))
    return await done.reader(own_items=done.result).items(done.result)
