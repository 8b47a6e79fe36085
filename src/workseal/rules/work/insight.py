"""The shape of the unfinished work: its rounds, its longest chain, and what most of it waits for.

The order is that of `cycles`. A parent finishes after its children, and they wait for its
blockers. Each item takes one round, however early its dependents may start.
"""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import rustworkx

from workseal.refusals import Refusal, unavailable
from workseal.rules.work.roles import Role

MOST_BOTTLENECKS = 100


class Unfinished(NamedTuple):
    """The few fields of an unfinished item that its order needs, so that all fit in memory."""

    number: int
    id: str
    role: str
    parent_id: str | None
    waiting_for: Sequence[str]
    trusted: bool
    is_shown: bool
    is_ready: bool
    is_stopped: bool | None  # By a pause, a gate or a deferral of its own. Read only for causes.


@dataclass(frozen=True, slots=True)
class Insight:
    counts: Mapping[Role, int]
    critical_path: Sequence[str]
    waves: Sequence[int]
    bottlenecks: Sequence[tuple[str, int]]  # Ready items, with how many wait for each.


def insight(items: Sequence[Unfinished]) -> Insight:
    """`items` is in the order made, which settles ties."""
    order = _Order(items)
    rounds, came_from = order.rounds()
    shown = [n for n, item in enumerate(items) if item.is_shown]
    waves = Counter(rounds[n] for n in shown)
    roles = Counter(items[n].role for n in shown)

    path, moment = [], max(shown, key=rounds.__getitem__, default=None)
    while moment is not None:
        if order.counts[moment]:
            path.append(items[moment].id)
        moment = came_from[moment]

    waiting = order.waiting()
    worst = heapq.nsmallest(MOST_BOTTLENECKS, waiting, key=lambda n: (-waiting[n], n))
    return Insight(
        counts={role: roles[role] for role in Role if role in roles},
        critical_path=path[::-1],
        waves=[waves[n + 1] for n in range(len(waves))],
        bottlenecks=[(items[n].id, waiting[n]) for n in worst],
    )


class _Order:
    """Moment n is the finish of item n. The entries of parents are numbered after those."""

    def __init__(self, items: Sequence[Unfinished]) -> None:
        self._items = items
        finishes = {item.id: n for n, item in enumerate(items)}
        parents = dict.fromkeys(i.parent_id for i in items if i.parent_id in finishes)
        entries = {parent_id: n for n, parent_id in enumerate(parents, len(items))}
        self.counts = [item.is_shown for item in items] + [False] * len(entries)

        edges = []
        for n, item in enumerate(items):
            blockers = [finishes[b] for b in item.waiting_for if b in finishes]
            edges += [(blocker, n) for blocker in blockers]
            entry = entries.get(item.id)
            if entry and item.trusted:
                edges += [(blocker, entry) for blocker in blockers]
            if item.parent_id and item.parent_id in entries:
                edges.append((entries[item.parent_id], n))
                if entry:
                    edges.append((entries[item.parent_id], entry))
                if item.trusted:
                    edges.append((n, finishes[item.parent_id]))

        self._later: list[list[int]] = [[] for _ in self.counts]
        self._earlier = [0] * len(self.counts)
        for earlier, later in edges:
            self._later[earlier].append(later)
            self._earlier[later] += 1
        self._sorted = _sorted(len(self.counts), edges)

    def rounds(self) -> tuple[list[int], list[int | None]]:
        """For each moment, the length of a longest chain that ends there, and the step before."""
        rounds = [0] * len(self.counts)
        came_from: list[int | None] = [None] * len(self.counts)
        for moment in self._sorted:
            rounds[moment] = reached = rounds[moment] + self.counts[moment]
            for later in self._later[moment]:
                if reached > rounds[later]:
                    rounds[later], came_from[later] = reached, moment
        return rounds, came_from

    def waiting(self) -> dict[int, int]:
        """How many items wait for each ready one that any waits for.

        A search from each would take minutes where thousands share one long tail. So each moment
        gets the set of all after it, as the bits of an integer, dropped after its last use.
        """
        after: dict[int, int] = {}
        uses, waiting = self._earlier.copy(), {}
        for place, moment in enumerate(reversed(self._sorted)):
            members = 0
            for later in self._later[moment]:
                uses[later] -= 1
                members |= after[later] if uses[later] else after.pop(later)
            if members and self.counts[moment] and self._items[moment].is_ready:
                waiting[moment] = members.bit_count()
            if uses[moment]:
                after[moment] = members | self.counts[moment] << place
        return waiting


def _sorted(size: int, edges: list[tuple[int, int]]) -> list[int]:
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from([None] * size)
    graph.add_edges_from_no_data(edges)
    try:
        return list(rustworkx.topological_sort(graph))
    except rustworkx.DAGHasCycle:  # A read takes no lock, so it can see an edge and its reversal.
        raise Refusal(unavailable("The dependencies changed while they were read")) from None
