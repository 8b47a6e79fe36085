"""Registering agents, finding them, and their sessions."""

from dataclasses import replace

from strawberry import ID

from workseal.engine.fleet.agents import (
    RegisterDirector,
    RegisterSteward,
    RegisterWorker,
    UpdateAgentSession,
)
from workseal.graph.read import listings, lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.fleet import agents as rules
from workseal.rules.fleet.agents import AgentRole, SessionStatus, StewardFocus, WorkerMode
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


@mutation(Agent, RegisterDirector)
async def register_director(info: Info, agent: AgentInput) -> rules.Agent:
    """Enrol the workspace's one director, with MAINTAIN, and open its channel."""
    profile = agent.profile(agent_role=AgentRole.DIRECTOR)
    done = await send(info, RegisterDirector(profile, agent.max_concurrent_tasks))
    return await done.record(lookups.AGENT, profile.id)


@mutation(Agent, RegisterWorker)
async def register_worker(
    info: Info, agent: AgentInput, worker_mode: WorkerMode, playbook: str | None = None
) -> rules.Agent:
    """Enrol a worker, with WORK, and open its channel."""
    profile = agent.profile(agent_role=AgentRole.WORKER, worker_mode=worker_mode, playbook=playbook)
    done = await send(info, RegisterWorker(profile, agent.max_concurrent_tasks))
    return await done.record(lookups.AGENT, profile.id)


@mutation(Agent, RegisterSteward)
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
    profile = agent.profile(
        agent_role=AgentRole.STEWARD,
        steward_focus=focus,
        triggers=tuple(dict.fromkeys(triggers or ())),
        playbook=playbook,
        playbook_id=playbook_id,
    )
    done = await send(info, RegisterSteward(profile, agent.max_concurrent_tasks))
    return await done.record(lookups.AGENT, profile.id)


@mutation(Agent, UpdateAgentSession)
async def update_agent_session(
    info: Info, agent_id: ID, status: SessionStatus, session_id: str | None = None
) -> rules.Agent:
    """Set an agent's session, to any status; no `sessionId` clears it. TERMINATED ends its claims
    and its delegates'. Setting another's is for MAINTAIN."""
    done = await send(info, UpdateAgentSession(agent_id, status, session_id))
    return await done.record(lookups.AGENT, done.result)
