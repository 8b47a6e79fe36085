"""One write transaction: a working set that can be saved, and the front of the ready queue."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

from workseal.graph.database import Row
from workseal.graph.facts import Fact, Wanted, want_all
from workseal.graph.working_set import WorkingSet
from workseal.graph.write.saving import Overtaken, take_statements
from workseal.graph.write.transaction import Turn
from workseal.records import decoding, encoding
from workseal.rules.config.workflows import note_keys
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import readiness
from workseal.rules.work.cycles import Moment, Wait
from workseal.rules.work.items import Item, ItemFilter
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
    def __init__(self, turn: Turn, workspace: Workspace) -> None:
        super().__init__(turn, workspace, readiness.DAWN)  # `open` reads the clock.
        self._turn = turn
        self._windows: dict[Offer, _Window] = {}
        self._queue_has_grown = False

    async def open(self, wanted: Wanted, claims: Counter[Offer]) -> None:
        """Read the clock, the facts named and the commonest claim's candidates, all at once."""
        offer, count = claims.most_common(1)[0] if claims else (Offer(None), 0)
        keys = {"note_keys": list(note_keys(self.workspace.rules))}
        row = await self.load_with(wanted, self._ahead(offer, count) | keys)
        if row["stamps"] != [self.stored.stamp]:  # Or a cluster's new leader has yet to catch up.
            raise Overtaken
        self.now = decoding.time(row["now"])
        if count:
            self.count_as_loaded(self._extend(offer, row["offered"], count))

    async def flush(self) -> None:
        """Let queries see the finished commands' changes, though never the running one's."""
        found = self.stored
        if statements := take_statements(self):
            await self._turn.write(statements, found)

    async def finish(self) -> None:
        found = self.stored
        await self._turn.finish(take_statements(self), found)

    def accept(self) -> None:
        self._queue_has_grown |= any(
            readiness.is_available(item, self.now) for item in self.items.drafted().values()
        )
        super().accept()

    def _ahead(self, offer: Offer, count: int) -> Row:
        """The parameters for reading more of the ready queue."""
        return {
            "workspace": self.name,
            "trust": Trust.VERIFIED,
            "scope": offer.scope,
            "queues": readiness.queues_for(offer.filter) if count else [],
            "filter": offer.filter and encoding.plain(offer.filter),
            "after": self._windows.setdefault(offer, _Window()).after,
            "limit": count,
        }

    def _extend(self, offer: Offer, rows: list[Row], count: int) -> Wanted:
        """Gives the facts that claiming these items will need."""
        window, ids = self._windows[offer], [row["id"] for row in rows]
        window.ids += ids
        window.is_all = len(rows) < count
        window.after = rows[-1]["cursor"] if rows else window.after
        return want_all(Fact.CHECKS, ids) | want_all(Fact.EARLY_OUTGOING, ids)

    async def offered(self, offer: Offer) -> AsyncIterator[Item]:
        """The verified items that can be claimed now, best first, however many are skipped."""
        if self._queue_has_grown:
            await self.flush()
            self._windows, self._queue_has_grown = {}, False
        window = self._windows.setdefault(offer, _Window())
        place = 0
        while place < len(window.ids) or not window.is_all:
            if place == len(window.ids):
                count = max(4, place)
                rows = await self.source.rows(
                    "ready/page", now=self.now.isoformat(), **self._ahead(offer, count)
                )
                await self.load(self._extend(offer, rows, count))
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
