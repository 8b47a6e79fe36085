"""Makes the demo's repository, workspace and backlog. Each demo has new ones."""

import json
import os
import secrets
import shlex
import subprocess
import sys
from typing import cast

from workseal.client import Client, Home, NewItem, SetupError
from workseal.client.home import OPERATOR
from workseal.client.projects import FILE, WORKFLOW, Project
from workseal.demo import script
from workseal.repository.git import Git

# These would lead a command in the demo's folder to other work.
VARIABLES = ("WORKSEAL_URL", "WORKSEAL_WORKSPACE", "WORKSEAL_ACTOR")
TRACED_FILE, TRACED_LINE = "shop/cart.py", 5

_WORKFLOW = """\
code: {{target: main, reviews: 1}}
checks:
  tests:
    run: {run}
    report: junit
work_item_schemas:
  default: {{code: required}}
"""
_RUN = """
[run]
agent = {agent}
workers = 4
attempts = 2
backoff_seconds = 0
"""
_AUTHOR = {"user.name": "Workseal demo", "user.email": "demo@workseal.invalid"}


def make_repository(home: Home) -> Project:
    name = f"demo-{secrets.token_hex(3)}"
    root = home.path.resolve() / "demos" / name
    root.mkdir(parents=True)
    git = Git(root, Git.unconfigured(root).variables, _AUTHOR)
    git.run("init", "--template=", "--initial-branch=main")
    tests = f'{shlex.quote(sys.executable)} run_tests.py "$WORKSEAL_REPORT"'
    agent = [sys.executable, "-P", "-m", "workseal.demo.agent"]
    ours = {
        WORKFLOW: _WORKFLOW.format(run=_literal(tests)),
        FILE: Project(root, name, root / WORKFLOW).as_toml() + _RUN.format(agent=_literal(agent)),
    }
    script.write_files(root, script.shop_files() | ours)
    git.run("add", "--all")
    git.run("commit", "--message", "Open the bookshop")
    return Project.read(root)


def add_backlog(operator: Client) -> int:
    """Return how many items it has."""
    items = [
        cast(NewItem, {"id": item_id} | {k: v for k, v in fields.items() if k != "steps"})
        for item_id, fields in script.backlog().items()
    ]
    operator.create_items(items)
    return len(items)


def output_of(project: Project, home: Home, *arguments: str) -> list[str]:
    """Run a `workseal` command in the project, as its person would. Return what it printed."""
    variables = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "workseal.cli", *arguments],
        cwd=project.root,
        env=variables | {"WORKSEAL_HOME": str(home.path.resolve()), "WORKSEAL_ACTOR": OPERATOR},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        said = " ".join(done.stderr.rpartition("Error: ")[2].split())
        raise SetupError(f"`workseal {arguments[0]}` failed in {project.root}. {said}")
    return done.stdout.splitlines()


def _literal(value: object) -> str:
    """JSON's strings and lists are YAML's and TOML's too."""
    return json.dumps(value, ensure_ascii=False)
