"""`land` is ended at each of its steps, with no chance to tidy up, and run again."""

import os
import subprocess
import sys
import tempfile

import pytest

# Runs `workseal land`, and kills itself just before or after the nth call of one method.
DYING = """
import os, signal, sys
from workseal.cli.main import main
from workseal.client import Client
from workseal.repository.repository import Repository
from workseal.repository.runs import CheckRunner
from workseal.repository.scratch import Scratch

when, step, nth = sys.argv[1].split()
owner, name = step.split(".")
real, calls = getattr(globals()[owner], name), []

def dying(*arguments, **options):
    calls.append(step)
    if len(calls) < int(nth):
        return real(*arguments, **options)
    if when == "after":
        real(*arguments, **options)
    os.kill(os.getpid(), signal.SIGKILL)

setattr(globals()[owner], name, dying)
sys.argv = ["workseal", "land", "--as", "ci"]
main()
"""
STEPS = [
    "after Scratch.commit 1",
    "after CheckRunner.run 1",
    "after Scratch.hand_over 1",
    "after Client.begin_landing 1",
    "after Repository.move_target 1",
    "after Client.finish_landing 1",
    "before Client.return_submission 1",
    "after Client.return_submission 1",
    "after Client.begin_landing 2",
    "after Repository.move_target 2",
]
THROUGH_A_REMOTE = STEPS[3:6]
GUARD = "import os\n\ndef test_no_b():\n    assert not os.path.exists('b')\n"


def die(project, step):
    variables = os.environ | {"TMPDIR": str(project.root)}
    command = [sys.executable, "-c", DYING, step]
    done = subprocess.run(command, cwd=project.main.path, env=variables, capture_output=True)
    assert done.returncode == -9, done.stderr


@pytest.mark.parametrize(
    ("step", "is_remote"),
    [*((step, False) for step in STEPS), *((step, True) for step in THROUGH_A_REMOTE)],
)
def test_each_item_lands_once_and_the_graph_agrees_with_git(project, step, is_remote):
    target = project.add_remote() if is_remote else project.main
    project.ready({"a": {"tests/test_guard.py": GUARD}, "b": {"b": ""}, "c": {"c": ""}})

    die(project, step)
    project.land(status=int(project.state("b") == "REVIEW"))

    assert target.landed() == ["a", "c"]
    assert [project.state(name) for name in "abc"] == ["DONE", "WORK", "DONE"]
    merges = [project.submission(name).merge_commit for name in "ac"]
    assert merges == [target.at("main^"), target.at("main")]
    assert not project.owner.landings("BEGUN")
    assert project.main.git("status", "--porcelain") == ""
    project.verify()


def test_the_next_run_removes_the_folders_of_one_that_was_killed(project, monkeypatch):
    project.ready({"a": {"a": ""}})
    die(project, "after Scratch.commit 1")
    assert list(project.root.glob("workseal-*"))
    monkeypatch.setattr(tempfile, "tempdir", str(project.root))

    project.land()

    assert not list(project.root.glob("workseal-*"))


def test_a_push_that_outlives_its_lander_is_found(project):
    project.ready({"a": {"a": ""}})
    die(project, "after Client.begin_landing 1")
    [landing] = project.owner.landings("BEGUN")
    project.ci.abandon_landing(landing.id)
    project.main.git("merge", "-q", "--ff-only", landing.tip)

    project.land()

    assert (project.state("a"), project.main.at("main")) == ("DONE", landing.tip)
    project.verify()


def test_a_check_after_a_crash_does_not_return_what_has_landed(project):
    project.ready({"a": {"a": ""}})
    die(project, "after Repository.move_target 1")

    project.check("a")

    assert project.state("a") == "DONE"
