"""Reads what happened in a period. It reads that period's events, and no earlier ones."""

import asyncio
from dataclasses import dataclass, field
from datetime import datetime

from workseal.graph.read.attempts import spending
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.rows import Row, maybe
from workseal.rules.fleet.digests import Entry, Part, entry_of
from workseal.rules.fleet.limits import Spending


@dataclass(frozen=True, slots=True)
class Digest:
    since: datetime
    spending: Spending
    landed: Part = field(default_factory=Part)
    finished: Part = field(default_factory=Part)
    returned: Part = field(default_factory=Part)
    learnt: Part = field(default_factory=Part)


async def digest(view: View, since: datetime, limit: int) -> Digest:
    start = since.isoformat()
    before, spent = await asyncio.gather(
        view.rows("withdrawals/last_before", at=start), spending(view, since)
    )
    after = before[0]["seq"] if before else 0
    rows = await view.rows("digest/period", after=after, limit=limit)
    parts = {
        row["part"]: Part([*map(_entry, row["entries"])], row["total"], row["withheld"])
        for row in rows
    }
    return Digest(since, spent, **parts)


def _entry(row: Row) -> Entry:
    beside = [decoding.event(each) for each in row["beside"]]
    return entry_of(decoding.event(row["event"]), maybe(decoding.note, row["note"]), beside)
