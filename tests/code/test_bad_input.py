"""Each mistake gets a clear answer, and loses nothing."""

import os
import shlex

import pytest
from support.repositories import CALC, QUICK, Folder

from workseal.repository import capped, processes

NEW = {"new.py": ""}
REPORT = '"$WORKSEAL_REPORT"'


@pytest.mark.parametrize("name", ["calc.py", "forgotten.py"])
def test_a_dirty_folder_is_not_submitted_unless_the_commit_is_named(project, graph_state, name):
    commit = project.start("a", NEW)
    project.work.git("config", "status.showUntrackedFiles", "no")
    project.work.write({name: "half done"})
    before = graph_state()

    assert name in project.run("dev", "submit", "a", status=1).err

    assert (graph_state(), project.work.git("for-each-ref", "refs/workseal")) == (before, "")
    project.run("dev", "submit", "a", "--commit", "HEAD")
    assert project.submission("a").commit == commit
    assert (project.work.path / name).read_text() == "half done"


def test_a_revision_must_name_a_commit_in_a_repository(project, graph_state, tmp_path):
    project.start("a", NEW)
    before = graph_state()

    for revision in ("nope", "f" * 40, "HEAD^{tree}", "--all", "^main", "main..HEAD", ""):
        refusal = project.run("dev", "submit", "a", f"--commit={revision}", status=1)
        assert "names no commit" in refusal.err, revision
    outside = project.run("dev", "submit", "a", folder=Folder(tmp_path), status=1)

    assert "not in a git repository" in outside.err
    assert graph_state() == before


def test_a_submitted_commit_outlives_the_rewriting_of_its_branch(project):
    commit = project.submit("a", NEW)
    project.work.git("commit", "-q", "--amend", "-m", "Rewritten")
    project.main.git("reflog", "expire", "--expire=now", "--all")
    project.main.git("gc", "-q", "--prune=now")

    project.check()
    project.approve("a")
    project.land()

    assert project.main.at("main^2") == commit


def test_a_commit_that_cannot_be_found_is_not_returned_and_stops_no_other(project):
    project.start("lost", NEW)
    project.dev.submit("lost", "f" * 40)
    project.submit("found", NEW)

    assert "is not in this repository" in project.check(status=1).out

    assert (project.state("lost"), project.submission("lost").checks) == ("REVIEW", ())
    assert project.submission("found").missing_checks == ()


@pytest.mark.parametrize(
    ("code", "said"), [({"target": "trunk"}, "no branch trunk"), ({"remote": "up"}, "no remote up")]
)
def test_a_missing_branch_or_remote_is_named(project, graph_state, code, said):
    project.submit("a", NEW)
    project.configure(**code)
    before = graph_state()

    assert said in project.check(status=1).err
    assert said in project.land(status=1).err
    assert graph_state() == before


def test_a_commit_that_changes_nothing_or_shares_no_history_is_returned(project):
    project.submit("empty", {})
    project.start("old", {})
    project.run("dev", "submit", "old", "--commit", "main")
    project.start("alien", NEW)
    orphan = project.work.git("commit-tree", "-m", "Alone", "HEAD^{tree}")
    project.run("dev", "submit", "alien", "--commit", orphan)

    project.check(status=1)

    reasons = [project.submission(name).return_reason for name in ("empty", "old", "alien")]
    assert reasons == ["NOTHING_TO_LAND", "NOTHING_TO_LAND", "CONFLICT"]


def test_work_that_is_on_the_target_already_is_told_its_way_out(project):
    project.submit("a", NEW)
    project.main.git("merge", "-q", "--ff-only", project.work.at("HEAD"))

    assert "`workseal waive a -m REASON`" in project.check(status=1).out

    project.run("pat", "waive", "a", "-m", "It was pushed by hand.")
    project.dev.claim_item("a")
    project.run("dev", "submit", "a", "--no-commit")
    project.run("critic", "review", "a", "--approve", "-m", "It is there.")
    project.run("critic", "done", "a")
    assert project.state("a") == "DONE"


def test_odd_file_names_are_only_names(project):
    names = [
        "-rf",
        "a b",
        "tests/line\nbreak.py",
        os.fsdecode(b"tests/\xff"),
        ":(glob)*",
        "\x1b[2J",
    ]
    project.ready({"a": dict.fromkeys(names, "x = 1\n")})

    project.land()

    listed = {*names} - {os.fsdecode(b"tests/\xff")} | {"tests/\\xff"}
    assert set(project.submission("a").files) == listed
    assert all((project.main.path / name).exists() for name in names)
    assert "\x1b" not in project.run("dev", "show", "a").out
    for name in names:
        assert "Landed as" in project.run("critic", "trace", "--", name).out
        assert "Landed as" in project.run("critic", "trace", "--", f"{name}:1").out


