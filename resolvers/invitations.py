"""Inviting a person, and joining."""

from dataclasses import replace

from strawberry import ID

from workseal.engine.trust.invitations import Invite, Join, RevokeInvitation
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import Done, send, write
from workseal.rules import events
from workseal.rules.trust import actors, invitations
from workseal.rules.trust.actors import Access
from workseal.schema.actors import Actor
from workseal.schema.context import Info
from workseal.schema.events import Event


@mutation(Event, Invite)
async def invite(
    info: Info,
    name: str,
    secret_digest: str,
    access: Access | None = Access.WORK,
    with_runner: bool | None = False,
    ttl_seconds: int | None = invitations.DEFAULT_TTL_SECONDS,
) -> events.Event:
    """Let whoever has a secret `join` once, as the PERSON of this name. Make a long random secret,
    and give its SHA-256 in hex. It replaces any earlier invitation under the name, lasts at most a
    week, and ends with the caller's own right to invite. More than WORK, or a runner, is for
    OWN."""
    command = Invite(name, secret_digest, access or Access.WORK, bool(with_runner), ttl_seconds)
    done = await send(info, command)
    return await done.record(lookups.EVENT, done.result)


@mutation(Event, RevokeInvitation)
async def revoke_invitation(info: Info, name: str) -> events.Event:
    """Take back an invitation that has not been used."""
    done = await send(info, RevokeInvitation(name))
    return await done.record(lookups.EVENT, done.result)


@mutation(list[Actor], Join)
async def join(
    info: Info, name: str, secret: str, agent_id: ID, reviewer_id: ID, runner_id: ID | None = None
) -> list[actors.Actor]:
    """Use an invitation. Sign it with the person's new key, which needs no access yet. It enrols
    that as NAME, and the others as NAME-agent, NAME-reviewer and, if the invitation has one, the
    HOST NAME-runner. The request may have at most 2,048 bytes."""
    ids = [agent_id, reviewer_id, *([runner_id] if runner_id else ())]
    applied, context = await write(info, Join(name, secret, ids)), info.context
    access = await context.store.workspaces.access_of(context.workspace, context.request.caller)
    reader = Done(info, replace(applied, caller=access.caller)).reader()
    return await reader.all_shown(lookups.ACTOR, applied.result)
