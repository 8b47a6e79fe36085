"""One table for each kind of record, and how the database's rows fill them."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from workseal.engine.prefetch import Load, Loaded, history_kinds
from workseal.engine.table import Groups, Table
from workseal.records import decoding
from workseal.records.declaration import RecordKind
from workseal.records.kinds import CLAIMS, KINDS
from workseal.records.rows import Row
from workseal.rules.events import Event, EventKind
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Actor
from workseal.rules.work.dependencies import Dependency, DependencyKey
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.notes import Note, NoteHead
from workseal.rules.workspaces import Workspace

R = TypeVar("R")

_parent_of = attrgetter("parent_id")
_sponsor_of = attrgetter("sponsor_id")
_source_of = attrgetter("from_id")


class Tables:
    def __init__(self, workspace: Workspace, loaded: Loaded) -> None:
        self.name = workspace.name
        self.loaded = loaded
        self.seq_before_batch = workspace.seq  # The log's last event when the batch began.
        self.stored = workspace  # As the database has it.
        self.workspaces: Table[str, Workspace] = Table(loaded, lambda _: False)
        self.workspaces.fill([(workspace.name, workspace)])
        self.actors: Table[str, Actor] = Table(
            loaded,
            Load.ACTOR,
            {
                Load.ACTOR_NAME: attrgetter("name"),
                Load.SPONSORED: _sponsor_of,
                Load.LIVE_SPONSORED: _sponsor_of,
            },
        )
        self.items: Table[str, Item] = Table(
            loaded,
            Load.ITEM,
            {
                Load.SUBTREE: _parent_of,  # One level of it.
                Load.OPEN_CHILDREN: _parent_of,
                Load.LIVE_CLAIMS: _holder_of,
                Load.OPEN_CLAIMS: _holder_of,
            },
        )
        self.texts: Table[str, ItemText] = Table(loaded, Load.TEXT)
        self.dependencies: Table[DependencyKey, Dependency] = Table(
            loaded,
            lambda key: loaded.has(Load.BETWEEN, key[:2]),
            {
                Load.OUTGOING: _source_of,
                Load.EARLY_OUTGOING: _source_of,
                Load.INCOMING: attrgetter("to_id"),
            },
        )
        self.notes: Table[str, Note] = Table(
            loaded,
            Load.NOTE_BY_ID,
            {
                Load.VERSIONS: attrgetter("item_id", "key"),
                Load.TOMBSTONE: attrgetter("item_id", "tombstone"),
            },
        )
        self.events: Table[int, Event] = Table(
            loaded,
            lambda seq: loaded.has(Load.EVENT, seq) or loaded.has(Load.MAIL, seq),
            {Load.HISTORY: _history_of, Load.REMOVALS: _removed_from},
        )
        self.receipts: Table[str, Receipt] = Table(loaded, Load.RECEIPT)
        # These three are never saved, since they follow from the notes, the items and the log.
        self.workers_below: Table[str, list[str]] = Table(loaded, Load.WORKERS_BELOW)
        self.current_notes: Table[tuple[str, str], NoteHead] = Table(loaded, Load.NOTE)
        self.used_ids: Table[str, bool] = Table(loaded, Load.USED_ID)

        self._all: list[Table[Any, Any]] = [t for t in vars(self).values() if isinstance(t, Table)]
        self.declared: dict[RecordKind[Any], Table[Hashable, Any]] = {}  # Those used so far.

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self.name]

    def change_workspace(self, **fields: Any) -> None:
        self.workspaces.put(self.name, replace(self.workspace, **fields))

    def table(self, kind: RecordKind[R]) -> Table[Hashable, R]:
        if kind not in self.declared:
            groups: Groups[R] = {kind.by(field): attrgetter(field) for field in kind.indexed}
            self.declared[kind] = Table(self.loaded, kind.by(kind.key), groups)
            self._all.append(self.declared[kind])
        return self.declared[kind]

    def fill(self, row: Row) -> None:
        """Take in the lists of records that a query has loaded."""
        lists = defaultdict(list, row)
        items = [decoding.item(each) for each in lists["items"] if not self.items.peek(each["id"])]
        self.items.fill((item.id, item) for item in items)
        self.table(CLAIMS).fill((item.claim.seq, item.claim) for item in items if item.claim)
        edges = map(decoding.dependency, lists["dependencies"])
        self.dependencies.fill((edge.key, edge) for edge in edges)
        heads = map(decoding.note_head, lists["notes"])
        self.current_notes.fill(((note.item_id, note.key or ""), note) for note in heads)
        actors = (each for each in lists["actors"] if not self.actors.peek(each["id"]))
        self.actors.fill((each["id"], decoding.actor(each)) for each in actors)
        self.texts.fill((each["id"], decoding.item_text(each)) for each in lists["texts"])
        self.receipts.fill((each["id"], decoding.receipt(each)) for each in lists["receipts"])
        self.workers_below.fill(lists["workers_below"])
        self.used_ids.fill((item_id, True) for item_id in lists["used_ids"])
        self.notes.fill((each["id"], decoding.note(each)) for each in lists["whole_notes"])
        self.events.fill((event.seq, event) for event in map(decoding.event, lists["events"]))
        for kind in KINDS:
            if kind.name in row:
                records = map(kind.codec.decode, row[kind.name])
                self.table(kind).fill((kind.key_of(record), record) for record in records)

    def drafted(self) -> dict[type, Mapping[Any, Any]]:
        """What the running command has made or changed, by the records' type and key."""
        return {
            Item: self.items.drafted(),
            ItemText: self.texts.drafted(),
            Note: self.notes.drafted(),
            Dependency: self.dependencies.drafted(),
            Event: self.events.drafted(),
            Actor: self.actors.drafted(),
            **{kind.type: table.drafted() for kind, table in self.declared.items()},
        }

    def accept(self) -> None:
        for table in self._all:
            table.accept()

    def discard(self) -> None:
        for table in self._all:
            table.discard()


def _holder_of(item: Item) -> str | None:
    return item.claim.actor_id if item.claim else None


def _history_of(event: Event) -> str | None:
    return event.item_id if event.kind in history_kinds() else None


def _removed_from(event: Event) -> str | None:
    return event.detail["from"] if event.kind == EventKind.DEPENDENCY_REMOVED else None