def test_a_title_adds_no_trailer(project):
    project.owner.create_item("Fix\u2028\u2028Workseal-Item: other", id="a")
    project.ready({"a": NEW})

    project.land()

    assert project.main.landed() == ["a"]


def test_a_test_file_that_is_too_costly_to_read_needs_a_person(project, monkeypatch):
    monkeypatch.setattr(capped, "CPU_SECONDS", 1)
    large = "// A long comment.\n" * 1_000 + "it.only('a', () => {});\n"
    project.submit("a", {"tests/a.test.js": large, "tests/b.test.js": '"' + '\\"' * 500_000})

    project.check()

    read, unread = project.submission("a").concerns
    assert "a.test.js it adds a hook" in read
    assert "b.test.js it makes a change that takes too much time" in unread


def test_a_huge_change_is_recorded_in_part(project):
    project.submit("a", {f"many/{number}": "line\n" * 20 for number in range(1100)})

    project.check()

    assert (len(project.submission("a").files), project.submission("a").file_count) == (1000, 1100)


@pytest.mark.parametrize(
    ("run", "said"),
    [
        (f"echo '<testsuite><testcase' > {REPORT}", "not well-formed"),
        (f"truncate -s 8G {REPORT}", "larger than 32 MiB"),
        (f"mkfifo {REPORT}", "not a regular file"),
        (f"{QUICK}; mv {REPORT} real.xml; ln -s $PWD/real.xml {REPORT}", "not a regular file"),
        ("yes", "printed more than"),
        (r"printf 'a\0b\377'; exit 3", "a\ufffdb\ufffd"),
    ],
    ids=["malformed", "huge", "pipe", "link", "endless", "binary"],
)
def test_a_check_that_misbehaves_fails_and_says_how(project, monkeypatch, run, said):
    monkeypatch.setattr(processes, "MAX_OUTPUT_BYTES", 4 * 2**20)
    project.configure(run)
    project.submit("a", NEW)

    project.check(status=1)

    [check] = project.submission("a").checks
    assert said in check.output
    assert len(check.output) <= 16_000


def test_a_failed_setup_fails_the_check_and_says_if_the_base_fails_too(project):
    project.configure(check={"setup": "test ! -e new.py"})
    project.submit("own", NEW)
    project.check(status=1)
    project.configure(check={"setup": "false"})
    project.submit("shared", NEW)
    project.check(status=1)

    own, shared = (project.submission(name).checks[0].output for name in ("own", "shared"))
    assert own == "The check's setup failed."
    assert "merge base too" in shared


def test_git_runs_nothing_that_a_submission_chose(project, tmp_path):
    touch = f"touch {shlex.quote(str(marker := tmp_path / 'ran'))}"
    hooks = ("post-merge", "post-checkout", "reference-transaction", "post-index-change")
    project.main.commit({"shared.txt": "1\n2\n3\n4\n5\n"})
    files = {f".hooks/{name}": f"#!/bin/sh\n{touch}\n" for name in hooks}
    project.start("a", files | {".gitattributes": "* filter=x=y merge=x diff=x\n"})
    for name in files:
        (project.work.path / name).chmod(0o755)
    commit = project.work.commit({"shared.txt": "one\n2\n3\n4\n5\n", "calc.py": f"{CALC}#\n"})
    project.main.commit({"shared.txt": "1\n2\n3\n4\nfive\n"})
    project.main.git("replace", commit, "main")
    project.main.git("config", "core.hooksPath", ".hooks")
    for key in ("filter.x=y.smudge", "filter.x=y.clean", "merge.x.driver", "diff.x.textconv"):
        project.main.git("config", key, f"{touch}; cat")
    for key in ("core.fsmonitor", "diff.external"):
        project.main.git("config", key, touch)

    project.run("dev", "submit", "a", "--commit", commit)
    project.check()
    project.approve("a")
    project.land()
    project.run("critic", "trace", "shared.txt:1")

    assert (project.main.path / "shared.txt").read_text() == "one\n2\n3\n4\nfive\n"
    assert not marker.exists()
    project.main.git("checkout", "-q", "--detach")
    assert marker.exists()  # Git would have run them.
