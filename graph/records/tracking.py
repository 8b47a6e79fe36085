"""While an export is under way, every save notes which records it changes. This turns that on and
off, and reads those notes."""

import secrets
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from workseal.engine.large import parts
from workseal.graph.database import FAILURES, Database, Transaction
from workseal.graph.write.changed import CHANGED, INBOXES, Keys
from workseal.graph.write.saving import new_stamp
from workseal.graph.write.transaction import lock
from workseal.refusals import Refusal, not_found, require, unavailable
from workseal.rules.workspaces import Workspace, not_open, still_changing, still_withdrawing

_SAVES_AT_ONCE = 200


@dataclass(slots=True)
class Tracking:
    database: Database
    name: str
    id: str
    noted: int  # The last save whose changes have been taken.

    async def go_on(self, done: int) -> None:
        """Report progress, which also shows that the export is alive."""
        given = {"workspace": self.name, "id": self.id, "done": done}
        if not await self.database.rows("exports/go_on", **given):
            raise Refusal(unavailable("The export was cut short by a restore, or by a long pause"))

    async def take_changes(self, last: int) -> Keys:
        """What some more of the saves up to the `last` have changed."""
        first, self.noted = self.noted + 1, min(last, self.noted + _SAVES_AT_ONCE)
        keys: dict[str, set[Any]] = defaultdict(set)
        for saved in await parts.read(self.database, self.name, CHANGED, first, self.noted):
            for kind, some in saved.items():
                keys[kind].update(some)
        if ids := list(keys.pop(INBOXES, ())):
            rows = await self.database.rows("archives/inbox_notes", workspace=self.name, ids=ids)
            keys["event"].update(row["seq"] for row in rows)
        return {kind: sorted(some) for kind, some in keys.items()}


@asynccontextmanager
async def locked(database: Database, name: str) -> AsyncIterator[tuple[Transaction, Workspace]]:
    async with database.transaction() as transaction:
        if (workspace := await lock(transaction, name, None)) is None:
            raise Refusal(not_found("workspace", name))
        yield transaction, workspace


@asynccontextmanager
async def tracked(database: Database, name: str) -> AsyncIterator[Tracking]:
    export_id = secrets.token_hex(8)
    async with locked(database, name) as (transaction, workspace):
        require(not_open(workspace), still_changing(workspace), still_withdrawing(workspace))
        await transaction.rows("exports/begin", workspace=name, id=export_id, stamp=new_stamp())
        await transaction.commit()
    try:
        yield Tracking(database, name, export_id, workspace.noted)
    finally:
        with suppress(Refusal, *FAILURES):  # Then `end_dead_exports` does it.
            await _end(database, name, export_id)


async def end_dead_exports(database: Database) -> None:
    for row in await database.rows("exports/dead"):
        await _end(database, row["workspace"], row["id"])


async def _end(database: Database, name: str, export_id: str) -> None:
    async with locked(database, name) as (transaction, workspace):
        given = {"workspace": name, "id": export_id, "stamp": new_stamp()}
        was_last = await transaction.rows("exports/end", **given)
        await transaction.commit()
    if was_last and workspace.noted:
        await parts.delete(database, name, CHANGED, workspace.noted)
