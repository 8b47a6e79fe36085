"""Finds the memories and earlier notes that fit an item, by its place, its paths and its words."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from workseal.graph.read.ranking import Candidate, Match, Ranking
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.indexing import Kind
from workseal.records.rows import Row
from workseal.rules.config.model import Approval
from workseal.rules.memory import memories
from workseal.rules.memory.lessons import Lesson, Why
from workseal.rules.memory.relevance import Topic
from workseal.rules.trust.attribution import Trust
from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.items import Item, ItemText
from workseal.text.meaning import is_near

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
    ranking = Ranking(view, topic.wanted, [Kind.MEMORY], line=line)
    by_paths, by_words = await asyncio.gather(
        _about_paths(view, item, row["with_paths"]),
        _on_its_subject(ranking, item, topic, is_needed=row["any_memory"]),
    )
    return [
        *(Lesson(memory, Why.PINNED) for memory in near if memory.pinned_seq),
        *by_paths,
        *(Lesson(memory, Why.LEARNT_HERE) for memory in near if memory.learnt_on == item.id),
        *by_words,
        *(Lesson(memory, Why.SUBTREE) for memory in near if memory.subject_id),
        *(Lesson(note, Why.UPSTREAM) for note in upstream if topic.fits_upstream(note)),
    ]


async def _about_paths(view: View, item: Item, with_paths: Sequence[Row]) -> list[Lesson]:
    ids = [each["id"] for each in with_paths if memories.is_about(each["paths"], item.paths)]
    rows = await view.rows("memories/by_id", keys=ids[:_LOOKED_AT]) if ids else []
    return [Lesson(decoding.memory(row["record"]), Why.PATHS) for row in rows if row["record"]]


async def _notes(view: View, item: Item, topic: Topic) -> list[Lesson]:
    """By their words alone: among so many, some are always near in meaning.

    Where memories need approval so do these, or an agent could write its lesson as a note.
    """
    needs_approval = view.workspace.config.memory_approval is not Approval.NONE
    view = replace(view, model=None, trust=Trust.APPROVED if needs_approval else view.trust)
    others = ItemFilter(negated=ItemFilter(ids=(item.id,)))
    return await _on_its_subject(Ranking(view, topic.wanted, [Kind.NOTE], others), item, topic)


async def _on_its_subject(
    ranking: Ranking, item: Item, topic: Topic, *, is_needed: bool = True
) -> list[Lesson]:
    """The hits that fit. The backlog's common words are read only if they could rule one out."""
    if not (is_needed and topic.wanted.terms):
        return []

    def may_fit(hit: Candidate) -> bool:
        is_memory = memories.is_memory_id(hit.id)
        return is_near(hit.cosine) or topic.is_enough(hit.held, is_memory=is_memory)

    matches = await ranking.best(_LOOKED_AT, only=may_fit)
    if doubtful := [each for each in _fitting(matches, topic) if not each.is_near]:
        terms = sorted({term for each in doubtful for term in each.shared})
        [row] = await ranking.view.rows("briefings/common_words", id=item.id, terms=terms)
        topic = topic.among(row["held"])
    return [Lesson(each.note, Why.WORDS) for each in _fitting(matches, topic) if each.note]


def _fitting(matches: Sequence[Match], topic: Topic) -> list[Match]:
    return [
        each
        for each in matches
        if each.note and (each.is_near or topic.fits(each.note, each.weights.rarity))
    ]
