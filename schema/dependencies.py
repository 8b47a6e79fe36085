"""Dependencies, and walks along them."""

from typing import Annotated

from strawberry import ID, argument

from workseal.graph.read import listings, lookups
from workseal.refusals import require
from workseal.rules import values
from workseal.rules.work import dependencies, items
from workseal.rules.work.dependencies import DependencyKind, Link
from workseal.rules.work.roles import Role
from workseal.rules.work.walks import Way
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader, selects_bare
from workseal.schema.declare import doc, field, given, output
from workseal.schema.enums import Direction
from workseal.schema.filters import ItemFilter, resolved

From = Annotated[ID, argument(name="from")]


@output
class Dependency:
    """An edge between two items. Reads `from KIND to`."""

    @field(refs.Item, name="from")
    @staticmethod
    async def source(root: dependencies.Dependency, info: Info) -> items.Item:
        """For BLOCKS, the blocker."""
        return await reader(info).item(root.from_id)

    @field(refs.Item)
    @staticmethod
    async def to(root: dependencies.Dependency, info: Info) -> items.Item:
        """For BLOCKS, the item that waits."""
        return await reader(info).item(root.to_id)

    from_id: ID = doc("The id of `from`.")
    to_id: ID = doc("The id of `to`.")
    kind: DependencyKind = doc("Only BLOCKS holds work back.")
    unblock_at: Role | None = doc("The role that the blocker must reach. Null: TERMINAL.")

    @field(bool)
    @staticmethod
    async def is_met(root: dependencies.Dependency, info: Info) -> bool:
        """False while it holds `to` back."""
        blocker = await reader(info).shown(lookups.ITEM, root.from_id)
        return blocker is None or dependencies.is_met(root, blocker)

    attribution: refs.Attribution = doc("Who added it.")


DependencyConnection = connection_type(
    "DependencyConnection", Dependency, "A page of dependencies."
)


@given
class DependencyInput:
    """A dependency to add. Reads `from KIND to`."""

    source: ID = doc("For BLOCKS, the blocker.", name="from")
    to: ID = doc("For BLOCKS, the item that waits.")
    kind: DependencyKind | None = doc("Only BLOCKS holds work back.", default=DependencyKind.BLOCKS)
    unblock_at: Role | None = doc(
        "The role that the blocker must reach; by default TERMINAL.", default=None
    )

    def link(self) -> Link:
        return Link(self.source, self.to, self.kind or DependencyKind.BLOCKS, self.unblock_at)


@field(DependencyConnection)
def dependencies_of(
    root: items.Item,
    info: Info,
    direction: Direction | None = Direction.IN,
    kinds: list[DependencyKind] | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[dependencies.Dependency]:
    """Its dependencies, in the order added. IN gives its blockers, and OUT its dependents."""
    listing = listings.dependencies(direction is not Direction.OUT, kinds)
    return Connection(reader(info), listing, root.id, first, after)


async def read_with_blockers(info: Info, item_id: str) -> None:
    """If the request selects this item's blockers, read them and the item in one query."""
    if selects_bare(info, "dependencies"):
        blockers = Connection(reader(info), listings.dependencies(True, None), item_id, None, None)
        await blockers.read_with_owner("items/with_blockers")


@field(refs.ItemConnection)
async def traverse(
    root: items.Item,
    info: Info,
    along: Way,
    depth: int | None = None,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[items.Item]:
    """Each item reached, once, nearest first. No depth: no limit. An item inherits its ancestors'
    blockers, so those are one step away too, finished or not. The filter picks among the items
    reached, and doesn't stop the walk."""
    require(values.within("depth", depth, 0, 2**31))
    listing = listings.traversal(along, depth, await resolved(filter, reader(info)))
    return Connection(reader(info), listing, root.id, first, after)
