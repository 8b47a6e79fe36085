"""Reading, creating and editing items."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Required, TypedDict, Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.dependencies import NewDependency
from workseal.client.enums import Grouping, ItemOrder, MergeStatus, Outcome, Role, Trust, Way
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record, selection
from workseal.client.session import Session, of_item
from workseal.client.wire import Json, api_input

_MAX_FILTER_DEPTH = 64  # Far more than the server takes.


@frozen
class PlainItem(Record):
    """An item's own fields, which are all that is known of it at an earlier time."""

    id: str
    title: str
    summary: str | None
    description: str | None
    type: str | None
    priority: int
    complexity: int | None
    tags: tuple[str, ...]
    traits: tuple[str, ...]
    metadata: Any
    role: Role
    outcome: Outcome | None
    status_label: str | None
    parent_id: str | None
    not_before: datetime | None
    created_at: datetime
    updated_at: datetime
    finished_at: datetime | None
    origin: str | None
    attribution: Attribution
    links: tuple[str, ...]
    paths: tuple[str, ...]


@frozen
class Item(PlainItem):
    version: int
    is_ready: bool


ITEM = selection(Item)


@frozen
class ItemCount(Record):
    keys: tuple[str | None, ...]  # One for each grouping. None for the items that have no value.
    count: int


class MetadataFilter(TypedDict, total=False):
    """Dots in `key` lead into nested objects. Without `equals`, any value will do."""

    key: Required[str]
    equals: Any


class ItemFilter(TypedDict, total=False):
    """Fields are ANDed; the values of a list are ORed. An actor is an id or a name."""

    ids: Sequence[str] | None
    roles: Sequence[Role] | None
    types: Sequence[str] | None
    tags: Sequence[str] | None
    links: Sequence[str] | None
    priorities: Sequence[int] | None
    parent_id: str | None
    under: str | None
    claimed_by: str | None
    updated_since: datetime | None
    complexity_max: int | None
    merge_statuses: Sequence[MergeStatus] | None
    outcomes: Sequence[Outcome] | None
    metadata: MetadataFilter | None
    top_level: bool | None
    created_by: str | None
    worked_by: str | None
    created_since: datetime | None
    created_before: datetime | None
    finished_since: datetime | None
    finished_before: datetime | None
    and_: "Sequence[ItemFilter] | None"
    or_: "Sequence[ItemFilter] | None"
    not_: "ItemFilter | None"


class _Editable(TypedDict, total=False):
    summary: str | None
    description: str | None
    type: str | None
    priority: int
    complexity: int | None
    tags: Sequence[str] | None
    traits: Sequence[str] | None
    links: Sequence[str] | None
    paths: Sequence[str] | None
    metadata: Any
    not_before: datetime | None
    parent_id: str | None


class ItemPatch(_Editable, total=False):
    """Lists and `metadata` are replaced first. Removals come next, then additions."""

    title: str
    add_tags: Sequence[str]
    remove_tags: Sequence[str]
    add_traits: Sequence[str]
    remove_traits: Sequence[str]
    add_links: Sequence[str]
    remove_links: Sequence[str]
    add_paths: Sequence[str]
    remove_paths: Sequence[str]
    add_metadata: dict[str, Any]
    remove_metadata: Sequence[str]


class InitialNote(TypedDict, total=False):
    """Give a `body`, or else the slug of a stashed `plan` and a `heading` in it."""

    key: Required[str]
    body: str
    plan: str
    heading: str


class ItemOptions(_Editable, total=False):
    id: str | None
    blocked_by: Sequence[str] | None
    notes: Sequence[InitialNote] | None


class NewItem(ItemOptions, total=False):
    """For `create_items`. Other items of the same call can name this one by its `ref`."""

    title: Required[str]
    ref: str


def filter_input(filter: ItemFilter | None) -> Json | None:
    return _with_api_names(filter, _MAX_FILTER_DEPTH) if filter else None


