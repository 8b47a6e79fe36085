"""Looks for signs that a change to a test file makes its old tests demand less.

Running the old tests shows that today's code meets them. It can't show that they will still catch
tomorrow's mistake. So what was in a test file must stay, and what is added must not get in its way.
New tests, imports, comments, layout and new rows in a table of cases raise no concern.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from workseal.repository.imports import UNNAMED
from workseal.repository.names import (
    ASSIGNMENT,
    DEFINITION,
    EMPTYING,
    bound_by,
    taken_from_outside,
    walk,
)
from workseal.repository.outlines import Statement, is_code, outline
from workseal.repository.rows import has_more_rows

# These match a statement's `text`.
_ASSERTION = re.compile(r"(?i)\b(assert\w*|expect\w*|require|should|verify)\b")
_SKIP = re.compile(
    r"\b(_?[sS]kip(f|if|If|Now|Test|Unless)?|importorskip|xfail|_?exit|Exit|Goexit|SystemExit|quit"
    r"|pytestmark|__test__|yield|assume\w+)\b|//go:build"
)
_LEAVING = re.compile(r"\b(return|continue|break|goto)\b")
_PATCHING = re.compile(
    r"\b(setattr|delattr|patch|globals|exec|recover|spyOn|stub)\b|\bsys \. modules\b|\. mock \("
    r"|^del |^import \* "
)
_PATCHING_AT_LOAD = re.compile(r"^(setattr|exec) \(|\b_exit\b|atexit \. register|\. start \( \)")
_ODD_CODING = re.compile(r"(?i)(.*\n)?[ \t\f]*#.*?coding[:=][ \t]*+(?!utf.?8|latin|iso|ascii)")
# These change how a runner treats every test, even from a new file.
_HOOK = re.compile(
    r"\b(def pytest_\w+|pytest_plugins|collect_ignore\w*|func TestMain)\b|^func init \("
    r"|\. (exitstatus|testsfailed) = |\bpluginmanager \. (un)?register\b"
    r"|\b(it|test|describe|suite) \. only\b|^f(it|describe) \("
)
# These run around the tests that are beside them.
_FIXTURE = re.compile(
    r"\bautouse\b|\bdef (setUp\w*|setup(_\w+)?|assert[A-Z]\w*|fail|run) \( (self|cls|module|\))"
    r"|^before(Each|All)? \(|\bfunc init \(|@ (Before|Override)|\bdef load_tests\b"
)


def first_sign(path: str, old: str | None, new: str) -> list[str]:
    """Return a list of the first sign alone, or an empty one."""
    return list(islice(signs_of_weakening(path, old, new), 1))


def signs_of_weakening(path: str, old: str | None, new: str) -> Iterator[str]:
    """Yield phrases such as "removes or changes `assert x`". `old` is None for a new file."""
    before, after = outline(path, old or ""), outline(path, new)
    if not is_code(path):
        yield from _compare(before, after, is_code=False)
        return
    if path.endswith(".py") and _ODD_CODING.match(new) and not _ODD_CODING.match(old or ""):
        yield "declares an encoding in which a comment could be code"
    known = Counter(statement.words for statement in walk(before))
    imported = {statement.words[1] for statement in after if statement.is_import}
    is_shared = path.rpartition("/")[2] == "conftest.py"
    for statement in walk(after):
        text = statement.text
        if not known[statement.words] and (_HOOK.search(text) or (is_shared and "autouse" in text)):
            yield f"adds a hook of the test runner, `{statement}`"
    if old is not None:
        yield from _compare(before, after, is_code=True)
    for statement in before:
        if statement.is_import and _is_still_needed(statement, after):
            yield f"removes or changes `{statement}`"
    for statement in after:
        # A runner may load all test files before it runs any, so this would affect the others too.
        if not known[statement.words] and _tampers(
            statement, imported, is_python=path.endswith(".py")
        ):
            yield f"changes other modules as it loads, with `{statement}`"


def _compare(
    old: list[Statement], new: list[Statement], *, is_code: bool, in_function: bool = False
) -> Iterator[str]:
    pairs = _paired(old, new)
    kept = {id(before) for before in pairs.values()}
    for statement in old:
        if id(statement) not in kept and not statement.is_import:
            yield f"removes or changes `{statement}`"
    places = sorted(pairs)
    is_in_order = [id(pairs[at]) for at in places] == [id(s) for s in old if id(s) in kept]
    if in_function and not is_in_order and any(_ASSERTION.search(s.text) for s in old):
        yield f"reorders the steps of a test, near `{old[0]}`"
    bound = {name for statement in old for name in bound_by(statement)}
    outside = taken_from_outside(old) if len(pairs) < len(new) and not in_function else set()
    for at, statement in enumerate(new):
        if before := pairs.get(at):
            is_function = in_function or _is_function(statement)
            yield from _compare(
                before.block, statement.block, is_code=is_code, in_function=is_function
            )
        elif is_code and old:
            first = bisect(places, at)
            later = [new[i] for i in places[first : first + 100]] if in_function else []
            if sign := _sign_in_added(statement, bound, later, in_function=in_function):
                yield f"{sign}, `{statement}`"
            elif outside & bound_by(statement):
                yield f"overrides what the old tests use, `{statement}`"


def _paired(old: list[Statement], new: list[Statement]) -> dict[int, Statement]:
    """Match each new statement, by its position, with the old one that it continues."""
    pairs: dict[int, Statement] = {}
    left = list(old)
    for key in (attrgetter("key"), attrgetter("words")):
        places: dict[object, list[int]] = {}
        for at in reversed(range(len(new))):
            if at not in pairs:
                places.setdefault(key(new[at]), []).append(at)
        unmatched = []
        for statement in left:
            if found := places.get(key(statement)):
                pairs[found.pop()] = statement
            else:
                unmatched.append(statement)
        left = unmatched
    for statement in left[:50]:  # The rest count as changed.
        free = (at for at in range(len(new)) if at not in pairs)
        if (at := next((i for i in free if has_more_rows(statement, new[i])), -1)) >= 0:
            pairs[at] = statement
    return pairs


def _sign_in_added(
    added: Statement, bound: set[str], later: list[Statement], *, in_function: bool
) -> str | None:
    """`bound` are the names that the block had, and `later` a function's old steps after this."""
    names = bound_by(added)
    if in_function:
        uses = (next((s for s in later if name in s.words), None) for name in names)
        if any(use and not _assigns_afresh(use, names) for use in uses):
            return "gives a new value to what an old test goes on to use"
    elif names & bound:
        return "defines again what the file already had"
    if _FIXTURE.search(added.text):
        return "adds something that runs around the old tests"
    steps = [statement.text for statement in _run_at_once(added)]
    if any(map(_SKIP.search, steps)) or (later and any(map(_LEAVING.search, steps))):
        return "adds a skip or an early exit"
    if (later or not in_function) and any(map(_PATCHING.search, steps)):
        return "replaces what the old tests use"
    return None


