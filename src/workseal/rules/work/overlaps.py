"""The paths that an item will change, and whether two items may change the same file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from workseal.refusals import Code, Obstacle, invalid, too_large
from workseal.rules import values
from workseal.rules.trust.redaction import PLACEHOLDER

MOST_PATHS = 100
PATH_LENGTH = 500
MOST_SHOWN = 20

_FIELDS = ("paths", "add_paths", "remove_paths")
_ABSOLUTE = re.compile(r"/|~(/|$)|[A-Za-z]:(/|$)")
_WILDCARD = re.compile(r"[*?]|\[.*\]")
_EXTENSION = re.compile(r"[^.]\.[a-z]\w*$")


def normalised(path: str) -> str:
    """`./src/` and `src\\` are `src`, and the whole repository is `.`."""
    path = path.strip().replace("\\", "/")
    if not path or _ABSOLUTE.match(path):  # `check_paths` refuses these.
        return path
    return "/".join(part for part in path.split("/") if part not in ("", ".")) or "."


def with_paths_normalised(fields: Mapping[str, Any]) -> dict[str, Any]:
    lists = {name: fields[name] for name in _FIELDS if fields.get(name)}
    return {**fields, **{n: list(dict.fromkeys(map(normalised, v))) for n, v in lists.items()}}


def check_paths(field: str, paths: Sequence[str]) -> Obstacle | None:
    if len(paths) > MOST_PATHS:
        return too_large(field, f"{MOST_PATHS} paths", "Name their folder, or use a glob.")
    for path in map(normalised, paths):
        if fault := values.short_text(field, path, PATH_LENGTH):
            return fault
        if not path.isprintable():
            return invalid(field, "holds a control character", "Give each path by itself.")
        if _ABSOLUTE.match(path) or ".." in path.split("/"):
            remedy = "Give it from the top of the repository, such as src/cart.py or docs/*.md."
            return invalid(field, "holds a path that is absolute or has `..`", remedy)
    return None


@dataclass(frozen=True, slots=True)
class Pending:
    """Work that has not landed."""

    item_id: str
    is_submitted: bool
    paths: Sequence[str]  # Those that its item names, unless `files` has all that it changes.
    files: Sequence[str]


class Overlap(NamedTuple):
    item_id: str
    is_submitted: bool
    paths: list[str]  # The other item's.


def overlaps(paths: Sequence[str], others: Iterable[Pending]) -> list[Overlap]:
    own, found = [_pattern(path) for path in paths if path != PLACEHOLDER], []
    for other in others:
        theirs = {path: _pattern(path) for path in other.paths}
        theirs |= {name: _Pattern(name.casefold().split("/"), True, True) for name in other.files}
        theirs.pop(PLACEHOLDER, None)
        if met := [name for name, each in theirs.items() if any(_meet(each, p) for p in own)]:
            found.append(Overlap(other.item_id, other.is_submitted, met[:MOST_SHOWN]))
    return found


def paths_overlap(item_id: str, found: Sequence[Overlap], *, may_name: bool) -> Obstacle | None:
    """A caller with a scope isn't told which items are in the way, since they may lie outside."""
    if not found:
        return None
    ids = [each.item_id for each in found[:MOST_SHOWN]] if may_name else []
    return Obstacle(
        Code.PATHS_OVERLAP,
        message=f"{item_id} may change the same files as {', '.join(ids) or 'other work'}.",
        remedy="Wait until that work has landed, or narrow the paths.",
        ids=(item_id, *ids),
    )


class _Pattern(NamedTuple):
    parts: list[str]
    is_file: bool  # Otherwise it may be a folder, and stands for all below it too.
    is_exact: bool = False  # A real file's name, in which no character is a wildcard.

    @property
    def head(self) -> list[str]:
        """The parts whose depth is known."""
        return self.parts[: self.parts.index("**")] if self.is_deep else self.parts

    @property
    def is_deep(self) -> bool:
        return not self.is_exact and "**" in self.parts


def _pattern(path: str) -> _Pattern:
    """Case is ignored, as some file systems do. From a `{` on, anything may follow."""
    path, brace, _ = path.casefold().partition("{")
    parts = [part for part in f"{path}{'*' * bool(brace)}".split("/") if part != "."]
    while parts[-1:] == ["**"]:
        parts.pop()
    is_file = bool(parts and _EXTENSION.search(parts[-1])) and not path.endswith("**")
    return _Pattern(parts, is_file)


def _meet(a: _Pattern, b: _Pattern) -> bool:
    """Whether some file could lie under both. Where that is hard to tell, it says yes.

    Only `a` may be exact.
    """
    if not all(_alike(x, y, a.is_exact) for x, y in zip(a.head, b.head, strict=False)):
        return False
    if a.is_exact and len(b.head) > len(a.parts):
        return False
    if a.is_deep and b.is_deep:
        return not (a.is_file and b.is_file) or _alike(a.parts[-1], b.parts[-1], False)
    if b.is_deep and a.is_file and len(a.parts) > len(b.head):
        return any(_alike(part, b.parts[-1], a.is_exact) for part in a.parts)
    return _meet(b, a) if a.is_deep else True


def _alike(a: str, b: str, is_a_exact: bool) -> bool:
    """Whether one name could match both parts. Two globs are told apart only by their ends."""
    if a == b:
        return True
    ends_a, ends_b = [a] if is_a_exact else _WILDCARD.split(a), _WILDCARD.split(b)
    if len(ends_a) == 1:
        return len(ends_b) > 1 and fnmatchcase(a, b)
    if len(ends_b) == 1:
        return fnmatchcase(b, a)
    short, long = sorted((ends_a[0], ends_b[0]), key=len)
    short_end, long_end = sorted((ends_a[-1], ends_b[-1]), key=len)
    return long.startswith(short) and long_end.endswith(short_end)
