"""The front of the ready queue, as one batch reads it for its claims."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from workseal.engine.prefetch import Load, Wanted, want_each
from workseal.engine.working_set import WorkingSet
from workseal.records.rows import Row
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import readiness
from workseal.rules.work.filters import ItemFilter, as_parameter
from workseal.rules.work.items import Item


@dataclass(frozen=True, slots=True)
class ClaimFilter:
    """Which ready items a claim may pick from."""

    filter: ItemFilter | None
    scope: str | None = None


@dataclass(slots=True)
class _Front:
    """As much of the queue as has been read for one filter."""

    ids: list[str] = field(default_factory=list)
    after: list[int] = field(default_factory=lambda: [-1, 0])
    is_exhausted: bool = False


class ReadyQueue:
    def __init__(self, state: WorkingSet) -> None:
        self._state = state
        self._fronts: dict[ClaimFilter, _Front] = defaultdict(_Front)
        self._has_grown = False

    async def candidates(self, wanted: ClaimFilter) -> AsyncIterator[Item]:
        """The verified items that can be claimed now, best first. It reads on as far as needed."""
        state = self._state
        if self._has_grown:
            await state.storage.flush()
            self._fronts.clear()
            self._has_grown = False
        front, place = self._fronts[wanted], 0
        while place < len(front.ids) or not front.is_exhausted:
            if place == len(front.ids):
                count = max(4, place)
                given = self.parameters(wanted, count) | {"now": state.now.isoformat()}
                rows = await state.storage.rows("ready/page", **given)
                await state.load(self.extend(wanted, rows, count))
                continue
            item = state.items.get(front.ids[place])
            place += 1
            if item and readiness.is_available(item, state.now):
                yield item

    def parameters(self, wanted: ClaimFilter, count: int) -> Row:
        """For a query that reads the next `count` items of the queue."""
        return {
            "trust": Trust.VERIFIED,
            "scope": wanted.scope,
            "queues": readiness.queues_for(wanted.filter) if count else [],
            "filter": as_parameter(wanted.filter),
            "after": self._fronts[wanted].after,
            "limit": count,
        }

    def extend(self, wanted: ClaimFilter, rows: list[Row], count: int) -> Wanted:
        """Take in that query's rows. Returns the records that claiming those items will need."""
        front, ids = self._fronts[wanted], [row["id"] for row in rows]
        front.ids += ids
        front.is_exhausted = len(rows) < count
        front.after = rows[-1]["cursor"] if rows else front.after
        return want_each((Load.ITEM_AND_NOTES, Load.EARLY_OUTGOING), ids)

    def notice_draft(self) -> None:
        """If the command that just ran made an item ready, the next claim must read again."""
        items, now = self._state.items.drafted().values(), self._state.now
        self._has_grown |= any(readiness.is_available(item, now) for item in items)
