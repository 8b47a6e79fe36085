"""Sending and acknowledging inbox notes."""

from strawberry import ID

from workseal.engine.fleet.mail import AcknowledgeInbox, SendInboxNote
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.events import Event
from workseal.rules.fleet.inboxes import AcknowledgeMode
from workseal.schema.context import Info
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
