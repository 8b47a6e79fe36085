"""Inbox notes between items, and messages in agents' channels."""

from strawberry import ID

from workseal.engine.fleet.mail import (
    AcknowledgeInbox,
    AcknowledgeMessages,
    SendInboxNote,
    SendMessage,
)
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.events import Event
from workseal.rules.fleet.agents import Agent
from workseal.rules.fleet.inboxes import AcknowledgeMode
from workseal.rules.trust.attribution import Trust
from workseal.schema.channels import Channel, Message
from workseal.schema.context import Info, open_reader
from workseal.schema.inboxes import Delivery, InboxDelivery, InboxNote, InboxNoteInput


@mutation(InboxDelivery, SendInboxNote)
async def send_inbox_note(info: Info, input: InboxNoteInput) -> Delivery:
    """Send advice from one item to another. It satisfies no gate, and changes neither item."""
    elsewhere = None if input.from_workspace == info.context.workspace else input.from_workspace
    provenance = input.provenance.value() if input.provenance else None
    done = await send(
        info, SendInboxNote(input.source, input.to, input.body, provenance, elsewhere)
    )
    seq, holder_id = done.result
    return Delivery(await done.record(lookups.EVENT, seq), holder_id)


@mutation(list[InboxNote], AcknowledgeInbox)
async def acknowledge_inbox(
    info: Info,
    item_id: ID,
    note_ids: list[ID],
    mode: AcknowledgeMode | None = AcknowledgeMode.EXPLICIT,
) -> list[Event]:
    """As its holder, mark some of an item's inbox notes as read. One unknown id refuses the call,
    and a repeat is harmless. Gives the notes newly acknowledged."""
    done = await send(info, AcknowledgeInbox(item_id, note_ids, mode or AcknowledgeMode.EXPLICIT))
    return await done.reader().all_shown(lookups.EVENT, done.result)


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
