"""What a submission changes, and which of those changes need a person, before anything is run."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from workseal.client import CheckDefinition, CodeSettings
from workseal.repository import paths
from workseal.repository.capped import CappedReading
from workseal.repository.git import named
from workseal.repository.outlines import is_code
from workseal.repository.overrides import OldTests
from workseal.repository.runner_files import RunnerFiles
from workseal.repository.scratch import SYMLINK, ChangedFile, Entry, Scratch
from workseal.repository.weakening import first_sign

_LARGEST_READ = 2**20
_A_TEST = re.compile(r"\bdef test|\b(it|test)[ (.]+[\"'`]|\bfunc Test|#\[test\]|@Test\b")


class Change:
    """The difference between two commits. `workflow` is the text of the workspace's rules."""

    def __init__(
        self, scratch: Scratch, code: CodeSettings, workflow: str, base: str, commit: str
    ) -> None:
        self._scratch, self._workflow = scratch, workflow
        self._protected = paths.Patterns(code.protected)
        self._reading = CappedReading()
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
            or self._runners.changed_settings(file)
        ]

    def holds_tests(self, file: ChangedFile) -> bool:
        """Whether a file now has tests in it, and not only what tests use."""
        if not is_code(file.path) or file.path.rpartition("/")[2] == "conftest.py":
            return False
        return file.path in paths.TEST_NAMES or bool(_A_TEST.search(self._text(file.new)))

    def had_tests(self) -> bool:
        return any(path in paths.TESTS for path in self._base_files)

    def concerns(self, checks: Sequence[CheckDefinition]) -> list[str]:
        found = []
        if rules := [file.path for file in self.files if self._is_rule(file)]:
            found.append(f"It changes the rules that agents work under: {named(rules)}.")
        if checks:
            found += self._runners.concerns(self.files, checks)
        for file in self.files:
            is_test = file.path in paths.TESTS or (
                file.path in self._protected
                and (is_code(file.path) or file.path in paths.TEST_DATA)
            )
            if is_test and file.path not in paths.MANIFESTS and (sign := self._sign_in(file)):
                found.append(f"It may weaken the tests: in {named([file.path])} it {sign}.")
        return found

    def _is_rule(self, file: ChangedFile) -> bool:
        names, contents = self._other_rules
        lowered = file.path.casefold()
        return (
            paths.is_rule(file.path, self._base_files)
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
                with suppress(ValueError, RecursionError):
                    words = (f"{folder}/{word}" for word in _named_in(self._text(entry)))
                    names |= {
                        w for w in words if os.path.normpath(w.lstrip("/")) in self._base_files
                    }
        for path, entry in self._base_files.items():
            if entry.mode == SYMLINK and (paths.is_rule(path, ()) or f"/{path}" in names):
                names.add(f"{path.rpartition('/')[0]}/{self._text(entry)}")
        text = self._workflow.strip("\n")
        forms = (
            {self._workflow, text, f"{text}\n", f"{text}\n".replace("\n", "\r\n")} if text else ()
        )
        ids = {self._scratch.blob_id(form.encode()) for form in forms}
        return {os.path.normpath(name.lstrip("/")).casefold() for name in names}, ids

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
        signs = self._reading.read(first_sign, file.path, old if file.old else None, new)
        if signs is None:
            return "makes a change that takes too much time or memory to read"
        return signs[0] if signs else next(self._old_tests.overridden_by(file.path, new), None)

    @cached_property
    def _old_tests(self) -> OldTests:
        return OldTests(self._base_files, lambda path: self._text(self._base_files[path]))

    @cached_property
    def _runners(self) -> RunnerFiles:
        return RunnerFiles(self._base_files, self._text)

    @cached_property
    def _base_files(self) -> dict[str, Entry]:
        return self._scratch.files(self.base)

    def _text(self, entry: Entry | None) -> str:
        # Four bytes for each character, so that a file that was cut is always seen to be too long.
        content = self._scratch.content(entry, 4 * _LARGEST_READ + 4) if entry else b""
        return content.decode("utf-8-sig", errors="backslashreplace")


def _named_in(project_file: str) -> Iterator[str]:
    """Yield what may be paths in a `workseal.toml`: its workflow, and the words of its commands."""
    settings = {key.lower(): value for key, value in tomllib.loads(project_file).items()}
    yield str(settings.get("workflow"))
    run = settings.get("run")
    for key, words in run.items() if isinstance(run, dict) else ():
        if key.lower() in ("agent", "reviewer", "notify") and isinstance(words, list):
            yield from map(str, words)
