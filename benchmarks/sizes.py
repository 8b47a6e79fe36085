"""Large imports, deletions, withdrawals and exports, and what they do to another workspace."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles
from threading import Event

import psutil

from benchmarks import workload
from benchmarks.service import WORKSEAL, Service
from benchmarks.stopwatch import stopwatch
from workseal.client import Client, Key

COLUMNS = (
    "Seconds",
    "An item",
    "The service's memory",
    "The command's",
    "Another's p99",
    "Longest",
)
_EPIC = 100
_PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    items: int
    seconds: float
    megabytes: tuple[float, float]  # The most that the service had, and any command.
    waits: list[float]  # Of the requests beside it.

    def cells(self) -> list[str]:
        p99 = quantiles(self.waits, n=100, method="inclusive")[-1]
        each = f"{self.seconds / self.items * 1000:.2f} ms"
        waits = (f"{p99:.2f} s", f"{max(self.waits):.2f} s")
        memory = (f"{each:.0f} MB" if each else "" for each in self.megabytes)
        return [f"{self.seconds:.0f}", each, *memory, *waits]


def costs(service: Service, items: int, tree: int) -> Iterator[tuple[str, Cost]]:
    """The tree that is deleted is a smaller import, which also shows how imports grow."""
    with service.new_workspace() as beside, service.new_workspace() as owner:
        with service.new_workspace() as cold:
            _import(service, cold, beside, min(3_000, tree))
        yield f"Import {tree:,} items", _import(service, owner, beside, tree)
        yield (
            "Delete that tree",
            of_command(service, owner, beside, tree, "delete", "top", "--recursive"),
        )
        yield "Undelete it", of_command(service, owner, beside, tree, "undelete", "top")
        yield from of_export(service, owner, tree)
        with service.new_workspace() as robbed:
            yield f"Withdraw {tree // 4:,} items", _withdraw(service, robbed, beside, tree // 4)
        with service.new_workspace() as large:
            yield f"Import {items:,} items", _import(service, large, beside, items)
            for name, move in (("Pause their root", "block"), ("Resume it", "resume")):
                yield name, of_command(service, large, beside, items, "advance", "top", move)


def of_export(service: Service, owner: Client, items: int) -> Iterator[tuple[str, Cost]]:
    """The requests beside these are in the same workspace."""
    file = str(service.home / "export.jsonl")
    yield "Export it", of_command(service, owner, owner, items, "export", file)
    yield "Verify that", of_command(service, owner, owner, items, "verify", file)


def of_command(service: Service, owner: Client, beside: Client, items: int, *words: str) -> Cost:
    return _cost(service, beside, items, lambda: _run(service, owner, *words))


def _import(service: Service, owner: Client, beside: Client, items: int) -> Cost:
    _write_backlog(file := service.home / "issues.jsonl", items)
    cost = of_command(service, owner, beside, items, "import", str(file))
    if (count := owner.items(first=1, count_total=True).total_count) != items:
        raise SystemExit(f"The import of {items} items made {count}.")
    return cost


def _withdraw(service: Service, owner: Client, beside: Client, items: int) -> Cost:
    key, since = Key.generate(), owner.workspace().seq
    owner.enroll_actor(key.did, "thief")
    with Client(owner.address.url, key=key) as thief:
        workload.load(thief, workload.make_graph(items))

    def withdraw() -> None:
        owner.revoke_actor("thief", reason="Stolen", compromised_since=since)
        while not owner.revocations("thief")[0].is_finished:
            time.sleep(0.5)

    return _cost(service, beside, items, withdraw)


def _cost(service: Service, beside: Client, items: int, work: Callable[[], float | None]) -> Cost:
    """Meanwhile `beside` reads and writes, in turn. `work` may give a command's megabytes."""
    waits, sizes, process = list[float](), list[int](), psutil.Process(service.pid)

    def ask() -> None:
        for request in (lambda: beside.ready(first=10), lambda: beside.create_item("Beside")):
            with stopwatch() as elapsed:
                request()
            waits.append(elapsed.seconds)

    ask()
    waits.clear()
    with (
        _repeating(ask),
        _repeating(lambda: sizes.append(process.memory_info().rss)),
        stopwatch() as whole,
    ):
        of_command = work()
    return Cost(items, whole.seconds, (max(sizes) / 1e6, of_command or 0), waits)


@contextmanager
def _repeating(job: Callable[[], None]) -> Iterator[None]:
    ended = Event()

    def repeat() -> None:
        job()
        while not ended.wait(_PAUSE_SECONDS):
            job()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            ended.set()
    running.result()


def _run(service: Service, owner: Client, *words: str) -> float:
    """Returns the most memory that the command had, in megabytes."""
    environment, most = service.command_environment(owner.address.workspace), 0
    with psutil.Popen([WORKSEAL, *words], env=environment, stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            most = max(most, command.memory_info().rss)
            time.sleep(_PAUSE_SECONDS)
    if command.returncode:
        raise SystemExit(f"`workseal {words[0]}` failed.")
    return most / 1e6


def _write_backlog(file: Path, size: int) -> None:
    """Beads' file for the drain's graph, in epics under one root. Each item has a comment."""
    with file.open("w", encoding="utf-8") as output:
        for n, (name, blockers) in enumerate(workload.make_graph(size).items()):
            epic = n - (n - 1) % _EPIC
            own_id = name if n else "top"
            edges = [(each, "blocks") for each in blockers if int(each[1:]) % _EPIC > 1]
            edges += [("top" if n == epic else f"t{epic}", "parent-child")] if n else []
            issue = {
                "id": own_id,
                "title": workload.title(n),
                "description": workload.BODY * 3,
                "status": "open",
                "created_at": "2026-01-01T00:00:00Z",
                "comments": [{"author": "ann", "text": workload.BODY}],
                "dependencies": [
                    {"issue_id": own_id, "depends_on_id": other, "type": kind}
                    for other, kind in edges
                ],
            }
            output.write(json.dumps(issue) + "\n")
