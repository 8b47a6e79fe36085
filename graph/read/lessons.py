"""Finds the memories and earlier notes that fit an item, by its place, its paths and its words."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from workseal.graph.read.ranking import Match, Ranking
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.indexing import Kind
from workseal.records.rows import Row
from workseal.rules.memory import memories
from workseal.rules.memory.lessons import Lesson, Why
from workseal.rules.memory.relevance import Topic
from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.items import Item, ItemText

_LOOKED_AT = 20  # Of the best hits of each kind.


async def fitting(view: View, item: Item, text: ItemText, line: Sequence[str]) -> list[Lesson]:
    """The best first. `line` has the ids of the item and its ancestors."""
    topic = Topic.of(item, text)
    near, by_words = await asyncio.gather(
        _memories_and_upstream(view, item, topic, line), _notes(view, item, topic)
    )
    return [*near, *by_words]


async def _memories_and_upstream(
    view: View, item: Item, topic: Topic, line: Sequence[str]
) -> list[Lesson]:
    approval = view.workspace.config.memory_approval
    [row] = await view.rows(
        "briefings/nearby", line=line, approval=approval, has_paths=bool(item.paths)
    )
    near = [*map(decoding.memory, row["memories"])]
    upstream = [*(m for m in near if m.learnt_on), *map(decoding.note, row["notes"])]
    by_paths, by_words = await asyncio.gather(
        _about_paths(view, item, row["with_paths"]),
        _best(Ranking(view, topic.wanted, [Kind.MEMORY], line=line), is_needed=row["any_memory"]),
    )
    return [
        *(Lesson(memory, Why.PINNED) for memory in near if memory.pinned_seq),
        *by_paths,
        *(Lesson(memory, Why.LEARNT_HERE) for memory in near if memory.learnt_on == item.id),
        *(
            Lesson(match.note, Why.WORDS)
            for match in by_words
            if match.note and (match.is_near or topic.fits_memory(match.text, match.weights.rarity))
        ),
        *(Lesson(memory, Why.SUBTREE) for memory in near if memory.subject_id),
        *(Lesson(note, Why.UPSTREAM) for note in upstream if topic.fits_upstream(note)),
    ]


async def _about_paths(view: View, item: Item, with_paths: Sequence[Row]) -> list[Lesson]:
    ids = [each["id"] for each in with_paths if memories.is_about(each["paths"], item.paths)]
    rows = await view.rows("memories/by_id", keys=ids[:_LOOKED_AT]) if ids else []
    return [Lesson(decoding.memory(row["record"]), Why.PATHS) for row in rows if row["record"]]


async def _notes(view: View, item: Item, topic: Topic) -> list[Lesson]:
    """By their words alone: among so many, some are always near in meaning."""
    view, others = replace(view, model=None), ItemFilter(negated=ItemFilter(ids=(item.id,)))
    return [
        Lesson(match.note, Why.WORDS)
        for match in await _best(Ranking(view, topic.wanted, [Kind.NOTE], others))
        if match.note and topic.fits_note(match.text, match.weights.rarity)
    ]


async def _best(ranking: Ranking, *, is_needed: bool = True) -> list[Match]:
    return await ranking.best(_LOOKED_AT) if is_needed and ranking.wanted.terms else []
