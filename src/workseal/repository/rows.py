"""Tells whether a statement of a test has only gained rows in its tables of cases."""

import re
from dataclasses import dataclass, field

from workseal.repository.outlines import Statement

# An assertion, a condition or an expected value. There a longer list makes the test accept more.
_JUDGES = re.compile(
    r"(?i)^(assert|if|elif|else|while|except|with) |^(\w+ )?(expect|want)\w* :?= |\. should\b"
    r"|\b(assert\w*|expect\w*|require|should|verify) [(.!]"
)
_BEFORE_A_TABLE = ("return", "yield", "in", "of")
_MAX_DEPTH = 40


@dataclass
class _Brackets:
    opening: str
    elements: list[list["str | _Brackets"]] = field(default_factory=lambda: [[]])


_Items = list[str | _Brackets]


def has_more_rows(old: Statement, new: Statement) -> bool:
    """Whether the only changes are new entries in lists, tuples or dictionaries."""
    if len(new.words) <= len(old.words) or old.words[:1] != new.words[:1]:
        return False
    if _JUDGES.search(old.text):
        return False
    before, after = _nested(old.words), _nested(new.words)
    return bool(before and after and _extends(before, after))


def _nested(words: tuple[str, ...]) -> _Items | None:
    top: _Items = []
    opened: list[_Brackets] = []
    for word in words:
        items = opened[-1].elements[-1] if opened else top
        if word in ("(", "[", "{"):
            opened.append(_Brackets(word))
            items.append(opened[-1])
        elif opened and word in (")", "]", "}"):
            opened.pop()
        elif opened and word == ",":
            opened[-1].elements.append([])
        else:
            items.append(word)
        if len(opened) > _MAX_DEPTH:
            return None
    return top


def _extends(old: _Items, new: _Items) -> bool:
    if len(old) != len(new):
        return False
    for at, (before, after) in enumerate(zip(old, new, strict=True)):
        if before == after:
            continue
        if isinstance(before, str) or isinstance(after, str) or before.opening != after.opening:
            return False
        lead = old[at - 1] if at else ""
        if lead == "in" and "for" not in old[:at]:
            return False
        is_call = not isinstance(lead, str) or (lead.isidentifier() and lead not in _BEFORE_A_TABLE)
        if not (_has_same_arguments if is_call else _keeps_rows)(before, after):
            return False
    return True


def _has_same_arguments(old: _Brackets, new: _Brackets) -> bool:
    same_count = len(old.elements) == len(new.elements)
    return same_count and all(map(_extends, old.elements, new.elements))


def _keeps_rows(old: _Brackets, new: _Brackets) -> bool:
    """Each old row must still be there, in order. A dictionary's values may be tables too."""
    if old.opening == "(" and len(old.elements) == 1 and len(old.elements[0]) > 1:
        return False  # These only group an expression.
    if old.opening == "{":
        keys = [repr(row[: row.index(":")]) for row in new.elements if ":" in row]
        if len(set(keys)) < len(keys) or any(row[:1] == ["*"] for row in new.elements):
            return False  # A later entry could replace an old one.
    rest = iter(new.elements)
    return all(
        any(_extends(row, each) if ":" in row else row == each for each in rest)
        for row in old.elements
        if row
    )
