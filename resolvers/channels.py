"""Reading and writing an agent's channel."""

from strawberry import ID

from workseal.engine.fleet.mail import AcknowledgeMessages, SendMessage
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.events import Event
from workseal.rules.fleet.agents import Agent
from workseal.rules.trust.attribution import Trust
from workseal.schema.channels import Channel, Message
from workseal.schema.context import Info, open_reader


@query(Channel | None)
async def channel(info: Info, id: ID, trust: Trust | None = None) -> Agent | None:
    """One agent's channel, or null if there is none."""
    return await open_reader(info, trust).shown(lookups.CHANNEL, id)


@mutation(Message, SendMessage)
async def send_message(info: Info, channel_id: ID, body: str) -> Event:
    """Post up to 16,000 characters to a channel, for good. It is for the channel's agent, its
    creator, its manager and maintainers."""
    done = await send(info, SendMessage(channel_id, body))
    return await done.record(lookups.EVENT, done.result)


@mutation(list[Message], AcknowledgeMessages)
async def acknowledge_messages(info: Info, channel_id: ID, message_ids: list[ID]) -> list[Event]:
    """Mark messages as read by the caller; if it is the channel's agent, as read for everyone. One
    unknown id refuses the call. Gives the messages newly acknowledged."""
    done = await send(info, AcknowledgeMessages(channel_id, message_ids))
    return await done.reader().all_shown(lookups.EVENT, done.result)
