"""Revoking an actor, withdrawing its word, and seeing what rested on it."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.circles import circle
from workseal.graph.commands import Outcome
from workseal.graph.facts import Fact, Wanted, want
from workseal.graph.read import lookups
from workseal.graph.read.enrolments import enrolments
from workseal.graph.read.views import View
from workseal.graph.working_set import WorkingSet
from workseal.refusals import Code, Refusal, not_found, require
from workseal.resolvers.roots import Done, mutation, query, write
from workseal.resolvers.steps import revocation as steps
from workseal.resolvers.upkeep import REVOKING, Upkeep
from workseal.rules import values
from workseal.rules.trust import actors, revocation
from workseal.rules.trust.actors import Access, needs
from workseal.rules.trust.attribution import Trust
from workseal.schema.actors import Actor
from workseal.schema.context import Info, open_reader
from workseal.schema.revocation import Doubt, Impact
from workseal.schema.scalars import Seq

_WAIT_SECONDS = 20  # For a large withdrawal, which then goes on without its caller.
_TURNED_AWAY = (Code.UNVERIFIED, Code.FORBIDDEN)


@query(Impact)
async def impact(info: Info, actor_id: ID, since_seq: Seq, trust: Trust | None = None) -> Doubt:
    """What rests on an actor's word from that event on: its own, its delegates', and that of the
    actors it enrolled since. Ask before revoking, as a preview, or afterwards."""
    reader = open_reader(info, trust)
    if (actor := await reader.shown(lookups.ACTOR, actor_id)) is None:
        raise Refusal(not_found("actor", actor_id))
    graph = WorkingSet(reader.view, reader.view.workspace, reader.view.now)
    return Doubt(await circle(graph, actor, since_seq, info.context.operator_ids), since_seq)


@mutation(Actor, Access.WORK)
async def revoke_actor(
    info: Info, id: ID, reason: str, compromised_since: Seq | None = None
) -> actors.Actor:
    """End an actor's access and claims, and its delegates'. With `compromisedSince`, also withdraw
    what they wrote, approved and endorsed from that event on, bring back what they removed, treat
    the actors that they enrolled since alike, and do all this in each workspace that the caller
    owns. `Actor.revocations` says how that went. It takes more access than the actor has, or OWN,
    or being its parent."""
    require(values.reason(reason))
    context, since = info.context, compromised_since
    operators = context.operator_ids

    async def apply(change: Change, step: int) -> str:
        actor = change.actor_called(id)
        require(revocation.may_govern(change.actor, actor, is_operator=actor.id in operators))
        at = None if since is None else await steps.time_of(change, since)
        await steps.revoke(change, actor, reason, since, at, operators, step)
        return actor.id

    done = await _revoke(info, apply, want(Fact.ACTOR, id) | want(Fact.ACTOR_NAME, id))
    reader = done.reader()
    actor = await done.record(lookups.ACTOR, done.result, reader)
    outcomes = [done.outcome]
    if since is not None and (at := actor.compromised_at):
        outcomes += await _revoke_elsewhere(info, reader.view, actor.id, reason, at)
    upkeep = Upkeep(context.store, context.identities.operators)
    if tasks := [upkeep.finish(o.workspace.name) for o in outcomes if o.workspace.withdrawals]:
        await asyncio.wait(tasks, timeout=_WAIT_SECONDS)
    return actor


async def _revoke_elsewhere(
    info: Info, view: View, actor_id: str, reason: str, at: datetime
) -> list[Outcome]:
    """In each other workspace that the caller owns, from the same time on."""
    operators = info.context.operator_ids

    async def apply(change: Change, step: int) -> None:
        actor = change.graph.actors[actor_id]
        require(needs(change.actor, Access.OWN, "Revoking a key in another workspace"))
        since = await steps.first_event_from(change, at)
        if change.actor in await circle(change.graph, actor, since, operators):
            # The thief enrolled the caller there, whose own word this would withdraw.
            await steps.revoke(change, actor, reason, None, None, operators, step)
        else:
            await steps.revoke(change, actor, reason, since, at, operators, step)

    names = [each.workspace for each in await enrolments(view, actor_id)]
    others = [name for name in names if name != view.workspace.name]
    answers = await asyncio.gather(
        *(_revoke(info, apply, want(Fact.ACTOR, actor_id), name) for name in others),
        return_exceptions=True,
    )
    for answer in answers:
        # A workspace that doesn't take this credential is missing from `Actor.revocations`.
        is_turned_away = isinstance(answer, Refusal) and answer.obstacles[0].code in _TURNED_AWAY
        if isinstance(answer, BaseException) and not is_turned_away:
            raise answer
    return [answer.outcome for answer in answers if isinstance(answer, Done)]


async def _revoke(
    info: Info,
    apply: Callable[[Change, int], Awaitable[Any]],
    wants: Wanted,
    workspace: str | None = None,
) -> Done:
    """If the first step of the work is too large for Neo4j, the key still dies, without it."""
    try:
        return await write(info, lambda c: apply(c, steps.STEP), wants, workspace, **REVOKING)
    except Refusal as refusal:
        if refusal.obstacles[0].code is not Code.TOO_LARGE:
            raise
        return await write(info, lambda c: apply(c, 0), wants, workspace, **REVOKING)
