"""Which names the statements of a test file define, call, or ask pytest for."""

import re
from collections.abc import Iterator

from workseal.repository.outlines import Statement

# These match a statement's `text`.
DEFINITION = re.compile(
    r"(?:^| )(?:def|class|func|function|fn|fun|void|type) (?:\( [^()]* \) (?=\w+ \())?(\w+)"
    r"|^(?:it|test|describe|context|suite|TEST\w*|\w+ \. (?:Run|test)) [(.\"]"
)
ASSIGNMENT = re.compile(r"^(?:(?:const|let|var) )?((?:\w+ [.,] )*\w+)(?: \[.*\])? [:+*/|&-]?= ")
EMPTYING = re.compile(r"^(\w+)(?: \. \w+)* \. (clear|pop|popitem|remove|discard|update|splice) \(")


def walk(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from walk(statement.block)


def bound_by(statement: Statement) -> set[str]:
    """Return the names that a statement defines, imports or assigns, in any of its branches."""
    text = statement.text
    if statement.is_import:
        return {statement.words[1]} if statement.words[1].isidentifier() else set()
    if definition := DEFINITION.search(text):
        # In other languages a repeated name is an overload, or else doesn't compile.
        is_binding = definition[1] and re.search(r"\b(def|class|function) ", text)
        return {definition[1], *_fixtures_name(statement)} if is_binding else set()
    changed = ASSIGNMENT.match(text) or EMPTYING.match(text)
    targets = changed[1].split(" , ") if changed else []
    own = {target.split()[-1 if target.startswith("self ") else 0] for target in targets}
    own |= _fixtures_name(statement)
    return own.union(*map(bound_by, statement.block)) - {"_", "err", "module", "exports", "os"}


def taken_from_outside(statements: list[Statement]) -> set[str]:
    """Return what these use and don't define: fixtures, and built-in or global functions."""
    everything = list(walk(statements))
    calls = (re.findall(r"(?<!\. )\b(\w+) \(", statement.text) for statement in everything)
    called = {name for names in calls for name in names}
    return called.difference(*map(bound_by, everything)) | fixtures_requested(statements)


def fixtures_requested(statements: list[Statement]) -> set[str]:
    """Return the names that Python's tests and fixtures ask for."""
    found = set()
    for statement in walk(statements):
        spelled = " ".join(statement.words[:2000])
        for arguments in re.findall(r"\b(?:usefixtures|getfixturevalue) \(([^()]*)", spelled):
            found.update(re.findall(r"\w+", arguments))
        signature = re.search(r"\bdef (\w+) \((.*)", statement.text)
        if signature and (signature[1].startswith("test") or "fixture" in statement.words):
            cases = re.findall(r'\bparametrize \( ("[^"]*"|[(\[][^)\]]*)', spelled)
            given = [] if "indirect" in statement.words else re.findall(r"\w+", " ".join(cases))
            found |= set(re.findall(r"(?:^|,) (\w+)", signature[2])) - {"self", "cls", *given}
    return found


def _fixtures_name(statement: Statement) -> set[str]:
    """`@fixture(name="a")` gives a fixture another name than its function's."""
    if "fixture" not in statement.words:
        return set()
    return set(re.findall(r'\bfixture \( (?:[^()]* )?name = "(\w+)"', " ".join(statement.words)))
