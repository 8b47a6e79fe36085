"""`Item.rootCauses`."""

from functools import partial

from workseal.graph.read import insight
from workseal.rules.work.items import Item
from workseal.schema import refs
from workseal.schema.chosen import Chosen
from workseal.schema.connections import PAGE_SIZE
from workseal.schema.context import Info, reader
from workseal.schema.declare import field


@field(refs.ItemConnection)
async def root_causes(
    root: Item, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Chosen:
    """The items at the far end of everything that holds this one back, its children too: those
    that wait for nothing and need work, and those that are paused, gated or deferred and need a
    decision. In the order made."""
    reading = reader(info)
    read = partial(insight.root_causes, reading.view)
    causes = await reading.batched(insight.root_causes, read, root.id)
    return Chosen(reading, "causes", [(cause.number, cause.id) for cause in causes], first, after)
