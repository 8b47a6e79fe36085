"""The writes that the server makes by itself, as its operator. Most finish a revocation."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from workseal.graph.change import Change
from workseal.graph.commands import Command, Job, Outcome, Request
from workseal.graph.store import Store
from workseal.refusals import Code, Refusal
from workseal.resolvers.steps import revocation
from workseal.resolvers.steps.following import followed
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller

REVOKING: dict[str, Any] = {"runs_alone": True, "runs_during_withdrawal": True}
_REASON = "An operator revoked this key as stolen."
_PAUSE_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Upkeep:
    store: Store
    operators: Sequence[Actor]  # The server's own comes first.

    async def write(
        self, workspace: str, apply: Callable[[Change], Awaitable[Any]], **options: Any
    ) -> Outcome:
        own = self.operators[0]
        caller = Caller(Verdict.VERIFIED, own.id, verifier="server", operator_name=own.name)
        job = Job(Command(apply, Access.OWN, **options), Request(caller), field="")
        return await self.store.writer.write(workspace, job)

    async def catch_up(self) -> None:
        """Do whatever a crash, here or in another server, has left undone."""
        await self.revoke_leaked_keys()
        rows = await self.store.database.rows("withdrawals/unfinished")
        await asyncio.gather(*(self.finish(row["name"]) for row in rows))

    async def revoke_leaked_keys(self, only_in: str | None = None) -> list[str]:
        """Revoke each leaked key wherever it is still enrolled. Gives their ids."""
        operators, revoked = {operator.id for operator in self.operators}, []
        for row in await self.store.database.rows("withdrawals/overdue"):
            if only_in in (None, row["workspace"]) and row["id"] not in operators:
                apply = partial(_revoke, row["id"], datetime.fromisoformat(row["at"]), operators)
                await self.write(row["workspace"], followed(apply), **REVOKING)
                revoked.append(row["id"])
        if only_in and revoked:
            await asyncio.shield(self.finish(only_in))
        return revoked

    def finish(self, workspace: str) -> asyncio.Task[None]:
        """Start on the workspace's unfinished revocations, unless this server has already."""
        return self.store.chore(workspace, partial(self._finish, workspace))

    async def _finish(self, workspace: str) -> None:
        size, with_items = revocation.STEP, True
        while True:
            step = partial(revocation.take_step, size=size, with_items=with_items)
            try:
                outcome = await self.write(workspace, followed(step), **REVOKING)
            except Refusal as refusal:
                code = refusal.obstacles[0].code
                if code is Code.UNAVAILABLE:
                    await asyncio.sleep(_PAUSE_SECONDS)
                elif code is Code.TOO_LARGE and with_items:
                    size, with_items = max(1, size // 8), size > 1
                else:
                    raise
            else:
                if not outcome.workspace.withdrawals:
                    return
                size, with_items = min(2 * size, revocation.STEP), True


async def _revoke(actor_id: str, at: datetime, operators: set[str], change: Change) -> None:
    """Only the key's end: `Upkeep.finish` withdraws its word."""
    if actor := await change.graph.actor(actor_id):
        since = await revocation.first_event_from(change, at)
        await revocation.revoke(change, actor, _REASON, since, at, operators, step=0)
