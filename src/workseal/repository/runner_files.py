"""Finds changes that reach the test runner itself, and so could make it report anything."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from workseal.client import CheckDefinition
from workseal.repository import paths, runner_settings
from workseal.repository.capped import CappedReading
from workseal.repository.git import named
from workseal.repository.scratch import SYMLINK, ChangedFile, Entry

_PYTEST_IMPORTS = {"pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"}
_PACKAGE_MANAGERS = {"npm", "yarn", "pnpm", "bun"}
_IMPORTED_FROM = ("", "src/", "test/", "tests/")
_MODULE = re.compile(r"((?:src|tests?)/)?(\w+)(?:/__(?:init|main)__)?(?:\.[\w-]+)?\.(?:py|so)")


class RunnerFiles:
    """`before` has the files of the merge base, and `text` reads a file."""

    def __init__(self, before: Mapping[str, Entry], text: Callable[[Entry | None], str]) -> None:
        self._before, self._text = before, text
        self._reading = CappedReading()

    def concerns(
        self, files: Sequence[ChangedFile], checks: Sequence[CheckDefinition]
    ) -> Iterator[str]:
        commands = [paths.read_command(f"{check.setup or ''}\n{check.run}") for check in checks]
        programs = {program for command in commands for program in command.programs}
        modules = {module for command in commands for module in command.modules}
        settings = {path for command in commands for path in command.settings}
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
            elif keys := self.changed_settings(file, is_named=file.path in settings):
                yield f"It changes the test runner's settings in {name}: {named(keys)}."

    def changed_settings(self, file: ChangedFile, *, is_named: bool = False) -> list[str]:
        """`is_named` means that a check's command gives this file to a program as its settings."""
        if not (is_named or runner_settings.may_hold_settings(file.path)):
            return []
        if file.new and file.new.mode == SYMLINK:
            return ["the file is a link"]
        old, new = (self._text(entry) if entry else None for entry in (file.old, file.new))
        keys = self._reading.read(runner_settings.changed_settings, file.path, old, new)
        if keys is None:
            return ["the file takes too much time or memory to read"]
        if not keys and self._displaces_settings(file):
            return ["which file pytest reads"]
        return keys

    def _displaces_settings(self, file: ChangedFile) -> bool:
        """Whether the change makes pytest read this file in place of another, or the reverse.

        That matters even if this file's own settings are harmless.
        """

        def configures(path: str, entry: Entry | None) -> bool:
            is_candidate = entry is not None and path in runner_settings.PYTEST_FILES
            return is_candidate and runner_settings.configures_pytest(path, self._text(entry))

        if configures(file.path, file.old) == configures(file.path, file.new):
            return False
        others = (each for each in self._before.items() if each[0] != file.path)
        return "/" in file.path or any(configures(*each) for each in others)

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


def _scripts(package: str) -> dict[str, object]:
    with suppress(ValueError, AttributeError, TypeError, RecursionError):
        return dict(json.loads(package).get("scripts", {}))
    return {}
