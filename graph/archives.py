"""Reads a whole workspace out, and writes one back, a kind of record at a time."""

import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from typing import Any

import orjson

from workseal.graph.database import Database, Row, Transaction
from workseal.graph.migrations import migrate_workspace
from workseal.graph.records import Records
from workseal.graph.tables import Table
from workseal.graph.write import saving
from workseal.graph.write.transaction import lock
from workseal.records import decoding
from workseal.refusals import Code, Obstacle, Refusal, not_found, require
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item
from workseal.rules.workspaces import RESTORING, Workspace, not_open, still_withdrawing

# The log comes first, so that each record can be checked as it arrives, and then each kind comes
# after those that it points to.
KINDS = (
    "event",
    "workspace",
    "actor",
    "item",
    "dependency",
    "note",
    "gate",
    "claim",
    "lease",
    "plan",
    "agent",
    "orchestration",
    "state",
)

Entry = tuple[str, Row]

_AT_ONCE = 500
_BYTES_AT_ONCE = 8 * 2**20

_DECODERS: dict[str, Callable[[Row], Any]] = {
    "event": decoding.event,
    "actor": decoding.actor,
    "dependency": decoding.dependency,
    "note": decoding.note,
    "gate": decoding.gate,
    "claim": decoding.claim,
    "lease": decoding.lease,
    "plan": decoding.plan,
    "agent": decoding.agent,
    "orchestration": decoding.orchestration,
    "state": decoding.task_state,
}


def decode(kind: str, row: Row) -> tuple[Any, ...]:
    """The values that a record of an export stands for. It uses up the row."""
    if kind in ("item", "dependency"):  # Their decoders take the flat rows that a read gives.
        row = row | Attribution(**row["attribution"])._asdict()
    if kind == "item":
        return decoding.item(row), decoding.item_text(row["text"])
    if kind == "workspace":
        del row["former_names"]
        return (decoding.workspace(row, None),)
    return (_DECODERS[kind](row),)


async def dump(database: Database, name: str, write: Callable[[str, Row], None]) -> Workspace:
    """It holds the write lock, since a reader without it can see half a commit."""
    async with database.transaction(streaming=True) as transaction:
        if (workspace := await lock(transaction, name, None)) is None:
            raise Refusal(not_found("workspace", name))
        require(not_open(workspace), still_withdrawing(workspace))
        for kind in KINDS:
            async for row in transaction.stream(f"archives/{kind}", workspace=name):
                write(kind, row["record"])
        return workspace


class Restoration:
    """Too large for one transaction, so the workspace stays closed until the last has committed.

    One that was cut short leaves it closed, and the next clears what it left.
    """

    def __init__(self, database: Database, name: str, operator_ids: Iterable[str]) -> None:
        self._database = database
        self._operator_ids = list(operator_ids)
        self._name = name
        self._token = secrets.token_hex(8)

    async def run(self, entries: Callable[[], Iterable[Entry]], version: int) -> None:
        """`entries` gives the records of a verified export in this format, afresh each time."""
        await self._close_workspace()
        while await self._step("archives/clear"):
            pass
        stored: Row = {}
        for chunk in _chunks(entry for entry in entries() if entry[0] != "event"):
            stored = next((row for kind, row in chunk if kind == "workspace"), stored)
            await self._save([entry for entry in chunk if entry[0] != "workspace"])
        # Last, since moves point to notes, and a child may have come before its parent.
        for chunk in _chunks(entry for entry in entries() if entry[0] in ("event", "item")):
            await self._save([entry for entry in chunk if entry[0] == "event"])
            placed = [row for kind, row in chunk if kind == "item" and row["parent_id"]]
            rows = [{"id": row["id"], "parent_id": row["parent_id"]} for row in placed]
            await self._step("items/move", rows=rows)
        await migrate_workspace(self._database, self._name, version)
        names = dict.fromkeys([*(stored["former_names"] or ()), stored["name"]])
        former = [name for name in names if name != self._name]
        stored |= {"name": self._name, "former_names": former}
        await self._step("archives/open", stored=stored, operators=self._operator_ids)

    async def _close_workspace(self) -> None:
        async with self._database.transaction() as transaction:
            await transaction.rows("workspaces/found", workspace=self._name)
            await lock(transaction, self._name, None)
            given = {"workspace": self._name, "token": self._token, "closed": RESTORING}
            if not await transaction.rows("archives/close", **given):
                message = f"The workspace {self._name} is not empty."
                raise Refusal(Obstacle(Code.CONFLICT, message, "Restore it under a new name."))
            await transaction.commit()

    async def _save(self, entries: list[Entry]) -> None:
        async with self._turn() as (transaction, records):
            for kind, row in entries:
                _put(records, kind, *decode(kind, row))
            records.accept()
            await saving.run(saving.take_statements(records), self._name, transaction)

    async def _step(self, query: str, **given: Any) -> list[Row]:
        async with self._turn() as (transaction, _):
            return await transaction.rows(query, workspace=self._name, **given)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[tuple[Transaction, Records]]:
        async with self._database.transaction() as transaction:
            locked = await lock(transaction, self._name, None)
            is_ours = await transaction.rows(
                "archives/ours", workspace=self._name, token=self._token
            )
            if locked is None or not is_ours:
                message = f"Another restore has taken over the workspace {self._name}."
                raise Refusal(Obstacle(Code.CONFLICT, message, "Let that one finish."))
            yield transaction, Records(locked)
            await transaction.commit()


def _put(records: Records, kind: str, record: Any, *text: Any) -> None:
    if isinstance(record, Item):
        records.items.put(record.id, record)
        records.texts.put(record.id, *text)
        return
    tables: dict[str, tuple[Table[Any, Any], str]] = {
        "event": (records.events, "seq"),
        "actor": (records.actors, "id"),
        "dependency": (records.dependencies, "key"),
        "note": (records.notes, "id"),
        "gate": (records.gates, "id"),
        "claim": (records.claims, "seq"),
        "lease": (records.leases, "seq"),
        "plan": (records.plans, "slug"),
        "agent": (records.agents, "id"),
        "orchestration": (records.orchestrations, "item_id"),
        "state": (records.task_states, "item_id"),
    }
    table, key = tables[kind]
    table.put(getattr(record, key), record)


def _chunks(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    chunk: list[Entry] = []
    size = 0
    for entry in entries:
        chunk.append(entry)
        size += len(orjson.dumps(entry[1]))
        if len(chunk) == _AT_ONCE or size > _BYTES_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    yield chunk
