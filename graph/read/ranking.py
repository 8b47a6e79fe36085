"""The one ranker: the items, notes and memories most like a text, among those that a view shows.

It ranks by BM25 and, where there is a model, by meaning too, and fuses the two by rank.
Every filter runs before the cut, so nothing hidden can take the place of a hit that is shown.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from workseal.graph.read.views import View
from workseal.records import decoding, indexing
from workseal.records.indexing import Kind
from workseal.records.rows import Row, maybe
from workseal.rules.config.model import Approval
from workseal.rules.work.filters import ItemFilter, as_parameter
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note
from workseal.text import search
from workseal.text.likeness import SAMPLE, Wanted, Weights
from workseal.text.meaning import FAINT

_MOST_ROWS = 2_000
_FUSION = 60  # The usual constant of reciprocal rank fusion.
_SMALL_LOG = 1_000  # With so few events, comparing every embedding is about as quick as the index.
_WIDENINGS = (1.25, 10)  # How many embeddings the index is asked for, for each hit that is wanted.


@dataclass(frozen=True, slots=True)
class Match:
    """`score` only orders the matches. `coverage` says whether one is any good."""

    item: Item | None  # The one that matched, or that the note is on. None for a memory.
    note: Note | None
    text: str
    group: int  # For `except_groups`.
    score: float
    shared: tuple[str, ...]  # The wanted stems that it holds.
    weights: Weights

    @property
    def coverage(self) -> float:
        return self.weights.coverage(self.shared)

    @property
    def is_likely_duplicate(self) -> bool:
        return self.note is None and self.weights.is_duplicate(self.text)

    @property
    def snippet(self) -> str:
        return search.snippet(self.text, self.shared)


class Candidate(NamedTuple):
    kind: str
    id: str
    score: float
    group: int
    held: Collection[str] = ()
    is_embedded: bool = True


@dataclass(frozen=True)
class Ranking:
    """What to rank. With `by_item`, an item and its notes are one group, which its best hit stands
    for. Otherwise each hit is a group of its own."""

    view: View
    wanted: Wanted
    kinds: Collection[Kind] = (Kind.ITEM, Kind.NOTE)
    filter: ItemFilter | None = None  # For the item, or the item that a note is on.
    by_item: bool = False

    async def best(self, count: int, except_groups: Collection[int] = ()) -> list[Match]:
        """The best matches, best first. It usually takes two queries, or three with a model."""
        by_words, ranked = await self._ranked(max(SAMPLE, count + len(except_groups)))
        weights = Weights(self.wanted, (each.held for each in by_words[:SAMPLE]))
        chosen = [each for each in ranked if each.group not in except_groups][:count]
        return await self._matches(chosen, weights) if chosen else []

    async def count(self, most: int) -> int:
        _, ranked = await self._ranked(most)
        return min(most, len(ranked))

    async def withheld(self) -> int:
        """How many items share words with the text only where the trust level hides them."""
        [row] = await self._rows("ranking/withheld", query=self._query)
        return int(row["withheld"])

    @property
    def _query(self) -> str:
        return index_query(self.view, self.wanted, self.kinds)

    async def _ranked(self, depth: int) -> tuple[list[Candidate], list[Candidate]]:
        """The best by their words, and the best in all."""
        model = self.view.model
        given = {"model": model and model.id, "realm": indexing.realm(self.view.workspace.name)}
        fetch = partial(self._rows, "ranking/by_words", query=self._query, **given)
        by_words, by_meaning = await asyncio.gather(
            self._best_of_groups(fetch, depth), self._by_meaning(depth, given)
        )
        return by_words, by_words if by_meaning is None else _fused(by_words, by_meaning)

    async def _by_meaning(self, depth: int, given: Row) -> list[Candidate] | None:
        """None if there is no model, or it can't read the text."""
        model = self.view.model
        if not model or not (vector := await asyncio.to_thread(model.embed, self.wanted.text)):
            return None
        fetch = partial(self._nearest, kinds=[*self.kinds], least=FAINT, vector=vector, **given)
        return await self._best_of_groups(fetch, depth)

    async def _nearest(self, *, limit: int, **given: Any) -> list[Row]:
        """If hidden records fill the index's answer, ask it for more, and then do without it."""
        for times in _WIDENINGS if self.view.workspace.seq > _SMALL_LOG else ():
            sizes = {"limit": limit, "nearest": min(int(times * limit), _MOST_ROWS)}
            [row] = await self._rows("ranking/by_meaning", **sizes, **given)
            if row["is_whole"] or len(row["hits"]) == limit:
                return list(row["hits"])
        return await self._rows("ranking/by_meaning_exactly", limit=limit, **given)

    async def _best_of_groups(
        self, fetch: Callable[..., Awaitable[list[Row]]], depth: int
    ) -> list[Candidate]:
        """If a few groups fill the answer, as items with many notes can, ask without them."""
        found: dict[int, Candidate] = {}
        limit = depth + depth // 2 if self.by_item else depth
        while True:
            rows = await fetch(limit=limit, **{"except": [*found]})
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
        if Kind.MEMORY in self.kinds:
            given["approval"] = Approval.NONE
        return await self.view.rows(name, terms=terms, filter=wanted, by_item=self.by_item, **given)


def index_query(view: View, wanted: Wanted, kinds: Collection[Kind]) -> str:
    """What Lucene is asked, for the records of these kinds in the view's workspace."""
    of_kinds = "".join(f" -realm:{kind}" for kind in Kind if kind not in kinds)
    if len(kinds) == 1:  # Then Lucene need not look at the others.
        of_kinds = f" +realm:{''.join(kinds)}^0"
    return f"+realm:{indexing.realm(view.workspace.name)}^0{of_kinds} {wanted.query()}"


def _fused(by_words: list[Candidate], by_meaning: list[Candidate]) -> list[Candidate]:
    """Score each group by its ranks in both lists. The hit with the better rank stands for it.

    A hit with no embedding, such as one written just now, counts its rank by words twice.
    """
    shares: dict[int, list[tuple[float, Candidate]]] = {}
    for found in (by_words, by_meaning):
        for rank, each in enumerate(found, 1):
            shares.setdefault(each.group, []).append((1 / (_FUSION + rank), each))
    fused = []
    for its in shares.values():
        _, best = max(its, key=lambda share: share[0])
        times = 2 if len(its) == 1 and not best.is_embedded else 1
        fused.append(best._replace(score=times * sum(share for share, _ in its)))
    return sorted(fused, key=lambda each: -each.score)


def _match(candidate: Candidate, row: Row, weights: Weights) -> Match:
    note = maybe(decoding.note, row["note"])
    return Match(
        item=maybe(decoding.item, row["item"]),
        note=note,
        text=indexing.prose(note.body if note else None, *row["texts"]),
        group=candidate.group,
        score=candidate.score,
        shared=tuple(row["held"]),
        weights=weights,
    )
