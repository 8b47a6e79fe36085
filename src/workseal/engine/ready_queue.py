"""The front of the ready queue, as one batch reads it for its claims."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, field, replace

from workseal.engine.prefetch import Load, Wanted, want_all, want_each
from workseal.engine.situations import live_leases
from workseal.engine.storage import NARROWED
from workseal.engine.working_set import WorkingSet
from workseal.records.rows import Row, plain
from workseal.rules.config.workflows import workflow_of
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import lanes, readiness
from workseal.rules.work.filters import ItemFilter, as_parameter
from workseal.rules.work.items import Item, Queue
from workseal.rules.work.lanes import Busy, Lane
from workseal.rules.work.queue_search import search_for


@dataclass(frozen=True, slots=True)
class ClaimFilter:
    """Which ready items a claim may pick from."""

    filter: ItemFilter | None
    scope: str | None = None
    busy: Busy | None = None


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
        self._needs: dict[Lane, Collection[str]] | None = None  # Each lane's resources.
        self._has_grown = False

    async def candidates(self, wanted: ClaimFilter) -> AsyncIterator[Item]:
        """The verified items that can be claimed now, best first. It reads on as far as needed.

        Once it has met an item that needs a resource, it reads on without those that are behind
        a lease. It then begins again, so an item may come twice.
        """
        state = self._state
        if self._has_grown:
            await state.storage.flush()
            self._fronts.clear()
            self._needs, self._has_grown = None, False
        front, place, has_met_resource = self._fronts[wanted], 0, False
        while place < len(front.ids) or not front.is_exhausted:
            if place == len(front.ids):
                if has_met_resource and not wanted.busy and (busy := await self._busy()).lanes:
                    wanted = replace(wanted, busy=busy)
                    front, place = self._fronts[wanted], 0
                    continue
                count = max(4, place)
                given = self.parameters(wanted, count) | {"now": state.now.isoformat()}
                query = "ready/page" + (NARROWED if "search" in given else "")
                rows = await state.storage.rows(query, **given)
                await state.load(self.extend(wanted, rows, count))
                continue
            item = state.items.get(front.ids[place])
            place += 1
            if item and readiness.is_available(item, state.now):
                has_met_resource |= item.queue is Queue.WORK and bool(
                    state.workflow(item).exclusive
                )
                yield item

    async def _busy(self) -> Busy:
        """The lanes that are behind a lease now, after the batch's earlier commands."""
        state = self._state
        if self._needs is None:
            [row] = await state.storage.rows("ready/lanes")
            found, config = map(Lane.from_row, row["lanes"]), state.workspace.config
            self._needs = {lane: workflow_of(lane, config).exclusive for lane in found}
        leases = await live_leases(state, set().union(*self._needs.values()))
        holders = Counter(lease.resource for lease in leases)
        sharing = [lease.item_id for lease in leases if holders[lease.resource] > 1]
        await state.load(want_all(Load.ITEM, sharing))
        items = filter(None, map(state.items.get, sharing))
        above = {item.id: [each.id for each in state.ancestors(item)] for item in items}
        return lanes.busy(self._needs, leases, above)

    def parameters(self, wanted: ClaimFilter, count: int) -> Row:
        """For a query that reads the next `count` items of the queue."""
        search = search_for(wanted.filter, wanted.scope, wanted.busy) if count else None
        return ({"search": plain(search)} if search else {}) | {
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
