"""Reads a whole workspace out as it is at one moment, while its writers go on.

Neo4j has no snapshots. So this copies every record without the lock, and then copies again those
that were changed meanwhile. It locks only for the last few, and the copy is of that moment.

Each query of `cypher/archives/` reads the nodes whose key lies in one of $ranges, in order, and at
most $limit for each range. It gives each node's key, with the records that it stands for.
"""

import asyncio
from typing import Any

from neo4j.exceptions import ClientError
from tenacity import retry, retry_if_exception, stop_after_attempt

from workseal.graph import queries
from workseal.graph.database import Database
from workseal.graph.records.copies import Copy
from workseal.graph.records.tracking import Tracking, locked, tracked
from workseal.graph.write.changed import Keys
from workseal.records.declaration import RecordKind
from workseal.records.kinds import export_order, kind_called
from workseal.records.rows import Row
from workseal.refusals import require
from workseal.rules.workspaces import Workspace, not_open

_AT_ONCE = 2_000
_MOST_UNDER_LOCK = 300  # Records.
_PAUSE_SECONDS = 0.5
_TEXTS, _NUMBERS = ("", "\U0010ffff"), (0, 2**53)

# A node can be deleted while a query reads it.
_retried = retry(
    retry=retry_if_exception(
        lambda error: isinstance(error, ClientError) and "EntityNotFound" in (error.code or "")
    ),
    stop=stop_after_attempt(5),
    reraise=True,
)


async def export(database: Database, name: str, copy: Copy) -> Workspace:
    """Fill `copy`, and return the workspace as it was at that moment."""
    async with tracked(database, name) as tracking:
        copier = _Copier(tracking, copy)
        for kind in export_order():
            if kind != "workspace":
                await copier.read_all(kind)
        while (workspace := await copier.catch_up()) is None:
            pass
        return workspace


def scan_parameters(kind: RecordKind[Any]) -> Row:
    """The parameters for a query that goes through all the records of a declared kind."""
    return {"least": _all_keys(kind.name)[0], "needs_item": kind.item_edge is not None}


class _Copier:
    def __init__(self, tracking: Tracking, copy: Copy) -> None:
        self._tracking, self._copy = tracking, copy
        self._database, self._name = tracking.database, tracking.name
        self._done = 0

    async def read_all(self, kind: str) -> None:
        """Each page begins with the last record of the one before."""
        first, last = _all_keys(kind)
        while len(keys := await self._read(kind, [[first, last]])) == _AT_ONCE:
            first = keys[-1]
            await self._tracking.go_on(self._done)

    async def catch_up(self) -> Workspace | None:
        """Read what has changed. Returns the workspace if the copy is then whole."""
        tracking = self._tracking
        # Under the lock, no commit is half visible.
        async with locked(self._database, self._name) as (transaction, workspace):
            require(not_open(workspace))
            await tracking.go_on(self._done)
            keys = await tracking.take_changes(workspace.noted)
            is_few = sum(map(len, keys.values())) <= _MOST_UNDER_LOCK
            is_steady = not (workspace.large_change or workspace.withdrawals)
            if is_few and is_steady and tracking.noted == workspace.noted:
                await self._read_again(keys)
                [row] = await transaction.rows("archives/workspace", workspace=self._name)
                self._copy.add("workspace", self._name, [row["record"]])
                return workspace
        await self._read_again(keys)
        while tracking.noted < workspace.noted:
            await self._read_again(await tracking.take_changes(workspace.noted))
            await tracking.go_on(self._done)
        if not is_steady:
            await asyncio.sleep(_PAUSE_SECONDS)
        return None

    async def _read_again(self, changed: Keys) -> None:
        for kind, keys in changed.items():
            for start in range(0, len(keys), _AT_ONCE):
                some = keys[start : start + _AT_ONCE]
                self._copy.forget(kind, some)
                await self._read(kind, [[key, key] for key in some])

    @_retried
    async def _read(self, kind: str, ranges: list[list[Any]]) -> list[Any]:
        """Returns the keys that it found."""
        declared = kind_called(kind)
        query = queries.for_kind("records/export", declared) if declared else f"archives/{kind}"
        given = {"ranges": ranges, "limit": _AT_ONCE} | (
            scan_parameters(declared) if declared else {}
        )
        found: list[Any] = []
        async with self._database.transaction(streaming=True) as transaction:
            async for key, records in transaction.stream(query, workspace=self._name, **given):
                if found[-1:] != [key]:  # Records of a declared kind may share one.
                    self._copy.forget(kind, [key])
                self._copy.add(kind, key, records)
                found.append(key)
                self._done += len(records)
        return found


def _all_keys(kind: str) -> tuple[Any, Any]:
    declared = kind_called(kind)
    is_number = (
        declared.codec.columns.get(declared.order) is not str if declared else kind == "event"
    )
    return _NUMBERS if is_number else _TEXTS
