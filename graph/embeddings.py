"""Keeps an embedding of every item and note, in the background.

An `Embedding` node is derived data, and no edge joins it to its record. It counts only while it has
the model's id and the record's `wording`. The writer deletes it with the text that it was made
from, also on a server that has no model. Replicas may make the same one twice, which does no harm.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

import orjson

from workseal.graph.database import Database
from workseal.records import indexing
from workseal.records.indexing import Kind
from workseal.records.rows import Row
from workseal.text.meaning import READ_CHARACTERS, Model

_PAGE = 200  # Events or records, after which the logs are looked at again.
_SAVED_AT_ONCE = 16  # Saving holds the write lock.
_CHECK_SECONDS = 3_600

Key = tuple[Kind, str]


class _Place(NamedTuple):
    """The last event of a log that has been dealt with."""

    seq: int = 0
    hash: str | None = None


class Embedder:
    """Follows each workspace's log for new text. It also checks every record, at first and then
    hourly, for what was written while it didn't run, or was embedded by another model."""

    def __init__(self, database: Database, model: Model) -> None:
        self._database, self._model = database, model
        self._places: dict[str, _Place] | None = None
        self._checks: deque[tuple[str, AsyncIterator[list[Key]]]] = deque()
        self._next_check = 0.0

    async def step(self) -> bool:
        """Do a page of each log that has grown, and a page of one check. False if all is done."""
        rows = await self._database.rows("embeddings/workspaces")
        ends = {row["name"]: _Place(row["seq"], row["hash"]) for row in rows}
        if self._places is None:
            self._places = dict(ends)
        if not self._checks and time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + _CHECK_SECONDS
            self._checks.extend((name, self._all_records(name)) for name in ends)
        has_moved = False
        for name, end in ends.items():
            if (place := self._places.get(name, _Place())) != end:
                self._places[name] = await self._follow(name, place)
                has_moved |= self._places[name] not in (place, end)
        await self._check()
        return has_moved or bool(self._checks)

    async def _follow(self, name: str, place: _Place) -> _Place:
        events = await self._database.rows(
            "embeddings/events", workspace=name, start=place.seq, limit=_PAGE
        )
        if not events or (place.seq and events[0]["hash"] != place.hash):
            return _Place()  # A restore has replaced the log.
        await self._embed(name, (key for event in events for key in _records_in(event)))
        return _Place(events[-1]["seq"], events[-1]["hash"])

    async def _check(self) -> None:
        if not self._checks:
            return
        name, pages = self._checks.popleft()
        try:
            await self._embed(name, await anext(pages))
        except StopAsyncIteration:
            return
        except Exception:
            self._checks.append((name, self._all_records(name)))
            raise
        self._checks.appendleft((name, pages))

    async def _all_records(self, name: str) -> AsyncIterator[list[Key]]:
        for kind, query in ((Kind.NOTE, "embeddings/notes"), (Kind.ITEM, "embeddings/items")):
            after = ""
            while rows := await self._database.rows(
                query, workspace=name, after=after, limit=_PAGE
            ):
                after = rows[-1]["id"]
                yield [(kind, row["id"]) for row in rows]

    async def _embed(self, name: str, keys: Iterable[Key]) -> None:
        """Embed those of these records that need it."""
        given = {"workspace": name, "realm": indexing.realm(name), "model": self._model.id}
        records = [{"kind": kind, "id": key} for kind, key in dict.fromkeys(keys)]
        missing = await self._database.rows(
            "embeddings/missing", records=records, size=READ_CHARACTERS, **given
        )
        for start in range(0, len(missing), _SAVED_AT_ONCE):
            rows = await asyncio.to_thread(self._embedded, missing[start : start + _SAVED_AT_ONCE])
            await self._database.rows("embeddings/save", rows=rows, **given)

    def _embedded(self, records: list[Row]) -> list[Row]:
        return [
            record | {"texts": None, "vector": self._model.embed(indexing.prose(*record["texts"]))}
            for record in records
        ]


def _records_in(event: Row) -> Iterable[Key]:
    """Those whose text it may have set. Every `Note` node is of one kind here."""
    if event["item_id"] is not None:
        yield Kind.ITEM, event["item_id"]
    if event["facts"] and (note_id := orjson.loads(event["facts"]).get("noteId")):
        yield Kind.NOTE, note_id
