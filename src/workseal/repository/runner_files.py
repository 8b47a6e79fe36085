"""Finds changes that reach the test runner itself, and so could make it report anything."""

import json
import re
import sys
import tomllib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from workseal.client import CheckDefinition
from workseal.repository import paths
from workseal.repository.git import named
from workseal.repository.scratch import ChangedFile, Entry

_PYTEST_IMPORTS = {"pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"}
_PLUGIN = re.compile(r"pytest11|(?<![\w-])-p[\s\"',]*(?!no:)\w[\w.]*|setupFiles\w*")
_PACKAGE_MANAGERS = {"npm", "yarn", "pnpm", "bun"}
_IMPORTED_FROM = ("", "src/", "test/", "tests/")
_MODULE = re.compile(r"((?:src|tests?)/)?(\w+)(?:/__(?:init|main)__)?(?:\.[\w-]+)?\.(?:py|so)")


class RunnerFiles:
    """`before` has the paths of the merge base, and `text` reads a file."""

    def __init__(self, before: Collection[str], text: Callable[[Entry | None], str]) -> None:
        self._before, self._text = before, text

    def concerns(
        self, files: Sequence[ChangedFile], checks: Sequence[CheckDefinition]
    ) -> Iterator[str]:
        commands = [paths.read_command(f"{check.setup or ''}\n{check.run}") for check in checks]
        programs = {program for command in commands for program in command.programs}
        modules = {module for command in commands for module in command.modules}
        if modules:  # `python -m` looks in the checkout first, for all that the module imports too.
            modules |= _PYTEST_IMPORTS | sys.stdlib_module_names
        staying = set(self._before) - {file.path for file in files if file.new is None}
        for file in files:
            name = named([file.path])
            is_program = any(f"{each}/".startswith(f"{file.path}/") for each in programs)
            if (is_program and file.path not in paths.TEST_NAMES) or (
                programs & _PACKAGE_MANAGERS and self._changes_scripts(file)
            ):
                yield f"It changes {name}, which the checks run, and which could report anything."
            elif file.new and file.path in paths.LOADED_UNASKED:
                yield f"It adds or changes {name}, which is loaded before any test."
            elif file.old is None and (module := _shadowed(file.path, modules, staying)):
                yield f"It adds {name}, which tests could import in place of the real {module}."
            elif self.changes_settings(file):
                old, new = (set(_PLUGIN.findall(part)) for part in self._runner_parts(file))
                if new - old:
                    yield f"It gives the test runner a plugin, in {name}."
                elif not any(check.report for check in checks):
                    yield f"It changes how tests run, in {name}, and no report names them."

    def changes_settings(self, file: ChangedFile) -> bool:
        if file.path in paths.MANIFESTS:
            old, new = self._runner_parts(file)
            return old != new
        return file.path in paths.RUNNER_SETTINGS

    def _runner_parts(self, file: ChangedFile) -> list[str]:
        """Return the test runner's part of a file, before and after."""
        return [_runner_part(file.path, self._text(entry)) for entry in (file.old, file.new)]

    def _changes_scripts(self, file: ChangedFile) -> bool:
        if file.path.rpartition("/")[2] != "package.json":
            return False
        old, new = (_scripts(self._text(entry)) for entry in (file.old, file.new))
        hooks = [name for name in new.keys() - old.keys() if re.match("pre|post|install", name)]
        return bool(hooks) or any(new.get(name) != line for name, line in old.items())


def _shadowed(path: str, runners: Collection[str], staying: Collection[str]) -> str | None:
    """Name the module that a new file would hide: the runner's, or one of the project's own."""
    if path in runners:  # A link to a folder can be a package.
        return path
    if not (found := _MODULE.fullmatch(path)):
        return None
    folder, name = found[1] or "", found[2]
    if name in ("conftest", "__init__", "setup") or f"{folder}__init__.py" in staying:
        return None
    homes = {
        each
        for each in _IMPORTED_FROM
        if f"{each}{name}.py" in staying or f"{each}{name}/__init__.py" in staying
    }
    hides_own = folder != "src/" and homes & {"", "src/"}
    return name if folder not in homes and (hides_own or (not folder and name in runners)) else None


def _runner_part(path: str, text: str) -> str:
    """Return what a file says about running tests. If it can't be parsed, that is all of it."""
    with suppress(ValueError, AttributeError, RecursionError):
        match path.rpartition("/")[2]:
            case "pyproject.toml":
                settings = tomllib.loads(text)
                part = settings.get("tool", {}).get("pytest")
                return f"{part or ''}{'pytest11' * ('pytest11' in str(settings))}"
            case "package.json":
                settings = json.loads(text or "{}")
                return "".join(str(settings.get(key, "")) for key in ("jest", "mocha", "ava"))
            case "setup.cfg" | "setup.py":
                return "".join(re.findall(r"(?ms)^\[tool:pytest\].*?(?=^\[|\Z)|pytest11", text))
    return text


def _scripts(package: str) -> dict[str, object]:
    with suppress(ValueError, AttributeError, TypeError, RecursionError):
        return dict(json.loads(package).get("scripts", {}))
    return {}
