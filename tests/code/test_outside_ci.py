"""Results that come from outside CI, and checks that run with no sandbox."""

import shutil

import pytest
from support.repositories import BROKEN, TESTS

from workseal.identity.proofs import sign_token

PASSING = '<testsuite><testcase classname="t" name="one"/></testsuite>'
FAILING = '<testsuite><testcase classname="t" name="one"><failure/></testcase></testsuite>'


def report(project, commit, *more, junit=PASSING, actor="ci", **options):
    line = ("report", "a", "passed", "--commit", commit, "--check", "tests", "--junit", "-")
    return project.run(actor, *line, *more, stdin=junit.encode(), **options)


@pytest.mark.parametrize("with_token", [False, True])
def test_a_reported_pass_is_inspected_and_lands(project, with_token):
    commit = project.submit("a", {"new.py": ""})
    token = ("--token", sign_token(project.ci.key, project.ci.address.url))

    report(project, commit, *token * with_token)
    project.approve("a")
    project.land()

    assert (project.state("a"), project.submission("a").files) == ("DONE", ("new.py",))


def test_a_reported_pass_does_not_let_weakened_tests_by(project):
    commit = project.submit(
        "a", {"calc.py": BROKEN, "tests/test_calc.py": TESTS.replace("5", "-1")}
    )
    report(project, commit)
    project.approve("a")

    assert "alters what the tests demand" in project.land(status=1).out
    assert project.main.landed() == []


def test_a_report_counts_for_more_than_the_word_passed(project):
    commit = project.submit("a", {"new.py": ""})

    assert "t.one" in report(project, commit, junit=FAILING, status=1).out
    assert project.state("a") == "WORK"


def test_a_wrong_report_writes_nothing(project, graph_state):
    commit = project.submit("a", {"new.py": ""})
    line = ("report", "a", "passed", "--commit", commit, "--check")
    before = graph_state()

    assert "FORBIDDEN" in report(project, commit, actor="dev", status=1).err
    assert "STALE_COMMIT" in report(project, "main", status=1).err
    assert "not well-formed" in report(project, commit, junit="3 passed", status=1).err
    assert "It has: tests" in project.run("ci", *line, "lint", status=1).err
    assert "--junit" in project.run("ci", *line, "tests", status=2).err
    assert "can't be read" in project.run("ci", *line, "tests", "--junit", "none", status=1).err
    assert graph_state() == before


def test_the_client_reports_without_making_an_envelope(project):
    commit = project.submit("a", {"new.py": ""})

    submission = project.ci.report_check("a", commit, "tests", passed=True, junit=PASSING)

    assert [(check.passed, check.total_tests) for check in submission.checks] == [(True, 1)]
    assert project.owner.item_submissions("a") == project.owner.submissions(commit)


def test_with_no_sandbox_a_check_runs_only_when_told_to(project, monkeypatch, graph_state):
    project.submit("a", {"new.py": ""})
    (programs := project.root / "bin").mkdir()
    for name in ("git", "rm"):
        (programs / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(programs))
    before = graph_state()

    assert "apt install bubblewrap" in project.check(status=1).err
    assert graph_state() == before
    project.check("--no-sandbox")

    assert project.submission("a").checks[0].sandboxed is False
    assert "with no sandbox" in project.run("dev", "show", "a").out
