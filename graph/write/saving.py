"""Writes a transaction's accepted changes, a whole kind at a time."""

import secrets
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, TypeVar

import orjson

from workseal.engine.large import parts
from workseal.engine.storage import Queries
from workseal.engine.table import Table
from workseal.engine.tables import Tables
from workseal.graph import queries
from workseal.graph.write.changed import CHANGED, changed_keys
from workseal.records import encoding, indexing
from workseal.records.declaration import RecordKind
from workseal.records.indexing import Kind
from workseal.records.kinds import CLAIMS, KINDS
from workseal.records.rows import Row, changes, for_create, for_set, plain
from workseal.rules.events import Event, EventKind
from workseal.rules.memory.memories import Memory
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note

V = TypeVar("V")

Statement = tuple[str, Row]

SAVE, SAVE_MORE = "write/save", "write/save_more"

# Neo4j needs more memory for one large statement than for its parts run one after another.
_MOST_ROWS_OF_A_PART = 500


class Overtaken(Exception):
    """Another process has written since these changes were worked out, so none was saved."""


@dataclass(slots=True)
class _Unsaved(Generic[V]):
    """What has happened to one table's records."""

    added: list[V] = field(default_factory=list)
    changed: list[tuple[Any, V, V]] = field(default_factory=list)  # Key, before and after.
    removed: list[V] = field(default_factory=list)

    def whole(self, encode: Callable[[V], Row]) -> list[Row]:
        """For a query that adds and changes alike."""
        records = (*self.added, *(after for _, _, after in self.changed))
        return [for_set(encode(record)) for record in records]

    def differences(self, encode: Callable[[V], Row]) -> list[Row]:
        """For a query that sets only the properties that have changed."""
        rows = ((key, changes(encode(a), encode(b))) for key, a, b in self.changed)
        return [{"key": key} | for_set(row) for key, row in rows if row]


def _take(table: Table[Any, V]) -> _Unsaved[V]:
    unsaved: _Unsaved[V] = _Unsaved()
    for key, before, after in table.take_unsaved():
        if before is not None and after is not None:
            unsaved.changed.append((key, before, after))
        elif after is not None:
            unsaved.added.append(after)
        elif before is not None:
            unsaved.removed.append(before)
    return unsaved


def take_statements(tables: Tables, unseen: Sequence[Hashable] = ()) -> list[Statement]:
    """The statements that save the accepted changes. From now on those count as saved.

    They write nothing if any receipt with an id in `unseen` exists.
    """
    found, left = tables.stored, tables.workspaces.before_draft(tables.name)
    assert left is not None
    keys = changed_keys(tables) if found.is_exporting else None
    statements = [(name, given) for name, given in _statements(tables) if any(given.values())]
    if not (tables.workspaces.take_unsaved() or statements):
        return []
    left = replace(left, stamp=new_stamp(), noted=found.noted + bool(keys))
    if keys:
        statements.append(_rows("parts/save", [parts.row(CHANGED, left.noted, orjson.dumps(keys))]))
    if SAVE not in dict(statements):
        statements.append((SAVE, {}))
    changed = changes(encoding.workspace(found), encoding.workspace(left))
    dict(statements)[SAVE].update(
        found={"seq": found.seq, "stamp": found.stamp},
        unseen=unseen,
        left=changed | ({"settled": tables.seq_before_batch} if left.seq != found.seq else {}),
    )
    tables.stored = left
    return statements


def new_stamp() -> str:
    return secrets.token_hex(8)


def as_one(statements: Sequence[Statement]) -> Statement | None:
    """A single statement that does what these do, if there is one."""
    others = {name: given["rows"] for name, given in statements if name != SAVE}
    if not others:
        return statements[0] if statements else None
    is_small = all(len(rows) <= _MOST_ROWS_OF_A_PART for rows in others.values())
    if is_small and others.keys() <= queries.parts(SAVE_MORE):
        return SAVE_MORE, dict(statements)[SAVE] | {"parts": others}
    return None


async def run(statements: Iterable[Statement], workspace: str, source: Queries) -> None:
    for name, given in statements:
        rows = await source.rows(name, workspace=workspace, **given)
        if name in (SAVE, SAVE_MORE) and not rows:
            raise Overtaken


