"""How often the merge queue runs the check for each landed item, when 1 submission in 10 is bad.

A bad one passes by itself, and fails only when merged with the target. One that fails by itself
never reaches the queue.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.code_project import CodeProject, code_project, commit, git_in
from benchmarks.service import Service
from workseal.client import Client, Key
from workseal.repository.bench import open_bench
from workseal.repository.checker import check
from workseal.repository.lander import Lander
from workseal.repository.submitting import submit

COLUMNS = ("Runs to land", "For each landed item", "With each submission's own check")
_ONE_IN = 10


@dataclass(frozen=True)
class Runs:
    landed: int
    checking: int
    landing: int
    faults: Sequence[str] = ()

    def cells(self) -> list[str]:
        shares = self.landing / self.landed, (self.checking + self.landing) / self.landed
        return [str(self.landing), *(f"{share:.2f}" for share in shares)]


def measure(service: Service, submissions: int, seed: int) -> dict[str, Runs]:
    ids = [f"t{n}" for n in range(submissions)]
    bad = random.Random(seed).sample(ids, submissions // _ONE_IN)
    return {
        "The merge queue": _runs(service, ids, bad, [ids]),
        "One at a time": _runs(service, ids, bad, [[item_id] for item_id in ids]),
        "The floor": _floor(len(ids), len(bad)),
    }


def _floor(submissions: int, bad: int) -> Runs:
    """A run says pass or fail, so it can at best halve the ways of choosing the bad ones."""
    ways = math.comb(submissions, bad)
    return Runs(submissions - bad, submissions, math.ceil(math.log2(ways)))


def _runs(service: Service, ids: list[str], bad: list[str], groups: list[list[str]]) -> Runs:
    """Check all, and then land each group in turn. As in the runner, results are remembered."""
    said: list[str] = []

    def count() -> int:
        return sum(line.startswith("Running the check") for line in said)

    with code_project(service, reviews=0) as project:
        _submit(project, ids)
        with open_bench(project.host, project.root, secrets=[], say=said.append) as bench:
            failed = [each for each in check(bench) if each.status != "PASSED"]
            checking = count()
            commit(project.root, {"forbidden": "".join(f"{item_id}.txt\n" for item_id in bad)})
            for group in groups:
                list(Lander(bench, group).land())
        good = [item_id for item_id in ids if item_id not in bad]
        faults = [f"{each.item_id} did not pass by itself" for each in failed]
        return Runs(len(good), checking, count() - checking, faults + project.faults(good, bad))


def _submit(project: CodeProject, ids: list[str]) -> None:
    owner, git, key = project.owner, git_in(project.root), Key.generate()
    owner.enroll_actor(key.did, "author", max_concurrent_tasks=len(ids))
    owner.create_items([{"id": item_id, "title": f"Write {item_id}.txt"} for item_id in ids])
    with Client(owner.address.url, key=key) as author:
        for item_id in ids:
            author.claim_item(item_id)
            git.run("switch", "--detach", "main")
            work = commit(project.root, {f"{item_id}.txt": f"{item_id}\n"})
            submit(author, item_id, project.root, revision=work)
    git.run("switch", "main")
