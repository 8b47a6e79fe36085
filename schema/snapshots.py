"""Items as they were."""

import asyncio
from datetime import datetime
from functools import partial

from strawberry import ID
from strawberry.scalars import JSON

from workseal.graph.read import history, listings, lookups
from workseal.refusals import Refusal, invalid
from workseal.rules.trust import actors
from workseal.rules.work import items, notes
from workseal.rules.work.roles import Outcome, Role
from workseal.rules.work.snapshots import Snapshot
from workseal.rules.work.walks import EdgeKind
from workseal.schema import refs
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.notes import NoteConnection
from workseal.schema.readers import Reader
from workseal.schema.scalars import Seq


@output
class ItemSnapshot:
    """An item as the log had it then. Text that has since been withdrawn needs `trust: ANY`."""

    seq: Seq = doc("The event asked for; for a time, the item's last event by then.")
    id: ID = doc("The item's id.")
    title: str = doc("Its title then.")
    summary: str | None = doc("Its summary then.")
    description: str | None = doc("Its description then.")
    type: str | None = doc("Its type then.")
    priority: int = doc("Its priority then.")
    tags: list[str] = doc("Its tags then.")
    traits: list[str] = doc("Its own traits then.")
    complexity: int | None = doc("Its complexity then.")
    metadata: JSON | None = doc("Its metadata then.")
    links: list[str] = doc("Its links then.")
    paths: list[str] = doc("Its paths then.")
    not_before: datetime | None = doc("Its deferral then.")
    parent_id: ID | None = doc("Its parent then. Null too if that is outside the caller's scope.")
    role: Role = doc("Where it stood.")
    status_label: str | None = doc("The configuration's word for its last move by then.")
    outcome: Outcome | None = doc("Set if it was TERMINAL.")
    created_at: datetime = doc("When it was created; for an imported item, as its file says.")
    updated_at: datetime = doc("When it had last been edited or moved.")
    finished_at: datetime | None = doc("When it had become TERMINAL.")

    @field(refs.Actor | None)
    @staticmethod
    async def holder(root: Snapshot, info: Info) -> actors.Actor | None:
        """Who had a live claim on it."""
        return await reader(info).shown(lookups.ACTOR, root.holder_id)

    @field(list[ID])
    @staticmethod
    async def blocker_ids(root: Snapshot, info: Info) -> list[str]:
        """The items that had a BLOCKS dependency to it, met or not."""
        by = reader(info)
        ids = [edge.from_id for edge in root.dependencies if edge.kind is EdgeKind.BLOCKS]
        if root.is_before_import:  # Some of them may not have existed yet.
            found = await asyncio.gather(*(_snapshot(by, i, None, root.at) for i in ids))
            return [then.id for then in found if then]
        return list(filter(None, await asyncio.gather(*map(by.in_scope, ids))))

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
        return Connection(reader(info), listing, root.id, first, after)


@field(ItemSnapshot | None)
async def as_of(
    root: items.Item | Snapshot, info: Info, seq: Seq | None = None, time: datetime | None = None
) -> Snapshot | None:
    """As recorded just after that event, or at that time; null if it didn't exist then. An
    imported item exists from its own `createdAt`. An event beyond the end of the log is refused.
    With no arguments, it is the item now, or in a subgraph with `asOf`, at that time."""
    if seq is not None and time is not None:
        raise Refusal(invalid("seq", "and time can't both be given", "Leave one out."))
    if isinstance(root, Snapshot) and seq is None and time is None:
        return root
    return await _snapshot(reader(info), root.id, seq, time)


async def _snapshot(
    by: Reader, item_id: str, seq: int | None, time: datetime | None
) -> Snapshot | None:
    read = partial(history.snapshots, by.view, seq, time)
    return await by.batched(("as of", seq, time), read, item_id)
