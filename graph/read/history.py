"""Reads from the log how items were, and where in the tree they were."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import orjson

from workseal.engine.storage import Queries
from workseal.graph.read import lookups
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.rows import maybe
from workseal.refusals import Code, Obstacle, Refusal
from workseal.rules.work.placements import Placement, Placements
from workseal.rules.work.snapshots import Snapshot, snapshot


async def snapshots(
    view: View, seq: int | None, time: datetime | None, ids: Sequence[str]
) -> list[Snapshot | None]:
    """Each item as it was at that event or time, by default now. None if it didn't exist then."""
    found: dict[str, Snapshot | None] = {}
    for row in await view.rows("events/until", ids=ids, seq=seq, time=time):
        if seq and row["at"] is None:
            remedy = (
                "Give the number of an event of this workspace, or leave it out for the present."
            )
            raise Refusal(Obstacle(Code.NOT_FOUND, f"There is no event {seq} yet.", remedy))
        history = [decoding.event(event) for event in row["events"]]
        shown = [event for event, is_shown in zip(history, row["shown"], strict=True) if is_shown]
        at = maybe(datetime.fromisoformat, row["at"]) or time
        found[row["id"]] = snapshot(history, shown, seq, at, view.now)
    if view.caller.scope is not None:
        found |= await _without_outside_parents(view, filter(None, found.values()))
    return [found.get(item_id) for item_id in ids]


async def _without_outside_parents(view: View, found: Iterable[Snapshot]) -> dict[str, Snapshot]:
    """Those whose parent of that time is outside the caller's scope, each with no parent."""
    placed = [then for then in found if then.parent_id]
    parents = await lookups.ITEM.read(view, [then.parent_id for then in placed])
    pairs = zip(placed, parents, strict=True)
    return {then.id: replace(then, parent_id=None) for then, parent in pairs if parent is None}


async def placements(source: Queries, ids: Iterable[str]) -> Placements:
    """The parents that these items have had, and those of every item that was ever above one."""
    found: dict[str, list[Placement]] = {}
    missing = set(ids)
    while missing:
        for row in await source.rows("events/placements", ids=list(missing)):
            found[row["id"]] = [
                Placement(seq, orjson.loads(facts).get("parentId")) for seq, facts in row["writes"]
            ]
        parents = (placement.parent_id for history in found.values() for placement in history)
        missing = {parent for parent in parents if parent and parent not in found}
    return Placements(found)