def _with_api_names(part: Any, depth: int) -> Any:
    """Rename the fields of a filter, and of those within it. The server refuses any nonsense."""
    if depth and isinstance(part, Mapping):
        return {
            name: _with_api_names(value, depth - 1) if name in ("and", "or", "not") else value
            for name, value in api_input(part).items()
        }
    if depth and isinstance(part, list | tuple):
        return [_with_api_names(each, depth - 1) for each in part]
    return part


_ITEMS = Listing("items", {"filter": "ItemFilter", "order": "ItemOrder!"}, Item)
_READY = Listing("ready", {"filter": "ItemFilter"}, Item)
CHILDREN = Listing("children", {}, Item, of_item=True)
_TRAVERSE = Listing(
    "traverse",
    {"along": "Way!", "depth": "Int", "filter": "ItemFilter"},
    Item,
    of_item=True,
)


class Items(Session):
    @call
    async def item(self, item_id: str, *, trust: Trust | None = None) -> Item | None:
        """Return an item, or None if there is none.

        One that `trust` hides is refused as WITHHELD.
        """
        query = of_item(ITEM)
        data = await self._field(query, id=item_id, trust=trust)
        return Item.parse(data) if data else None

    @call
    async def items(
        self,
        filter: ItemFilter | None = None,
        *,
        order: ItemOrder = "OLDEST",
        **paging: Unpack[TrustedPaging],
    ) -> Page[Item]:
        return await _ITEMS.fetch(self, paging, filter=filter_input(filter), order=order)

    @call
    async def ready(
        self, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[Item]:
        """List what can be claimed now: most urgent first, then longest waiting."""
        return await _READY.fetch(self, paging, filter=filter_input(filter))

    @call
    async def children(self, item_id: str, **paging: Unpack[TrustedPaging]) -> Page[Item]:
        return await CHILDREN.fetch(self, paging, id=item_id)

    @call
    async def traverse(
        self,
        item_id: str,
        along: Way,
        *,
        depth: int | None = None,
        filter: ItemFilter | None = None,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Item]:
        """List the items reached along these edges, each once, nearest first."""
        return await _TRAVERSE.fetch(
            self, paging, id=item_id, along=along, depth=depth, filter=filter_input(filter)
        )

    @call
    async def item_counts(
        self,
        by: Grouping | Sequence[Grouping],
        filter: ItemFilter | None = None,
        *,
        trust: Trust | None = None,
    ) -> list[ItemCount]:
        """Count the items that pass the filter, in groups. The largest comes first."""
        query = f"""query($by: [Grouping!]!, $filter: ItemFilter, $trust: Trust) {{
            itemCounts(by: $by, filter: $filter, trust: $trust) {{ {selection(ItemCount)} }}
        }}"""
        groups = await self._field(query, by=by, filter=filter_input(filter), trust=trust)
        return [ItemCount.parse(data) for data in groups]

    @call
    async def create_item(self, title: str, **fields: Unpack[ItemOptions]) -> Item:
        query = f"mutation($input: ItemInput!) {{ createItem(input: $input) {{ {ITEM} }} }}"
        return Item.parse(await self._field(query, input=api_input({"title": title, **fields})))

    @call
    async def create_items(
        self, items: Iterable[NewItem], dependencies: Iterable[NewDependency] = ()
    ) -> list[Item]:
        """Create several items and their dependencies, all or nothing."""
        query = f"""mutation($items: [ItemInput!]!, $dependencies: [DependencyInput!]) {{
            createItems(items: $items, dependencies: $dependencies) {{ {ITEM} }}
        }}"""
        created = await self._field(
            query,
            items=[api_input(item) for item in items],
            dependencies=[dependency.as_input() for dependency in dependencies],
        )
        return [Item.parse(data) for data in created]

    @call
    async def update_item(
        self, item_id: str, *, if_version: int | None = None, **patch: Unpack[ItemPatch]
    ) -> Item:
        """Edit an item. A field that is left out stays, and None clears it."""
        query = f"""mutation($id: ID!, $patch: ItemPatch!, $ifVersion: Int) {{
            updateItem(id: $id, patch: $patch, ifVersion: $ifVersion) {{ {ITEM} }}
        }}"""
        return Item.parse(
            await self._field(query, id=item_id, patch=api_input(patch), ifVersion=if_version)
        )
