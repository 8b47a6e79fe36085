"""The whole workload, on Workseal and on each peer that was given, in one run."""

import subprocess
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.audit import Trace, audit, audit_log
from benchmarks.drain import Drained, Latency, drain
from benchmarks.floor import floor
from benchmarks.ours import Workseal
from benchmarks.peers.beads import Beads
from benchmarks.peers.neo4j_graphql import Neo4jGraphQL
from benchmarks.peers.orchestrator import TaskOrchestrator
from benchmarks.reads import time_reads
from benchmarks.service import WORKSEAL, Service
from benchmarks.trackers import READY
from benchmarks.workload import Graph

PROCESS = "`ready` as a whole process"


@dataclass
class Figures:
    drains: dict[int, Drained] = field(default_factory=dict)  # By the number of agents.
    reads: dict[str, Latency] = field(default_factory=dict)
    load_seconds: float | None = None
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Comparison:
    service: Service
    graph: Graph
    agents: tuple[int, ...]
    seconds: float

    async def warm_up(self, seconds: float) -> None:
        """The JVM compiles as it goes, and shares the cores while it does."""
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            ours, trace = Workseal(self.service, self.graph), Trace()
            for count in (32, 1):
                await drain(ours, count, seconds / 6, len(self.graph), trace)
            await time_reads(ours, len(self.graph), seconds / 40)

    async def workseal(self) -> Figures:
        figures, size = Figures(), len(self.graph)
        ours = Workseal(self.service, self.graph)
        figures.reads = await time_reads(ours, size, self.seconds / 10)
        figures.reads[PROCESS] = self._command(ours)
        loads = [ours.load_seconds]
        for count in self.agents:
            figures.drains[count], faults = await audited_drain(
                ours, self.graph, count, self.seconds
            )
            figures.faults += faults
            if count != self.agents[-1]:
                ours = Workseal(self.service, self.graph)
                loads.append(ours.load_seconds)
        figures.load_seconds = Latency.of(loads).median_ms / 1000
        return figures

    async def floor(self) -> Figures:
        rates, reads = await floor(self.service, self.graph, self._few_agents, self.seconds / 2)
        return Figures({n: Drained(rate, Latency(0, 0)) for n, rate in rates.items()}, reads)

    async def neo4j_graphql(self, packages: Path) -> Figures:
        peer = Neo4jGraphQL(packages, self.service, Workseal(self.service, self.graph).name)
        return Figures(reads=await time_reads(peer, len(self.graph), self.seconds / 4))

    async def task_orchestrator(self, url: str, order: str) -> Figures:
        peer = TaskOrchestrator(url, order)
        return await self._peer(peer, peer.load)

    async def beads(self, command: Path, folder: Path) -> Figures:
        peer = Beads(command, folder)
        figures = await self._peer(peer, None if peer.is_loaded else peer.load)
        figures.reads[PROCESS] = figures.reads[READY]
        return figures

    @property
    def _few_agents(self) -> tuple[int, ...]:
        return tuple(count for count in self.agents if count in (1, 32))

    async def _peer(
        self, peer: TaskOrchestrator | Beads, load: Callable[[Graph], Awaitable[None]] | None
    ) -> Figures:
        """A peer drains too little to need the graph anew for each number of agents."""
        figures, trace, size = Figures(), Trace(), len(self.graph)
        if load:
            started = time.perf_counter()
            await load(self.graph)
            figures.load_seconds = time.perf_counter() - started
        figures.reads = await time_reads(peer, size, self.seconds / 8)
        await drain(peer, 1, self.seconds / 2, size, trace)  # To warm it up.
        for count in self._few_agents:
            figures.drains[count] = await drain(peer, count, self.seconds, size, trace)
        figures.faults = audit(self.graph, trace)
        return figures

    def _command(self, ours: Workseal) -> Latency:
        times, environment = [], self.service.command_environment(ours.name)
        for _ in range(15):
            started = time.perf_counter()
            command = [WORKSEAL, "ready", "--json", "--limit=10"]
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - started)
        return Latency.of(times)


async def audited_drain(
    ours: Workseal, graph: Graph, agents: int, seconds: float
) -> tuple[Drained, list[str]]:
    """On a workspace that nobody has drained yet."""
    trace, loaded_at = Trace(), ours.owner.workspace().seq
    drained = await drain(ours, agents, seconds, len(graph), trace)
    return drained, audit(graph, trace) + audit_log(graph, trace, ours.moves(loaded_at))
