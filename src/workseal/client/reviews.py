"""Reviewing and endorsing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Unpack

from workseal.client.enums import Decision
from workseal.client.events import EVENT, Event
from workseal.client.items import ItemFilter, filter_input
from workseal.client.notes import NOTE, NOTES, Note
from workseal.client.pages import Listing, Page, Paging, TrustedPaging
from workseal.client.records import From, Record
from workseal.client.session import Session
from workseal.client.wire import Json

_FIRST_NOTES = f"notes(first: 50, includeSuperseded: true) {{ {NOTES.fields()} }}"


@dataclass(frozen=True, slots=True)
class _NotedItem(Record):
    """An item with its first page of notes, which saves a request for each item of an import."""

    id: str
    notes: Annotated[Json, From(_FIRST_NOTES)]


_QUEUE = Listing("reviewQueue", {}, Note)
_NOTED_ITEMS = Listing("items", {"filter": "ItemFilter"}, _NotedItem)


class Reviews(Session):
    def review_queue(self, **paging: Unpack[Paging]) -> Page[Note]:
        """List the notes that need approval and don't have it yet, oldest first."""
        return _QUEUE.fetch(self, paging)

    def review_note(self, note_id: str, decision: Decision, *, reason: str | None = None) -> Note:
        query = f"""mutation($id: ID!, $decision: Decision!, $reason: String) {{
            reviewNote(id: $id, decision: $decision, reason: $reason) {{ {NOTE} }}
        }}"""
        return Note.parse(self._field(query, id=note_id, decision=decision, reason=reason))

    def endorse(
        self, *, reason: str, item_ids: Sequence[str] = (), note_ids: Sequence[str] = ()
    ) -> Event:
        """Vouch for items and notes.

        The event's detail lists those that were not trusted before.
        """
        query = f"""mutation($items: [ID!], $notes: [ID!], $reason: String!) {{
            endorse(itemIds: $items, noteIds: $notes, reason: $reason) {{ {EVENT} }}
        }}"""
        return Event.parse(self._field(query, items=item_ids, notes=note_ids, reason=reason))

    def unchecked_notes(self, filter: ItemFilter | None = None) -> Iterator[Note]:
        """Yield the imported notes on these items that nobody has endorsed or rejected."""
        paging = TrustedPaging(first=200, trust="ANY")
        for item in _NOTED_ITEMS.fetch(self, paging, filter=filter_input(filter)):
            notes = NOTES.page(self, item.notes, paging, id=item.id, includeSuperseded=True)
            for note in notes:
                by, is_rejected = note.attribution, note.review and note.review.decision == "REJECT"
                if by.verdict == "UNCHECKED" and not (by.endorser_id or is_rejected):
                    yield note
