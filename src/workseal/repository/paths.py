"""Which of a project's files are its rules, its tests, and its test runner's own."""

import os
import re
import shlex
from collections.abc import Container, Iterable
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
_RULES = _patterns(
    """workseal.toml workseal.yaml .claude .codex .cursor .gemini .mcp.json .cursorrules
    .github/workflows .github/actions .github/copilot-instructions.md .gitlab-ci.yml .githooks
    .git-hooks githooks .husky .pre-commit-config.yaml lefthook.yml .lefthook.yml""",
    any_case=True,
)
_INSTRUCTIONS = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_DOCUMENTATION = _patterns("doc/ docs/ documentation/", any_case=True)
_TEST_NAMES = """test_*.py *_test.* *_tests.* tests.py *.test.* *.spec.* *_spec.rb *Test.java
    *Tests.java *Test.kt *Tests.cs *Test.php"""
TEST_NAMES = _patterns(_TEST_NAMES)
TESTS = _patterns(
    f"""{_TEST_NAMES} conftest.py test/ tests/ __tests__/ __mocks__/ __snapshots__/ testdata/
    !README* !requirements*.txt !.gitignore !.gitkeep"""
)
# These are a part of the tests only where `code.protected` says so.
TEST_DATA = _patterns("fixtures/ *.snap *.golden")
# These also hold other things, such as dependencies. Only a part of each is the runner's.
MANIFESTS = _patterns("pyproject.toml setup.cfg setup.py package.json")
# A language or a package manager loads these by itself, before any test.
LOADED_UNASKED = _patterns(
    """sitecustomize.py usercustomize.py sitecustomize/ usercustomize/ *.pyc entry_points.txt
    site-packages pyvenv.cfg /node_modules .npmrc /.cargo/config /.cargo/config.toml"""
)

_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|node|ruby|perl|php|source|\.")
_WRAPPERS = {"env", "exec", "time", "nice", "command", "uv", "poetry", "run", "then", "do", "if"}
_SETTINGS_OPTION = re.compile(r"-c|--(cov-)?config(-file|uration)?|--rcfile|--options")
_READ_BY = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
}


def is_rule(path: str, others: Container[str]) -> bool:
    """Whether agents, CI or git load this file as their rules. `others` are the project's paths.

    Agents look for instructions in each folder that they work in, and some file systems ignore
    case. But a page such as `docs/agents.md` is only a page, unless it could replace a real one.
    """
    folder, slash, name = path.rpartition("/")
    real = next((each for each in _INSTRUCTIONS if each.casefold() == name.casefold()), None)
    if real is None or path in _RULES:
        return path in _RULES
    return name == real or path not in _DOCUMENTATION or f"{folder}{slash}{real}" in others


@dataclass
class Command:
    """What a line of shell names, as far as can be told without running it."""

    words: set[str] = field(default_factory=set)  # Any may be a file.
    programs: set[str] = field(default_factory=set)  # Those that it runs, and their scripts.
    modules: set[str] = field(default_factory=set)  # Those of `python -m`.
    settings: set[str] = field(default_factory=set)  # Those of options such as `--config`.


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
        option, _, value = word.partition("=") if word[:1] == "-" else (before, "", word)
        is_other = expecting == "script" or value.endswith((".c", ".cc", ".cpp"))  # sh -c, cc -c
        if value and not is_other and _SETTINGS_OPTION.fullmatch(option):
            found.settings |= {os.path.normpath(os.path.join(at, value)) for at in ("", folder)}  # noqa: PTH118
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
