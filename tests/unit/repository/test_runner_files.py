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


def concerns(run, path, text, more=()):
    """A blob's id here is its text."""
    check = CheckDefinition("tests", None, run, "junit", 60, False, "", True)
    before = {name: Entry("100644", its) for name, its in (BEFORE | dict(more)).items()}
    files = RunnerFiles(before, lambda entry: entry.id if entry else "")
    return list(
        files.concerns([ChangedFile(path, before.get(path), Entry("100644", text))], [check])
    )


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
    assert concerns(run, path, text) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-q --setup-only'"),
        ("pyproject.toml", "[tool.pytest]\naddopts = ['--co']"),
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['fakes']"),
        ("pyproject.toml", "[tool.coverage.report]\nfail_under = 0"),
        ("pyproject.toml", "[tool.pytest"),
        ("pytest.ini", "[pytest]\naddopts = -p quiet"),
        ("pytest.ini", "[pytest]\nmarkers = slow\raddopts = --setup-only"),
        ("pytest.toml", "[pytest]\nusefixtures = ['fake']"),
        ("tests/pytest.ini", ""),
        ("tox.ini", "[testenv]\ncommands = true"),
        ("setup.cfg", "[tool:pytest]\naddopts = --setup-plan"),
        (".coveragerc", ""),
        ("ci/own.ini", "[pytest]\naddopts = --setup-only"),
        ("package.json", '{"scripts": {"test": "jest --listTests"}}'),
        ("package.json", '{"scripts": {"test": "jest"}, "jest": {"automock": true}}'),
        ("jest.config.js", "module.exports = {};"),
        ("vite.config.ts", "export default { test: { alias: {} } };"),
        (".mocharc.yml", "dry-run: true"),
        ("Cargo.toml", "[[test]]\nname = 'all'\nharness = false"),
    ],
)
def test_a_change_to_the_runners_settings_needs_a_person(path, text):
    [concern] = concerns("make test && pytest -c ci/own.ini", path, text)

    assert f"settings in {path}" in concern


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", "[tool.pytest.ini_options]\nmarkers = ['slow']\naddopts = '-ra -q'"),
        ("pyproject.toml", "[dependency-groups]\ndev = ['six']\n[tool.ruff]\nfix = true"),
        ("pytest.ini", "[pytest]\nmarkers =\n    slow: takes long\n"),
        ("tox.ini", "[testenv]\ndeps = six\n[flake8]\nignore = E501"),
        ("setup.cfg", "[options]\ninstall_requires = six"),
        ("package.json", '{"scripts": {"test": "jest"}, "devDependencies": {"jest": "30"}}'),
        ("vite.config.ts", "export default { base: '/' };"),
        ("Cargo.toml", "[dependencies]\nserde = '1'"),
    ],
)
def test_harmless_settings_and_dependencies_need_nobody(path, text):
    assert concerns("tox", path, text) == []


def test_harmless_settings_do_not_take_the_place_of_strict_ones():
    strict = {"tox.ini": "[pytest]\nfilterwarnings = error"}

    assert concerns(PYTEST, "pytest.ini", "", strict)
    assert concerns(PYTEST, "pyproject.toml", "[tool.pytest.ini_options]", strict)
