"""A git repository and its workspace, whose agents and check take no time."""

import json
import subprocess
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.service import Service
from workseal.client import Client, Home
from workseal.client.home import RUNNER
from workseal.repository.git import Git

FILE_COUNT = 200

# A worker writes one file. A reviewer can only approve through Workseal, so it runs the command.
# Each prints the time as it begins and as it ends.
_AGENT = """\
date +%s.%N
if [ "$WORKSEAL_ROLE" = worker ]; then echo "$WORKSEAL_ITEM" >"$WORKSEAL_ITEM.txt"
else workseal review "$WORKSEAL_ITEM" --approve --commit "$WORKSEAL_COMMIT" -m Right >/dev/null
fi
date +%s.%N
"""
# Its one test fails if the checkout has a file that `forbidden` lists.
_CHECK = """\
failure=
while read -r name; do [ ! -e "$name" ] || failure='<failure/>'; done <forbidden
echo "<testsuite><testcase name='files'>$failure</testcase></testsuite>" >"$WORKSEAL_REPORT"
[ -z "$failure" ]
"""
_AUTHOR = {"user.name": "Benchmark", "user.email": "benchmark@workseal.invalid"}


@dataclass(frozen=True)
class CodeProject:
    root: Path
    owner: Client
    host: Client

    def faults(self, good: Collection[str], bad: Collection[str] = ()) -> list[str]:
        """Check in git and in the graph that each good item landed once, and no bad one did."""
        git = git_in(self.root)
        trailers = "--format=%(trailers:key=Workseal-Item,valueonly)"
        merged = git.text("log", "--first-parent", trailers, "main").split()
        files = git.text("ls-tree", "--name-only", "main").split()
        found = []
        for item_id in (*good, *bad):
            last = self.owner.item_code(item_id).submission
            state = last.state if last else None
            seen = merged.count(item_id), f"{item_id}.txt" in files, state
            if seen != ((1, True, "LANDED") if item_id in good else (0, False, "RETURNED")):
                found.append(f"{item_id} was merged {seen[0]} times, and its submission is {state}")
        return found


def git_in(folder: Path) -> Git:
    return Git(folder, Git.unconfigured(folder).variables, _AUTHOR)


def commit(root: Path, files: Mapping[str, str]) -> str:
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    git = git_in(root)
    git.run("add", "--all")
    git.run("commit", "--message", "Change some files")
    return git.text("rev-parse", "HEAD")


def make_repository(root: Path, workspace: str) -> None:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", root], check=True)
    settings = f'workspace = "{workspace}"\n[run]\nworkers = 1\nagent = ["sh", "agent.sh"]\n'
    ours = {"workseal.toml": settings, "agent.sh": _AGENT, "check.sh": _CHECK, "forbidden": ""}
    commit(root, ours | {f"src/m{n}.py": f"VALUE = {n}\n" * 100 for n in range(FILE_COUNT)})


@contextmanager
def code_project(service: Service, *, reviews: int) -> Iterator[CodeProject]:
    workflow = {
        "code": {"target": "main", "reviews": reviews},
        "checks": {"tests": {"run": "sh check.sh", "report": "junit"}},
        "work_item_schemas": {"default": {"code": "required"}},
    }
    key = Home(service.home).ensure_key(RUNNER)
    with (
        TemporaryDirectory() as folder,
        service.new_workspace(json.dumps(workflow)) as owner,
        Client(owner.address.url, key=key) as host,
    ):
        owner.enroll_actor(key.did, RUNNER, kind="HOST", access="MAINTAIN")
        make_repository(root := Path(folder, "project"), owner.address.workspace)
        yield CodeProject(root, owner, host)
