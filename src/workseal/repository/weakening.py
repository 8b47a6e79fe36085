"""Looks for signs that a change to a test file makes its old tests demand less.

Running the old tests shows that today's code meets them. It can't show that they will still catch
tomorrow's mistake. So what was in a test file must stay, and what is added must not get in its way.
New tests, imports, comments, layout and new rows in a table of cases are free.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from workseal.repository.outlines import Statement, is_code, outline

# These match a statement's words, joined by spaces, with the text of its strings left out.
_DEFINITION = re.compile(
    r"(?:^| )(?:def|class|func|function|fn|fun|void|type) (?:\( [^()]* \) (?=\w+ \())?(\w+)"
    r"|^(?:it|test|describe|context|suite|TEST\w*|\w+ \. (?:Run|test)) [(.\"]"
)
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
_ASSIGNMENT = re.compile(r"^(?:(?:const|let|var) )?((?:\w+ [.,] )*\w+)(?: \[.*\])? [:+*/|&-]?= ")
_EMPTYING = re.compile(r"^(\w+) \. (clear|pop|popitem|remove|discard|update|splice) \(")
_ODD_CODING = re.compile(r"(?i)(.*\n)?[ \t\f]*#.*?coding[:=][ \t]*+(?!utf.?8|latin|iso|ascii)")
# These change how a runner treats every test, even from a new file.
_HOOK = re.compile(
    r"\b(def pytest_\w+|pytest_plugins|collect_ignore\w*|func TestMain)\b"
    r"|\b(it|test|describe|suite) \. only\b|^f(it|describe) \("
)
# These run around the tests that are beside them.
_FIXTURE = re.compile(
    r"\bautouse\b|\bdef (setUp\w*|setup(_\w+)?|assert[A-Z]\w*|fail|run) \( (self|cls|module|\))"
    r"|^before(Each|All)? \(|\bfunc init \(|@ Before|\bdef load_tests\b"
)


def signs_of_weakening(path: str, old: str | None, new: str) -> Iterator[str]:
    """Yield phrases such as "removes or changes `assert x`". `old` is None for a new file."""
    before, after = outline(path, old or ""), outline(path, new)
    if not is_code(path):
        yield from _compare(before, after, is_code=False)
        return
    if path.endswith(".py") and _ODD_CODING.match(new) and not _ODD_CODING.match(old or ""):
        yield "declares an encoding in which a comment could be code"
    known = Counter(statement.words for statement in _all(before))
    imported = {statement.words[1] for statement in after if statement.words[:1] == ("import",)}
    is_shared = path.rpartition("/")[2] == "conftest.py"
    for statement in _all(after):
        text = _text(statement)
        if not known[statement.words] and (_HOOK.search(text) or (is_shared and "autouse" in text)):
            yield f"adds a hook of the test runner, `{statement}`"
    if old is not None:
        yield from _compare(before, after, is_code=True)
    for statement in after if path.endswith(".py") else ():
        # Every test file is loaded before any test runs, so this would reach the others too.
        if not known[statement.words] and _tampers(statement, imported):
            yield f"changes other modules as it loads, with `{statement}`"


def _compare(
    old: list[Statement], new: list[Statement], *, is_code: bool, in_function: bool = False
) -> Iterator[str]:
    pairs = _paired(old, new)
    kept = {id(before) for before in pairs.values()}
    for statement in old:
        if id(statement) not in kept and statement.words[:1] != ("import",):
            yield f"removes or changes `{statement}`"
    places = sorted(pairs)
    is_in_order = [id(pairs[at]) for at in places] == [id(s) for s in old if id(s) in kept]
    if in_function and not is_in_order and any(_ASSERTION.search(_text(s)) for s in old):
        yield f"reorders the steps of a test, near `{old[0]}`"
    bound = {name for statement in old for name in _names_bound(statement)}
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
        if (at := next((i for i in free if _has_more_rows(statement, new[i])), -1)) >= 0:
            pairs[at] = statement
    return pairs


def _has_more_rows(old: Statement, new: Statement) -> bool:
    """Whether the only change is one run of new entries in a list, a tuple or a dictionary."""
    before, after = old.words, new.words
    size = len(after) - len(before)
    if size < 2 or before[:1] != after[:1] or _ASSERTION.search(_text(old)):
        return False
    same = next((i for i, word in enumerate(before) if word != after[i]), len(before))
    for at in range(same, max(same - 100, 0), -1):
        if before[at:] != after[at + size :]:
            return False
        run, opened = after[at : at + size], _open_brackets(after[:at])
        if "," in (run[0], run[-1]) and _open_brackets(run) == [] and opened:
            is_call = opened[-1] and re.fullmatch(r"(?!in$)\w+|[)\]]", after[opened[-1] - 1])
            return not is_call
    return False


def _open_brackets(words: tuple[str, ...]) -> list[int] | None:
    """Return where the brackets that stay open are, or None if one closes that wasn't opened."""
    opened = []
    for at, word in enumerate(words):
        if word in ("(", "[", "{"):
            opened.append(at)
        elif word in (")", "]", "}"):
            if not opened:
                return None
            opened.pop()
    return opened


