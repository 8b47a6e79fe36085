"""Delegating to a sub-agent."""

from dataclasses import replace
from datetime import timedelta

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import lookups
from workseal.refusals import invalid, require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps.actors import name_is_free, name_was_anothers, store_actor
from workseal.rules import values
from workseal.rules.trust import actors, delegation
from workseal.rules.trust.actors import Access
from workseal.schema.actors import Actor
from workseal.schema.context import Info


@mutation(Actor, Access.WORK)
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
    require(
        actors.check_name(name),
        values.within("ttlSeconds", ttl_seconds, 1, delegation.LONGEST_TTL_SECONDS),
        # Any other kind would let every worker choose a host for the server to fetch from.
        None if id.startswith("did:key:") else invalid("id", "must be a did:key"),
    )
    info.context.identities.check_actor_id(id)
    lifetime = timedelta(seconds=ttl_seconds or delegation.DEFAULT_TTL_SECONDS)
    is_operator = id in info.context.operator_ids

    async def apply(change: Change) -> None:
        graph, parent, granted = change.graph, change.actor, access or Access.WORK
        earlier = graph.actors.get(id)
        until = min(filter(None, (graph.now + lifetime, change.caller.borrowed_until)))
        if scope is not None:
            await change.item(scope)
        require(
            *delegation.may_delegate(parent, granted),
            delegation.token_has_ended(until, graph.now),
            invalid("id", "is an operator's") if is_operator else None,
            delegation.may_renew(parent, earlier),
            name_is_free(change, name, id) or name_was_anothers(change, name),
        )
        child = delegation.delegate(parent, id, name, granted, scope, until)
        if earlier:
            child = replace(
                child, seq=earlier.seq, max_concurrent_tasks=earlier.max_concurrent_tasks
            )
        await store_actor(change, child)

    wants = want(Fact.ACTOR, id) | want(Fact.ACTOR_NAME, name) | want(Fact.ITEM, scope)
    return await (await write(info, apply, wants)).record(lookups.ACTOR, id)
