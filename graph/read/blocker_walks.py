"""Lists an item's blockers or dependents, the inherited ones too.

One step is any number of edges of the hierarchy and one dependency, which no pruning search in
Cypher can count. So the database gives each item on the way once, and a rule walks them.
"""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from workseal.graph.read.cursors import Place
from workseal.graph.read.pages import Counts, Listing, Owner, Page
from workseal.graph.read.views import View
from workseal.records.rows import Row
from workseal.rules.work.blocker_walks import Junction, levels
from workseal.rules.work.items import Item

_NEAR = 3  # A walk of up to this many steps reads a step at a time. A longer one reads ahead.


@dataclass(frozen=True)
class BlockerListing(Listing[Item]):
    to_blockers: bool = field(kw_only=True)
    depth: int | None = field(kw_only=True)

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[Item]]:
        junctions = await self._junctions(view, owners, everything=False)

        def chosen(owner: Owner) -> list[tuple[Place, str]]:
            later = (each for each in self._reached(junctions, owner) if each[0] > after)
            return list(islice(later, first + 1))

        pages = await asyncio.to_thread(list, map(chosen, owners))
        ids = list({item_id for page in pages for _, item_id in page})
        found = await view.rows("items/by_id", keys=ids) if ids else []
        records = {row["key"]: row["record"] for row in found}

        def rows(page: list[tuple[Place, str]]) -> list[Row]:
            return [{"record": records.get(i), "cursor": list(place)} for place, i in page]

        return [self._page_of(rows(page), first, after) for page in pages]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        """What lies behind a withheld item is withheld too."""
        shown = await self._totals(view, owners, everything=False)
        every = await self._totals(view, owners, everything=True)
        return [Counts(n, max(0, whole - n)) for n, whole in zip(shown, every, strict=True)]

    def _page_of(self, rows: list[Row], first: int, after: Place) -> Page[Item]:
        """An item may have been deleted between the two queries. The list goes on after it."""
        page = self._page([row for row in rows[:first] if row["record"]], first, after)
        end = self._cursor(rows[:first], after) if rows[:first] else None
        return Page(page.nodes, len(rows) > first, end, [])

    async def _totals(self, view: View, owners: Sequence[Owner], *, everything: bool) -> list[int]:
        junctions = await self._junctions(view, owners, everything=everything)
        totals = (sum(1 for _ in self._reached(junctions, owner)) for owner in owners)
        return await asyncio.to_thread(list, totals)

    def _reached(self, junctions: dict[str, Junction], owner: Owner) -> Iterator[tuple[Place, str]]:
        walk = levels(junctions, owner or "", to_blockers=self.to_blockers)
        for depth, level in enumerate(islice(walk, self.depth), 1):
            yield from sorted(
                ((depth, junction.number), junction.id) for junction in level if junction.is_wanted
            )

    async def _junctions(
        self, view: View, owners: Sequence[Owner], *, everything: bool
    ) -> dict[str, Junction]:
        """Reading ahead misses only unverified dependencies, so one query is usually enough."""
        junctions, asked = dict[str, Junction](), set[Owner]()
        far = self.depth is None or self.depth > _NEAR
        missing, steps = set(owners), 0
        while missing and (self.depth is None or steps <= self.depth):
            rows = await self._rows(
                view, self.page_query, (), ids=list(missing), far=far, everything=everything
            )
            new = [Junction(*row["record"]) for row in rows]
            junctions |= {junction.id: junction for junction in new}
            asked |= missing
            ends = {end for junction in new if junction.is_shown for end in junction.ends}
            missing = {end for end in ends if end not in junctions and end not in asked}
            steps += 1
        return junctions
