"""Top-level folders install under one import name, and the lock files follow pyproject.toml."""

import re
import tomllib
from fnmatch import fnmatch
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.folders import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
SETUPTOOLS = PYPROJECT["tool"]["setuptools"]
PACKAGE = ROOT / "src" / "workseal"
FOLDERS = {"cypher", "graph", "resolvers", "schema"}


def pins(lock):
    text = (ROOT / "requirements" / f"{lock}.txt").read_text("utf-8")
    return set(re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE))


def test_every_package_at_the_top_is_linked_in():
    packages = {file.parent.name for file in ROOT.glob("*/__init__.py")}

    assert packages - {"tests", "benchmarks", "examples"} <= FOLDERS


def test_each_folder_at_the_top_installs_through_a_link():
    entries = PACKAGE.iterdir()
    links = {entry.name: entry.readlink() for entry in entries if entry.is_symlink()}

    assert links == {folder: Path("..", "..", folder) for folder in FOLDERS}
    assert all((ROOT / folder).is_dir() for folder in FOLDERS)


def test_every_file_of_the_package_goes_into_the_wheel():
    patterns = ["*.py", "*.pyc", ".*", *SETUPTOOLS["package-data"]["*"]]
    files = [file for folder in PACKAGE.iterdir() for file in folder.rglob("*") if file.is_file()]

    assert files
    assert [file for file in files if not any(fnmatch(file.name, p) for p in patterns)] == []


@pytest.mark.parametrize(
    ("lock", "wanted"),
    [
        ("serve", PYPROJECT["project"]["dependencies"] + PYPROJECT["build-system"]["requires"]),
        ("dev", PYPROJECT["project"]["optional-dependencies"]["dev"]),
    ],
)
def test_the_lock_files_meet_every_requirement(lock, wanted):
    def is_met(requirement):
        versions = [v for name, v in pins(lock) if name == canonicalize_name(requirement.name)]
        return any(version in requirement.specifier for version in versions)

    assert [each for each in wanted if not is_met(Requirement(each))] == [], "Run scripts/lock."


def test_tests_run_on_the_versions_that_are_served():
    assert pins("serve") <= pins("dev")


@pytest.mark.parametrize("lock", ["serve", "dev"])
def test_the_lock_files_name_no_address(lock):
    assert "://" not in (ROOT / "requirements" / f"{lock}.txt").read_text("utf-8")
