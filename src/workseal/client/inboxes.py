"""Advice from one item to another."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Self, Unpack

from workseal.client.actors import ACTOR, ATTRIBUTION, Actor, Attribution
from workseal.client.enums import AcknowledgeMode, Dirty
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session
from workseal.client.wire import Json, api_input, optional_time

INBOX_NOTE = (
    f"id from fromVerified body {ATTRIBUTION} acknowledgement {{ mode {ATTRIBUTION} }}"
    " provenance { base baseBranch baseMergebase dirty host migrated claimedAt }"
)


@dataclass(frozen=True, slots=True)
class Provenance:
    """The sender's word on the state of the recipient's checkout."""

    base: str  # A full commit id; `none` with no repository, or `unknown` with no commit.
    base_branch: str | None = None
    base_mergebase: str | None = None
    dirty: Dirty | None = None
    host: str | None = None
    migrated: bool = False
    claimed_at: datetime | None = None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            base=data["base"],
            base_branch=data["baseBranch"],
            base_mergebase=data["baseMergebase"],
            dirty=data["dirty"],
            host=data["host"],
            migrated=data["migrated"],
            claimed_at=optional_time(data["claimedAt"]),
        )


@dataclass(frozen=True, slots=True)
class Acknowledgement:
    mode: AcknowledgeMode
    attribution: Attribution

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(data["mode"], Attribution.parse(data["attribution"]))


@dataclass(frozen=True, slots=True)
class InboxNote:
    id: str
    from_id: str  # `workspace#id` when it comes from another workspace.
    from_verified: bool | None  # True if its author held the sending item. Never false.
    body: str
    provenance: Provenance | None
    attribution: Attribution
    acknowledgement: Acknowledgement | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        provenance, read = data["provenance"], data["acknowledgement"]
        return cls(
            id=data["id"],
            from_id=data["from"],
            from_verified=data["fromVerified"],
            body=data["body"],
            provenance=Provenance.parse(provenance) if provenance else None,
            attribution=Attribution.parse(data["attribution"]),
            acknowledgement=Acknowledgement.parse(read) if read else None,
        )


@dataclass(frozen=True, slots=True)
class InboxDelivery:
    note: InboxNote
    holder: Actor | None  # Of the recipient, now.


_INBOX = Listing("inbox", {"unreadOnly": "Boolean!"}, INBOX_NOTE, InboxNote.parse, of_item=True)


class Inboxes(Session):
    def inbox(
        self, item_id: str, *, unread_only: bool = True, **paging: Unpack[TrustedPaging]
    ) -> Page[InboxNote]:
        """Oldest first. Reading acknowledges nothing."""
        return _INBOX.fetch(self, paging, id=item_id, unreadOnly=unread_only)

    def send_inbox_note(
        self,
        from_id: str,
        to_id: str,
        body: str,
        *,
        from_workspace: str | None = None,
        provenance: Provenance | None = None,
    ) -> InboxDelivery:
        """The recipient is in this client's workspace."""
        note: Json = {"from": from_id, "to": to_id, "fromWorkspace": from_workspace, "body": body}
        if provenance:
            note["provenance"] = api_input(asdict(provenance))
        query = f"""mutation($input: InboxNoteInput!) {{
            sendInboxNote(input: $input) {{ note {{ {INBOX_NOTE} }} holder {{ {ACTOR} }} }}
        }}"""
        data = self._field(query, input=note)
        holder = Actor.parse(data["holder"]) if data["holder"] else None
        return InboxDelivery(InboxNote.parse(data["note"]), holder)

    def acknowledge_inbox(
        self, item_id: str, note_ids: Sequence[str], *, mode: AcknowledgeMode = "EXPLICIT"
    ) -> list[InboxNote]:
        """For the item's holder. Gives the notes that were unread until now."""
        query = f"""mutation($id: ID!, $notes: [ID!]!, $mode: AcknowledgeMode!) {{
            acknowledgeInbox(itemId: $id, noteIds: $notes, mode: $mode) {{ {INBOX_NOTE} }}
        }}"""
        read = self._field(query, id=item_id, notes=note_ids, mode=mode)
        return [InboxNote.parse(data) for data in read]
