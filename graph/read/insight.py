"""Reads the unfinished work whole, for the rules that need all of it."""

import asyncio
from collections.abc import Sequence
from typing import Any

from workseal.graph.read.views import View
from workseal.rules.work import insight as rules
from workseal.rules.work.insight import Insight, Unfinished
from workseal.rules.work.root_causes import Causes


async def insight(view: View, under: str | None) -> Insight:
    if root := under or view.caller.scope:
        [row] = await view.rows("insight/under", root=root, with_root=under is None)
    else:
        [row] = await view.rows("insight/all")
    # In a thread, so that agents are answered meanwhile.
    return await asyncio.to_thread(lambda: rules.insight(sorted(_decoded(row["items"]))))


async def root_causes(view: View, ids: Sequence[str]) -> list[list[Unfinished]]:
    [row] = await view.rows("insight/upstream", keys=ids, with_stops=True)

    def choose() -> list[list[Unfinished]]:
        causes = Causes(_decoded(row["items"]))
        return [[cause for cause in causes.of(item_id) if cause.is_shown] for item_id in ids]

    return await asyncio.to_thread(choose)


def _decoded(rows: list[list[Any]]) -> list[Unfinished]:
    return list(map(Unfinished._make, rows))
