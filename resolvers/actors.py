"""Looking up, enrolling and changing actors, and delegating."""

from strawberry import ID

from workseal.engine.trust.actors import Delegate, EnrollActor, UpdateActor
from workseal.graph.read import enrolments as everywhere
from workseal.graph.read import listings, lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust import actors as rules
from workseal.rules.trust import delegation
from workseal.rules.trust.actors import Access, ActorKind
from workseal.schema.actors import Actor, ActorConnection, ActorInput, ActorPatch
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.enrolments import Enrolment


@query(Actor | None)
def viewer(info: Info) -> rules.Actor | None:
    """The caller; null when it is not verified."""
    return open_reader(info).view.caller.actor


@query(Actor | None)
async def actor(info: Info, id: ID) -> rules.Actor | None:
    """One actor, by DID or by name."""
    return await open_reader(info).shown(lookups.ACTOR, id)


@query(ActorConnection)
def actors(
    info: Info,
    include_expired: bool | None = False,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[rules.Actor]:
    """The workspace's actors, in the order enrolled. Delegates that have expired come only with
    `includeExpired`."""
    listing = listings.actors(expired=bool(include_expired))
    return Connection(open_reader(info), listing, None, first, after)


@query(list[Enrolment], cost=100)
async def enrolments(info: Info, id: ID) -> list[everywhere.Enrolment]:
    """Where a DID is or was enrolled, among the workspaces that the caller owns."""
    return await everywhere.enrolments(open_reader(info).view, id)


@query(list[Enrolment], cost=100)
async def memberships(info: Info) -> list[everywhere.Enrolment]:
    """The workspaces of this server that the caller may use, by name. For an operator, all."""
    return await everywhere.memberships(open_reader(info).view)


@mutation(Actor, EnrollActor)
async def enroll_actor(info: Info, input: ActorInput) -> rules.Actor:
    """Let a DID act in this workspace. Granting more than WORK is for OWN."""
    command = EnrollActor(
        input.id,
        input.name,
        input.kind or ActorKind.AGENT,
        input.access or Access.WORK,
        input.max_concurrent_tasks,
        input.scope,
        input.expires_at,
    )
    return await (await send(info, command)).record(lookups.ACTOR, input.id)


@mutation(Actor, UpdateActor)
async def update_actor(info: Info, id: ID, patch: ActorPatch) -> rules.Actor:
    """Change an actor's limits, and narrow its delegates' to match. It takes more access than the
    actor has, or OWN, or being its parent, and grants no more than enrolling could."""
    done = await send(info, UpdateActor(id, patch.value()))
    return await done.record(lookups.ACTOR, done.result)


@mutation(Actor, Delegate)
async def delegate(
    info: Info,
    id: ID,
    name: str,
    access: Access | None = None,
    scope: ID | None = None,
    ttl_seconds: int | None = delegation.DEFAULT_TTL_SECONDS,
) -> rules.Actor:
    """Let a sub-agent's did:key act for the caller, with no more access, scope or lifetime than the
    caller has. One that is made or renewed with a bearer token ends with that token. They are one
    party, so neither reviews the other. `access` is WORK by default. Delegating again renews it,
    and keeps the access and the scope unless they are given."""
    done = await send(info, Delegate(id, name, access, scope, ttl_seconds))
    return await done.record(lookups.ACTOR, id)
