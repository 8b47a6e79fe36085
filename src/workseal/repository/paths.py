"""Which of a project's files are its rules, its tests, and its test runner's own."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from workseal.repository.errors import RepositoryError


class Patterns:
    """Patterns as in `.gitignore`. `path in patterns` asks whether one matches."""

    def __init__(self, lines: Iterable[str], *, any_case: bool = False) -> None:
        self._any_case = any_case
        try:
            self._spec = GitIgnoreSpec.from_lines(lines)
        except (ValueError, re.error) as error:
            raise RepositoryError(f"`code.protected` has an unusable pattern: {error}.") from None

    def __contains__(self, path: str) -> bool:
        path = path.replace("\n", "?")  # The library's wildcards would stop at a line break.
        return self._spec.match_file(path.casefold() if self._any_case else path)


def _patterns(text: str, *, any_case: bool = False) -> Patterns:
    return Patterns(text.split(), any_case=any_case)


# In any case, since some file systems ignore it.
RULES = _patterns(
    """workseal.toml workseal.yaml .claude .codex .cursor .gemini .mcp.json .cursorrules agents.md
    agents.override.md claude.md claude.local.md gemini.md .github/workflows .github/actions
    .github/copilot-instructions.md .gitlab-ci.yml .githooks .git-hooks githooks .husky
    .pre-commit-config.yaml lefthook.yml .lefthook.yml""",
    any_case=True,
)
_TEST_NAMES = """test_*.py *_test.* *_tests.* tests.py *.test.* *.spec.* *_spec.rb *Test.java
    *Tests.java *Test.kt *Tests.cs *Test.php"""
TEST_NAMES = _patterns(_TEST_NAMES)
TESTS = _patterns(
    f"""{_TEST_NAMES} conftest.py test/ tests/ __tests__/ __mocks__/ __snapshots__/ testdata/
    !README* !requirements*.txt !.gitignore !.gitkeep"""
)
RUNNER_SETTINGS = _patterns(
    """pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py jest.config.*
    vitest.config.* .mocharc* .rspec phpunit.xml* .config/nextest.toml"""
)
# These also hold other things, such as dependencies. Only a part of each is the runner's.
MANIFESTS = _patterns("pyproject.toml setup.cfg setup.py package.json")
# A language or a package manager loads these by itself, before any test.
LOADED_UNASKED = _patterns(
    """sitecustomize.py usercustomize.py sitecustomize/ usercustomize/ *.pyc entry_points.txt
    site-packages pyvenv.cfg /node_modules .npmrc /.cargo/config /.cargo/config.toml"""
)

_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|node|ruby|perl|php|source|\.")
_WRAPPERS = {"env", "exec", "time", "nice", "command", "uv", "poetry", "run", "then", "do", "if"}
_READ_BY = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "tox": ("tox.ini",),
    "nox": ("noxfile.py",),
}


@dataclass
class Command:
    """What a line of shell names, as far as can be told without running it."""

    words: set[str] = field(default_factory=set)  # Any may be a file.
    programs: set[str] = field(default_factory=set)  # Those that it runs, and their scripts.
    modules: set[str] = field(default_factory=set)  # Those of `python -m`.


def read_command(line: str) -> Command:
    lexer = shlex.shlex(line.replace("\\\n", " ").replace("\n", " ; "), None, True, True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        words = line.split()
    found, folder, expecting = Command(), "", "program"
    for before, word in zip(["", *words], words, strict=False):
        paths = {os.path.normpath(os.path.join(at, word)) for at in ("", folder)}  # noqa: PTH118
        name = word.rpartition("/")[2]
        found.words |= paths | {os.path.normpath(word.rpartition("=")[2])}
        if word and not word.strip(";&|()"):
            expecting = "program"
        elif before == "cd":
            folder = os.path.join(folder, word)  # noqa: PTH118
        elif before == "-m" and expecting == "script":
            found.modules.add(word.partition(".")[0])
            expecting = ""
        elif before == "-c" and expecting == "script":
            inner, expecting = read_command(word), ""
            found = Command(*(vars(found)[key] | value for key, value in vars(inner).items()))
        elif expecting and not (word[:1] == "-" or "=" in word or word in _WRAPPERS):
            found.programs |= paths | set(_READ_BY.get(name, ()))
            expecting = "script" if _INTERPRETER.fullmatch(name) else ""
    return found
