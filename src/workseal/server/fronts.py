"""The main process's side of a server with several processes: it starts the fronts, answers them,
and replaces one that dies."""

import asyncio
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from prometheus_client import Metric

from workseal.engine.jobs import Applied, Job
from workseal.graph.store import Store
from workseal.identity.credentials import SpentProofs
from workseal.refusals import Refusal
from workseal.server import logs, metrics, shared_limits
from workseal.server.front import LAST_SECONDS, Setup
from workseal.server.http_server import GRACE_SECONDS, STOP_SIGNALS
from workseal.server.link import Handlers, Link
from workseal.server.monitoring import HEALTH_SECONDS, OwnVitals
from workseal.server.startup import StartupError

# A new interpreter, since a fork of a process that has threads is not safe.
_PROGRAM = (sys.executable, "-P", "-c", "from workseal.server.front import main; main()")
_LONGEST_PAUSE = 30
_KILL_SECONDS = GRACE_SECONDS + 10
_NO_CONFIG: Any = None  # In an answer, for the front to fill in.


@dataclass(eq=False, slots=True)
class _Front:
    process: subprocess.Popen[bytes]
    link: Link
    is_serving: bool = False
    has_model: bool = False
    metrics: list[Metric] = field(default_factory=list)  # As it last reported them.
    writes: dict[int, asyncio.Future[None]] = field(default_factory=dict)  # Each one's `gone`.

    def drop(self, number: int) -> None:
        if gone := self.writes.pop(number, None):
            gone.set_result(None)


