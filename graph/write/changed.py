"""Which records a save changes. An export that is under way reads those again."""

from collections.abc import Iterator
from typing import Any, TypeVar

from workseal.engine.table import Table
from workseal.engine.tables import Tables
from workseal.records import encoding
from workseal.rules.events import Event, EventKind

V = TypeVar("V")

CHANGED = "changed"  # The `of` of the `Part` nodes that store these keys.
INBOXES = "inboxes"  # In place of a kind: items whose inbox notes have lost or regained their edge.

Keys = dict[str, list[Any]]  # By the name of a kind in an export, the keys that it is read by.


def changed_keys(tables: Tables) -> Keys:
    """Call it before the changes are taken for saving."""
    events, notes = list(_versions(tables.events)), list(_versions(tables.notes))
    lifetime = (EventKind.ITEM_DELETED, EventKind.ITEM_UNDELETED)
    keys: dict[str, set[Any]] = {
        "actor": {actor.id for actor in _versions(tables.actors)},
        "item": {key for table in (tables.items, tables.texts) for key, *_ in table.unsaved()},
        "dependency": {edge.to_id for edge in _versions(tables.dependencies)},
        "note": {key for note in notes for key in (note.id, note.supersedes_id) if key},
        "event": {seq for event in events for seq in (event.seq, *_acknowledged_by(event))},
        INBOXES: {event.item_id for event in events if event.kind in lifetime},
    }
    for kind, table in tables.declared.items():
        keys[kind.name] = {getattr(record, kind.order) for record in _versions(table)}
    return {name: list(some) for name, some in keys.items() if some}


def _versions(table: Table[Any, V]) -> Iterator[V]:
    """Each changed record, as it was and as it is."""
    return (each for _, *versions in table.unsaved() for each in versions if each is not None)


def _acknowledged_by(event: Event) -> list[int]:
    return list((encoding.mail(event) or {}).get("seqs", ()))
