"""Finding agents, and posting to their channels."""

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want
from workseal.refusals import Refusal, not_found
from workseal.rules.fleet import channels
from workseal.rules.fleet.agents import Agent, AgentRole
from workseal.rules.trust.actors import Actor


def facts_for(id_or_name: str | None) -> Wanted:
    return want(Fact.AGENT, id_or_name) | want(Fact.ACTOR_NAME, id_or_name)


async def agent_of(change: Change, actor: Actor | None) -> Agent | None:
    """A delegate acts as the agent that it is one party with."""
    if actor is None:
        return None
    await change.graph.load(want(Fact.AGENT, actor.party))
    agent = change.graph.agents.get(actor.party)
    return agent if agent and _stands(change, agent) else None


async def agent_called(change: Change, id_or_name: str) -> Agent:
    await change.graph.load(facts_for(id_or_name))
    actor = change.graph.actor_called(id_or_name)
    if actor and not actor.lineage and (agent := await agent_of(change, actor)):
        return agent
    raise Refusal(not_found("agent", id_or_name))


async def fleet(change: Change, role: AgentRole) -> list[Agent]:
    """In the order registered."""
    await change.graph.load(want(Fact.FLEET, role))
    agents = (agent for agent in change.graph.agents.where("role", role) if _stands(change, agent))
    return sorted(agents, key=lambda agent: agent.attribution.seq)


def post(change: Change, to: Agent, kind: str, body: str, item_id: str | None = None) -> int:
    facts = {"channelId": to.channel_id, "kind": kind}
    facts |= {"speaker": change.actor.party} if kind == channels.SPOKEN else {}
    return change.log(channels.SENT, item_id, facts, {"body": body}).seq


def _stands(change: Change, agent: Agent) -> bool:
    graph = change.graph
    return agent.attribution.trusted and not graph.actors[agent.id].why_ended(graph.now)
