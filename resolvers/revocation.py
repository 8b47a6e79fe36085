"""Revoking an actor, withdrawing its writes, and seeing what relied on them."""

from functools import partial

from strawberry import ID

from workseal.engine.trust import everywhere
from workseal.engine.trust.revocation import RevokeActor
from workseal.graph.read import lookups
from workseal.graph.read.enrolments import actors_in_doubt, enrolments
from workseal.refusals import Refusal, not_found
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import Done, write
from workseal.rules.trust import actors
from workseal.rules.trust.attribution import Trust
from workseal.schema.actors import Actor
from workseal.schema.context import Info, open_reader
from workseal.schema.revocation import Impact, Suspects
from workseal.schema.scalars import Seq


@query(Impact)
async def impact(info: Info, actor_id: ID, since_seq: Seq, trust: Trust | None = None) -> Suspects:
    """What relies on an actor's writes from that event on: its own, its delegates', and that of the
    actors it enrolled since. Ask before revoking, as a preview, or afterwards."""
    reader = open_reader(info, trust)
    if (actor := await reader.shown(lookups.ACTOR, actor_id)) is None:
        raise Refusal(not_found("actor", actor_id))
    reached = await actors_in_doubt(reader.view, actor, since_seq, info.context.operator_ids)
    return Suspects(reached, since_seq)


@mutation(Actor, RevokeActor)
async def revoke_actor(
    info: Info, id: ID, reason: str, compromised_since: Seq | None = None
) -> actors.Actor:
    """End an actor's access and claims, and its delegates'. With `compromisedSince`, also withdraw
    what they wrote, approved and endorsed from that event on, bring back what they removed, treat
    the actors that they enrolled since alike, and do all this in each workspace that the caller
    owns. `Actor.revocations` says how that went. It takes more access than the actor has, or OWN,
    or being its parent."""
    command, as_caller = RevokeActor(id, reason, compromised_since), partial(write, info)
    upkeep = info.context.store.upkeep
    done = Done(info, await everywhere.revoke(as_caller, upkeep, command, info.context.workspace))
    reader = done.reader()
    actor = await done.record(lookups.ACTOR, done.result, reader)

    async def owned() -> list[str]:
        return [each.workspace for each in await enrolments(reader.view, actor.id)]

    here = done.applied.workspace
    await everywhere.follow_revocation(as_caller, upkeep, command, here, actor, owned)
    return actor
