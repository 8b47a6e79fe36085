"""Proposes how to run a repository's tests, from its files. It runs nothing."""

import json
import re
import shlex
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_REPORT = '"$WORKSEAL_REPORT"'
_PYTHON_TEST = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|conftest)\.py$")
_REQUIREMENTS = re.compile(r"((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt")
_GO_REPORTER = "github.com/jstemmer/go-junit-report/v2@v2.1.0"
_NODE_INSTALLS = {
    "package-lock.json": "npm ci",
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
}


@dataclass(frozen=True, slots=True)
class Tests:
    run: str
    setup: str | None = None  # It runs first, with the network.

    @property
    def has_report(self) -> bool:
        return "WORKSEAL_REPORT" in self.run


def proposed(root: Path, files: Sequence[str]) -> Tests | None:
    """`files` are the repository's, by their paths from its top."""
    if "go.mod" in files:
        return Tests(
            "go test -v ./... 2>&1 | $HOME/bin/go-junit-report -set-exit-code -iocopy"
            f" -out {_REPORT}",
            f"go mod download && GOBIN=$HOME/bin go install {_GO_REPORTER}",
        )
    if "Cargo.toml" in files:
        return Tests("cargo test --offline", "cargo fetch")
    is_python = any(map(_PYTHON_TEST.search, files))
    if not (is_python and "pyproject.toml" in files) and (node := _node(root, files)):
        return node
    if is_python:
        return _python(root, files)
    return Tests("make test") if re.search("^test *:", _text(root / "Makefile"), re.M) else None


def _python(root: Path, files: Sequence[str]) -> Tests:
    with suppress(ValueError, RecursionError, AttributeError, TypeError):
        return _with_pytest(tomllib.loads(_text(root / "pyproject.toml")), files)
    return _with_pytest({}, files)  # That file is damaged, or has a value of the wrong type.


def _with_pytest(settings: dict[str, Any], files: Sequence[str]) -> Tests:
    wanted = ["pytest"]
    for name in filter(_REQUIREMENTS.fullmatch, files):
        wanted += ["-r", name]
    project = settings.get("project", {})
    if "build-system" in settings or "setup.py" in files:
        extra = _for_tests(project.get("optional-dependencies", {}))
        wanted += ["-e", f".[{extra}]" if extra else "."]
    else:
        wanted += project.get("dependencies", ())
    groups = settings.get("dependency-groups", {})
    wanted += [each for each in groups.get(_for_tests(groups), ()) if isinstance(each, str)]
    return Tests(
        f".venv/bin/python -m pytest -q --junitxml={_REPORT}",
        f"python3 -m venv .venv && .venv/bin/pip install -q {shlex.join(wanted)}",
    )


def _for_tests(groups: dict[str, Any]) -> str | None:
    return next((name for name in ("test", "tests", "testing", "dev") if name in groups), None)


def _node(root: Path, files: Sequence[str]) -> Tests | None:
    try:
        package = json.loads(_text(root / "package.json"))
        script = str(package["scripts"]["test"])
    except (ValueError, RecursionError, KeyError, TypeError):
        return None
    if "no test specified" in script:  # What `npm init` writes.
        return None
    needs_install = package.get("dependencies") or package.get("devDependencies")
    installs = (command for lock, command in _NODE_INSTALLS.items() if lock in files)
    setup = next(installs, "npm install") if needs_install else None
    if script in ("vitest", "vitest run"):
        return Tests(f"npx vitest run --reporter=junit --outputFile={_REPORT}", setup)
    if script == "node --test":
        return Tests(f"{script} --test-reporter=junit --test-reporter-destination={_REPORT}", setup)
    return Tests("npm test", setup)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
