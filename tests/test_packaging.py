"""Top-level folders install under one import name, and the lock files follow pyproject.toml."""

import re
import tomllib
from fnmatch import fnmatch
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
SETUPTOOLS = PYPROJECT["tool"]["setuptools"]
FOLDERS = {folder for name, folder in SETUPTOOLS["package-dir"].items() if name != "workseal"}


def pins(lock):
    text = (ROOT / "requirements" / f"{lock}.txt").read_text("utf-8")
    return set(re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE))


def test_each_folder_installs_under_its_own_name():
    expected = {"workseal": "src/workseal"} | {f"workseal.{folder}": folder for folder in FOLDERS}

    assert SETUPTOOLS["package-dir"] == expected


def test_every_package_folder_is_mapped():
    packages = {file.parent.name for file in ROOT.glob("*/__init__.py")}

    assert packages - {"tests", "benchmarks", "examples"} <= FOLDERS


def test_the_checkers_see_each_folder_through_a_link():
    entries = (ROOT / "src" / "workseal").iterdir()
    links = {entry.name: entry.readlink() for entry in entries if entry.is_symlink()}

    assert links == {folder: Path("..", "..", folder) for folder in FOLDERS}
    assert all((ROOT / folder).is_dir() for folder in FOLDERS)


def test_every_file_of_the_package_goes_into_the_wheel():
    patterns = ["*.py", "*.pyc", ".*", *SETUPTOOLS["package-data"]["*"]]
    files = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if file.is_file()]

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
