"""Writes a transaction's accepted changes, a whole kind at a time."""

from collections.abc import Iterator
from typing import Any

from workseal.graph import encoding
from workseal.graph.database import Row, Source
from workseal.graph.encoding import new, timed
from workseal.graph.records import Records

Statement = tuple[str, Row]


async def save(records: Records, transaction: Source) -> bool:
    """Gives whether there was anything to write."""
    statements = [(name, given) for name, given in _statements(records) if any(given.values())]
    for name, given in statements:
        await transaction.rows(name, workspace=records.name, **given)
    return bool(statements)


def _statements(records: Records) -> Iterator[Statement]:
    """In an order that makes each node before anything points to it."""
    created, changed, moved, deleted = _items(records)
    edges = records.dependencies.take_unsaved()
    notes = [note for _, _, note in records.notes.take_unsaved() if note]
    claims = records.claims.take_unsaved()
    workspace: Row = {}
    for _, before, after in records.workspaces.take_unsaved():
        if before and after:
            workspace = encoding.changes(encoding.workspace(before), encoding.workspace(after))

    yield _rows(
        "actors/save", [timed(encoding.plain(a)) for _, _, a in records.actors.take_unsaved()]
    )
    yield _rows("items/create", created)
    yield _rows("items/move", moved)
    yield _rows("dependencies/delete", [encoding.dependency(old) for _, old, _ in edges if old])
    yield _rows("dependencies/create", [encoding.dependency(edge) for _, _, edge in edges if edge])
    yield (
        "write/save",
        {
            "items": changed,
            "notes": [new(encoding.note(records.name, note)) for note in notes],
            "new_claims": [new(encoding.plain(c)) for _, old, c in claims if not old],
            "claims": [timed(encoding.plain(claim)) for _, old, claim in claims if old],
            "events": [new(encoding.event(e)) for _, _, e in records.events.take_unsaved() if e],
            "receipts": [
                timed(encoding.receipt(r)) for _, _, r in records.receipts.take_unsaved() if r
            ],
            "changes": workspace,
        },
    )
    replacing = [{"id": n.id, "supersedes_id": n.supersedes_id} for n in notes if n.supersedes_id]
    yield _rows("notes/supersede", replacing)
    gates = records.gates.take_unsaved()
    yield _rows("gates/save", [timed(encoding.gate(gate)) for _, _, gate in gates if gate])
    yield _rows("gates/delete", [key for key, _, gate in gates if gate is None])
    yield _rows(
        "leases/save", [timed(encoding.lease(x)) for _, _, x in records.leases.take_unsaved() if x]
    )
    yield _rows(
        "plans/save", [timed(encoding.plain(x)) for _, _, x in records.plans.take_unsaved()]
    )
    yield _rows("items/delete", deleted)


def _items(records: Records) -> tuple[list[Row], list[Row], list[Row], list[str]]:
    texts = {
        item_id: encoding.item_text(records.name, item, text)
        for item_id, _, text in records.texts.take_unsaved()
        if text and (item := records.items.accepted(item_id))
    }
    created, changed, moved, deleted = [], [], [], []
    for item_id, before, after in records.items.take_unsaved():
        if after is None:
            deleted.append(item_id)
            continue
        row = encoding.item(after)
        if before is None:
            created.append(new(row | texts[item_id]))
        elif changes := encoding.changes(encoding.item(before), row) | texts.get(item_id, {}):
            changed.append({"id": item_id} | timed(changes))
        if after.parent_id != (before.parent_id if before else None):
            moved.append({"id": item_id, "parent_id": after.parent_id})
    return created, changed, moved, deleted


def _rows(name: str, rows: list[Any]) -> Statement:
    return name, {"rows": rows}
