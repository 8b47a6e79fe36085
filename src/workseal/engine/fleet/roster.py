"""The steps that find an agent and post to its channel, which several commands share."""

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import AGENTS
from workseal.refusals import Refusal, not_found
from workseal.rules.events import EventKind
from workseal.rules.fleet import channels
from workseal.rules.fleet.agents import Agent, AgentRole
from workseal.rules.trust.actors import Actor


async def agent_of(state: WorkingSet, actor: Actor | None) -> Agent | None:
    """The agent that an actor is, or is a delegate of, unless its access has ended."""
    agent = await state.find(AGENTS, actor.party) if actor else None
    return agent if agent and await _is_active(state, agent) else None


async def agent_called(state: WorkingSet, id_or_name: str) -> Agent:
    actor = await state.actor_called(id_or_name)
    if actor and not actor.lineage and (agent := await agent_of(state, actor)):
        return agent
    raise Refusal(not_found("agent", id_or_name))


async def agents_in_role(state: WorkingSet, role: AgentRole) -> list[Agent]:
    """Those that are active, in the order registered."""
    await state.load(want(Load.FLEET, role))
    agents = (agent for agent in state.table(AGENTS).peek_all() if agent.agent_role is role)
    active = [agent for agent in agents if await _is_active(state, agent)]
    return sorted(active, key=lambda agent: agent.attribution.seq)


def post(change: Change, to: Agent, kind: str, body: str, item_id: str | None = None) -> int:
    """Returns the number of the message's event."""
    facts = {"channelId": to.channel_id, "kind": kind}
    facts |= {"speaker": change.actor.party} if kind == channels.SPOKEN else {}
    return change.log(EventKind.MESSAGE_SENT, item_id, facts, {"body": body}).seq


async def _is_active(state: WorkingSet, agent: Agent) -> bool:
    actor = await state.actor(agent.id)
    return agent.attribution.trusted and actor is not None and not actor.why_ended(state.now)
