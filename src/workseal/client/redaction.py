"""Removing text for good."""

from collections.abc import Sequence
from dataclasses import dataclass

from workseal.client.notes import NOTE, Note
from workseal.client.records import Record, selection
from workseal.client.session import Session


@dataclass(frozen=True, slots=True)
class Redaction(Record):
    """What lost text."""

    event_seqs: tuple[int, ...]
    note_ids: tuple[str, ...]


class Redactions(Session):
    def redact_note(self, note_id: str, *, reason: str) -> Note:
        """Removes its text and signature for good."""
        query = f"""mutation($id: ID!, $reason: String!) {{
            redactNote(id: $id, reason: $reason) {{ {NOTE} }}
        }}"""
        return Note.parse(self._field(query, id=note_id, reason=reason))

    def redact_event(
        self, seq: int, *, reason: str, fields: Sequence[str] | None = None
    ) -> Redaction:
        """Removes these keys of its detail, by default all text but a title, from every copy."""
        query = f"""mutation($seq: Seq!, $reason: String!, $fields: [String!]) {{
            redactEvent(seq: $seq, reason: $reason, fields: $fields) {{ {selection(Redaction)} }}
        }}"""
        return Redaction.parse(self._field(query, seq=seq, reason=reason, fields=fields))
