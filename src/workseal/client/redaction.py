"""Removing text for good."""

from collections.abc import Sequence

from workseal.client.calls import call
from workseal.client.frozen import frozen
from workseal.client.notes import NOTE, Note
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class Redaction(Record):
    """The events and notes whose text was removed."""

    event_seqs: tuple[int, ...]
    note_ids: tuple[str, ...]


class Redactions(Session):
    @call
    async def redact_note(self, note_id: str, *, reason: str) -> Note:
        """Remove a note's text and signature for good."""
        query = f"""mutation($id: ID!, $reason: String!) {{
            redactNote(id: $id, reason: $reason) {{ {NOTE} }}
        }}"""
        return Note.parse(await self._field(query, id=note_id, reason=reason))

    @call
    async def redact_event(
        self, seq: int, *, reason: str, fields: Sequence[str] | None = None
    ) -> Redaction:
        """Remove `fields` from every copy of an event: by default, all text but a title."""
        query = f"""mutation($seq: Seq!, $reason: String!, $fields: [String!]) {{
            redactEvent(seq: $seq, reason: $reason, fields: $fields) {{ {selection(Redaction)} }}
        }}"""
        return Redaction.parse(await self._field(query, seq=seq, reason=reason, fields=fields))
