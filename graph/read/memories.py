"""Readers of memories."""

from dataclasses import replace

from workseal.graph.read.lookups import Lookup
from workseal.graph.read.pages import Listing
from workseal.graph.read.ranking import Match, Ranking
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.indexing import Kind
from workseal.rules.config.model import Config
from workseal.rules.memory.memories import Memory
from workseal.rules.work.notes import Note
from workseal.text.likeness import Wanted

MEMORY = Lookup("memories/by_id", decoding.memory, Note)

_END_OF_LOG = 2**53
_SPARE = 5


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
    return Listing("memories/page", "memories/count", decoding.memory, (_END_OF_LOG,), arguments)


def doubted(actor_ids: tuple[str, ...], since: int) -> Listing[Memory]:
    arguments = (("actor_ids", actor_ids), ("since", since))
    return Listing("impact/memories", "impact/memories_count", decoding.memory, (0,), arguments)


async def recalled(view: View, text: str, count: int) -> list[Match]:
    """The best memories and notes for a question. A stale memory's score is halved."""
    ranking = Ranking(view, Wanted.of(text), [Kind.NOTE, Kind.MEMORY])
    found = [
        replace(match, score=match.score / 2) if _is_stale(match.note) else match
        for match in await ranking.best(2 * count + _SPARE)
    ]
    return sorted(found, key=lambda match: -match.score)[:count]


def _is_stale(note: Note | None) -> bool:
    return isinstance(note, Memory) and note.outdated_seq is not None
