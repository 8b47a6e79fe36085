"""Reading and writing notes."""

from strawberry import ID

from workseal.engine.work.notes import WriteNote
from workseal.graph.read import listings, lookups
from workseal.graph.read.pages import LogOrder
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import notes as rules
from workseal.schema import names
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.notes import Note, NoteConnection, NoteFilter, NoteInput
from workseal.schema.scalars import Seq


@query(Note | None)
async def note(info: Info, id: ID, trust: Trust | None = None) -> rules.Note | None:
    """One note, current or not, or null if there is none. One that the trust level hides is
    refused as WITHHELD."""
    return await open_reader(info, trust).unless_withheld(lookups.NOTE, id)


@query(NoteConnection)
async def notes(
    info: Info,
    filter: NoteFilter | None = None,
    include_superseded: bool | None = False,
    order: LogOrder | None = LogOrder.OLDEST,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[rules.Note]:
    """The current notes on all items, in the order of `createdAt`. `includeSuperseded` adds those
    that were replaced, and those outside their validity window."""
    reader, wanted = open_reader(info, trust), filter or NoteFilter()
    await names.require_item(reader, wanted.under)
    author = await names.actor_id_of(reader, wanted.actor_id)
    listing = listings.notes_everywhere(
        order or LogOrder.OLDEST,
        superseded=bool(include_superseded),
        is_under=wanted.under is not None,
        is_of_actor=author is not None,
        actor_id=author,
        key=wanted.key,
        since=wanted.since,
    )
    return Connection(reader, listing, wanted.under or author or wanted.key, first, after)


@mutation(Note, WriteNote)
async def write_note(
    info: Info, input: NoteInput, if_unchanged_since: Seq | None = None
) -> rules.Note:
    """Add a note to an item. One with a key supersedes the note that had that key, unless that
    note's author has more access, or it is an independent note and the caller worked on the item.
    While an item is held in WORK, its required work notes are for its holder and maintainers.
    With `ifUnchangedSince`, superseding a note written after that event is refused as CONFLICT."""
    done = await send(info, WriteNote(**vars(input), if_unchanged_since=if_unchanged_since))
    return await done.own_note(done.result)
