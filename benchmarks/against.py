"""What users get from this checkout and from another, each through its own client and command.

Each starts a Neo4j of its own, with its own settings.
"""

import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import through_client, workload
from benchmarks.audit import audit, audit_log
from benchmarks.ours import Workseal
from benchmarks.service import Server, serving_alone
from benchmarks.starting import Starts
from benchmarks.stopwatch import stopwatch
from benchmarks.trackers import ITEM, READY, SEARCH

# For each drain: how many agents, and whether each is briefed and records a branch.
DRAINS = {
    "The client's cycle, 32 agents": (32, False),
    "The briefed cycle, 32 agents": (32, True),
    "The client's cycle, 1 agent": (1, False),
}
_SIZE = 10_000
_READS = {READY: "`Client.ready`", ITEM: "`Client.item`", SEARCH: "`Client.search`"}
_COMMAND = "`workseal ready` as a process"


@dataclass
class Installation:
    program: str
    # By measure, what one cycle, read or start took in each round.
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    faults: list[str] = field(default_factory=list)

    def measure(self, service: Server, graph: workload.Graph, seconds: float) -> None:
        """One round, on a graph of its own. The reads come first, while all of it is open."""
        loaded = Workseal(service, graph)
        environment = service.command_environment(loaded.name)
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
            if not drained.cycles_a_second:
                raise SystemExit("The graph was drained before the round's end. Lower --seconds.")
            self.seconds[name].append(1 / drained.cycles_a_second)
        assert trace is not None
        self.faults += audit(graph, trace) + audit_log(graph, trace, loaded.moves(loaded_at))

    def _command(self, environment: dict[str, str]) -> float:
        with stopwatch() as elapsed:
            subprocess.check_output([self.program, "ready"], env=environment)
        return elapsed.seconds


def in_turns(both: Sequence[Installation], rounds: int, seconds: float) -> None:
    """A first round warms both up. They take turns to go first, as the JVMs still get faster."""
    graph = workload.make_graph(_SIZE)
    for each in both:
        _compile(each.program)
    with ExitStack() as stack:
        served = [(each, stack.enter_context(serving_alone(each.program))) for each in both]
        for number in range(rounds + 1):
            for each, service in served[:: -1 if number % 2 else 1]:
                each.measure(service, graph, seconds)
                if number == 0:
                    each.seconds.clear()
    _time_starts(both, graph, rounds)


def _compile(program: str) -> None:
    """As an installer does. Under PYTHONDONTWRITEBYTECODE, each command would do it again."""
    script = "import compileall, workseal; compileall.compile_dir(workseal.__path__[0], quiet=2)"
    subprocess.check_call([Path(program).with_name("python"), "-c", script])


def _time_starts(both: Sequence[Installation], graph: workload.Graph, rounds: int) -> None:
    with TemporaryDirectory() as folder:
        starts = [Starts(each.program, Path(folder, str(n))) for n, each in enumerate(both)]
        for start in starts:
            start.load(graph)
        for _ in range(rounds):
            for each, start in zip(both, starts, strict=True):
                for name, seconds in start.measure().items():
                    each.seconds[name].append(seconds)


def _cell(name: str, seconds: float) -> str:
    if name in DRAINS:
        return f"{1 / seconds:.0f}/s"
    return f"{seconds:.1f} s" if seconds > 1 else f"{seconds * 1000:.1f} ms"


def rows(other: Installation, ours: Installation) -> Iterator[list[str]]:
    for name in ours.seconds:
        theirs, own = median(other.seconds[name]), median(ours.seconds[name])
        yield [name, _cell(name, theirs), _cell(name, own), f"{theirs / own:.2f}"]
