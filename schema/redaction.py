"""What a redaction took text from."""

from dataclasses import dataclass

from strawberry import ID

from workseal.schema.declare import doc, output
from workseal.schema.scalars import Seq


@dataclass(frozen=True, slots=True)
class Redacted:
    event_seqs: list[int]
    note_ids: list[str]


@output
class Redaction:
    """What lost text. Both lists are empty if it was gone already."""

    event_seqs: list[Seq] = doc("The event, and those that held a copy of its text.")
    note_ids: list[ID] = doc("The notes: its own, or those that were copied from its plan.")
