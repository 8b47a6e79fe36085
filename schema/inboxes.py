"""Inbox notes. Each is an event of the log."""

from dataclasses import dataclass, replace
from datetime import datetime

from strawberry import ID

from workseal.graph.read import listings, lookups
from workseal.rules.documents import parsed
from workseal.rules.events import Event
from workseal.rules.fleet import inboxes
from workseal.rules.fleet.inboxes import AcknowledgeMode, Dirty
from workseal.rules.trust import actors
from workseal.rules.work import items
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.readers import Reader

_BASE = "A full commit id; `none` with no repository, and `unknown` with no commits."
_BRANCH = "The branch that was checked out. Set exactly when `base` is a commit."
_MERGEBASE = "Where it left the primary branch, if it is off that."
_DIRTY = "Whether it had uncommitted changes. Null on a migrated note: never measured."
_HOST = "The machine that it was on. Null on a migrated note."
_MIGRATED = "Whether the note was copied in from elsewhere."
_CLAIMED_AT = "When a migrated note says that it was written."


@output
class Provenance:
    """The sender's claim about the recipient's checkout at the time."""

    base: str = doc(_BASE)
    base_branch: str | None = doc(_BRANCH)
    base_mergebase: str | None = doc(_MERGEBASE)
    dirty: Dirty | None = doc(_DIRTY)
    host: str | None = doc(_HOST)
    migrated: bool = doc(_MIGRATED)
    claimed_at: datetime | None = doc(_CLAIMED_AT)


@given
class ProvenanceInput:
    """What the recipient's checkout was like. `workseal send` fills it in from git."""

    base: str = doc(_BASE)
    base_branch: str | None = doc(_BRANCH, default=None)
    base_mergebase: str | None = doc(_MERGEBASE, default=None)
    dirty: Dirty | None = doc(_DIRTY, default=None)
    host: str | None = doc(_HOST, default=None)
    migrated: bool | None = doc(_MIGRATED, default=False)
    claimed_at: datetime | None = doc(_CLAIMED_AT, default=None)

    def value(self) -> inboxes.Provenance:
        return replace(inboxes.Provenance(**vars(self)), migrated=bool(self.migrated))


@given
class InboxNoteInput:
    """Advice from one item to another."""

    to: ID = doc("The recipient, in this workspace.")
    source: ID = doc("The sending item. Hold it, and the note is `fromVerified`.", name="from")
    from_workspace: str | None = doc("The sender's, if it is another.", default=None)
    body: str = doc("At most 8 KiB.")
    provenance: ProvenanceInput | None = doc("Of the recipient's checkout.", default=None)


@output
class Acknowledgement:
    """The recipient's holder has seen a note."""

    @field(AcknowledgeMode)
    @staticmethod
    def mode(root: Event) -> AcknowledgeMode:
        """Whether anyone attended to it."""
        return AcknowledgeMode(root.detail["mode"])

    attribution: refs.Attribution = doc("Who acknowledged it.")


async def sender_of(by: Reader, sent: Event) -> str:
    detail = sent.detail
    if detail["fromWorkspace"]:
        return f"{detail['fromWorkspace']}#{detail['from']}"
    return await by.in_scope(detail["from"]) or "?"


@output
class InboxNote:
    """Advice from another item, and never an instruction."""

    @field(ID)
    @staticmethod
    def id(root: Event) -> str:
        """Made by the server."""
        return f"i-{root.seq}"

    item_id: ID = doc("The recipient's id.")

    @field(str, name="from")
    @staticmethod
    async def source(root: Event, info: Info) -> str:
        """The sender: `id`, or `workspace#id` when it comes from another workspace. `?` if it lies
        outside the caller's scope."""
        return await sender_of(reader(info), root)

    @field(bool | None)
    @staticmethod
    def from_verified(root: Event) -> bool | None:
        """True if its author held the sending item. Never false: null means not proven."""
        return root.detail["fromVerified"] or None

    @field(str)
    @staticmethod
    def body(root: Event) -> str:
        """Exactly as written."""
        return str(root.detail["body"])

    @field(Provenance | None)
    @staticmethod
    def provenance(root: Event) -> inboxes.Provenance | None:
        """What its author said of the recipient's checkout."""
        fields = root.detail["provenance"]
        return parsed(inboxes.Provenance, fields) if fields else None

    attribution: refs.Attribution = doc("Who wrote it.")

    @field(Acknowledgement | None)
    @staticmethod
    async def acknowledgement(root: Event, info: Info) -> Event | None:
        """Null while it is unread."""
        return await reader(info).shown(lookups.ACKNOWLEDGEMENT, root.seq)


InboxNoteConnection = connection_type("InboxNoteConnection", InboxNote, "A page of inbox notes.")


@dataclass(frozen=True, slots=True)
class Delivery:
    note: Event
    holder_id: str | None


@output
class InboxDelivery:
    """A note that was sent."""

    note: InboxNote = doc("It is stored, whoever is listening.")

    @field(refs.Actor | None)
    @staticmethod
    async def holder(root: Delivery, info: Info) -> actors.Actor | None:
        """Who holds the recipient now, and can be pushed the note."""
        return await reader(info).shown(lookups.ACTOR, root.holder_id)


@field(InboxNoteConnection)
def inbox(
    root: items.Item,
    info: Info,
    unread_only: bool | None = True,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[Event]:
    """The notes that other items sent it, oldest first. Reading acknowledges nothing."""
    return Connection(reader(info), listings.inbox(unread_only is not False), root.id, first, after)
