"""Notes, and the notes that a schema expects."""

from datetime import datetime
from functools import partial

from strawberry import ID

from workseal.engine import preview
from workseal.graph.read import listings, lookups
from workseal.graph.read.pages import LogOrder
from workseal.graph.read.views import View
from workseal.rules import events
from workseal.rules.config.workflows import workflow_of
from workseal.rules.trust.actors import Actor
from workseal.rules.work import items, notes, required_notes
from workseal.rules.work.notes import Decision
from workseal.rules.work.roles import Role
from workseal.rules.work.situations import Situation
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.readers import Reader, Soon


@output
class Review:
    """Another party's decision on a note."""

    @field(Decision)
    @staticmethod
    def decision(root: events.Event) -> Decision:
        """What was decided."""
        return Decision(root.detail["decision"])

    @field(str | None)
    @staticmethod
    def reason(root: events.Event) -> str | None:
        """Why."""
        return root.detail.get("reason")

    attribution: refs.Attribution = doc("Who decided.")


@output
class Note:
    """Immutable text on an item. Writing a key again supersedes the note that had it."""

    id: ID = doc("Made by the server.")
    item_id: ID = doc("The id of the item that it is on.")

    @field(refs.Item)
    @staticmethod
    async def item(root: notes.Note, info: Info) -> items.Item:
        """The item that it is on."""
        return await reader(info).item(root.item_id)

    key: str | None = doc("What it is, such as `plan`. Gates ask for notes by key.")
    body: str = doc("Exactly as written.")
    created_at: datetime = doc("When it was written; for an imported note, as its file says.")
    attribution: refs.Attribution = doc("Who wrote it.")
    signature: str | None = doc("The author's JWS over this note, where one was given.")

    valid_from: datetime | None = doc("Until then it is not current.")
    valid_until: datetime | None = doc("From then on it is not current.")
    redacted: bool = doc("Whether its text was removed for good, which leaves `body` empty.")

    @field(Review | None)
    @staticmethod
    def review(root: notes.Note, info: Info) -> Soon[events.Event | None]:
        """The latest review that wasn't withdrawn."""
        return reader(info).at_once(lookups.EVENT, root.review_seq)

    @field(list[str])
    @staticmethod
    async def warnings(root: notes.Note, info: Info) -> list[str]:
        """What its schema finds wrong with it and lets pass, such as a body over `maxLength`."""
        # A caller with no access sees the note that it has just written, but not its item.
        has_rule = root.key is not None and reader(info).view.may_read
        item = await reader(info).shown(lookups.ITEM, root.item_id if has_rule else None)
        config = reader(info).view.workspace.config
        rule = workflow_of(item, config).rule_for(root.key) if item else None
        return [fault.message] if (fault := notes.too_long(rule, root.body)) else []

    @field(refs.Note | None)
    @staticmethod
    def supersedes(root: notes.Note, info: Info) -> Soon[notes.Note | None]:
        """The note that had this key before it."""
        return reader(info).at_once(lookups.NOTE, root.supersedes_id)

    @field(refs.Note | None)
    @staticmethod
    def superseded_by(root: notes.Note, info: Info) -> Soon[notes.Note | None]:
        """The note that replaced it, or will once its `validFrom` comes."""
        return reader(info).at_once(lookups.NOTE, root.superseded_by_id)


NoteConnection = connection_type("NoteConnection", Note, "A page of notes.")


@given
class NoteFilter:
    """Fields are ANDed. An unknown actor or item is refused as NOT_FOUND."""

    actor_id: ID | None = doc("Written by this actor, by its id or its name.", default=None)
    key: str | None = doc("Under this key.", default=None)
    under: ID | None = doc("On this item, or on any below it.", default=None)
    since: datetime | None = doc("Written at or after this time.", default=None)


@given
class NoteInput:
    """A note to write."""

    item_id: ID = doc("The item to put it on.")
    key: str | None = doc("One from `expectedNotes`, or your own. Null: a comment.", default=None)
    body: str = doc("At most 256 KiB. A blank note satisfies no gate.")
    signature: str | None = doc("A JWS of type workseal-note+jwt by the caller.", default=None)
    valid_from: datetime | None = doc("Until then it is not current.", default=None)
    valid_until: datetime | None = doc("From then on it is not current.", default=None)


@output
class ExpectedNote:
    """A note that the item's schema asks for."""

    key: str = doc("Write it under this key.")
    role: Role = doc("It is due before the item leaves this role.")
    required: bool = doc("Whether a move is refused without it.")
    description: str | None = doc("What it is for.")
    guidance: str | None = doc("How to write it.")
    skill: str | None = doc("The name of a skill to write it with.")
    max_length: int | None = doc("In characters. `note_limits` says whether more is refused.")
    needs_approval: bool = doc("Whether it counts only once a maintainer has approved it.")
    is_met: bool = doc("Whether the item has a note that counts for it now.")
    shortfall: str | None = doc("If the note under this key doesn't count, what it is instead.")


@field(NoteConnection)
def notes_on(
    root: items.Item,
    info: Info,
    key: str | None = None,
    include_superseded: bool | None = False,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[notes.Note]:
    """Its current notes, oldest first. `includeSuperseded` adds those that were replaced, and those
    outside their validity window."""
    listing = listings.notes(key, bool(include_superseded))
    return Connection(reader(info), listing, root.id, first, after)


@field(NoteConnection)
def notes_by(
    root: Actor,
    info: Info,
    key: str | None = None,
    include_superseded: bool | None = False,
    order: LogOrder | None = LogOrder.OLDEST,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[notes.Note]:
    """The current notes that it wrote, on any item. The arguments are those of `Query.notes`."""
    listing = listings.notes_everywhere(
        order or LogOrder.OLDEST, superseded=bool(include_superseded), is_of_actor=True, key=key
    )
    return Connection(reader(info), listing, root.id, first, after)


@field(list[ExpectedNote])
async def expected_notes(root: items.Item, info: Info) -> list[notes.ExpectedNote]:
    """The notes that its schema asks for, in every role."""
    situation = await read_situation(reader(info), root.id)
    return required_notes.expected_in(situation) if situation else []


async def read_situation(by: Reader, item_id: str) -> Situation | None:
    return await by.batched("situations", partial(_situations, by.view), item_id)


async def _situations(view: View, ids: list[str]) -> list[Situation | None]:
    return await preview.situations(view.working_set(), ids)
