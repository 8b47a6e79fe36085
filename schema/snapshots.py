"""Items as they were."""

import asyncio
from datetime import datetime
from functools import partial

from strawberry import ID

from workseal.graph.read import history, listings, lookups
from workseal.refusals import Refusal, invalid
from workseal.rules.trust import actors
from workseal.rules.work import items, notes
from workseal.rules.work.roles import Role
from workseal.rules.work.snapshots import Snapshot
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.notes import NoteConnection
from workseal.schema.scalars import Seq


@output
class ItemSnapshot:
    """An item as the log had it then. Text that has since been withdrawn needs `trust: ANY`."""

    seq: Seq = doc("The event asked for; for a time, the item's last event by then.")
    title: str = doc("Its title then.")
    description: str | None = doc("Its description then.")
    role: Role = doc("Where it stood.")
    priority: int = doc("Its priority then.")

    @field(refs.Actor | None)
    @staticmethod
    async def holder(root: Snapshot, info: Info) -> actors.Actor | None:
        """Who had a live claim on it."""
        return await reader(info).shown(lookups.ACTOR, root.holder_id)

    @field(list[ID])
    @staticmethod
    async def blocker_ids(root: Snapshot, info: Info) -> list[str]:
        """The items that had a BLOCKS dependency to it, met or not."""
        return list(
            filter(None, await asyncio.gather(*map(reader(info).in_scope, root.blocker_ids)))
        )

    @field(NoteConnection)
    @staticmethod
    def notes(
        root: Snapshot,
        info: Info,
        valid_at: datetime | None = None,
        first: int | None = PAGE_SIZE,
        after: str | None = None,
    ) -> Connection[notes.Note]:
        """Current then, and valid at `validAt` (by default then, too)."""
        listing = listings.notes_then(root, valid_at or root.at)
        return Connection(reader(info), listing, root.item_id, first, after)


@field(ItemSnapshot | None)
async def as_of(
    root: items.Item, info: Info, seq: Seq | None = None, time: datetime | None = None
) -> Snapshot | None:
    """As recorded just after that event, or at that time; null before it existed. An event
    beyond the end of the log is refused."""
    if seq is not None and time is not None:
        raise Refusal(invalid("seq", "and time can't both be given", "Leave one out."))
    read = partial(history.snapshots, reader(info).view, seq, time)
    return await reader(info).batched(("as of", seq, time), read, root.id)
