"""A view with its loaders, so that a query costs one round trip a level and never one a row."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

from strawberry.dataloader import DataLoader

from workseal.graph.read import lookups
from workseal.graph.read.extras import Extras
from workseal.graph.read.lookups import Lookup, Withheld
from workseal.graph.read.sharing import SharedLookups
from workseal.graph.read.views import View
from workseal.refusals import Refusal, not_found
from workseal.rules.work import items
from workseal.rules.work.items import Item

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

Soon: TypeAlias = T | Awaitable[T]


class Reader:
    def __init__(self, view: View, shared: SharedLookups | None = None) -> None:
        """With `shared`, its lookups may join those of other requests."""
        self.view = view
        self._shared = shared if view.may_read else None
        self._loaders: dict[Hashable, DataLoader[Any, Any]] = {}
        self._known: dict[tuple[Lookup[Any], Hashable], Any] = {}
        if actor := view.caller.actor:
            self.know(lookups.ACTOR, {actor.id: actor})

    def batched(
        self, group: Hashable, read: Callable[[list[K]], Awaitable[Sequence[T | Refusal]]], key: K
    ) -> Awaitable[T]:
        """Load one key. `read` is called once, with the keys of all who ask under this `group`.

        If it gives a refusal for this key, that is raised.
        """
        return self.loader(group, read).load(key)

    def loader(
        self, group: Hashable, read: Callable[[list[K]], Awaitable[Sequence[T | Refusal]]]
    ) -> DataLoader[K, T]:
        if group not in self._loaders:
            self._loaders[group] = DataLoader(read)
        return self._loaders[group]

    def know(self, lookup: Lookup[T], records: Mapping[Any, T]) -> None:
        """Take note of records that this view shows, so that they need not be read."""
        self._known.update(((lookup, key), record) for key, record in records.items())

    def know_extras(self, extras: Extras) -> None:
        self.know(lookups.ITEM_TEXT, extras.texts)
        self.know(lookups.ACTOR, extras.authors)

    def known(self, lookup: Lookup[T], key: Hashable) -> T | None:
        """The record, if it needs no read."""
        record: T | None = self._known.get((lookup, key))
        return record

    async def find(self, lookup: Lookup[T], key: Hashable) -> T | Withheld | None:
        if key is None:
            return None
        return self.known(lookup, key) or await self._ask(lookup, key)

    def _ask(self, lookup: Lookup[T], key: Hashable) -> Awaitable[T | Withheld | None]:
        if self._shared is None:
            return self.batched(lookup, partial(lookup.read, self.view), key)
        return self._shared.load(self.view, lookup, key)

    def at_once(self, lookup: Lookup[T], key: Hashable) -> Soon[T | None]:
        """As `shown`, but a known record is returned directly, which saves a resolver a task."""
        if key is None:
            return None
        return self.known(lookup, key) or self.shown(lookup, key)

    async def shown(self, lookup: Lookup[T], key: Hashable) -> T | None:
        """The record, or None if it is missing or withheld."""
        record = await self.find(lookup, key)
        return None if isinstance(record, Withheld) else record

    async def unless_withheld(self, lookup: Lookup[T], key: str) -> T | None:
        """As `shown`, but a withheld record is refused as WITHHELD."""
        record = await self.find(lookup, key)
        if isinstance(record, Withheld):
            raise Refusal(items.withheld(key))
        return record

    async def all_shown(self, lookup: Lookup[T], keys: Iterable[Hashable]) -> list[T]:
        keys = [key for key in keys if key is not None]
        asked = {key: self._ask(lookup, key) for key in set(keys) if not self.known(lookup, key)}
        read = dict(zip(asked, await asyncio.gather(*asked.values()), strict=True)) if asked else {}
        found = (self.known(lookup, key) or read[key] for key in keys)
        return [each for each in found if each is not None and not isinstance(each, Withheld)]

    def all_at_once(self, lookup: Lookup[T], keys: Sequence[Hashable]) -> Soon[list[T]]:
        """As `at_once`, for `all_shown`."""
        known = [record for key in keys if (record := self.known(lookup, key))]
        return known if len(known) == len(keys) else self.all_shown(lookup, keys)

    async def event_detail(self, seq: int | None) -> dict[str, Any]:
        """An event's detail, or an empty one if this view doesn't show that event.

        A field that a later event added to a record is read here, so that it is hidden when that
        event is withdrawn.
        """
        event = await self.shown(lookups.EVENT, seq)
        return event.detail if event else {}

    async def in_scope(self, item_id: str | None) -> str | None:
        """The id, unless the caller is confined to a subtree that doesn't hold that item."""
        if self.view.caller.scope is None:
            return item_id
        item = await self.find(lookups.ITEM, item_id)
        return item_id if item else None

    async def item_or_none(self, item_id: str) -> Item | None:
        return await self.unless_withheld(lookups.ITEM, item_id)

    async def items(self, ids: Sequence[str]) -> list[Item]:
        known: list[Any] = [self._known.get((lookups.ITEM, item_id)) for item_id in ids]
        return known if all(known) else await asyncio.gather(*map(self.item, ids))

    async def item(self, item_id: str) -> Item:
        if item := await self.item_or_none(item_id):
            return item
        raise Refusal(not_found("item", item_id))