class Fronts:
    def __init__(self, store: Store, vitals: OwnVitals, setup: Setup) -> None:
        self._store, self._vitals, self._setup = store, vitals, setup
        self._limits = shared_limits.new_file(setup.settings.processes)
        self._table = shared_limits.Table(self._limits.fileno(), setup.settings.processes)
        self._proofs = SpentProofs()
        self._fronts: set[_Front] = set()
        self._counted: list[Metric] = []  # Dead fronts' counters, so that no total falls.
        self._grown: dict[str, int] = {}  # Logs that the fronts have yet to hear of, by workspace.
        self._wants_model: str | None = None
        self._stopping = asyncio.Event()
        self.are_serving = asyncio.Event()  # Set once they have all started.

    async def serve_on(self, listener: socket.socket) -> None:
        """Serve until SIGINT, SIGTERM or `stop`, and until the last front has ended."""
        loop = asyncio.get_running_loop()
        for stop in STOP_SIGNALS:
            signal.signal(stop, lambda number, _: loop.call_soon_threadsafe(self.stop, number))
        numbers = range(self._setup.settings.processes)
        keepers = [asyncio.create_task(self._keep_running(n, listener)) for n in numbers]
        await self._stopping.wait()
        listener.close()
        await asyncio.wait(keepers, timeout=_KILL_SECONDS)
        self.stop(signal.SIGKILL)
        with self._limits:
            await asyncio.gather(*keepers)

    def stop(self, by_signal: int = signal.SIGTERM) -> None:
        self._stopping.set()
        for front in self._fronts:
            front.process.send_signal(by_signal)

    def load_model(self, name: str) -> None:
        """The main process has it by now, so no front needs to download it."""
        self._wants_model = name
        for front in self._fronts:
            if front.is_serving:
                front.link.tell("load_model", name)

    async def _keep_running(self, number: int, listener: socket.socket) -> None:
        pause = 0
        try:
            while not self._stopping.is_set():
                has_served, ending = await self._run_one(number, listener)
                if self._stopping.is_set():
                    return
                if not (has_served or self.are_serving.is_set()):
                    raise StartupError(f"A front process did not start: {ending}.")
                pause = 0 if has_served else min(max(1, 2 * pause), _LONGEST_PAUSE)
                logs.log.error("a front has ended", cause=ending, restart_in_seconds=pause)
                metrics.FRONT_RESTARTS.inc()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stopping.wait(), pause)
        finally:
            if not self._stopping.is_set():
                self.stop()

    async def _run_one(self, number: int, listener: socket.socket) -> tuple[bool, str]:
        """Run a front until it ends. Returns whether it ever served, and how it ended."""
        try:
            front = await self._start(number, listener)
        except OSError as error:
            return False, str(error)
        self._fronts.add(front)
        try:
            if not self._stopping.is_set():
                await front.link.serve(self._handlers(front))
        finally:
            self._fronts.remove(front)
            for write in list(front.writes):
                front.drop(write)
            self._counted = metrics.added(self._counted, metrics.without_gauges(front.metrics))
            status = await asyncio.to_thread(_end, front.process)
            self._table.give_back_all(number)
        return front.is_serving, f"signal {-status}" if status < 0 else f"status {status}"

    async def _start(self, number: int, listener: socket.socket) -> _Front:
        ours, theirs = socket.socketpair()
        inherited = (theirs.fileno(), listener.fileno(), self._limits.fileno())
        with theirs:
            process = subprocess.Popen(
                [*_PROGRAM, *map(str, (number, *inherited))],
                stdin=subprocess.DEVNULL,
                pass_fds=inherited,
                start_new_session=True,  # Ctrl-C reaches it once, through `stop`.
            )
        return _Front(process, await Link.over(ours))

    def _handlers(self, front: _Front) -> Handlers:
        return {
            "setup": lambda: self._setup,
            "is_serving": partial(self._is_serving, front),
            "has_model": partial(setattr, front, "has_model", True),
            "write": partial(self._write, front),
            "drop": front.drop,
            "finish": self._finish,
            "run_cypher": self._store.analytics.run,
            "is_spent": self._proofs.is_spent,
            "spend": self._proofs.spend,
            "health": self._health,
            "metrics": self._metrics,
        }

    def _is_serving(self, front: _Front) -> None:
        front.is_serving = True
        if self._wants_model:
            front.link.tell("load_model", self._wants_model)
        if sum(each.is_serving for each in self._fronts) == self._setup.settings.processes:
            self.are_serving.set()

    async def _write(
        self, front: _Front, name: str, job: Job[Any], fingerprint: str | None, number: int
    ) -> Applied[Any]:
        """The answer leaves out the configuration if the front has it, as `fingerprint` shows."""
        gone = front.writes[number] = asyncio.get_running_loop().create_future()
        try:
            applied = await self._store.writer.write(name, job, gone)
        finally:
            front.writes.pop(number, None)
        workspace = applied.workspace
        if workspace.large_change or workspace.withdrawals:
            self._store.upkeep.finish(name)  # The front asks for that too, unless it has died.
        if not self._grown:
            asyncio.get_running_loop().call_soon(self._announce)
        self._grown[name] = max(workspace.seq, self._grown.get(name, 0))
        if fingerprint and workspace.config_fingerprint == fingerprint:
            bare = replace(workspace, config=_NO_CONFIG, config_text=None)
            return replace(applied, workspace=bare)
        return applied

    def _announce(self) -> None:
        """Tell every front which logs a batch has written to, so that waiting claims look again."""
        grown, self._grown = self._grown, {}
        for front in self._fronts:
            if front.is_serving:
                for name, seq in grown.items():
                    front.link.tell("notice", name, seq)

    async def _finish(self, workspace: str) -> None:
        await self._store.upkeep.finish(workspace)

    async def _health(self) -> dict[str, Any]:
        health = await self._vitals.health()
        if health.get("model"):
            health["model"] = all(front.has_model for front in self._fronts)
        return health

    async def _metrics(self) -> bytes:
        await asyncio.gather(*map(_ask_for_metrics, self._fronts))
        reported = (front.metrics for front in self._fronts)
        return metrics.text_of(metrics.added(metrics.collect(), self._counted, *reported))


def _end(process: subprocess.Popen[bytes]) -> int:
    """Its link has closed, so it is ending by itself unless it hangs."""
    with suppress(subprocess.TimeoutExpired):
        return process.wait(LAST_SECONDS)
    process.kill()
    return process.wait()


async def _ask_for_metrics(front: _Front) -> None:
    """If it doesn't answer, its last report stands."""
    if front.is_serving:
        with suppress(TimeoutError, Refusal):
            async with asyncio.timeout(HEALTH_SECONDS):
                front.metrics = await front.link.call("metrics")
