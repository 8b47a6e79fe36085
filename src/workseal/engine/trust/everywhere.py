"""Takes a revocation through all the commands that it needs, in this workspace and in others."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from workseal.engine.command import Command
from workseal.engine.jobs import Applied
from workseal.engine.trust.revocation import RevokeActor, RevokeLeakedKey
from workseal.engine.upkeep import Upkeep
from workseal.refusals import Cause, Code, Refusal
from workseal.rules.trust.actors import Actor
from workseal.rules.workspaces import Workspace

R = TypeVar("R")

_WAIT_SECONDS = 20  # For a large withdrawal, which then goes on without its caller.
_TURNED_AWAY = (Code.UNVERIFIED, Code.FORBIDDEN)


class Send(Protocol):
    """Sends a command in the caller's name, by default to the workspace of its request."""

    async def __call__(self, command: Command[R], workspace: str | None = None) -> Applied[R]: ...


async def revoke(
    send: Send, upkeep: Upkeep, command: RevokeActor | RevokeLeakedKey, workspace: str
) -> Applied[Any]:
    """Send a revocation, and return once the key is revoked.

    If a large change has closed the workspace, it waits and is sent as soon as that ends, so that
    a thief can't keep it out with one large change after another.

    If the first step of the withdrawal is too large for Neo4j, it revokes the key without it.
    """
    while True:
        try:
            return await send(command, workspace)
        except Refusal as refusal:
            if refusal.obstacles[0].cause is Cause.LARGE_CHANGE:
                await asyncio.shield(upkeep.finish(workspace))
            elif refusal.obstacles[0].code is Code.TOO_LARGE and command.step:
                command = replace(command, step=0)
            else:
                raise


async def follow_revocation(
    send: Send,
    upkeep: Upkeep,
    command: RevokeActor,
    here: Workspace,
    actor: Actor,
    owned: Callable[[], Awaitable[list[str]]],
) -> None:
    """Revoke a stolen key in the other workspaces that `owned` lists, and await the withdrawals."""
    workspaces = [here]
    if command.compromised_since is not None and actor.compromised_at:
        leaked = RevokeLeakedKey(actor.id, command.reason, actor.compromised_at)
        sent = [revoke(send, upkeep, leaked, name) for name in await owned() if name != here.name]
        for answer in await asyncio.gather(*sent, return_exceptions=True):
            if isinstance(answer, Applied):
                workspaces.append(answer.workspace)
            # A workspace that doesn't take this credential is missing from `Actor.revocations`.
            elif not (isinstance(answer, Refusal) and answer.obstacles[0].code in _TURNED_AWAY):
                raise answer
    if tasks := [upkeep.finish(each.name) for each in workspaces if each.withdrawals]:
        await asyncio.wait(tasks, timeout=_WAIT_SECONDS)
