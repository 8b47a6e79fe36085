"""The part of a workspace that a batch has in memory.

The methods that are awaited load what they need. Reading a table directly loads nothing. Except
for `peek`, it raises `NotLoaded` for what was never loaded. So a forgotten prefetch costs a round
trip or fails loudly.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from datetime import datetime
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from workseal.engine.derived.inherited_blockage import InheritedBlockage
from workseal.engine.prefetch import (
    Keys,
    Load,
    Loadable,
    Loaded,
    Wanted,
    want,
    want_actors,
    want_all,
)
from workseal.engine.storage import Storage
from workseal.engine.tables import Tables
from workseal.records.declaration import Index, RecordKind
from workseal.records.kinds import GATES_BY_ITEM
from workseal.refusals import Refusal, not_found
from workseal.rules.config.model import Config
from workseal.rules.config.workflows import Workflow, note_keys, workflow_of
from workseal.rules.events import Event
from workseal.rules.trust.actors import Actor
from workseal.rules.work.dependencies import Dependency
from workseal.rules.work.gates import Gate
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note
from workseal.rules.workspaces import Workspace

R = TypeVar("R")

by_age = attrgetter("number")


class WorkingSet(Tables):
    def __init__(
        self, storage: Storage, workspace: Workspace, now: datetime, loaded: Loaded | None = None
    ) -> None:
        super().__init__(workspace, loaded or Loaded())
        self.storage = storage
        self.now = now
        self.inherited = InheritedBlockage(self.items)
        # Set while a command runs. `update_readiness` then skips each large tree, and adds its root
        # here, so that a large change can work out that tree's readiness.
        self.unplaced: dict[str, None] | None = None
        self._workflows: tuple[Config, dict[Hashable, Workflow]] = workspace.config, {}

    def begin_batch(self, storage: Storage) -> None:
        """Serve the next batch too, once the changes of the last one are committed."""
        self.storage, self.seq_before_batch = storage, self.stored.seq
        self.workspaces.reset([(self.name, self.stored)])
        self.workers_below.reset([])
        self.loaded.forget_passing()

    async def load(self, wanted: Wanted) -> None:
        if not wanted <= self.loaded.done and (keys := self.take_unloaded(wanted)):
            for row in await self.storage.load(keys):
                self.fill(row)

    def take_unloaded(self, wanted: Wanted) -> Keys:
        """The part of `wanted` that is not in memory. From now on it counts as loaded."""
        keys: Keys = defaultdict(list)
        for load, key in self._expanded(wanted - self.loaded.done):
            if not (self._has_by_key(load, key) or self.loaded.has(load, key)):
                keys[load].append(key)
            self.loaded.add(load, key)
        return keys

    def _has_by_key(self, load: Loadable, key: Any) -> bool:
        """Whether the one record that this would load has come with some other load."""
        if isinstance(load, Index):
            return load.field == load.kind.key and self.table(load.kind).peek(key) is not None
        if load is Load.ACTOR:
            return self.actors.peek(key) is not None
        return load is Load.ITEM and self.items.peek(key) is not None

    def count_as_loaded(self, wanted: Wanted) -> None:
        """For records that another query has brought, or that are known not to exist."""
        for load, key in self._expanded(wanted):
            self.loaded.add(load, key)

    def _expanded(self, wanted: Wanted) -> Iterator[tuple[Loadable, Hashable]]:
        for load, key in wanted:
            if load is Load.ITEM_AND_NOTES:
                yield Load.ITEM, key
                yield from ((Load.NOTE, (key, name)) for name in note_keys(self.workspace.config))
            else:
                yield load, key

    async def find(self, kind: RecordKind[R], key: Hashable) -> R | None:
        """One record of a declared kind."""
        await self.load(want(kind, key))
        return self.table(kind).get(key)

    async def find_all(self, index: Index[R], value: Hashable) -> list[R]:
        """The records of a declared kind that have this value in an indexed field."""
        await self.load(want(index, value))
        return self.table(index.kind).where(index, value)

    async def find_each(self, index: Index[R], values: Collection[Hashable]) -> list[R]:
        """As `find_all` for each of these values in turn, with one load for them all."""
        await self.load(want_all(index, values))
        table = self.table(index.kind)
        return [record for value in values for record in table.where(index, value)]

    def put(self, kind: RecordKind[R], record: R) -> None:
        """Add or replace a record of a declared kind. Log the event that says so too."""
        self.table(kind).put(kind.key_of(record), record)
        if kind.copy_to_item:
            item = self.items[attrgetter("item_id")(record)]
            self.items.put(item.id, kind.copy_to_item(item, record))

    def remove(self, kind: RecordKind[R], record: R) -> None:
        """A kind with `copy_to_item` may be removed only with its item, which keeps the copy."""
        self.table(kind).put(kind.key_of(record), None)

    def add_item(self, item: Item) -> None:
        self.items.put(item.id, item)
        self.used_ids.put(item.id, True)
        self.loaded.new_item_ids.add(item.id)

    async def item_or_none(self, item_id: str) -> Item | None:
        """Whatever the caller's scope. For an item that a caller names, use `Change.item`."""
        await self.load(want(Load.ITEM, item_id))
        return self.items.get(item_id)

    async def item(self, item_id: str) -> Item:
        if item := await self.item_or_none(item_id):
            return item
        raise Refusal(not_found("item", item_id))

    def workflow(self, item: Item) -> Workflow:
        """Working it out is slow, and most items have the same."""
        config = self.workspace.config
        if config is not self._workflows[0]:
            self._workflows = config, {}
        key, known = (item.type, item.tags, item.traits, not item.done_children), self._workflows[1]
        if key not in known:
            known[key] = workflow_of(item, config)
        return known[key]

    def ancestors(self, item: Item) -> list[Item]:
        """Nearest first. They are always loaded with the item."""
        line: dict[str, Item] = {}
        # A read without the write lock can see half of a move: a missing parent, or a ring.
        while item.parent_id and item.parent_id not in line:
            if (parent := self.items.peek(item.parent_id)) is None:
                break
            item = line[parent.id] = parent
        return list(line.values())

    def lies_within(self, item: Item, scope: str | None) -> bool:
        return scope is None or any(each.id == scope for each in (item, *self.ancestors(item)))

    async def descendants(self, root: Item) -> list[Item]:
        """Each comes after its parent."""
        if root.children:
            await self.load(want(Load.SUBTREE, root.id))
        below = [root]
        for item in below:
            self.loaded.add(Load.SUBTREE, item.id)
            below += sorted(self.items.where(Load.SUBTREE, item.id), key=by_age)
        return below[1:]

    async def ids_below(self, root_ids: Collection[str], most: int = 2**53) -> list[str]:
        """The stored descendants of these items, each after its parent. It loads none of them."""
        rows = await self.storage.rows("items/below", ids=list(root_ids), limit=most)
        ids, children = {row["id"] for row in rows}, defaultdict(list)
        for row in sorted(rows, key=itemgetter("number")):
            children[row["parent_id"] if row["parent_id"] in ids else None].append(row["id"])
        below = children[None]
        for item_id in below:
            below += children.get(item_id, ())
        return below

    async def dependents(self, item_id: str, which: Load = Load.OUTGOING) -> list[Dependency]:
        """The BLOCKS dependencies from an item. With EARLY_OUTGOING, others may be missing."""
        await self.load(want(which, item_id))
        return [edge for edge in self.dependencies.where(which, item_id) if edge.blocks]

    async def gates_on(self, item_id: str) -> list[Gate]:
        """Oldest first."""
        gates = await self.find_all(GATES_BY_ITEM, item_id)
        return sorted(gates, key=lambda gate: gate.attribution.seq)

    async def history(self, item_id: str) -> list[Event]:
        """The events that wrote an item or what belongs to it, oldest first."""
        await self.load(want(Load.HISTORY, item_id))
        return sorted(self.events.where(Load.HISTORY, item_id), key=attrgetter("seq"))

    async def event(self, seq: int) -> Event | None:
        await self.load(want(Load.EVENT, seq))
        return self.events.get(seq)

    async def note(self, note_id: str) -> Note | None:
        await self.load(want(Load.NOTE_BY_ID, note_id))
        return self.notes.get(note_id)

    async def actor(self, actor_id: str | None) -> Actor | None:
        await self.load(want(Load.ACTOR, actor_id))
        return self.actors.get(actor_id) if actor_id else None

    async def actors_named(self, name: str) -> list[Actor]:
        """A name can be used again once its actor has ended. Its present owner comes first."""
        await self.load(want(Load.ACTOR_NAME, name))
        actors = self.actors.where(Load.ACTOR_NAME, name)
        return sorted(actors, key=lambda actor: (bool(actor.why_ended(self.now)), -actor.seq))

    async def actor_called(self, id_or_name: str) -> Actor | None:
        await self.load(want_actors(id_or_name))
        return self.actors.get(id_or_name) or next(iter(await self.actors_named(id_or_name)), None)
