"""The one ranker: the items and notes that are most like a text, among those that a view shows.

Every filter runs before the cut, so nothing hidden can take the place of a hit that is shown.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from workseal.graph.read.views import View
from workseal.records import decoding, indexing
from workseal.records.indexing import Kind
from workseal.records.rows import Row, maybe
from workseal.rules.work.filters import ItemFilter, as_parameter
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note
from workseal.text import search
from workseal.text.likeness import SAMPLE, Wanted, Weights

_MOST_ROWS = 2_000


@dataclass(frozen=True, slots=True)
class Match:
    """`score` only orders the matches. `coverage` and `cosine` say whether one is any good."""

    item: Item  # The one that matched, or that the note is on.
    note: Note | None
    text: str
    group: int  # For `except_groups`.
    score: float
    shared: tuple[str, ...]  # The wanted stems that it holds.
    cosine: float | None  # Of its embedding and the wanted text's, if both have one.
    weights: Weights

    @property
    def coverage(self) -> float:
        return self.weights.coverage(self.shared)

    @property
    def is_likely_duplicate(self) -> bool:
        return self.note is None and self.weights.is_duplicate(self.text, self.cosine)

    @property
    def snippet(self) -> str:
        return search.snippet(self.text, self.shared)


class Candidate(NamedTuple):
    kind: str
    id: str
    score: float
    group: int
    held: Collection[str] = ()


@dataclass(frozen=True)
class Ranking:
    """What to rank. With `by_item`, an item and its notes are one group, which its best hit stands
    for. Otherwise each hit is a group of its own."""

    view: View
    wanted: Wanted
    kinds: Collection[Kind] = tuple(Kind)
    filter: ItemFilter | None = None  # For the item, or the item that a note is on.
    by_item: bool = False

    async def best(self, count: int, except_groups: Collection[int] = ()) -> list[Match]:
        """The best matches, best first. It takes two queries, unless groups have many hits each."""
        by_words = await self._by_words(max(SAMPLE, count + len(except_groups)))
        weights = Weights(self.wanted, (each.held for each in by_words[:SAMPLE]))
        chosen = [each for each in by_words if each.group not in except_groups][:count]
        return await self._matches(chosen, weights) if chosen else []

    async def count(self, most: int) -> int:
        return len(await self._by_words(most))

    async def withheld(self) -> int:
        """How many items share words with the text only where the trust level hides them."""
        [row] = await self._rows("ranking/withheld", query=self._query)
        return int(row["withheld"])

    @property
    def _query(self) -> str:
        realm, kinds = indexing.realm(self.view.workspace.name), " ".join(self.kinds)
        of_kinds = "" if set(self.kinds) == set(Kind) else f" +realm:({kinds})^0"
        return f"+realm:{realm}^0{of_kinds} {self.wanted.query()}"

    async def _by_words(self, depth: int) -> list[Candidate]:
        return await self._best_of_groups("ranking/by_words", depth, query=self._query)

    async def _best_of_groups(self, name: str, depth: int, **given: object) -> list[Candidate]:
        """If a few groups fill the answer, as items with many notes can, ask without them."""
        found: dict[int, Candidate] = {}
        limit = depth + depth // 2 if self.by_item else depth
        while True:
            rows = await self._rows(name, limit=limit, **{"except": [*found]}, **given)
            for row in rows:
                found.setdefault(row["group"], Candidate(**row))
            if len(rows) < limit or len(found) >= depth:
                return sorted(found.values(), key=lambda each: (-each.score, each.group))[:depth]
            limit = min(4 * limit, _MOST_ROWS)

    async def _matches(self, chosen: list[Candidate], weights: Weights) -> list[Match]:
        hits = [{"kind": each.kind, "id": each.id} for each in chosen]
        rows = await self._rows("ranking/records", hits=hits)
        by_key = {(row["note"] is None, row["id"]): row for row in rows}
        found = ((each, by_key.get((each.kind == Kind.ITEM, each.id))) for each in chosen)
        return [_match(each, row, weights) for each, row in found if row]

    async def _rows(self, name: str, /, **given: object) -> list[Row]:
        wanted = self.filter and as_parameter(self.filter)
        terms = [*self.wanted.terms]
        return await self.view.rows(name, terms=terms, filter=wanted, by_item=self.by_item, **given)


def _match(candidate: Candidate, row: Row, weights: Weights) -> Match:
    note = maybe(decoding.note, row["note"])
    return Match(
        item=decoding.item(row["item"]),
        note=note,
        text=indexing.prose(note.body if note else None, *row["texts"]),
        group=candidate.group,
        score=candidate.score,
        shared=tuple(row["held"]),
        cosine=None,
        weights=weights,
    )
