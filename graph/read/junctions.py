"""Runs walks, and reads for them the items that they come to need."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from workseal.graph.read.views import View
from workseal.records.rows import maybe
from workseal.rules.work.filters import ItemFilter, as_parameter
from workseal.rules.work.insight import Unfinished
from workseal.rules.work.walks import Junction, Junctions, Known, Need, Walking, Way

T = TypeVar("T")

Asked = Mapping[str, Collection[Way]]  # By item, the ways whose edges are needed whole.

_FEW = 100  # A longer list of edges is read only when a walk is about to follow it.
_NEAR = 3  # A walk of up to this many steps reads a step at a time. A longer one reads ahead.
_ORDERING = {Way.BLOCKERS, Way.DEPENDENTS, Way.ANCESTORS, Way.DESCENDANTS}


class Source(Protocol):
    @property
    def most(self) -> int | None:
        """How many items one walk may look at."""

    async def read(self, asked: Asked, ahead: int) -> list[Junction]:
        """Those of the items that exist. It may add about `ahead` others for each way."""


async def run(source: Source, walks: Sequence[Callable[[Junctions], Walking[T]]]) -> list[T]:
    """Run the walks side by side, so that one query serves a step of each."""
    known: Known = {}
    readers = [Junctions(known, source.most) for _ in walks]
    running = {n: walk(readers[n]) for n, walk in enumerate(walks)}
    results: dict[int, T] = {}
    seen_before = 0
    # In a thread, so that agents are answered meanwhile.
    while needs := await asyncio.to_thread(_resume, running, results):
        asked: dict[str, set[Way]] = defaultdict(set)
        for ids, way in needs:
            for item_id in ids:
                asked[item_id].update([way] if way else ())
        # The further the last read carried the walks, the further the next one reads ahead.
        seen = sum(len(reader.seen) for reader in readers)
        ahead, seen_before = 16 + 3 * (seen - seen_before), seen
        found = {junction.id: junction for junction in await source.read(asked, ahead)}
        known |= dict.fromkeys(asked.keys() - found.keys())
        for item_id, new in found.items():
            old = known.get(item_id)
            known[item_id] = old._replace(ends={**new.ends, **old.ends}) if old else new
    return [results[n] for n in range(len(walks))]


def _resume(running: dict[int, Walking[T]], results: dict[int, T]) -> list[Need]:
    needs = []
    for n, walk in list(running.items()):
        try:
            needs.append(next(walk))
        except StopIteration as end:
            results[n] = end.value
            del running[n]
    return needs


@dataclass(frozen=True, slots=True)
class Present:
    """The graph as it is now. With `everything`, withheld items and edges count as shown."""

    view: View
    ways: Collection[Way]
    depth: int | None = None
    most: int | None = None
    wanted: ItemFilter | None = None
    everything: bool = False
    with_waits: bool = False

    async def read(self, asked: Asked, ahead: int) -> list[Junction]:
        inherited = [Way.DESCENDANTS] if Way.DEPENDENTS in self.ways else []
        ways = sorted({*self.ways, *inherited} - {Way.ANCESTORS})
        rows = await self.view.rows(
            "traversal/junctions",
            asked={item_id: list(whole) for item_id, whole in asked.items()},
            ways=list(self.ways),
            read_ways=ways,
            few=_FEW + 1,
            most=(self.most or 2**40) + 1,  # A walk that follows a list this long is refused.
            ahead=min(ahead, self.most or ahead),
            far=self.depth is None or self.depth > _NEAR,
            follows_links=not _ORDERING.issuperset(self.ways),
            is_inheriting=any(Way.DESCENDANTS in whole for whole in asked.values()),
            filter=as_parameter(self.wanted),
            everything=self.everything,
            with_stops=self.with_waits,
        )
        return [_decoded(row["record"], ways, asked) for row in rows]


def _decoded(record: list[Any], ways: Sequence[Way], asked: Asked) -> Junction:
    item_id, number, is_shown, parent_id, lists, is_wanted, unfinished = record
    whole = asked.get(item_id, ())
    ends = {w: ids for w, ids in zip(ways, lists, strict=True) if len(ids) <= _FEW or w in whole}
    ends[Way.ANCESTORS] = [parent_id] if parent_id else []
    return Junction(item_id, number, is_shown, ends, is_wanted, maybe(Unfinished._make, unfinished))
