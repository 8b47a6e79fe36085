"""Registering agents, finding them, and their sessions."""

from dataclasses import replace
from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.circles import circle
from workseal.graph.facts import Fact, want
from workseal.graph.read import listings, lookups
from workseal.refusals import require
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps import agents as steps
from workseal.resolvers.steps.actors import name_is_free, store_actor
from workseal.resolvers.steps.claims import end_claims_of
from workseal.rules import values
from workseal.rules.documents import dumped
from workseal.rules.fleet import agents as rules
from workseal.rules.fleet.agents import AgentRole, Profile, SessionStatus, StewardFocus, WorkerMode
from workseal.rules.trust import delegation
from workseal.rules.trust.actors import Access, Actor, ActorKind, check_capacity, confined, needs
from workseal.rules.trust.revocation import may_govern
from workseal.rules.work.claims import HoldEnd
from workseal.schema import names
from workseal.schema.agents import Agent, AgentConnection, AgentFilter, AgentInput
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader


@query(Agent | None)
async def agent(info: Info, id: ID) -> rules.Agent | None:
    """One agent, by DID or by name."""
    reader = open_reader(info)
    actor = await reader.shown(lookups.ACTOR, id)
    return await reader.shown(lookups.AGENT, actor and actor.id)


@query(AgentConnection)
async def agents(
    info: Info,
    filter: AgentFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[rules.Agent]:
    """The agents that still have access, in the order registered."""
    reader = open_reader(info)
    wanted = rules.AgentFilter(**vars(filter)) if filter else rules.AgentFilter()
    wanted = replace(wanted, reports_to=await names.actor_id_of(reader, wanted.reports_to))
    return Connection(reader, listings.agents(wanted), None, first, after)


@query(AgentConnection)
def available_workers(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[rules.Agent]:
    """The workers that are IDLE or RUNNING, and below capacity."""
    listing = listings.agents(rules.AgentFilter(AgentRole.WORKER), available=True)
    return Connection(open_reader(info), listing, None, first, after)


@query(Agent | None)
async def director(info: Info) -> rules.Agent | None:
    """The workspace's one director, if it has one."""
    listing = listings.agents(rules.AgentFilter(AgentRole.DIRECTOR))
    page = await Connection(open_reader(info), listing, None, 1, None).page()
    return next(iter(page.nodes), None)


@mutation(Agent, Access.OWN)
async def register_director(info: Info, agent: AgentInput) -> rules.Agent:
    """Enrol the workspace's one director, with MAINTAIN, and open its channel."""
    return await _register(info, agent, agent_role=AgentRole.DIRECTOR)


@mutation(Agent, Access.MAINTAIN)
async def register_worker(info: Info, agent: AgentInput, worker_mode: WorkerMode) -> rules.Agent:
    """Enrol a worker, with WORK, and open its channel."""
    return await _register(info, agent, agent_role=AgentRole.WORKER, worker_mode=worker_mode)


@mutation(Agent, Access.MAINTAIN)
async def register_steward(
    info: Info,
    agent: AgentInput,
    focus: StewardFocus,
    triggers: list[str] | None = None,
    playbook: str | None = None,
    playbook_id: ID | None = None,
) -> rules.Agent:
    """Enrol a steward, with WORK, and open its channel. A trigger is an event kind, `tests_passed`
    or `task_completed` (submitted, with its review met), and each firing posts one message."""
    return await _register(
        info,
        agent,
        agent_role=AgentRole.STEWARD,
        steward_focus=focus,
        triggers=tuple(dict.fromkeys(triggers or ())),
        playbook=playbook,
        playbook_id=playbook_id,
    )


@mutation(Agent, Access.WORK)
async def update_agent_session(
    info: Info, agent_id: ID, status: SessionStatus, session_id: str | None = None
) -> rules.Agent:
    """Set an agent's session, to any status; no `sessionId` clears it. TERMINATED ends its claims
    and its delegates'. Setting another's is for MAINTAIN."""
    require(values.short_text("sessionId", session_id))

    async def apply(change: Change) -> str:
        graph, found = change.graph, await steps.agent_called(change, agent_id)
        is_own = found.id == change.actor.party
        if not is_own:
            doing = "Setting another's session"
            require(
                needs(change.actor, Access.MAINTAIN, doing, found.id), confined(change.actor, doing)
            )
        elif status is SessionStatus.TERMINATED and change.actor.lineage:
            require(confined(change.actor, "Ending every claim"))  # Its parent's lie anywhere.
        text = {"sessionId": session_id} if session_id else None
        event = change.log("agent.session", None, {"id": found.id, "status": status}, text)
        graph.agents.put(found.id, rules.in_session(found, event))
        if status is SessionStatus.TERMINATED:
            party = await circle(graph, graph.actors[found.id], since=None)
            await end_claims_of(change, party, HoldEnd.RELEASED if is_own else HoldEnd.FORCED)
        return found.id

    done = await write(info, apply, steps.facts_for(agent_id))
    return await done.record(lookups.AGENT, done.result)


async def _register(info: Info, given: AgentInput, **role: Any) -> rules.Agent:
    profile, capacity = given.profile(**role), given.max_concurrent_tasks
    require(*rules.check_profile(profile), check_capacity(capacity))
    info.context.identities.check_actor_id(profile.id)

    async def apply(change: Change) -> None:
        graph = change.graph
        require(rules.already_registered(graph.agents.get(profile.id)))
        if profile.agent_role is AgentRole.DIRECTOR:
            require(rules.second_director(await steps.fleet(change, AgentRole.DIRECTOR)))
        # A manager is registered first and is never changed, so there can be no cycle.
        named = profile.manager_id
        manager = None if named is None else await steps.agent_called(change, named)
        await _enrol(change, profile, capacity)

        fields = dumped(replace(profile, manager_id=manager.id if manager else None), sparse=True)
        facts: dict[str, Any] = {
            key: fields.pop(key) for key in ("id", "agentRole", "triggers") if key in fields
        }
        event = change.log("agent.registered", None, facts, fields)
        graph.agents.put(profile.id, rules.registered(event))
        triggers = tuple(dict.fromkeys(graph.workspace.triggers + profile.triggers))
        graph.workspaces.put(graph.name, replace(graph.workspace, triggers=triggers))

    wants = want(Fact.ACTOR, profile.id) | want(Fact.AGENT, profile.id)
    wants |= want(Fact.ACTOR_NAME, profile.name) | steps.facts_for(profile.manager_id)
    return await (await write(info, apply, wants)).record(lookups.AGENT, profile.id)


async def _enrol(change: Change, profile: Profile, capacity: int | None) -> None:
    sponsor, is_director = change.actor, profile.agent_role is AgentRole.DIRECTOR
    access = Access.MAINTAIN if is_director else Access.WORK
    if (enrolled := change.graph.actors.get(profile.id)) is None:
        require(name_is_free(change, profile.name, profile.id))
        new = Actor(profile.id, profile.name, ActorKind.AGENT, access, capacity or 1)
        change.enrol(delegation.in_scope_of(replace(new, sponsor_id=sponsor.id), sponsor))
        return
    require(
        rules.may_adopt(enrolled, profile.name, change.graph.now),
        may_govern(sponsor, enrolled, is_operator=False),
    )
    raised = replace(
        enrolled,
        access=enrolled.access if enrolled.has(access) else access,
        max_concurrent_tasks=capacity or enrolled.max_concurrent_tasks,
    )
    if raised != enrolled:
        await store_actor(change, raised)
