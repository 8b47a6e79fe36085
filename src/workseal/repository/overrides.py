"""Looks for additions to one test file that take the place of what tests in other files use."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath

from workseal.repository import names, paths
from workseal.repository.git import named
from workseal.repository.outlines import Statement, is_code, outline

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".json")
_GO_BUILT_INS = "append cap copy len make max min new panic recover"


class OldTests:
    """The tests before a change. `files` are all the paths then, and `text` reads one."""

    def __init__(self, files: Collection[str], text: Callable[[str], str]) -> None:
        self._files = files
        self._outline = cache(lambda path: outline(path, text(path)) if path in files else [])

    def overridden_by(self, path: str, text: str) -> Iterator[str]:
        """Yield phrases such as "overrides the fixture `a`", for a file's new text."""
        file, old, new = PurePosixPath(path), self._outline(path), outline(path, text)
        if path not in self._files and (module := self._hidden_module(file)):
            yield f"takes the place of the module `{module}`, which old tests use"
        if file.name == "conftest.py":
            yield from self._fixtures(file, old, new)
        if file.suffix == ".py":
            yield from self._inherited(old, new)
        if file.suffix == ".go":
            yield from self._go_variables(file, old, new)

    def _tests(self, *suffixes: str) -> list[PurePosixPath]:
        return [file for file in self._test_files if file.suffix in suffixes]

    @cached_property
    def _test_files(self) -> list[PurePosixPath]:
        return [PurePosixPath(p) for p in self._files if is_code(p) and p in paths.TESTS]

    def _hidden_module(self, file: PurePosixPath) -> str | None:
        module = file.parent if file.stem in ("__init__", "index") else file.with_suffix("")
        if file.suffix == ".py":
            twins = [f"{module}.py", f"{module}/__init__.py"]
            # pytest puts a test's folder first on the path, unless that folder is a package.
            is_found_first = f"{module.parent}/__init__.py" not in self._files
            suffixes: tuple[str, ...] = (".py",)
        elif file.suffix in _SCRIPTS:
            twins = [f"{module}{index}{end}" for index in ("", "/index") for end in _SCRIPTS]
            is_found_first, suffixes = "__mocks__" in file.parts, _SCRIPTS
        else:
            return None
        if any(twin in self._files for twin in twins):
            return module.name
        if not is_found_first or module.name == "conftest":
            return None
        sources = (
            statement.words[3].strip('"').rpartition("/")[2]
            for test in self._tests(*suffixes)
            for statement in names.walk(self._outline(str(test)))
            if statement.is_import
        )
        # A folder that only gains its `__init__.py` is the module that it was.
        is_new = not any(path.startswith(f"{module}/") for path in self._files)
        return module.name if is_new and module.name in sources else None

    def _fixtures(
        self, conftest: PurePosixPath, old: list[Statement], new: list[Statement]
    ) -> Iterator[str]:
        tests = self._tests(".py")
        below = [test for test in tests if conftest.parent in test.parents]
        if not below:
            return
        above = [t for t in tests if t.name == "conftest.py" and t.parent in conftest.parents]
        outlines = [self._outline(str(test)) for test in (*below, *above)]
        used = {name for each in outlines for name in names.fixtures_requested(each)}
        # Nobody asks by name for a fixture that is used automatically.
        automatic = (s for each in outlines for s in each if "autouse" in s.words)
        used = used.union(*map(names.bound_by, automatic))
        if found := sorted(used & (_bound(new) - _bound(old))):
            yield f"overrides a fixture that old tests use, `{named(found)}`"
        known = {statement.words for statement in old}
        if used and any(s.words[:2] == ("import", "*") and s.words not in known for s in new):
            yield "imports `*`, which could override a fixture that old tests use"

    def _inherited(self, old: list[Statement], new: list[Statement]) -> Iterator[str]:
        before = {name: members for name, _, members in _classes(old)}
        for name, _, members in _classes(new):
            if name in before and (added := members - before[name]):
                # A mixin's member can also hide one that its heirs get from another base.
                heirs = _reached({name}, [(base, heir) for heir, base in self._bases])
                bases = _reached(heirs, self._bases) - heirs
                inherited = (each for base, _, each in self._all_classes if base in bases)
                if found := sorted(added & set().union(*inherited)):
                    yield f"overrides what the tests of `{name}` inherit, `{named(found)}`"

    @cached_property
    def _all_classes(self) -> list[tuple[str, set[str], set[str]]]:
        return [each for test in self._tests(".py") for each in _classes(self._outline(str(test)))]

    @cached_property
    def _bases(self) -> list[tuple[str, str]]:
        return [(name, base) for name, bases, _ in self._all_classes for base in bases]

    def _go_variables(
        self, file: PurePosixPath, old: list[Statement], new: list[Statement]
    ) -> Iterator[str]:
        """A Go package's test files share their variables, and its built-in names."""
        package = [self._outline(str(t)) for t in self._tests(".go") if t.parent == file.parent]
        shared = {name for each in package for s in each for name in _declared(s, "var")}
        words = {word for each in package for s in names.walk(each) for word in s.words}
        known = {statement.words for statement in names.walk(old)}
        for top in new:
            declared = _declared(top, "var|const|func|type") if top.words not in known else set()
            if found := sorted(declared & words & set(_GO_BUILT_INS.split())):
                yield f"defines again the built-in `{named(found)}`, which old tests use"
            own = set(re.findall(r"[(,] (\w+)", top.text)) if top.words[:1] == ("func",) else set()
            for statement in names.walk([top]):
                changed = _changed_in_go(statement.text) - own
                if statement.words not in known and (found := sorted(changed & shared)):
                    yield f"changes a variable of the old tests, `{named(found)}`"
                if local := re.match(r"(?:for |if )?((?:\w+ , )*\w+) := ", statement.text):
                    own.update(local[1].split(" , "))
                own |= _declared(statement, "var") if statement is not top else set()


def _bound(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for name in names.bound_by(statement)}


def _classes(statements: list[Statement]) -> Iterator[tuple[str, set[str], set[str]]]:
    """Yield each class's name, the names of its bases, and those of its members."""
    renamed = {each.words[1]: each.words[-1] for each in statements if each.is_import}
    for statement in names.walk(statements):
        if found := re.search(r"(?:^| )class (\w+)(.*)", statement.text):
            bases = {renamed.get(word, word) for word in re.findall(r"\w+", found[2])}
            yield found[1], bases, _bound(statement.block)


def _reached(start: set[str], edges: list[tuple[str, str]]) -> set[str]:
    found = set(start)
    while more := {to for source, to in edges if source in found} - found:
        found |= more
    return found


def _declared(statement: Statement, keywords: str) -> set[str]:
    """Return the names in `var a, b`, or in each line of `var (...)`."""
    if single := re.match(rf"(?:{keywords}) ((?:\w+ , )*\w+)", statement.text):
        return set(single[1].split(" , "))
    is_group = re.match(rf"(?!func)(?:{keywords}) \(", statement.text)
    # The lines of a group are run together, so a name is told by the type or the `=` after it.
    return set(re.findall(r"(\w+) (?=[\w=\[*])(?!= =)", statement.text)) if is_group else set()


def _changed_in_go(text: str) -> set[str]:
    assigned = re.match(r"(?!var |const )([\w .,*\[\]\"]+?) (?:[+*/|&-]?=|\+ \+|- -)(?: |$)", text)
    targets = re.findall(r"(?:^|, )(?:\* )?(\w+)", assigned[1]) if assigned else []
    return {*targets, *re.findall(r"\b(?:clear|delete|copy) \( (\w+)", text)}