def _statements(tables: Tables) -> Iterator[Statement]:
    """In an order that makes each node before anything points to it."""
    items, notes, events = _take(tables.items), _take(tables.notes), _take(tables.events)
    # Claims are a declared kind. But nearly every batch has some, so they join the one statement.
    edges, claims = _take(tables.dependencies), _take(tables.table(CLAIMS))
    texts = {
        item_id: encoding.item_text(tables.name, item, text)
        for item_id, _, text in tables.texts.take_unsaved()
        if text and (item := tables.items.before_draft(item_id))
    }
    note = partial(encoding.note, tables.name)
    moved = [item for item in items.added if item.parent_id]
    moved += [after for _, before, after in items.changed if after.parent_id != before.parent_id]
    old_edges = [*edges.removed, *(before for _, before, _ in edges.changed)]
    new_edges = [*edges.added, *(after for _, _, after in edges.changed)]

    yield _rows("actors/save", _take(tables.actors).whole(encoding.actor))
    yield _rows(
        "items/create", [for_create(encoding.item(i) | texts.pop(i.id)) for i in items.added]
    )
    yield _rows("items/move", [{"id": item.id, "parent_id": item.parent_id} for item in moved])
    yield _rows("dependencies/delete", [encoding.dependency(edge) for edge in old_edges])
    yield _rows("dependencies/create", [encoding.dependency(edge) for edge in new_edges])
    receipts = _take(tables.receipts)
    hot = {
        "items": items.differences(encoding.item)
        + [{"key": i} | for_set(t) for i, t in texts.items()],
        "notes": [for_create(note(added)) for added in notes.added],
        "new_claims": [for_create(plain(claim)) for claim in claims.added],
        "claims": claims.differences(plain),
        "events": _by_item(events.added),
        "reliances": list(filter(None, map(encoding.reliance, events.added))),
        "new_receipts": [for_create(encoding.receipt(receipt)) for receipt in receipts.added],
        "receipts": [for_set(encoding.receipt(after)) for _, _, after in receipts.changed],
        "reworded": _reworded(tables.name, texts, items, notes),
    }
    yield SAVE, hot
    yield _rows("memories/label", [n.id for n in notes.added if isinstance(n, Memory)])
    replacing = [n for n in notes.added if n.supersedes_id]
    yield _rows(
        "notes/supersede", [{"id": n.id, "supersedes_id": n.supersedes_id} for n in replacing]
    )
    yield _rows("notes/update", notes.differences(note))
    yield _rows("events/update", events.differences(encoding.event))
    logged = (*events.added, *(after for _, _, after in events.changed))
    reviews = (encoding.review(event.seq, event.kind, event.facts) for event in logged)
    yield _rows("notes/review", list(filter(None, reviews)))
    for kind in KINDS:
        if kind in tables.declared:
            yield from _declared_statements(kind, _take(tables.declared[kind]))
    yield _rows("mail/file", list(filter(None, map(encoding.mail, events.added))))
    yield _rows("items/delete", [item.id for item in items.removed])
    undeleted = [event.item_id for event in events.added if event.kind == EventKind.ITEM_UNDELETED]
    yield _rows("items/reattach", undeleted)
    yield _rows("notes/follow_items", [*{*undeleted, *_with_notes_to_hide(tables, items, notes)}])
    yield _rows("attempts/briefed", list(filter(None, map(encoding.briefing, events.added))))
    yield _rows("actors/leaked", list(filter(None, map(encoding.leaked_key, events.added))))


def _reworded(
    workspace: str, texts: dict[str, Row], items: _Unsaved[Item], notes: _Unsaved[Note]
) -> list[Row]:
    """The records whose text may have changed or gone. An embedding of the old text goes too."""
    records = [
        *((Kind.ITEM, item_id, text["wording"]) for item_id, text in texts.items()),
        *((Kind.ITEM, item.id, None) for item in items.removed),
        *((Kind.NOTE, key, None) for key, old, new in notes.changed if old.body != new.body),
    ]
    realm = indexing.realm(workspace)
    return [{"realm": realm, "kind": k, "id": i, "wording": wording} for k, i, wording in records]


def _by_item(events: Iterable[Event]) -> list[Row]:
    """Grouped, so that an item is looked up once for all the events about it."""
    groups: dict[str | None, list[Row]] = {}
    for event in events:
        groups.setdefault(event.item_id, []).append(for_create(encoding.event(event)))
    return [{"item_id": item_id, "rows": rows} for item_id, rows in groups.items()]


def _declared_statements(kind: RecordKind[V], unsaved: _Unsaved[V]) -> Iterator[Statement]:
    yield _rows(queries.for_kind("records/save", kind), unsaved.whole(kind.codec.encode))
    yield _rows(queries.for_kind("records/delete", kind), [*map(kind.key_of, unsaved.removed)])


def _with_notes_to_hide(
    tables: Tables, items: _Unsaved[Item], notes: _Unsaved[Note]
) -> Iterator[str]:
    """The items whose notes may have to be hidden with them, or shown again."""
    yield from (item.id for item in items.removed)
    yield from (after.id for _, before, after in items.changed if before.trusted != after.trusted)
    for note in (*notes.added, *(after for _, _, after in notes.changed)):
        if not isinstance(note, Memory):
            item = tables.items.before_draft(note.item_id)
            yield from [note.item_id] if item is None or not item.trusted else ()


def _rows(name: str, rows: list[Any]) -> Statement:
    return name, {"rows": rows}
