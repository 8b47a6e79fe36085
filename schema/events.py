"""The log."""

from typing import Any

from strawberry import ID
from strawberry.scalars import JSON

from workseal.graph.read import listings, lookups
from workseal.graph.read.memories import MEMORY
from workseal.graph.read.pages import LogOrder
from workseal.rules import events
from workseal.rules.events import EventKind
from workseal.rules.memory.memories import is_memory_id
from workseal.rules.work import items, notes
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.readers import Soon
from workseal.schema.scalars import Seq

# The keys of an event's detail that name an item other than its own.
_OTHER_ITEMS: dict[str, tuple[str, ...]] = {
    EventKind.ITEM_CREATED: ("parentId",),
    EventKind.ITEM_UPDATED: ("parentId",),
    EventKind.ITEM_ADVANCED: ("causedBy",),
    EventKind.DEPENDENCY_ADDED: ("from",),
    EventKind.DEPENDENCY_REMOVED: ("from",),
    EventKind.DEPENDENCY_RESTORED: ("from",),
    EventKind.INBOX_SENT: ("from",),
}


@output
class Event:
    """One change. Events are numbered without gaps, and nothing deletes one."""

    seq: Seq = doc("Its place in the log.")
    kind: str = doc("Such as item.created, item.advanced, note.written.")

    @field(EventKind | None)
    @staticmethod
    def event_kind(root: events.Event) -> EventKind | None:
        """The same kind, as an enum. Null for another tool's history, whose kinds are its own."""
        return None if root.kind.startswith(events.IMPORTED) else EventKind(root.kind)

    item_id: ID | None = doc("The item that it is about. For a dependency, the `to` end.")

    @field(JSON | None)
    @staticmethod
    async def detail(root: events.Event, info: Info) -> dict[str, Any]:
        """What changed. Its keys depend on the kind. An id outside the caller's scope is null,
        and so is the key of a note that is withheld. A message's body shows only in its channel,
        and a briefing only on its attempt."""
        detail = root.detail
        if root.kind == EventKind.MESSAGE_SENT:
            del detail["body"]
        if root.kind == EventKind.ATTEMPT_UPDATED:
            detail.pop("briefing", None)
        if root.kind == EventKind.ITEM_DELETED and reader(info).view.caller.scope is not None:
            detail.pop("below", None)
        for key in _OTHER_ITEMS.get(root.kind, ()):
            if key in detail:
                detail[key] = await reader(info).in_scope(detail[key])
        if root.kind == EventKind.NOTE_WRITTEN and is_memory_id(detail["noteId"]):
            detail["learntOn"] = await reader(info).in_scope(detail["learntOn"])
            if await reader(info).shown(MEMORY, detail["noteId"]) is None:
                detail |= {"key": None, "paths": None}
        elif root.kind == EventKind.NOTE_WRITTEN and detail["key"] is not None:
            note = await reader(info).find(lookups.NOTE, detail["noteId"])
            detail["key"] = None if isinstance(note, lookups.Withheld) else detail["key"]
        return detail

    @field(list[refs.Note])
    @staticmethod
    def relied_on(root: events.Event, info: Info) -> Soon[list[notes.Note]]:
        """The notes that let this move through its gates."""
        ids = root.detail["reliedOn"] if root.kind == EventKind.ITEM_ADVANCED else ()
        return reader(info).all_at_once(lookups.NOTE, ids)

    attribution: refs.Attribution = doc("Who made the change.")
    hash: str = doc("SHA-256 over its content and `previousHash`.")
    previous_hash: str | None = doc("The hash of the event before it. Null for the first.")


EventConnection = connection_type("EventConnection", Event, "A page of events.")


@field(EventConnection)
def history(
    root: items.Item,
    info: Info,
    order: LogOrder | None = LogOrder.OLDEST,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
) -> Connection[events.Event]:
    """The events about it."""
    listing = listings.events(order or LogOrder.OLDEST, of_item=True)
    return Connection(reader(info), listing, root.id, first, after)


@field(Event | None)
async def last_move(root: items.Item, info: Info) -> events.Event | None:
    """The move that gave it its role. The `summary` in its detail says why it is paused, or was
    cancelled. Null if it has not moved here, or if that move is withheld."""
    return await reader(info).shown(lookups.LAST_MOVE, root.id)
