"""One write transaction: a working set under the workspace's lock, that can be saved."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise, product

from workseal.graph import decoding, encoding
from workseal.graph.database import Row, Source
from workseal.graph.facts import Fact, Wanted, want_all
from workseal.graph.saving import save
from workseal.graph.working_set import WorkingSet
from workseal.rules import readiness
from workseal.rules.cycles import Moment, Wait
from workseal.rules.items import Item, ItemFilter
from workseal.rules.trust import Trust
from workseal.rules.workspaces import Workspace

# Up to this many pairs of moments, a search for each pair is cheaper than fetching all in reach.
_FEW_PAIRS = 16


@dataclass(frozen=True, slots=True)
class Offer:
    """Which ready items a claim may pick from."""

    filter: ItemFilter | None
    scope: str | None = None


@dataclass(slots=True)
class _Window:
    """The front of the ready queue, as far as it has been read."""

    ids: list[str] = field(default_factory=list)
    after: list[int] = field(default_factory=lambda: [-1, 0])
    is_all: bool = False


class Batch(WorkingSet):
    def __init__(self, transaction: Source, workspace: Workspace, now: datetime) -> None:
        super().__init__(transaction, workspace, now)
        self.has_written = False
        self._windows: dict[Offer, _Window] = {}
        self._queue_has_grown = False

    async def flush(self) -> None:
        """Let queries see the finished commands' changes, though never the running one's."""
        self.has_written |= await save(self, self.source)

    def accept(self) -> None:
        self._queue_has_grown |= any(
            readiness.is_available(item, self.now) for item in self.items.drafted().values()
        )
        super().accept()

    async def read_ahead(self, offer: Offer, count: int) -> Wanted:
        """Read more of the ready queue. Gives the facts that claiming those items will need."""
        window = self._windows.setdefault(offer, _Window())
        rows = await self.source.rows(
            "ready/page",
            workspace=self.name,
            now=self.now,
            trust=Trust.VERIFIED,
            scope=offer.scope,
            queues=readiness.queues_for(offer.filter),
            filter=encoding.item_filter(offer.filter),
            after=window.after,
            limit=count,
        )
        ids = [row["id"] for row in rows]
        window.ids += ids
        window.is_all = len(rows) < count
        window.after = rows[-1]["cursor"] if rows else window.after
        return want_all(Fact.CHECKS, ids) | want_all(Fact.OUTGOING, ids)

    async def offered(self, offer: Offer) -> AsyncIterator[Item]:
        """The verified items that can be claimed now, best first, however many are skipped."""
        if self._queue_has_grown:
            await self.flush()
            self._windows, self._queue_has_grown = {}, False
        window = self._windows.setdefault(offer, _Window())
        place = 0
        while place < len(window.ids) or not window.is_all:
            if place == len(window.ids):
                await self.load(await self.read_ahead(offer, max(4, place)))
                continue
            item = self.items.get(window.ids[place])
            place += 1
            if item and readiness.is_available(item, self.now):
                yield item

    async def stored_waits(
        self, waits: Sequence[Wait], new_ids: set[str], moving: str = ""
    ) -> list[Wait]:
        """Enough of the stored graph to tell whether `waits` would close a cycle.

        Such a cycle enters the stored graph where a new wait ends, and leaves it where one begins.
        """
        starts = {earlier for _, earlier in waits if earlier.item_id not in new_ids}
        goals = {later for later, _ in waits if later.item_id not in new_ids}
        given: Row
        if len(starts) * len(goals) > _FEW_PAIRS:
            name, given = "cycles/reachable", {"starts": [list(start) for start in starts]}
        else:
            pairs = [
                [list(a), list(b)] for a, b in product(starts, goals) if a.item_id != b.item_id
            ]
            if not pairs:
                return []
            name, given = "cycles/paths", {"pairs": pairs}
        await self.flush()
        rows = await self.source.rows(name, workspace=self.name, moving=moving, **given)
        paths = ([Moment(*moment) for moment in row["moments"]] for row in rows)
        return [wait for path in paths for wait in pairwise(path)]


async def lock(transaction: Source, name: str, known: Workspace | None) -> Batch | None:
    """Wait for the workspace's write lock. Facts and the clock are read only after it."""
    fingerprint = known.config_fingerprint if known else None
    for row in await transaction.rows("workspaces/lock", workspace=name, known=fingerprint):
        workspace = decoding.workspace(row["workspace"], known)
        return Batch(transaction, workspace, decoding.time(row["now"]))
    return None
