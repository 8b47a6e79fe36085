"""Writing notes."""

from workseal.engine.work.notes import WriteNote
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.work import notes
from workseal.schema.context import Info
from workseal.schema.notes import Note, NoteInput


@mutation(Note, WriteNote)
async def write_note(info: Info, input: NoteInput) -> notes.Note:
    """Add a note to an item. One with a key supersedes the note that had that key, unless that
    note's author has more access, or it is an independent note and the caller worked on the item.
    While an item is held in WORK, its required work notes are for its holder and maintainers."""
    done = await send(info, WriteNote(**vars(input)))
    return await done.own_note(done.result)