def _sign_in_added(
    added: Statement, bound: set[str], later: list[Statement], *, in_function: bool
) -> str | None:
    """`bound` are the names that the block had, and `later` a function's old steps after this."""
    names = _names_bound(added)
    if in_function:
        uses = (next((s for s in later if name in s.words), None) for name in names)
        if any(use and not _assigns_afresh(use, names) for use in uses):
            return "gives a new value to what an old test goes on to use"
    elif names & bound:
        return "defines again what the file already had"
    if _FIXTURE.search(_text(added)):
        return "adds something that runs around the old tests"
    steps = [_text(statement) for statement in _run_at_once(added)]
    if any(map(_SKIP.search, steps)) or (later and any(map(_LEAVING.search, steps))):
        return "adds a skip or an early exit"
    if (later or not in_function) and any(map(_PATCHING.search, steps)):
        return "replaces what the old tests use"
    return None


def _assigns_afresh(statement: Statement, names: set[str]) -> bool:
    value = _text(statement).partition("= ")[2].split()
    return bool(names & _names_bound(statement)) and names.isdisjoint(value)


def _names_bound(statement: Statement) -> set[str]:
    """Return the names that a statement defines, imports or assigns, in any of its branches."""
    text = _text(statement)
    if statement.words[:1] == ("import",):
        return set(statement.words[1:2])
    if definition := _DEFINITION.search(text):
        # In other languages a repeated name is an overload, or else doesn't compile.
        return {definition[1]} if re.search(r"\b(def|class|function) ", text) else set()
    changed = _ASSIGNMENT.match(text) or _EMPTYING.match(text)
    targets = changed[1].split(" , ") if changed else []
    own = {target.split()[-1 if target.startswith("self ") else 0] for target in targets}
    return own.union(*map(_names_bound, statement.block)) - {"_", "err", "module", "exports", "os"}


def _tampers(statement: Statement, imported: set[str]) -> bool:
    for text in map(_text, _run_at_once(statement)):
        target = assigned[1].split() if (assigned := _ASSIGNMENT.match(text)) else []
        if target[1:2] == ["."] and target[0] in imported and target[2] not in ("environ", "path"):
            return True
        if re.search(r"^(setattr|exec) \(|\b_exit\b|atexit \. register|\. start \( \)", text):
            return True
    return False


def _run_at_once(statement: Statement) -> Iterator[Statement]:
    """Yield a statement and those in its block, but for definitions, which run only if called."""
    text = _text(statement)
    if not (_DEFINITION.search(text) or text.startswith("if __name__ ==")):
        yield statement
        if not re.search(r"(=>|\bfunc \(.*)$", text) or text.startswith("defer "):
            for inner in statement.block:
                yield from _run_at_once(inner)


def _is_function(statement: Statement) -> bool:
    text = _text(statement)
    is_group = re.search(r"(^| )(class|type) |^(describe|context|suite) ", text)
    return bool(_DEFINITION.search(text)) and not is_group


def _all(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from _all(statement.block)


def _text(statement: Statement) -> str:
    return " ".join('"' if word[0] in '"`' else word for word in statement.words[:2000])
