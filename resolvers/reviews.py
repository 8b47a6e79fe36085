"""Reviewing and endorsing."""

from strawberry import ID

from workseal.engine.trust.reviews import Endorse, ReviewNote
from workseal.graph.read import listings, lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules import events
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import notes
from workseal.rules.work.notes import Decision
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.events import Event
from workseal.schema.notes import Note, NoteConnection


@query(NoteConnection)
def review_queue(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[notes.Note]:
    """Current notes that a schema wants approved and that still await it, oldest first."""
    reader = open_reader(info, Trust.VERIFIED)
    return Connection(
        reader, listings.review_queue(reader.view.workspace.config), None, first, after
    )


@mutation(Note, ReviewNote)
async def review_note(
    info: Info, id: ID, decision: Decision, reason: str | None = None
) -> notes.Note:
    """Approve or reject a note of another party; the latest review holds. A rejected note shows
    only under ANY, and the same text is then refused on its item as TOMBSTONED."""
    return await (await send(info, ReviewNote(id, decision, reason))).own_note(id)


@mutation(Event, Endorse)
async def endorse(
    info: Info, reason: str, item_ids: list[ID] | None = None, note_ids: list[ID] | None = None
) -> events.Event:
    """Vouch for items and notes that are imported, quarantined or withdrawn. They then count as
    verified because the caller vouches for them, and still show their own verdict."""
    done = await send(info, Endorse(reason, item_ids or (), note_ids or ()))
    return await done.record(lookups.EVENT, done.result)
