"""Removing text for good."""

from strawberry import ID

from workseal.engine.trust.redaction import RedactEvent, RedactNote
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.work import notes
from workseal.schema.context import Info
from workseal.schema.notes import Note
from workseal.schema.redaction import Redacted, Redaction
from workseal.schema.scalars import Seq


@mutation(Note, RedactNote)
async def redact_note(info: Info, id: ID, reason: str) -> notes.Note:
    """Put a note's text and signature beyond any read or export, for good, and keep the fact that
    it existed. It then satisfies no gate. Its item may be deleted. If it was copied from a stashed
    plan, that section goes too."""
    return await (await send(info, RedactNote(id, reason))).own_note(id)


@mutation(Redaction, RedactEvent)
async def redact_event(
    info: Info, seq: Seq, reason: str, fields: list[str] | None = None
) -> Redacted:
    """Remove an event's text for good: from the log, from the record that it wrote, and from each
    copy that the server made. `fields` are keys of its detail, by default all text but a title.
    Ids, types and tags stay. The log still verifies."""
    return Redacted(**(await send(info, RedactEvent(seq, reason, fields))).result)
