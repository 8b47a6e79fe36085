"""Reviewing and endorsing."""

from collections.abc import AsyncGenerator, Sequence
from typing import Annotated, Unpack

from workseal.client.calls import call, stream
from workseal.client.enums import Decision
from workseal.client.events import EVENT, Event
from workseal.client.frozen import frozen
from workseal.client.items import ItemFilter, filter_input
from workseal.client.notes import NOTE, NOTES, Note
from workseal.client.pages import Listing, Page, Paging, TrustedPaging, every_node
from workseal.client.records import From, Record
from workseal.client.session import Session
from workseal.client.wire import Json

_FIRST_NOTES = f"notes(first: 50, includeSuperseded: true) {{ {NOTES.fields()} }}"


@frozen
class _NotedItem(Record):
    """An item with its first page of notes, which saves a request for each item of an import."""

    id: str
    notes: Annotated[Json, From(_FIRST_NOTES)]


_QUEUE = Listing("reviewQueue", {}, Note)
_NOTED_ITEMS = Listing("items", {"filter": "ItemFilter"}, _NotedItem)


class Reviews(Session):
    @call
    async def review_queue(self, **paging: Unpack[Paging]) -> Page[Note]:
        """List the notes that need approval and don't have it yet, oldest first."""
        return await _QUEUE.fetch(self, paging)

    @call
    async def review_note(
        self, note_id: str, decision: Decision, *, reason: str | None = None
    ) -> Note:
        query = f"""mutation($id: ID!, $decision: Decision!, $reason: String) {{
            reviewNote(id: $id, decision: $decision, reason: $reason) {{ {NOTE} }}
        }}"""
        return Note.parse(await self._field(query, id=note_id, decision=decision, reason=reason))

    @call
    async def endorse(
        self, *, reason: str, item_ids: Sequence[str] = (), note_ids: Sequence[str] = ()
    ) -> Event:
        """Vouch for items and notes.

        The event's detail lists those that were not trusted before.
        """
        query = f"""mutation($items: [ID!], $notes: [ID!], $reason: String!) {{
            endorse(itemIds: $items, noteIds: $notes, reason: $reason) {{ {EVENT} }}
        }}"""
        return Event.parse(await self._field(query, items=item_ids, notes=note_ids, reason=reason))

    @stream
    async def unchecked_notes(self, filter: ItemFilter | None = None) -> AsyncGenerator[Note, None]:
        """Yield the imported notes on these items that nobody has endorsed or rejected."""
        return self._unchecked_notes(filter)

    async def _unchecked_notes(self, filter: ItemFilter | None) -> AsyncGenerator[Note, None]:
        paging = TrustedPaging(first=200, trust="ANY")
        items = await _NOTED_ITEMS.fetch(self, paging, filter=filter_input(filter))
        async for item in every_node(items):
            notes = NOTES.page(self, item.notes, paging, id=item.id, includeSuperseded=True)
            async for note in every_node(notes):
                by, is_rejected = note.attribution, note.review and note.review.decision == "REJECT"
                if by.verdict == "UNCHECKED" and not (by.endorser_id or is_rejected):
                    yield note
