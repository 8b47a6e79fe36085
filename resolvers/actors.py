"""Looking up and enrolling actors."""

from dataclasses import replace

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import enrolments as everywhere
from workseal.graph.read import listings, lookups
from workseal.refusals import invalid, require
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps.actors import name_is_free, store_actor
from workseal.rules.trust import actors as rules
from workseal.rules.trust import delegation, revocation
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
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[rules.Actor]:
    """The workspace's actors, in the order enrolled."""
    return Connection(open_reader(info), listings.actors(), None, first, after)


@query(list[Enrolment])
async def enrolments(info: Info, id: ID) -> list[everywhere.Enrolment]:
    """Where a DID is or was enrolled, among the workspaces that the caller owns."""
    return await everywhere.enrolments(open_reader(info).view, id)


@mutation(Actor, Access.MAINTAIN)
async def enroll_actor(info: Info, input: ActorInput) -> rules.Actor:
    """Let a DID act in this workspace. Granting more than WORK is for OWN."""
    kind, limit = input.kind or ActorKind.AGENT, input.max_concurrent_tasks
    require(rules.check_name(input.name), rules.check_capacity(limit))
    info.context.identities.check_actor_id(input.id)
    access = input.access or Access.WORK
    new = rules.Actor(input.id, input.name, kind, access, limit or rules.default_capacity(kind))

    async def apply(change: Change) -> None:
        sponsor = change.actor
        if input.scope is not None:
            await change.item(input.scope)
        require(
            rules.may_enrol(sponsor, new.access),
            rules.already_enrolled("id", change.graph.actors.get(new.id)),
            name_is_free(change, new.name, new.id),
        )
        limited = replace(
            new, sponsor_id=sponsor.id, scope_id=input.scope, expires_at=input.expires_at
        )
        change.enrol(delegation.in_scope_of(limited, sponsor))

    done = await write(info, apply, want(Fact.ACTOR, new.id) | want(Fact.ACTOR_NAME, new.name))
    return await done.record(lookups.ACTOR, new.id)


@mutation(Actor, Access.WORK)
async def update_actor(info: Info, id: ID, patch: ActorPatch) -> rules.Actor:
    """Change an actor's limits, and narrow its delegates' to match. It takes more access than the
    actor has, or OWN, or being its parent, and grants no more than enrolling could."""
    fields = patch.value()
    require(
        invalid("patch.access", "can't be null") if fields.get("access", True) is None else None,
        rules.check_capacity(fields.get("max_concurrent_tasks")),
    )
    operators = info.context.operator_ids

    async def apply(change: Change) -> str:
        before = change.actor_called(id)
        require(revocation.may_govern(change.actor, before, is_operator=before.id in operators))
        require(*revocation.may_patch(change.actor, before, fields))
        if fields.get("scope_id") is not None:
            await change.item(fields["scope_id"])
        after = replace(before, **fields)
        if parent := await change.graph.actor(before.parent_id):
            after = delegation.extended_at_most(after, before, change.caller.borrowed_until)
            after = delegation.within(after, parent)
        elif "scope_id" in fields:
            after = replace(after, outer_scope_ids=())
        if after != before:
            await store_actor(change, after)
        return before.id

    done = await write(info, apply, want(Fact.ACTOR, id) | want(Fact.ACTOR_NAME, id))
    return await done.record(lookups.ACTOR, done.result)
