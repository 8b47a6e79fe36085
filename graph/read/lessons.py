"""Finds the memories and earlier notes that fit an item, by its place, its paths and its words."""

import asyncio
from collections.abc import Sequence
from itertools import chain, zip_longest

from workseal.graph.read.ranking import index_query
from workseal.graph.read.views import View
from workseal.records import decoding, indexing
from workseal.records.indexing import Kind
from workseal.records.rows import Row
from workseal.rules.memory import memories
from workseal.rules.memory.lessons import Lesson, Why
from workseal.rules.memory.relevance import Topic
from workseal.rules.work.items import Item, ItemText
from workseal.text.likeness import SAMPLE, Weights
from workseal.text.meaning import NEAR

_LOOKED_AT = 20  # Of the best hits of each kind.


async def fitting(view: View, item: Item, text: ItemText) -> list[Lesson]:
    """The best first. An item that was just deleted has none."""
    topic = Topic.of(item, text)
    searches = [
        {"query": index_query(view, topic.wanted, [kind]), "enough_alone": [*terms]}
        for kind, terms in ((Kind.MEMORY, topic.wanted.title), (Kind.NOTE, ()))
    ]
    rows = await view.rows(
        "briefings/lessons",
        id=item.id,
        approval=view.workspace.config.memory_approval,
        has_paths=bool(item.paths),
        terms=[*topic.wanted.terms],
        searches=searches,
        sample=SAMPLE,
        limit=_LOOKED_AT,
    )
    if not rows:
        return []
    [row] = rows
    topic = topic.among(row["held_by_items"])
    memories_by_words, notes_by_words = (_by_words(topic, each) for each in row["found"])
    by_meaning = await _by_meaning(view, topic, row["line"]) if row["any_memory"] else []
    near = [*map(decoding.memory, row["memories"])]
    upstream = [*(m for m in near if m.learnt_on), *map(decoding.note, row["notes"])]
    return [
        *(Lesson(memory, Why.PINNED) for memory in near if memory.pinned_seq),
        *await _about_paths(view, item, row["with_paths"]),
        *(Lesson(memory, Why.LEARNT_HERE) for memory in near if memory.learnt_on == item.id),
        # In turns, so that neither crowds out the other.
        *filter(None, chain(*zip_longest(memories_by_words, by_meaning))),
        *(Lesson(memory, Why.SUBTREE) for memory in near if memory.subject_id),
        *(Lesson(note, Why.UPSTREAM) for note in upstream if topic.fits_upstream(note)),
        *notes_by_words,
    ]


async def _about_paths(view: View, item: Item, with_paths: Sequence[Row]) -> list[Lesson]:
    ids = [each["id"] for each in with_paths if memories.is_about(each["paths"], item.paths)]
    rows = await view.rows("memories/by_id", keys=ids[:_LOOKED_AT]) if ids else []
    return [Lesson(decoding.memory(row["record"]), Why.PATHS) for row in rows if row["record"]]


def _by_words(topic: Topic, found: Row) -> list[Lesson]:
    if not found["records"]:
        return []
    rarity = Weights(topic.wanted, found["held"]).rarity
    notes = map(decoding.note, found["records"])
    return [Lesson(note, Why.WORDS) for note in notes if topic.fits(note, rarity)]


async def _by_meaning(view: View, topic: Topic, line: Sequence[str]) -> list[Lesson]:
    """Only memories. Notes are so many that some are always near in meaning."""
    if not (view.model and topic.wanted.terms):
        return []
    if not (vector := await asyncio.to_thread(view.model.embed, topic.wanted.text)):
        return []
    rows = await view.rows(
        "briefings/near_in_meaning",
        vector=vector,
        least=NEAR,
        model=view.model.id,
        realm=indexing.realm(view.workspace.name),
        approval=view.workspace.config.memory_approval,
        line=line,
        limit=_LOOKED_AT,
    )
    return [Lesson(decoding.memory(row["record"]), Why.WORDS) for row in rows]
