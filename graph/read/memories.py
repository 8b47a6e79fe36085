"""Readers of memories."""

import asyncio
from typing import NamedTuple

from workseal.graph.read.cursors import END_OF_LOG
from workseal.graph.read.lookups import Lookup
from workseal.graph.read.pages import Listing
from workseal.graph.read.ranking import Ranking
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.indexing import Kind
from workseal.rules.config.model import Config
from workseal.rules.memory.memories import Memory, is_stale
from workseal.rules.values import NAME_LENGTH
from workseal.rules.work.notes import Note
from workseal.text.likeness import Wanted

MEMORY = Lookup("memories/by_id", decoding.memory, Note)

_SPARE = 5  # More hits are ranked than are wanted, since stale ones then move down.


class Recalled(NamedTuple):
    note: Note
    score: float


def listing(
    config: Config,
    *,
    key: str | None = None,
    under: str | None = None,
    retired: bool = False,
    unapproved: bool = False,
) -> Listing[Memory]:
    """Newest first."""
    given = {"key": key, "under": under, "retired": retired, "unapproved": unapproved}
    arguments = (*given.items(), ("approval", config.memory_approval))
    return Listing("memories/page", "memories/count", decoding.memory, (END_OF_LOG,), arguments)


def doubted(actor_ids: tuple[str, ...], since: int) -> Listing[Memory]:
    arguments = (("actor_ids", actor_ids), ("since", since))
    return Listing("impact/memories", "impact/memories_count", decoding.memory, (0,), arguments)


async def recalled(view: View, text: str, count: int) -> list[Recalled]:
    """The best memories and notes for a question. A stale memory's score is halved.

    If the text is a memory's key, that memory comes first.
    """
    ranking = Ranking(view, Wanted.of(text), [Kind.NOTE, Kind.MEMORY])
    keyed, matches = await asyncio.gather(
        _with_key(view, text.strip(), count), ranking.best(2 * count + _SPARE)
    )
    top = max((match.score for match in matches), default=1)
    found = {memory.id: Recalled(memory, 2 * top) for memory in keyed}
    for match in matches:
        if note := match.note:
            found.setdefault(note.id, Recalled(note, match.score / (2 if is_stale(note) else 1)))
    return sorted(found.values(), key=lambda each: -each.score)[:count]


async def _with_key(view: View, key: str, count: int) -> list[Memory]:
    if len(key) > NAME_LENGTH:
        return []
    wanted = dict(listing(view.workspace.config, key=key).arguments)
    rows = await view.rows("memories/page", after=[END_OF_LOG], limit=count, **wanted)
    return [decoding.memory(row["record"]) for row in rows]
