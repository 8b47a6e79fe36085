"""Writes a verified export into an empty workspace."""

import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from typing import Any

import orjson

from workseal.engine.prefetch import Loaded
from workseal.engine.tables import Tables
from workseal.graph import queries
from workseal.graph.database import Database, Transaction
from workseal.graph.migrations import migrate_workspace
from workseal.graph.records.exporting import scan_parameters
from workseal.graph.write import saving
from workseal.graph.write.transaction import lock
from workseal.records import exported
from workseal.records.kinds import KINDS, kind_called
from workseal.records.rows import Row
from workseal.refusals import Code, Obstacle, Refusal
from workseal.rules.events import Event
from workseal.rules.work.dependencies import Dependency
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.notes import Note
from workseal.rules.workspaces import RESTORING

Entry = tuple[str, Row]  # The name of a kind, and one of its records.

_AT_ONCE = 500
_BYTES_AT_ONCE = 8 * 2**20


class Restoration:
    """A restore takes many transactions, so the workspace is closed until the last has committed.

    A restore that is cut short leaves it closed, and the next one clears what was left.
    """

    def __init__(self, database: Database, name: str, operator_ids: Iterable[str]) -> None:
        self._database = database
        self._operator_ids = list(operator_ids)
        self._name = name
        self._token = secrets.token_hex(8)

    async def run(self, entries: Callable[[], Iterable[Entry]], version: int) -> None:
        """`entries` gives the records of a verified export in this format, afresh each time."""
        await self._close_workspace()
        await self._clear()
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
            await transaction.rows("workspaces/create", workspace=self._name)
            await lock(transaction, self._name, None)
            given = {"workspace": self._name, "token": self._token, "closed": RESTORING}
            if not await transaction.rows("archives/close", **given):
                message = f"The workspace {self._name} is not empty."
                raise Refusal(Obstacle(Code.CONFLICT, message, "Restore it under a new name."))
            await transaction.commit()

    async def _clear(self) -> None:
        steps = [(queries.for_kind("records/clear", kind), scan_parameters(kind)) for kind in KINDS]
        for query, given in (*steps, ("archives/clear", {})):
            while await self._step(query, **given):
                pass

    async def _save(self, entries: list[Entry]) -> None:
        async with self._transaction() as (transaction, tables):
            for kind, row in entries:
                _put(tables, kind, *exported.decode(kind, row))
            tables.accept()
            await saving.run(saving.take_statements(tables), self._name, transaction)

    async def _step(self, query: str, **given: Any) -> list[Row]:
        async with self._transaction() as (transaction, _):
            return await transaction.rows(query, workspace=self._name, **given)

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[tuple[Transaction, Tables]]:
        async with self._database.transaction() as transaction:
            locked = await lock(transaction, self._name, None)
            is_ours = await transaction.rows(
                "archives/ours", workspace=self._name, token=self._token
            )
            if locked is None or not is_ours:
                message = f"Another restore has taken over the workspace {self._name}."
                raise Refusal(Obstacle(Code.CONFLICT, message, "Let that one finish."))
            yield transaction, Tables(locked, Loaded())
            await transaction.commit()


def _put(tables: Tables, name: str, record: Any, text: ItemText | None = None) -> None:
    if kind := kind_called(name):
        tables.table(kind).put(kind.key_of(record), record)
    elif isinstance(record, Item):
        tables.items.put(record.id, record)
        tables.texts.put(record.id, text)
    elif isinstance(record, Event):
        tables.events.put(record.seq, record)
    elif isinstance(record, Dependency):
        tables.dependencies.put(record.key, record)
    elif isinstance(record, Note):
        tables.notes.put(record.id, record)
    else:
        tables.actors.put(record.id, record)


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
