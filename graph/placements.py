"""Reads from the log where items have been."""

from collections.abc import Iterable

import orjson

from workseal.graph.views import View
from workseal.rules.placements import Placement, Placements


async def placements(view: View, ids: Iterable[str]) -> Placements:
    """Of these items, and of every item that has ever been above one."""
    found: dict[str, list[Placement]] = {}
    missing = set(ids)
    while missing:
        for row in await view.rows("events/placements", ids=list(missing)):
            found[row["id"]] = [
                Placement(seq, orjson.loads(facts).get("parentId")) for seq, facts in row["writes"]
            ]
        parents = (placement.parent_id for history in found.values() for placement in history)
        missing = {parent for parent in parents if parent and parent not in found}
    return Placements(found)
