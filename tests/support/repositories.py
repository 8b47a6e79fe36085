"""A tiny project in a real git repository, and a team that works on it from the command line."""

import json
import os
import shlex
import subprocess
import sys

import pytest

_TRIAL = "bwrap --unshare-all --ro-bind /usr /usr --proc /proc --symlink usr/lib /lib"
_TRIAL += " --symlink usr/lib64 /lib64 /usr/bin/true"
HAS_SANDBOX = subprocess.run(_TRIAL, shell=True, capture_output=True).returncode == 0
NO_SANDBOX = "bubblewrap is not installed, or can't run here"
needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason=NO_SANDBOX)

PYTHON = shlex.quote(sys.executable)
QUICK = f"{PYTHON} -S check.py"
PYTEST = f'{PYTHON} -m pytest -q --junitxml="$WORKSEAL_REPORT"'

# A test runner that starts in a few milliseconds.
RUNNER = """\
import os, sys

cases = []
for file in sorted(name for name in os.listdir("tests") if name.startswith("test_")):
    exec(open(f"tests/{file}").read(), names := {})
    for name in [name for name in names if name.startswith("test_")]:
        try:
            outcome = "<skipped/>" if names[name]() == "skip" else ""
        except Exception as error:
            print(name, "raised", repr(error))
            outcome = "<failure/>"
        cases.append(f'<testcase classname="{file[:-3]}" name="{name}">{outcome}</testcase>')
open(os.environ["WORKSEAL_REPORT"], "w").write(f"<testsuite>{''.join(cases)}</testsuite>")
sys.exit("<failure/>" in "".join(cases))
"""
CALC = "def add(a, b):\n    return a + b\n\n\ndef double(a):\n    return 2 * a\n"
BROKEN = CALC.replace("a + b", "a - b")
TESTS = """\
from calc import add, double


def test_add():
    assert add(2, 3) == 5


def test_double():
    assert double(4) == 8
"""
FILES = {"check.py": RUNNER, "calc.py": CALC, "tests/test_calc.py": TESTS, ".gitignore": "*.log\n"}


def workflow(run=QUICK, *, check=(), **code):
    """JSON is YAML too."""
    tests = {"run": run, "report": "junit", "timeout_seconds": 120} | dict(check)
    usual = {"target": "main", "checks": ["tests"], "reviews": 1, "protected": ["tests/**"]}
    return json.dumps(
        {
            "code": usual | code,
            "checks": {"tests": {key: value for key, value in tests.items() if value is not None}},
            "work_item_schemas": {"default": {"code": "required"}, "research": {}},
        }
    )


class Folder:
    """A checkout, or a bare repository, as its user drives it."""

    def __init__(self, path):
        self.path = path

    @classmethod
    def made(cls, path, files=FILES, *options):
        path.mkdir()
        folder = cls(path)
        folder.git("init", "-q", "-b", "main", *options)
        folder.commit(files)
        return folder

    def git(self, *arguments):
        variables = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        variables |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *arguments]
        done = subprocess.run(command, cwd=self.path, env=variables, capture_output=True)
        assert done.returncode == 0, done.stderr
        return os.fsdecode(done.stdout).strip()

    def write(self, files):
        """None deletes a file."""
        for name, text in files.items():
            path = self.path / name
            if text is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)

    def commit(self, files, message="Work"):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.at("HEAD")

    def at(self, revision):
        return self.git("rev-parse", revision)

    def landed(self):
        """The items that main's first-parent line names, oldest first."""
        trailers = "--format=%(trailers:key=Workseal-Item,valueonly)"
        return self.git("log", "--first-parent", "--reverse", trailers, "main").split()


class Project:
    """`main` has the target checked out, and `work` is the author's linked worktree.

    The actors are the agents `dev` and `critic`, the host `ci` and the person `pat`.
    """

    def __init__(self, root, workseal, clients, monkeypatch, files=FILES):
        self._workseal, self._monkeypatch = workseal, monkeypatch
        self.owner, self.dev, self.critic, self.ci, self.pat = clients
        self.root, self.main = root, Folder.made(root / "main", files)
        self.main.git("worktree", "add", "-q", "--detach", str(root / "work"))
        self.work = Folder(root / "work")

    def configure(self, *arguments, **options):
        self.owner.configure(workflow(*arguments, **options))

    def run(self, actor, *arguments, folder=None, **options):
        folder = folder or (self.work if actor == "dev" else self.main)
        self._monkeypatch.chdir(folder.path)
        return self._workseal("--as", actor, *arguments, **options)

    def start(self, item_id, files, *, base="main"):
        """Claim an item, making it if need be, and commit some work for it."""
        if self.owner.item(item_id) is None:
            self.owner.create_item(f"Do {item_id}", id=item_id)
        self.dev.claim_item(item_id)
        self.work.git("checkout", "-q", "--detach", base)
        return self.work.commit(files, f"Work on {item_id}")

    def submit(self, item_id, files, **options):
        commit = self.start(item_id, files, **options)
        self.run("dev", "submit", item_id)
        return commit

    def approve(self, item_id, by="critic"):
        commit = self.submission(item_id).commit
        self.run(by, "review", item_id, "--approve", "--commit", commit, "-m", "I read it.")

    def ready(self, changes, **options):
        """Take each item through its check and its review. Gives their commits."""
        commits = [self.submit(item_id, files, **options) for item_id, files in changes.items()]
        self.check()
        for item_id in changes:
            self.approve(item_id)
        return commits

    def check(self, *arguments, **options):
        return self.run("ci", "check", *arguments, **options)

    def land(self, *arguments, **options):
        return self.run("ci", "land", *arguments, **options)

    def submission(self, item_id):
        return self.owner.item_code(item_id).submission

    def obstacles(self, item_id):
        return [obstacle.code for obstacle in self.submission(item_id).obstacles]

    def state(self, item_id):
        item = self.owner.item(item_id)
        return item.outcome or item.role

    def verify(self, **options):
        return self.run("operator", "verify", "--repo", self.main.path, **options)

    def add_remote(self):
        """Make `origin` the target's home, and give the author a clone that shares nothing else."""
        self.main.git("clone", "-q", "--bare", "--no-local", ".", str(self.root / "origin.git"))
        self.main.git("remote", "add", "origin", str(self.root / "origin.git"))
        self.main.git("clone", "-q", str(self.root / "origin.git"), str(self.root / "clone"))
        self.work = Folder(self.root / "clone")
        self.configure(remote="origin")
        return Folder(self.root / "origin.git")
