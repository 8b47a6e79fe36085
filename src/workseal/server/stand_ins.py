"""What a front has in place of the parts that only the main process has. Each asks that process.

`fronts.py` answers them.
"""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from workseal.engine.jobs import Applied, Job
from workseal.engine.upkeep import Upkeep
from workseal.graph.read.analytics import Analytics, Table
from workseal.graph.store import Store
from workseal.graph.workspaces import Workspaces
from workseal.identity.credentials import Credential
from workseal.records.rows import Row
from workseal.refusals import Refusal
from workseal.rules.trust.actors import Actor
from workseal.server.link import Link

R = TypeVar("R")


class RemoteWriter:
    refusal_cause: str | None = None  # The real writer does the refusing.

    def __init__(self, link: Link, workspaces: Workspaces) -> None:
        self._link, self._workspaces, self._numbers = link, workspaces, count()

    async def write(
        self, workspace: str, job: Job[R], gone: asyncio.Future[None] | None = None
    ) -> Applied[R]:
        """The main process leaves out a configuration that this front has. It is put back here."""
        known = self._workspaces.last_seen(workspace)
        fingerprint = known.config_fingerprint if known else None
        number = next(self._numbers)

        def drop(_: object = None) -> None:
            self._link.tell("drop", number)

        if gone:
            gone.add_done_callback(drop)
        try:
            applied: Applied[R] = await self._link.call(
                "write", workspace, job, fingerprint, number
            )
        except asyncio.CancelledError:
            drop()
            raise
        finally:
            if gone:
                gone.remove_done_callback(drop)
        if known and fingerprint and applied.workspace.config_fingerprint == fingerprint:
            whole = replace(applied.workspace, config=known.config, config_text=known.config_text)
            applied = replace(applied, workspace=whole)
        if not job.command.is_dry_run:
            self._workspaces.remember(applied.workspace)
        return applied

    def count_waiting(self) -> int:
        """None wait here: the main process queues them."""
        return 0

    def longest_wait(self) -> float:
        return 0

    async def finish(self) -> None:
        """The main process finishes them, even after this front has gone."""


class RemoteUpkeep(Upkeep):
    """Long work runs in the main process, so that it outlasts the front that began it."""

    def __init__(self, link: Link, store: Store, operators: Sequence[Actor]) -> None:
        super().__init__(store.writer.write, store.database, operators)
        self._link = link

    async def _finish(self, workspace: str) -> None:
        await self._link.call("finish", workspace)


class RemoteAnalytics(Analytics):
    """The main process runs analysts' queries, so that there is still one at a time."""

    def __init__(self, link: Link, analysts: Collection[str]) -> None:
        self._link, self.analysts = link, analysts

    async def run(self, text: str, parameters: Row, max_rows: int) -> Table:
        table: Table = await self._link.call("run_cypher", text, parameters, max_rows)
        return table

    async def close(self) -> None:
        """It has no connection of its own."""


class RemoteProofs:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def is_spent(self, proof_id: str) -> bool:
        return bool(await self._link.call("is_spent", proof_id))

    async def spend(self, proof_id: str, expires_at: float) -> Credential | None:
        refused: Credential | None = await self._link.call("spend", proof_id, expires_at)
        return refused


class RemoteVitals:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def health(self) -> dict[str, Any]:
        try:
            return dict(await self._link.call("health"))
        except Refusal as refusal:
            return {"status": "unavailable", "reason": str(refusal)}

    async def metrics(self) -> bytes:
        return bytes(await self._link.call("metrics"))
