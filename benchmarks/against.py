"""What users get from this checkout and from another, each through its own client and command."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

from benchmarks import through_client, workload
from benchmarks.audit import audit, audit_log
from benchmarks.ours import Workseal
from benchmarks.service import Service
from benchmarks.stopwatch import stopwatch
from benchmarks.trackers import ITEM, READY, SEARCH

# For each drain: how many agents, and whether each is briefed and records a branch.
DRAINS = {
    "The client's cycle, 32 agents": (32, False),
    "The briefed cycle, 32 agents": (32, True),
    "The client's cycle, 1 agent": (1, False),
}
_READS = {READY: "`Client.ready`", ITEM: "`Client.item`", SEARCH: "`Client.search`"}
_COMMAND = "`workseal ready` as a process"


@dataclass
class Installation:
    program: str
    service: Service
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # For one.
    faults: list[str] = field(default_factory=list)

    def measure(self, graph: workload.Graph, seconds: float) -> None:
        """One round, on a graph of its own. The reads come first, while all of it is open."""
        loaded = Workseal(self.service, graph)
        environment = self.service.command_environment(loaded.name)
        job = {"url": loaded.owner.address.url, "size": len(graph)}
        reads = through_client.run(self.program, environment, seconds=seconds / 10, **job)
        for name, latency in reads.items():
            self.seconds[_READS[name]].append(latency.median_ms / 1000)
        self.seconds[_COMMAND].append(median(self._command(environment) for _ in range(9)))

        loaded_at, trace = loaded.owner.execute("{ workspace { seq } }")["workspace"]["seq"], None
        for name, (agents, is_briefed) in DRAINS.items():
            how = {"agents": agents, "is_briefed": is_briefed, "earlier": trace}
            drained, trace = through_client.run(
                self.program, environment, seconds=seconds, **job, **how
            )
            self.seconds[name].append(1 / drained.cycles_a_second)
        assert trace is not None
        self.faults += audit(graph, trace) + audit_log(graph, trace, loaded.moves(loaded_at))

    def _command(self, environment: dict[str, str]) -> float:
        with stopwatch() as elapsed:
            subprocess.check_output([self.program, "ready"], env=environment)
        return elapsed.seconds


def in_turns(both: Sequence[Installation], rounds: int, seconds: float) -> None:
    """A first round warms both up. They take turns to go first, as the JVMs still get faster."""
    graph = workload.make_graph(10_000)
    for number in range(rounds + 1):
        for each in both[:: -1 if number % 2 else 1]:
            each.measure(graph, seconds)
            if number == 0:
                each.seconds.clear()


def rows(other: Installation, ours: Installation) -> Iterator[list[str]]:
    for name in ours.seconds:
        theirs, own = median(other.seconds[name]), median(ours.seconds[name])
        cells = [
            f"{1 / s:.0f}/s" if name in DRAINS else f"{s * 1000:.1f} ms" for s in (theirs, own)
        ]
        yield [name, *cells, f"{theirs / own:.2f}"]
