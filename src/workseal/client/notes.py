"""Signed notes, and the notes that an item is expected to have."""

from datetime import datetime
from typing import Annotated, Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.enums import Decision, LogOrder, Role, Trust
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json
from workseal.identity.proofs import sign_note


@frozen
class Review(Record):
    decision: Decision
    reason: str | None
    attribution: Attribution


@frozen
class Note(Record):
    id: str
    item_id: str
    key: str | None
    body: str
    attribution: Attribution
    signature: str | None
    supersedes_id: Annotated[str | None, From("supersedes", "id")]
    superseded_by_id: Annotated[str | None, From("supersededBy", "id")]
    review: Review | None
    valid_from: datetime | None
    valid_until: datetime | None
    redacted: bool
    # Only `write_note` asks for these, since they are for the note's author.
    warnings: Annotated[tuple[str, ...], From("warnings", on_request=True)]


NOTE = selection(Note)


@frozen
class ExpectedNote(Record):
    key: str
    role: Role  # The role that the item can't leave without it, if it is required.
    required: bool
    description: str | None
    guidance: str | None
    skill: str | None
    max_length: int | None
    needs_approval: bool
    is_met: bool
    shortfall: str | None = None  # Why the note under its key doesn't count, if there is one.


EXPECTED_NOTE = selection(ExpectedNote)


NOTES = Listing("notes", {"key": "String", "includeSuperseded": "Boolean!"}, Note, of_item=True)
_ALL_NOTES = Listing(
    "notes", {"filter": "NoteFilter", "includeSuperseded": "Boolean!", "order": "LogOrder!"}, Note
)


class Notes(Session):
    @call
    async def notes(
        self,
        item_id: str,
        *,
        key: str | None = None,
        include_superseded: bool = False,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Note]:
        return await NOTES.fetch(
            self, paging, id=item_id, key=key, includeSuperseded=include_superseded
        )

    @call
    async def note(self, note_id: str, *, trust: Trust | None = None) -> Note | None:
        """Return a note, current or not, or None if there is none."""
        query = f"query($id: ID!, $trust: Trust) {{ note(id: $id, trust: $trust) {{ {NOTE} }} }}"
        data = await self._field(query, id=note_id, trust=trust)
        return Note.parse(data) if data else None

    @call
    async def find_notes(
        self,
        *,
        actor_id: str | None = None,
        key: str | None = None,
        under: str | None = None,
        since: datetime | None = None,
        include_superseded: bool = False,
        order: LogOrder = "OLDEST",
        **paging: Unpack[TrustedPaging],
    ) -> Page[Note]:
        """List the notes on all items, or on `under` and all below it. The actor may be a name."""
        wanted = {"actorId": actor_id, "key": key, "under": under, "since": since}
        return await _ALL_NOTES.fetch(
            self, paging, filter=wanted, includeSuperseded=include_superseded, order=order
        )

    @call
    async def write_note(
        self,
        item_id: str,
        body: str,
        *,
        key: str | None = None,
        valid_from: datetime | None = None,
        valid_until: datetime | None = None,
        if_unchanged_since: int | None = None,
    ) -> Note:
        """Write a note, signed if the client has a key. It supersedes the note with this `key`.

        If that was written after the event `if_unchanged_since`, the refusal is CONFLICT.
        """
        note: Json = {"itemId": item_id, "key": key, "body": body}
        note |= {"validFrom": valid_from, "validUntil": valid_until}
        if self.key:
            note["signature"] = sign_note(
                self.key, workspace=self.address.workspace, item=item_id, key=key, body=body
            )
        query = f"""mutation($input: NoteInput!, $seq: Seq) {{
            writeNote(input: $input, ifUnchangedSince: $seq) {{ {NOTE} warnings }}
        }}"""
        return Note.parse(await self._field(query, input=note, seq=if_unchanged_since))
