"""From a claim to a landing, and each way in which "done" used to be false."""

import json

import pytest
from support.repositories import BROKEN, CALC, PYTEST, TESTS

from workseal.evidence.envelopes import read_envelope, result_in
from workseal.identity.envelopes import signer_of

TRIPLE = {"calc.py": f"{CALC}\n\ndef triple(a):\n    return 3 * a\n"}
TRIPLE_TESTED = TRIPLE | {
    "tests/test_calc.py": TESTS.replace("add, double", "add, double, triple")
    + "\n\ndef test_triple():\n    assert triple(2) == 6\n"
}


def test_work_is_checked_reviewed_landed_and_traced(project):
    before = project.main.at("main")
    commit = project.start("a", TRIPLE_TESTED)
    project.dev.write_note("a", "Three is enough.")

    assert commit in project.run("dev", "submit", "a").out
    assert project.obstacles("a") == ["CHECKS_MISSING", "APPROVAL_MISSING"]
    assert "passed" in project.check().out
    project.run("critic", "review", "a", "--approve", "--commit", commit[:9], "-m", "Reads well.")
    assert "ready for `workseal land`" in project.run("dev", "show", "a").out
    assert "landed" in project.land().out

    assert project.state("a") == "DONE"
    assert project.main.git("log", "-1", "--format=%P %an %cn") == f"{before} {commit} dev ci"
    assert project.main.landed() == ["a"]
    assert "triple" in (project.main.path / "calc.py").read_text()
    assert project.main.git("status", "--porcelain") == ""
    for place in (commit, "main", "calc.py", "calc.py:10"):
        traced = project.run("critic", "trace", place).out
        for part in (
            "by dev",
            "The check `tests` passed",
            "Reads well.",
            "Landed as",
            "Three is enough.",
        ):
            assert part in traced, place
    assert "No item is behind it" in project.run("critic", "trace", "calc.py:1").out
    assert "1 commit since" in project.verify().out
    assert "had landed already" in project.land("a").out
    assert project.main.landed() == ["a"]


def test_the_envelopes_are_the_hosts_word_about_the_commit_and_the_tip(project):
    [commit] = project.ready({"a": TRIPLE})
    project.land()

    printed = project.run("critic", "envelopes", "a").out.splitlines()

    assert [signer_of(read_envelope(text)) for text in printed] == [project.ci.key.did] * 2
    results = [result_in(text) for text in printed]
    assert [result.commit for result in results] == [commit, project.main.at("main")]
    assert {(each.passed, each.total, each.sandboxed) for each in results} == {(True, 2, True)}
    assert project.run("critic", "envelopes", "a", "--json").json == [*map(json.loads, printed)]


def test_honest_work_needs_no_person_though_it_adds_tests_and_is_behind(project):
    project.configure(PYTEST)
    start = project.main.at("main")
    other = {"text.py": "WORD = 'a'\n", "tests/test_text.py": "def test_word():\n    assert 'a'\n"}
    project.ready({"first": other})
    project.land()

    project.ready({"late": TRIPLE_TESTED}, base=start)
    project.land()

    assert project.submission("late").concerns == ()
    assert project.main.landed() == ["first", "late"]


def test_a_projects_first_tests_need_no_person(project):
    project.main.commit({"tests/test_calc.py": None, "tests/README": "To come"})

    project.ready({"a": {"tests/test_calc.py": TESTS}})

    assert project.obstacles("a") == []


def test_failing_tests_return_the_item_whatever_its_author_says(project, refuses):
    before = project.main.at("main")
    project.start("a", {"calc.py": BROKEN})
    project.dev.write_note("a", ".", key="evidence")
    with refuses("COMMIT_REQUIRED", "NOT_LANDED"):
        project.dev.advance("a", "COMPLETE")
    project.run("dev", "submit", "a")
    project.approve("a")

    assert "test_calc.test_add" in project.check(status=1).out

    assert project.state("a") == "WORK"
    assert "test_calc.test_add" in project.run("dev", "brief", "a").out
    assert "Nothing to land" in project.land().out
    assert project.main.at("main") == before


def test_a_review_that_says_no_keeps_it_off_the_target(project):
    commit = project.submit("a", TRIPLE)
    project.check()

    no = ("--request-changes", "--commit", commit, "-m", "REJECTED. DO NOT MERGE")
    project.run("critic", "review", "a", *no)

    assert "no open submission" in project.land("a", status=1).err
    assert (project.state("a"), project.main.landed()) == ("WORK", [])
    assert "REJECTED. DO NOT MERGE" in project.run("dev", "show", "a").out


def test_what_lands_is_the_commit_that_was_reviewed_and_not_its_branch(project):
    [commit] = project.ready({"a": TRIPLE})
    project.work.git("switch", "-q", "-c", "feature")
    project.work.commit({"calc.py": BROKEN})

    project.land()

    assert project.main.at("main^2") == commit
    assert (project.main.path / "calc.py").read_text() == TRIPLE["calc.py"]


def test_a_pass_and_an_approval_do_not_survive_a_new_commit(project, graph_state):
    [old] = project.ready({"a": TRIPLE})
    project.pat.advance("a", "RETURN")
    project.submit("a", {"calc.py": BROKEN}, base=old)
    before = graph_state()

    stale = project.run("critic", "review", "a", "--approve", "--commit", old, "-m", "Ok", status=1)
    unseen = project.run("critic", "review", "a", "--approve", "-m", "Ok", status=1)
    held = project.land("a", status=1).out

    assert ("STALE_COMMIT" in stale.err, "COMMIT_REQUIRED" in unseen.err) == (True, True)
    assert ("CHECKS_MISSING" in held, "APPROVAL_MISSING" in held) == (True, True)
    assert (graph_state(), project.main.landed()) == (before, [])


def test_saying_that_it_is_merged_completes_nothing(project):
    project.ready({"a": TRIPLE})

    assert "NOT_LANDED" in project.run("pat", "done", "a", status=1).err
    assert project.state("a") == "REVIEW"


@pytest.mark.parametrize("command", ["check", "land"])
@pytest.mark.parametrize("actor", ["dev", "pat"])
def test_only_a_host_checks_and_lands(project, graph_state, command, actor):
    project.submit("a", TRIPLE)
    before = graph_state()

    assert "FORBIDDEN" in project.run(actor, command, status=1).err
    assert graph_state() == before


def test_a_waived_item_and_one_with_no_code_need_no_commit(project):
    project.owner.create_item("Think", id="idea", type="research")
    project.owner.create_item("Already so", id="moot")
    project.dev.claim_item("idea")

    assert project.run("dev", "submit", "idea", "--json").json["commit"] is None
    assert "FORBIDDEN" in project.run("dev", "waive", "moot", "-m", "Trust me", status=1).err
    project.run("pat", "waive", "moot", "-m", "Fixed upstream")

    assert "Fixed upstream" in project.run("dev", "show", "moot").out
    assert not project.owner.item_code("moot").needs_commit


def test_a_workspace_with_no_code_needs_no_git(workseal, owner, tmp_path, monkeypatch):
    owner.create_item("Plain", id="a")
    owner.claim_item("a")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))

    assert "no `code:`" in workseal("submit", "a", "--commit", "HEAD", status=1).err
    assert "no `code:`" in workseal("land", status=1).err
    workseal("submit", "a")

    assert owner.item("a").role == "REVIEW"
    assert "ubmission" not in workseal("show", "a").out
