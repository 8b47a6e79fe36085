"""Looking up and enrolling actors."""

from strawberry import ID

from workseal.graph import listings, lookups
from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.resolvers.roots import mutation, query, write
from workseal.rules import actors as rules
from workseal.rules import values
from workseal.rules.actors import Access, ActorKind
from workseal.rules.refusals import require
from workseal.schema.actors import Actor, ActorConnection, ActorInput
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader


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


@mutation(Actor, Access.MAINTAIN)
async def enroll_actor(info: Info, input: ActorInput) -> rules.Actor:
    """Let a DID act in this workspace. Granting more than WORK is for OWN."""
    kind, limit = input.kind or ActorKind.AGENT, input.max_concurrent_tasks
    require(rules.check_name(input.name), values.within("maxConcurrentTasks", limit, 1, 2**31 - 1))
    info.context.identities.check_actor_id(input.id)
    access = input.access or Access.WORK
    new = rules.Actor(input.id, input.name, kind, access, limit or rules.default_capacity(kind))

    async def apply(change: Change) -> None:
        enrolled = change.graph.actors
        require(
            rules.may_enrol(change.actor, new.access),
            rules.already_enrolled("id", enrolled.get(new.id)),
            rules.already_enrolled("name", next(iter(enrolled.where("name", new.name)), None)),
        )
        change.enrol(new)

    done = await write(info, apply, want(Fact.ACTOR, new.id) | want(Fact.ACTOR_NAME, new.name))
    return await done.record(lookups.ACTOR, new.id)
