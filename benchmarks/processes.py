"""The client's cycle with one process and with fronts, and the writer's share of the CPU."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

import psutil

from benchmarks import through_client, workload
from benchmarks.audit import audit, audit_log
from benchmarks.ours import Workseal
from benchmarks.service import WORKSEAL, Service

AGENTS = 32
HEADER = ("Processes", "Cycles", "CPU a cycle", "In the writer's process", "Its share", "Memory")


@dataclass(frozen=True)
class _Round:
    cycles_a_second: float
    cpu_ms: float  # For one cycle, in all of the service's processes.
    writer_cpu_ms: float


@dataclass
class Arrangement:
    """A server that was started with `--processes`."""

    processes: int
    service: Service
    rounds: list[_Round] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def measure(self, graph: workload.Graph, seconds: float) -> None:
        """One drain, on a graph of its own."""
        loaded = Workseal(self.service, graph)
        loaded_at = loaded.owner.workspace().seq
        environment = self.service.command_environment(loaded.name)
        job = {"url": loaded.owner.address.url, "size": len(graph), "agents": AGENTS}
        before = self._cpu_seconds()
        drained, trace = through_client.run(WORKSEAL, environment, seconds=seconds, **job)
        spent = zip(self._cpu_seconds(), before, strict=True)
        each = [(now - then) * 1000 / len(trace.done_at) for now, then in spent]
        self.rounds.append(_Round(drained.cycles_a_second, sum(each), each[0]))
        self.faults += audit(graph, trace) + audit_log(graph, trace, loaded.moves(loaded_at))

    def row(self) -> list[str]:
        """The medians of the rounds, and the service's resident memory now."""
        return [
            str(self.processes),
            f"{median(each.cycles_a_second for each in self.rounds):.0f}/s",
            f"{median(each.cpu_ms for each in self.rounds):.1f} ms",
            f"{median(each.writer_cpu_ms for each in self.rounds):.1f} ms",
            f"{median(each.writer_cpu_ms / each.cpu_ms for each in self.rounds):.0%}",
            f"{sum(process.memory_info().rss for process in self._processes()) / 1e6:.0f} MB",
        ]

    def _cpu_seconds(self) -> list[float]:
        return [sum(process.cpu_times()[:2]) for process in self._processes()]

    def _processes(self) -> list[psutil.Process]:
        """The writer's comes first."""
        main = psutil.Process(self.service.pid)
        return [main, *main.children()]


def in_turns(both: Sequence[Arrangement], items: int, rounds: int, seconds: float) -> None:
    """A first round warms both up. They take turns to go first, as the JVM still gets faster."""
    graph = workload.make_graph(items)
    for number in range(rounds + 1):
        for each in both[:: -1 if number % 2 else 1]:
            each.measure(graph, seconds)
            if number == 0:
                each.rounds.clear()
