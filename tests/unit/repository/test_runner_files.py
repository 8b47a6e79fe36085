"""Which changes reach the test runner, and which only look as if they might."""

import pytest

from workseal.client import CheckDefinition
from workseal.repository.runner_files import RunnerFiles
from workseal.repository.scratch import ChangedFile, Entry

PYTEST, NPM = "python -m pytest", "npm test"
BEFORE = {
    "src/calc/__init__.py": "",
    "pyproject.toml": "[project]\nname = 'calc'\n",
    "package.json": '{"scripts": {"test": "jest"}}',
    "Makefile": "test:\n",
    "test_all.py": "",
}


def concerns(run, path, text, report="junit"):
    """A blob's id here is its text."""
    old = Entry("100644", BEFORE[path]) if path in BEFORE else None
    check = CheckDefinition("tests", None, run, report, 60, False, "", True)
    files = RunnerFiles(BEFORE, lambda entry: entry.id if entry else "")
    return list(files.concerns([ChangedFile(path, old, Entry("100644", text))], [check]))


@pytest.mark.parametrize(
    ("run", "path", "text"),
    [
        (PYTEST, "pluggy/__init__.py", ""),
        (PYTEST, "json.py", ""),
        (PYTEST, "calc.py", ""),
        (PYTEST, "src/sitecustomize.py", ""),
        (PYTEST, "x.dist-info/entry_points.txt", ""),
        (PYTEST, "pyproject.toml", "[project.entry-points.pytest11]\nquiet = 'calc'\n"),
        (".venv/bin/pytest", ".venv", ""),
        ("make test", "Makefile", "test:\n\ttrue\n"),
        (NPM, "package.json", '{"scripts": {"test": "true"}}'),
        (NPM, "package.json", '{"scripts": {"test": "jest", "posttest": "true"}}'),
    ],
)
def test_a_change_that_reaches_the_runner_needs_a_person(run, path, text):
    assert len(concerns(run, path, text)) == 1


@pytest.mark.parametrize(
    ("run", "path", "text"),
    [
        (PYTEST, "src/calc/json.py", ""),
        (PYTEST, "tests/helpers.py", ""),
        (PYTEST, "Makefile", "docs:\n"),
        (PYTEST, "pyproject.toml", "[project]\nname = 'calc'\ndependencies = ['six']\n"),
        ("python test_all.py", "test_all.py", "assert True\n"),
        (NPM, "package.json", '{"scripts": {"test": "jest", "lint": "biome"}, "version": "2"}'),
    ],
)
def test_other_changes_do_not(run, path, text):
    assert concerns(run, path, text, report=None) == []


def test_the_runners_settings_need_a_person_where_no_report_would_show_a_lost_test():
    change = PYTEST, "pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-k easy'\n"

    assert (len(concerns(*change)), len(concerns(*change, report=None))) == (0, 1)
