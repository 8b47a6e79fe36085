"""What a submission changes, and which of those changes need a person, before anything is run."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from workseal.client import CheckDefinition, CodeSettings
from workseal.repository import paths
from workseal.repository.git import printable
from workseal.repository.outlines import is_code
from workseal.repository.scratch import SYMLINK, ChangedFile, Entry, Scratch
from workseal.repository.weakening import signs_of_weakening

_LARGEST_READ = 2**20
_PYTEST_IMPORTS = {"pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"}
_PLUGIN = re.compile(r"pytest11|(?<![\w-])-p[\s\"',]*(?!no:)\w[\w.]*|setupFiles\w*")


def named(names: Sequence[str]) -> str:
    """List a few names in a sentence."""
    shown = ", ".join(printable(name)[:150] for name in names[:4])
    return f"{shown} and {len(names) - 4:,} more" if len(names) > 4 else shown


class Change:
    """The difference between two commits. `workflow` is the text of the workspace's rules."""

    def __init__(
        self, scratch: Scratch, code: CodeSettings, workflow: str, base: str, commit: str
    ) -> None:
        self._scratch, self._workflow = scratch, workflow
        self._protected = paths.Patterns(code.protected)
        self.base, self.commit = base, commit
        self.files = scratch.changed_files(base, commit)

    def protected_files(self) -> list[ChangedFile]:
        return [file for file in self.files if file.path in self._protected]

    def test_files(self, check: CheckDefinition) -> list[ChangedFile]:
        """Return the protected files, and any other that may decide what this check demands."""
        in_command = paths.read_command(check.run).words
        return [
            file
            for file in self.files
            if any(file.path in each for each in (self._protected, paths.TESTS, in_command))
            or self._changes_runner(file)
        ]

    def had_tests(self) -> bool:
        return any(path in paths.TESTS for path in self._base_files)

    def concerns(self, checks: Sequence[CheckDefinition]) -> list[str]:
        found = []
        if rules := [file.path for file in self.files if self._is_rule(file)]:
            found.append(f"It changes the rules that agents work under: {named(rules)}.")
        if checks:
            found += self._runner_concerns(checks)
        for file in self.files:
            is_test = file.path in paths.TESTS or (
                file.path in self._protected and file.path.endswith(".py")
            )
            if is_test and file.path not in paths.MANIFESTS and (sign := self._sign_in(file)):
                found.append(f"It may weaken the tests: in {named([file.path])} it {sign}.")
        return found

    def _is_rule(self, file: ChangedFile) -> bool:
        names, contents = self._other_rules
        lowered = file.path.casefold()
        return (
            file.path in paths.RULES
            or any(lowered == name or lowered.startswith(f"{name}/") for name in names)
            or (file.old is not None and file.old.id in contents)
        )

    @cached_property
    def _other_rules(self) -> tuple[set[str], set[str]]:
        """Find the rules that have no usual name: their paths, and the workflow's blob ids."""
        names = set()
        for path, entry in self._base_files.items():
            folder, _, name = path.rpartition("/")
            if name == "workseal.toml":
                with suppress(ValueError, KeyError, RecursionError):
                    names.add(f"{folder}/{tomllib.loads(self._text(entry))['workflow']}")
        for path, entry in self._base_files.items():
            if entry.mode == SYMLINK and (path in paths.RULES or f"/{path}" in names):
                names.add(f"{path.rpartition('/')[0]}/{self._text(entry)}")
        text = self._workflow.strip("\n")
        forms = (
            {self._workflow, text, f"{text}\n", f"{text}\n".replace("\n", "\r\n")} if text else ()
        )
        ids = {self._scratch.blob_id(form.encode()) for form in forms}
        return {os.path.normpath(name.lstrip("/")).casefold() for name in names}, ids

    def _runner_concerns(self, checks: Sequence[CheckDefinition]) -> Iterator[str]:
        commands = [paths.read_command(f"{check.setup or ''}\n{check.run}") for check in checks]
        programs = {program for command in commands for program in command.programs}
        modules = {module for command in commands for module in command.modules}
        if modules:  # `python -m` looks in the checkout first, for all that the module imports too.
            modules |= _PYTEST_IMPORTS | sys.stdlib_module_names
        has_report = any(check.report for check in checks)
        for file in self.files:
            name, top = named([file.path]), file.path.partition("/")[0].partition(".")[0]
            is_program = any(f"{each}/".startswith(f"{file.path}/") for each in programs)
            if (is_program and file.path not in paths.TEST_NAMES) or (
                programs & {"npm", "yarn", "pnpm", "bun"} and self._changes_scripts(file)
            ):
                yield f"It changes {name}, which the checks run, and which could report anything."
            elif file.new and file.path in paths.LOADED_UNASKED:
                yield f"It adds or changes {name}, which is loaded before any test."
            elif top in modules and not file.old and self._is_new_module(file.path, top):
                yield f"It adds {name}, which the checks would import in place of the real {top}."
            elif self._changes_runner(file):
                old, new = (set(_PLUGIN.findall(part)) for part in self._runner_parts(file))
                if new - old:
                    yield f"It gives the test runner a plugin, in {name}."
                elif not has_report:
                    yield f"It changes how tests run, in {name}, and no report names them."

    def _is_new_module(self, path: str, top: str) -> bool:
        is_module = re.fullmatch(r"[^/.]+(/__(init|main)__)?(\.[\w-]+)?\.(py|so)|[^/.]+", path)
        return bool(is_module) and {f"{top}.py", f"{top}/__init__.py"}.isdisjoint(self._base_files)

    def _changes_runner(self, file: ChangedFile) -> bool:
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

    def _sign_in(self, file: ChangedFile) -> str | None:
        if file.new is None:
            return "deletes the file" if self._text(file.old).strip() else None
        if file.old is None and not is_code(file.path):
            return None
        if (
            file.old
            and file.old.id == file.new.id
            and SYMLINK not in (file.old.mode, file.new.mode)
        ):
            return None
        old, new = self._text(file.old), self._text(file.new)
        if file.new.mode == SYMLINK or max(len(old), len(new)) > _LARGEST_READ or "\0" in old + new:
            return "makes a change that can't be read: a link, or a binary or very large file"
        return next(signs_of_weakening(file.path, old if file.old else None, new), None)

    @cached_property
    def _base_files(self) -> dict[str, Entry]:
        return self._scratch.files(self.base)

    def _text(self, entry: Entry | None) -> str:
        # Four bytes for each character, so that a file that was cut is always seen to be too long.
        content = self._scratch.content(entry, 4 * _LARGEST_READ + 4) if entry else b""
        return content.decode("utf-8-sig", errors="backslashreplace")


def _runner_part(path: str, text: str) -> str:
    """Return what a file says about running tests. If it can't be parsed, that is all of it."""
    with suppress(ValueError, AttributeError, RecursionError):
        match path.rpartition("/")[2]:
            case "pyproject.toml":
                part = tomllib.loads(text).get("tool", {}).get("pytest")
                return f"{part or ''}{'pytest11' * ('pytest11' in str(tomllib.loads(text)))}"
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
