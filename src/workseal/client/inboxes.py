"""Inbox notes, which carry advice from one item to another."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Unpack

from workseal.client.actors import Actor, Attribution
from workseal.client.calls import call
from workseal.client.enums import AcknowledgeMode, Dirty
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json, api_input


@frozen
class Provenance(Record):
    """The state of the recipient's checkout, as the sender reports it."""

    base: str  # A full commit id; `none` with no repository, or `unknown` with no commit.
    base_branch: str | None = None
    base_mergebase: str | None = None
    dirty: Dirty | None = None
    host: str | None = None
    migrated: bool = False
    claimed_at: datetime | None = None


@frozen
class Acknowledgement(Record):
    mode: AcknowledgeMode
    attribution: Attribution


@frozen
class InboxNote(Record):
    id: str
    from_id: Annotated[str, From("from")]  # `workspace#id` when it comes from another workspace.
    from_verified: bool | None  # True if its author held the sending item. Never false.
    body: str
    provenance: Provenance | None
    attribution: Attribution
    acknowledgement: Acknowledgement | None


INBOX_NOTE = selection(InboxNote)


@frozen
class InboxDelivery(Record):
    note: InboxNote
    holder: Actor | None  # Who holds the recipient item now.


_INBOX = Listing("inbox", {"unreadOnly": "Boolean!"}, InboxNote, of_item=True)


class Inboxes(Session):
    @call
    async def inbox(
        self, item_id: str, *, unread_only: bool = True, **paging: Unpack[TrustedPaging]
    ) -> Page[InboxNote]:
        """List the notes sent to an item, oldest first. Reading them doesn't acknowledge them."""
        return await _INBOX.fetch(self, paging, id=item_id, unreadOnly=unread_only)

    @call
    async def send_inbox_note(
        self,
        from_id: str,
        to_id: str,
        body: str,
        *,
        from_workspace: str | None = None,
        provenance: Provenance | None = None,
    ) -> InboxDelivery:
        """Send a note to an item in this client's workspace."""
        note: Json = {"from": from_id, "to": to_id, "fromWorkspace": from_workspace, "body": body}
        if provenance:
            note["provenance"] = api_input(asdict(provenance))
        query = f"""mutation($input: InboxNoteInput!) {{
            sendInboxNote(input: $input) {{ {selection(InboxDelivery)} }}
        }}"""
        return InboxDelivery.parse(await self._field(query, input=note))

    @call
    async def acknowledge_inbox(
        self, item_id: str, note_ids: Sequence[str], *, mode: AcknowledgeMode = "EXPLICIT"
    ) -> list[InboxNote]:
        """Acknowledge notes, as the item's holder. Return those that were unread until now."""
        query = f"""mutation($id: ID!, $notes: [ID!]!, $mode: AcknowledgeMode!) {{
            acknowledgeInbox(itemId: $id, noteIds: $notes, mode: $mode) {{ {INBOX_NOTE} }}
        }}"""
        read = await self._field(query, id=item_id, notes=note_ids, mode=mode)
        return [InboxNote.parse(data) for data in read]
