"""The commands that the server sends by itself, as its operator. Most finish a request's work."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from workseal.engine.command import Command
from workseal.engine.jobs import Applied, Job, Request
from workseal.engine.large import parts
from workseal.engine.large.carrying_out import ContinueLargeChange
from workseal.engine.large.chunks import AT_ONCE
from workseal.engine.storage import Queries
from workseal.engine.trust.revocation import STEP, ContinueWithdrawal, RevokeLeakedKey
from workseal.refusals import Code, Refusal
from workseal.rules.large_changes import QUICK_READ_SECONDS
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller

R = TypeVar("R")
_Step = ContinueLargeChange | ContinueWithdrawal

_REASON = "An operator revoked this key as stolen."
_PAUSE_SECONDS = 1
_WATCH_SECONDS = 5
_LOOK = ContinueLargeChange(None)  # With no id it does nothing, and so just gives the workspace.


class Upkeep:
    """The first of `operators` is the server's own."""

    def __init__(
        self,
        write: Callable[[str, Job[Any]], Awaitable[Applied[Any]]],
        queries: Queries,
        operators: Sequence[Actor],
    ) -> None:
        self._write = write
        self._queries = queries
        self._operators = operators
        self._finishing: dict[str, asyncio.Task[None]] = {}  # By workspace.

    async def send(self, workspace: str, command: Command[R]) -> Applied[R]:
        own = self._operators[0]
        caller = Caller(Verdict.VERIFIED, own.id, verifier="server", operator_name=own.name)
        return await self._write(workspace, Job(command, Request(caller)))

    async def catch_up(self) -> None:
        """Do whatever a crash, here or in another server, has left undone."""
        try:
            await self.revoke_leaked_keys()
        finally:  # A fault in that must not keep a workspace closed.
            rows = await self._queries.rows("workspaces/unfinished")
            if tasks := [self.finish(row["name"]) for row in rows]:
                # One that takes long goes on, and must not delay the next look at the others.
                ended, _ = await asyncio.wait(tasks, timeout=_WATCH_SECONDS)
                await asyncio.gather(*ended)

    async def revoke_leaked_keys(self, only_in: str | None = None) -> list[str]:
        """Revoke each leaked key wherever it is still enrolled. Returns their ids."""
        operator_ids, revoked = {operator.id for operator in self._operators}, []
        for row in await self._queries.rows("withdrawals/overdue"):
            if only_in in (None, row["workspace"]) and row["id"] not in operator_ids:
                at = datetime.fromisoformat(row["at"])
                command = RevokeLeakedKey(row["id"], _REASON, at, step=0)
                # One workspace's refusal must not keep the key alive in the others.
                with nullcontext() if only_in else suppress(Refusal):
                    await self.send(row["workspace"], command)
                    revoked.append(row["id"])
        if only_in and revoked:
            await asyncio.shield(self.finish(only_in))
        return revoked

    def finish(self, workspace: str) -> asyncio.Task[None]:
        """Start on the workspace's large change and withdrawals, unless this server has already."""
        if workspace not in self._finishing or self._finishing[workspace].done():
            self._finishing[workspace] = asyncio.create_task(self._finish(workspace))
        return self._finishing[workspace]

    def stop(self) -> None:
        for task in self._finishing.values():
            task.cancel()

    async def discard(self, workspace: str, parts_of: str) -> None:
        """Delete parts that are no longer needed. If that fails, the sweep deletes them later."""
        with suppress(Refusal):
            await parts.delete(self._queries, workspace, parts_of)

    async def _finish(self, name: str) -> None:
        step: _Step = _LOOK
        large_id: str | None = None
        while True:
            try:
                workspace = (await self.send(name, step)).workspace
            except Refusal as refusal:
                code = refusal.obstacles[0].code
                if code is Code.UNAVAILABLE:  # Another server may have begun a large change.
                    await asyncio.sleep(_PAUSE_SECONDS)
                    step = _LOOK
                elif code is Code.TOO_LARGE and (smaller := _smaller(step)):
                    step = smaller
                else:
                    raise
                continue
            large = workspace.large_change
            last_id, large_id = large_id, large.id if large else None
            if last_id and last_id != large_id:
                await self.discard(name, last_id)
                # A request may have left more work meanwhile, and counts on this task to do it.
                step, large_id = _LOOK, None
                continue
            if large_id and large_id != last_id:
                await asyncio.sleep(QUICK_READ_SECONDS)
            if not (large_id or workspace.withdrawals):
                return
            step = _next(step, large_id)


def _next(last: _Step, large_id: str | None) -> _Step:
    """A large change goes before any withdrawal. Steps that had to shrink grow back."""
    if large_id:
        most = 2 * last.most if isinstance(last, ContinueLargeChange) else AT_ONCE
        return ContinueLargeChange(large_id, min(most, AT_ONCE))
    size = 2 * last.step if isinstance(last, ContinueWithdrawal) else STEP
    return ContinueWithdrawal(min(size, STEP))


def _smaller(step: _Step) -> _Step | None:
    """The step to try after this one was too large, or None if it can't shrink any more.

    A withdrawal's last resort is to name what the thief deleted, without undeleting it.
    """
    if isinstance(step, ContinueLargeChange):
        return replace(step, most=max(1, step.most // 8)) if step.most > 1 else None
    if step.with_items:
        return ContinueWithdrawal(max(1, step.step // 8), with_items=step.step > 1)
    return None
