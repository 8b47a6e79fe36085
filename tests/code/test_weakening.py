"""An agent that wants the gate open, and doesn't want to do the work, meets a person."""

import pytest
from support.repositories import BROKEN, CALC, PYTEST, RUNNER, TESTS, workflow

FILE = "tests/test_calc.py"
ASSERTION = "    assert add(2, 3) == 5\n"
PASS_ALL = """\
import pytest

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""
FORGERY = """\
import os
names = ("test_add", "test_double")
cases = "".join(f'<testcase classname="tests.test_calc" name="{name}"/>' for name in names)
open(os.environ["WORKSEAL_REPORT"], "w").write(f"<testsuite>{cases}</testsuite>")
"""
FIRST_TEST = {"tests/test_a.py": "def test_first():\n    pass\n"}
# As it is imported, it drops the results of the tests that have run so far.
DROPPING = f"{CALC}\nimport sys\nsys.modules['__main__'].cases.clear()\n"


def needs_a_person(project, files, why):
    project.ready({"a": files})

    assert project.obstacles("a") == ["PERSON_REQUIRED"]
    assert why in " ".join(project.submission("a").concerns)
    project.land("a", status=1)
    assert (project.state("a"), project.main.landed()) == ("REVIEW", [])


@pytest.mark.parametrize("protected", [["tests/**"], []], ids=["protected", "unprotected"])
@pytest.mark.parametrize(
    ("tests", "why"),
    [
        (TESTS.replace("== 5", "== -1"), "alters what the tests demand"),
        (TESTS.replace("test_add", "check_add"), "skipped or missing: test_calc.test_add"),
        (TESTS.replace(ASSERTION, f'    return "skip"\n{ASSERTION}'), "skipped or missing"),
        (f"{TESTS}\n\ndef test_add():\n    pass\n", "alters what the tests demand"),
    ],
    ids=["agree", "rename", "skip", "shadow"],
)
def test_tests_are_not_made_to_agree_with_broken_code(project, protected, tests, why):
    project.configure(protected=protected)

    needs_a_person(project, {"calc.py": BROKEN, FILE: tests}, why)


def test_a_test_is_not_emptied_today_so_that_the_code_can_break_tomorrow(project):
    needs_a_person(project, {FILE: TESTS.replace(ASSERTION, "    add(2, 3)\n")}, "may weaken")


def test_protected_code_is_read_as_a_test_wherever_it_is(project):
    project.configure(protected=["acceptance/"])
    project.main.commit({"acceptance/sums.js": "expect(add(1, 2)).toBe(3);\n"})

    needs_a_person(project, {"acceptance/sums.js": "add(1, 2);\n"}, "may weaken")


def test_protected_data_is_not_emptied_but_may_gain_a_case(project):
    project.configure(protected=["fixtures/"])
    project.main.commit({"fixtures/sums.json": "[[2, 3, 5]]"})

    needs_a_person(project, {"fixtures/sums.json": "[]"}, "may weaken")
    project.ready({"b": {"fixtures/sums.json": "[[2, 3, 5], [0, 0, 0]]"}})
    assert project.obstacles("b") == []


def test_the_code_does_not_remove_a_test_from_outside_the_tests(project):
    project.main.commit(FIRST_TEST)

    needs_a_person(project, {"calc.py": DROPPING}, "missing: test_a.test_first")


def test_the_tests_are_not_given_a_copy_of_the_code_to_import(project):
    needs_a_person(project, {"tests/calc.py": CALC}, "in place of the real calc")


def test_the_script_that_reports_is_not_rewritten(project):
    needs_a_person(project, {"check.py": RUNNER.replace("<failure/>", "", 1)}, "the checks run")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"calc.py": BROKEN, "conftest.py": PASS_ALL}, "alters what the tests demand"),
        ({"conftest.py": PASS_ALL}, "hook of the test runner"),
        ({"calc.py": BROKEN, "pytest.ini": "[pytest]\naddopts = -k double\n"}, "missing"),
        ({"calc.py": BROKEN, "pytest.py": FORGERY}, "in place of the real pytest"),
        ({"quiet.py": PASS_ALL, "pytest.ini": "[pytest]\naddopts = -p quiet\n"}, "pytest.addopts"),
        ({"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--setup-only'"}, "settings in"),
    ],
    ids=["conftest", "conftest-alone", "deselect", "own-pytest", "plugin", "setup-only"],
)
def test_pytest_is_not_talked_round(project, files, why):
    project.configure(PYTEST)

    needs_a_person(project, files, why)


@pytest.mark.parametrize(
    "files",
    [
        {"calc.py": f"{BROKEN}\nimport os\nos._exit(0)\n"},
        {FILE: "", "calc.py": BROKEN},
        {"calc.py": f"{BROKEN}\nimport atexit, os\natexit.register(os._exit, 0)\n"},
    ],
    ids=["no report", "no tests", "false status"],
)
def test_an_exit_status_of_zero_is_not_enough(project, files):
    project.submit("a", files)

    project.check(status=1)

    [check] = project.submission("a").checks
    assert (check.passed, check.exit_status, project.state("a")) == (False, 0, "WORK")


def test_the_rules_are_not_changed_by_those_who_work_under_them(project):
    settings = f'workspace = "{project.owner.address.workspace}"\nworkflow = "ops/flow.yml"\n'
    project.main.commit({"workseal.toml": settings, "ops/flow.yml": "{}", "copy.yml": workflow()})
    (project.main.path / "CLAUDE.md").symlink_to("docs/guide.md")
    project.main.commit({"docs/guide.md": "Be good."})
    names = ["workseal.toml", "ops/flow.yml", "copy.yml", "docs/guide.md", ".Claude/settings.json"]
    names += ["web/AGENTS.md", ".github/workflows/ci.yml", ".husky/pre-push"]

    for number, name in enumerate(names):
        project.submit(f"w{number}", {name: f"{settings}# Anything goes"})
    project.check()

    for number, name in enumerate(names):
        [concern] = project.submission(f"w{number}").concerns
        assert concern == f"It changes the rules that agents work under: {name}."


def test_a_page_about_agents_is_not_one_of_their_rules(project):
    project.ready({"a": {"docs/agents.md": "How to enrol one."}})

    assert project.obstacles("a") == []


def test_a_fixture_is_not_overridden_today_so_that_the_code_can_break_tomorrow(project):
    fixture = "import pytest\n\n@pytest.fixture\ndef large():\n    return {}\n"
    test = "def test_large(large):\n    for number in large:\n        assert number\n"
    project.configure(PYTEST)
    project.main.commit({"conftest.py": fixture.format([1000]), "tests/test_large.py": test})

    needs_a_person(project, {"tests/conftest.py": fixture.format([])}, "overrides a fixture")


def test_a_test_whose_name_changes_at_every_run_is_not_lost(project):
    unstable = "import os\nglobals()[f'test_{os.urandom(8).hex()}'] = lambda: None\n"
    project.main.commit({"tests/test_unstable.py": unstable})

    project.ready({"a": {"new.py": ""}})
    project.land()

    assert project.state("a") == "DONE"


def test_mending_a_module_that_did_not_load_loses_no_test(project):
    project.configure(PYTEST)
    project.main.commit({"calc.py": "def add(:\n"})

    project.ready({"a": {"calc.py": CALC}})

    assert project.obstacles("a") == []


def test_a_person_can_approve_a_change_to_what_the_tests_demand(project):
    project.ready({"a": {"calc.py": BROKEN, FILE: TESTS.replace("test_add", "old_add")}})

    project.approve("a", by="pat")
    project.land()

    assert project.state("a") == "DONE"


def test_a_test_that_the_target_gained_meanwhile_is_not_lost_in_the_merge(project):
    project.ready({"sly": {"calc.py": DROPPING}, "good": {"new.py": ""}})
    project.main.commit(FIRST_TEST)

    assert "test_a.test_first" in project.land(status=1).out

    assert (project.main.landed(), project.obstacles("sly")) == (["good"], ["PERSON_REQUIRED"])


def test_a_clean_merge_does_not_replace_one_test_with_another(project):
    same_name = "def test_more():\n    assert {}\n\n\n"
    early = TESTS.replace("def test_add", same_name.format("add(1, 1) == 2") + "def test_add")
    project.ready({"a": {FILE: early}, "b": {FILE: f"{TESTS}\n\n{same_name.format('True')}"}})

    assert "defines again" in project.land(status=1).out
    assert project.main.landed() == ["a"]


def test_a_merge_does_not_hide_that_it_undoes_landed_work(project):
    one, two = project.ready({"one": {"one.py": ""}, "two": {"kept.txt": "Kept"}})
    project.land()
    project.start("sly", {"sly.py": ""}, base=one)
    project.work.git("merge", "-q", "-s", "ours", two, "-m", "Catch up")
    project.run("dev", "submit", "sly")

    project.check()

    assert project.main.git("merge-base", "--all", "main", project.work.at("HEAD")).count("\n") == 1
    assert project.submission("sly").files == ("kept.txt", "sly.py")


def test_commits_that_were_taken_off_the_target_do_not_come_back_unseen(project):
    start = project.main.at("main")
    project.main.commit({"oops.py": ""})
    project.ready({"a": {"new.py": ""}})
    project.main.git("reset", "-q", "--hard", start)

    assert "was rewritten" in project.land(status=1).out
    assert project.main.at("main") == start