def _assigns_afresh(statement: Statement, names: set[str]) -> bool:
    value = statement.text.partition("= ")[2].split()
    return bool(names & bound_by(statement)) and names.isdisjoint(value)


def _is_still_needed(imported: Statement, statements: list[Statement]) -> bool:
    """Whether an import has gone whose name must now come from elsewhere."""
    everything, name = list(walk(statements)), imported.words[1]
    if any(each.words == imported.words for each in everything):
        return False
    uses = (each.text for each in everything if not each.is_import)
    use = re.compile(rf"(?<!\. )\b{re.escape(name)} [.(]")
    return name in (UNNAMED, "*") or any(map(use.search, uses))


def _tampers(statement: Statement, imported: set[str], *, is_python: bool) -> bool:
    for text in (each.text for each in _run_at_once(statement)):
        changed = ASSIGNMENT.match(text) or EMPTYING.match(text)
        part = re.match(r"(\w+) (?:\[|\. (?!environ|path)\w+)", text)
        if changed and part and part[1] in imported:
            return True
        if is_python and _PATCHING_AT_LOAD.search(text):
            return True
    return False


def _run_at_once(statement: Statement) -> Iterator[Statement]:
    """Yield a statement and those in its block, but for definitions, which run only if called."""
    text = statement.text
    if not (DEFINITION.search(text) or text.startswith("if __name__ ==")):
        yield statement
        if not re.search(r"(=>|\bfunc \(.*)$", text) or text.startswith("defer "):
            for inner in statement.block:
                yield from _run_at_once(inner)


def _is_function(statement: Statement) -> bool:
    text = statement.text
    is_group = re.search(r"(^| )(class|type) |^(describe|context|suite) ", text)
    return bool(DEFINITION.search(text)) and not is_group
