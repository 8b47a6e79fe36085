"""What `workseal run` adds to an item when its agents and its check take no time.

There is one worker, and each item is blocked by the one before. So nothing overlaps, and the time
from one landing to the next is all that one item takes. A reviewer needs some time to run
`workseal review`, so the agents time themselves, and their time is not counted as the runner's.
"""

import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from benchmarks.code_project import code_project, git_in, make_repository
from benchmarks.service import WORKSEAL, Service
from workseal.client import Home, NewDependency
from workseal.client.home import RUNNER
from workseal.runner.folders import RunFolder

COLUMNS = ("An item", "Its agents", "Bare git", "The runner adds", "Slowest item", "Start and end")
_RUN_SECONDS = 1_800


@dataclass
class Times:
    """In seconds."""

    items: list[float] = field(default_factory=list)
    agents: list[float] = field(default_factory=list)  # The part of each item's time.
    bare: list[float] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)  # Of each process, beyond its items' time.

    def cells(self) -> list[str]:
        whole, agents, bare = median(self.items), median(self.agents), median(self.bare)
        figures = whole, agents, bare, whole - agents - bare, max(self.items), median(self.rest)
        return [f"{seconds:.2f} s" for seconds in figures]


def in_turns(service: Service, items: int, rounds: int) -> tuple[dict[str, Times], list[str]]:
    """Return the times without and with a review, and the audit's faults."""
    found, faults = {"With no review": Times(), "With a review": Times()}, []
    for number in range(rounds + 1):
        for reviews, kept in enumerate(found.values()):
            times = kept if number else Times()  # The first round only warms up.
            faults += _run(service, items, reviews, times)
            times.bare += _bare_times(items)
    return found, faults


def _run(service: Service, items: int, reviews: int, times: Times) -> list[str]:
    ids = [f"t{n}" for n in range(items)]
    with code_project(service, reviews=reviews) as project:
        project.owner.create_items(
            [{"id": item_id, "title": f"Write {item_id}.txt"} for item_id in ids],
            [NewDependency(*pair) for pair in pairwise(ids)],
        )
        variables = service.command_environment(project.owner.address.workspace)
        start = time.perf_counter()
        subprocess.run(
            [WORKSEAL, "run", "--until-idle"],
            cwd=project.root,
            env=variables | {"WORKSEAL_ACTOR": RUNNER},
            stdout=subprocess.DEVNULL,
            timeout=_RUN_SECONDS,
            check=True,
        )
        whole = time.perf_counter() - start
        landed = [each.attribution.at for each in project.owner.events(kinds=["submission.landed"])]
        if faults := project.faults(ids):
            return faults
        folder = RunFolder.of(Home(service.home), project.owner.address.workspace)
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(landed)]
    times.items += gaps
    times.agents += [_agents_seconds(folder.logs_of(item_id)) for item_id in ids[1:]]
    times.rest.append(whole - mean(gaps) * items)
    return []


def _agents_seconds(logs: Path) -> float:
    printed = (log.read_text(encoding="utf-8").split() for log in logs.iterdir())
    return sum(float(words[-1]) - float(words[0]) for words in printed)


def _bare_times(items: int) -> Iterator[float]:
    """The floor: clone, commit, fetch, and a merge that moves the branch. Nothing is checked."""
    with TemporaryDirectory() as folder:
        root, clone = Path(folder, "project"), Path(folder, "clone")
        make_repository(root, "bare")
        here, there = git_in(root), git_in(clone)
        for n in range(items):
            start = time.perf_counter()
            here.run("clone", "--quiet", ".", str(clone))
            (clone / f"t{n}.txt").write_text(f"t{n}\n", encoding="utf-8")
            there.run("add", "--all")
            there.run("commit", "--message", f"Write t{n}.txt")
            here.run("fetch", str(clone), "HEAD")
            here.run("merge", "--no-ff", "--message", f"Land t{n}", "FETCH_HEAD")
            shutil.rmtree(clone)
            yield time.perf_counter() - start
