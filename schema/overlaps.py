"""The other work that may change the same files as an item."""

from functools import partial

from workseal.graph.read import lookups
from workseal.graph.read.views import View
from workseal.rules.work import items, overlaps
from workseal.rules.work.overlaps import Pending
from workseal.rules.work.roles import Role
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output

_MOST = 50


@output
class Overlap:
    """Another item's work that has not landed, and may change the same files."""

    @field(refs.Item | None)
    @staticmethod
    async def item(root: overlaps.Overlap, info: Info) -> items.Item | None:
        """The other item."""
        return await reader(info).shown(lookups.ITEM, root.item_id)

    is_submitted: bool = doc("Whether it has an open submission. If not, it is being worked on.")
    paths: list[str] = doc("The first 20 of its paths or changed files that are in the way.")


@field(list[Overlap], cost=10)
async def overlaps_of(root: items.Item, info: Info) -> list[overlaps.Overlap]:
    """The first 50 other items in the way of its `paths`: those that are held in WORK or have a
    worker's attempt under way, and those with an open submission. Never its own ancestors."""
    if not root.paths or root.role is Role.TERMINAL:
        return []
    by = reader(info)
    pending = await by.batched("pending", partial(_pending, by.view), None)
    above = await by.shown(lookups.ANCESTORS, root.id if root.parent_id else None) or []
    own = {root.id, *(item.id for item in above if item)}
    return overlaps.overlaps(root.paths, (p for p in pending if p.item_id not in own))[:_MOST]


async def _pending(view: View, _: object) -> list[list[Pending]]:
    return [[Pending(**row) for row in await view.rows("items/pending")]]
