"""Delegating to a sub-agent."""

from strawberry import ID

from workseal.engine.trust.actors import Delegate
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.trust import actors, delegation
from workseal.rules.trust.actors import Access
from workseal.schema.actors import Actor
from workseal.schema.context import Info


@mutation(Actor, Delegate)
async def delegate(
    info: Info,
    id: ID,
    name: str,
    access: Access | None = Access.WORK,
    scope: ID | None = None,
    ttl_seconds: int | None = delegation.DEFAULT_TTL_SECONDS,
) -> actors.Actor:
    """Let a sub-agent's did:key act for the caller, with no more access, scope or lifetime than the
    caller has. One that is made or renewed with a bearer token ends with that token. They are one
    party, so neither reviews the other. Delegating again renews it."""
    done = await send(info, Delegate(id, name, access, scope, ttl_seconds))
    return await done.record(lookups.ACTOR, id)
