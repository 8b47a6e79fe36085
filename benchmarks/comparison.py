"""The whole workload, on Workseal and on each peer that was given, in one run."""

import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.audit import Trace, audit, audit_log
from benchmarks.drain import Drained, Latency, drain
from benchmarks.floor import floor
from benchmarks.ours import Workseal
from benchmarks.peers.beads import Beads
from benchmarks.peers.neo4j_graphql import Neo4jGraphQL
from benchmarks.peers.orchestrator import TaskOrchestrator
from benchmarks.reads import time_interleaved, time_reads
from benchmarks.service import WORKSEAL, Service
from benchmarks.stopwatch import stopwatch
from benchmarks.through_client import ThroughClient
from benchmarks.trackers import READY, Drainable, Readable
from benchmarks.workload import Graph

OURS, IDS, FLOOR = "Workseal", "Selecting only ids", "Our Cypher over Bolt"
GRAPHQL, ORCHESTRATOR, BEADS = "@neo4j/graphql", "Task Orchestrator", "Beads"
PROCESS = "`ready` as a whole process"


@dataclass(frozen=True)
class Peers:
    neo4j_graphql: Path | None  # The folder of its packages.
    orchestrator: TaskOrchestrator | None
    beads: Beads | None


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
        """Run the workload unmeasured, since the JVM compiles as it goes and takes CPU to do so."""
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            ours, trace = Workseal(self.service, self.graph), Trace()
            for count in (32, 1):
                await drain(ThroughClient(ours.owner), count, seconds / 6, len(self.graph), trace)
            await time_reads(ThroughClient(ours.owner), len(self.graph), seconds / 40)

    async def run(self, peers: Peers) -> dict[str, Figures]:
        """Load every tracker, then time the reads of all, and then drain each."""
        ours, size = Workseal(self.service, self.graph), len(self.graph)
        results = {name: Figures() for name in (OURS, IDS, FLOOR)}
        servers: dict[str, Readable] = {OURS: ThroughClient(ours.owner), IDS: ours}
        if peers.neo4j_graphql:
            results[GRAPHQL] = Figures()
            servers[GRAPHQL] = Neo4jGraphQL(peers.neo4j_graphql, self.service, ours.name)
        if orchestrator := peers.orchestrator:
            results[ORCHESTRATOR] = Figures(load_seconds=await self._load(orchestrator))
            servers[ORCHESTRATOR] = orchestrator
        if beads := peers.beads:
            results[BEADS] = Figures(
                load_seconds=None if beads.is_loaded else await self._load(beads)
            )

        for name, reads in (await time_interleaved(servers, size, self.seconds / 4)).items():
            results[name].reads = reads
        results[OURS].reads[PROCESS] = self._command(ours)
        # Timed separately, since it is so slow that the others' connections would time out.
        if beads:
            reads = await time_reads(beads, size, self.seconds / 4)
            results[BEADS].reads = reads | {PROCESS: reads[READY]}

        await self._drain_ours(ours, results[OURS])
        await self._drain_peer(Workseal(self.service, self.graph), results[IDS])
        results[FLOOR] = await self._floor()
        for name, peer in ((ORCHESTRATOR, orchestrator), (BEADS, beads)):
            if peer:
                await self._drain_peer(peer, results[name])
        return results

    async def _load(self, peer: TaskOrchestrator | Beads) -> float:
        with stopwatch() as elapsed:
            await peer.load(self.graph)
        return elapsed.seconds

    async def _drain_ours(self, ours: Workseal, figures: Figures) -> None:
        loads = [ours.load_seconds]
        for count in self.agents:
            figures.drains[count], faults = await audited_drain(
                ours, self.graph, count, self.seconds
            )
            figures.faults += faults
            if count != self.agents[-1]:
                ours = Workseal(self.service, self.graph)
                loads.append(ours.load_seconds)
        figures.load_seconds = statistics.median(loads)

    async def _floor(self) -> Figures:
        rates, reads = await floor(
            self.service, self.graph, self._peer_agent_counts, self.seconds / 2
        )
        return Figures({n: Drained(rate, Latency(0, 0)) for n, rate in rates.items()}, reads)

    async def _drain_peer(self, peer: Drainable, figures: Figures) -> None:
        """One graph lasts for both numbers of agents."""
        trace, size = Trace(), len(self.graph)
        await drain(peer, 1, self.seconds / 2, size, trace)  # To warm it up.
        for count in self._peer_agent_counts:
            figures.drains[count] = await drain(peer, count, self.seconds, size, trace)
        figures.faults = audit(self.graph, trace)

    @property
    def _peer_agent_counts(self) -> tuple[int, ...]:
        return tuple(count for count in self.agents if count in (1, 32))

    def _command(self, ours: Workseal) -> Latency:
        times, environment = [], self.service.command_environment(ours.name)
        for _ in range(15):
            with stopwatch() as elapsed:
                command = [WORKSEAL, "ready", "--json", "--limit=10"]
                subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            times.append(elapsed.seconds)
        return Latency.of(times)


async def audited_drain(
    ours: Workseal, graph: Graph, agents: int, seconds: float
) -> tuple[Drained, list[str]]:
    """Drain a new workspace through the client, and return the result and any faults."""
    trace, loaded_at = Trace(), ours.owner.workspace().seq
    drained = await drain(ThroughClient(ours.owner), agents, seconds, len(graph), trace)
    return drained, audit(graph, trace) + audit_log(graph, trace, ours.moves(loaded_at))
