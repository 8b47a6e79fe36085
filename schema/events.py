"""The log."""

from strawberry import ID
from strawberry.scalars import JSON

from workseal.graph import listings
from workseal.rules import events, items
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection, connection_type
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.scalars import Seq


@output
class Event:
    """One change. Events are numbered without gaps, and nothing deletes one."""

    seq: Seq = doc("Its place in the log.")
    kind: str = doc("Such as item.created, item.advanced, note.written.")
    item_id: ID | None = doc("The item that it is about. For a dependency, the `to` end.")
    detail: JSON | None = doc("What changed. Its keys depend on the kind.")
    attribution: refs.Attribution = doc("Who made the change.")
    hash: str = doc("SHA-256 over its content and `previousHash`.")
    previous_hash: str | None = doc("The hash of the event before it. Null for the first.")


EventConnection = connection_type("EventConnection", Event, "A page of events.")


@field(EventConnection)
def history(
    root: items.Item, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[events.Event]:
    """The events about it, oldest first."""
    return Connection(reader(info), listings.events(of_item=True), root.id, first, after)
