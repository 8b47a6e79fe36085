"""Reading and writing an agent's channel."""

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import lookups
from workseal.refusals import Refusal, not_found, require
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps import acknowledging
from workseal.resolvers.steps.agents import post
from workseal.rules.events import Event
from workseal.rules.fleet import channels
from workseal.rules.fleet.agents import Agent, may_use_channel
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Trust
from workseal.schema.channels import Channel, Message
from workseal.schema.context import Info, open_reader


@query(Channel | None)
async def channel(info: Info, id: ID, trust: Trust | None = None) -> Agent | None:
    """One agent's channel, or null if there is none."""
    return await open_reader(info, trust).shown(lookups.CHANNEL, id)


@mutation(Message, Access.WORK)
async def send_message(info: Info, channel_id: ID, body: str) -> Event:
    """Post up to 16,000 characters to a channel, for good. It is for the channel's agent, its
    creator, its manager and maintainers."""
    require(channels.check_body(body))

    async def apply(change: Change) -> int:
        return post(change, _agent_behind(change, channel_id), channels.SPOKEN, body)

    done = await write(info, apply, want(Fact.CHANNEL, channel_id))
    return await done.record(lookups.EVENT, done.result)


@mutation(list[Message], Access.WORK)
async def acknowledge_messages(info: Info, channel_id: ID, message_ids: list[ID]) -> list[Event]:
    """Mark messages as read by the caller; if it is the channel's agent, as read for everyone. One
    unknown id refuses the call. Gives the messages newly acknowledged."""
    require(acknowledging.check_ids("messageIds", message_ids))

    def is_its(event: Event) -> bool:
        return event.kind == channels.SENT and event.detail["channelId"] == channel_id

    async def apply(change: Change) -> list[int]:
        _agent_behind(change, channel_id)
        party = change.actor.party
        seqs = await acknowledging.named(change, "message", message_ids, is_its)
        for seq in seqs if change.caller.scope else ():
            about = change.graph.events[seq].item_id
            if about and not await change.find(about):
                raise Refusal(not_found("message", f"m-{seq}"))
        earlier = (e.detail for e in acknowledging.standing(change, channels.ACKNOWLEDGED, None))
        if new := sorted(
            set(seqs).difference(*(e["events"] for e in earlier if e["party"] == party))
        ):
            facts = {"channelId": channel_id, "events": new, "party": party}
            change.log(channels.ACKNOWLEDGED, None, facts)
        return new

    done = await write(info, apply, want(Fact.CHANNEL, channel_id))
    return await done.reader().all_shown(lookups.EVENT, done.result)


def _agent_behind(change: Change, channel_id: str) -> Agent:
    for agent in change.graph.agents.where("channel", channel_id):
        if agent.attribution.trusted:
            require(may_use_channel(change.actor, agent))
            return agent
    raise Refusal(not_found("channel", channel_id))
