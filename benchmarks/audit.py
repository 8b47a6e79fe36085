"""Checks a drain against what the agents saw and against the server's log."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from benchmarks.workload import Graph


@dataclass
class Trace:
    """What the agents saw, by their own clock."""

    # Each item, and when its claim was sent.
    claims: list[tuple[str, float]] = field(default_factory=list)
    closing_at: dict[str, float] = field(default_factory=dict)  # When COMPLETE was sent.
    done_at: dict[str, float] = field(default_factory=dict)  # When the answer came.
    # When each claim that found nothing was sent, and when it was answered.
    empty: list[tuple[float, float]] = field(default_factory=list)


def audit(graph: Graph, trace: Trace) -> list[str]:
    """Return the faults that the agents' own trace shows. This works for any tracker."""
    claimed = Counter(item_id for item_id, _ in trace.claims)
    return [
        *(f"{item_id} was claimed {n} times" for item_id, n in claimed.items() if n > 1),
        *(
            f"{item_id} was done before {blocker}"
            for item_id, at in trace.done_at.items()
            for blocker in graph[item_id]
            if trace.closing_at.get(blocker, math.inf) > at
        ),
        *_missed_work(graph, trace),
    ]


def audit_log(graph: Graph, trace: Trace, seqs: Mapping[tuple[str | None, str], int]) -> list[str]:
    """Return the faults that Workseal's log shows. `seqs` gives the exact order of the moves."""
    return [
        *(f"{i} is not done in the log" for i in trace.done_at if (i, "COMPLETE") not in seqs),
        *(
            f"{item_id} started before {blocker} was done"
            for item_id, _ in trace.claims
            for blocker in graph[item_id]
            if seqs.get((blocker, "COMPLETE"), math.inf) > seqs.get((item_id, "START"), 0)
        ),
    ]


def _missed_work(graph: Graph, trace: Trace) -> list[str]:
    """Find claims that came back empty while some item was ready and unclaimed throughout."""
    asked_at = dict(trace.claims)
    ready_at = {
        item_id: max((trace.done_at.get(blocker, math.inf) for blocker in blockers), default=0)
        for item_id, blockers in graph.items()
    }
    waiting = [(at, asked_at.get(i, math.inf), i) for i, at in ready_at.items() if at < math.inf]
    return [
        f"a claim came back empty while {item_id} was ready"
        for asked, answered in trace.empty
        for ready, taken, item_id in waiting
        if ready < asked and taken > answered
    ]
