"""Typed reads of a YAML tree. A wrong value is recorded as a fault, and reading goes on."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import TypeVar

from workseal.refusals import listed
from workseal.text.yaml_tree import Faults, List, Map, Node, Scalar, cited

T = TypeVar("T")

# YAML 1.1's words too, since files written for other tools use them.
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True, slots=True)
class Field:
    """A place in the tree. After a fault a read gives its default, which must not be used."""

    node: Node | None  # None: the key is absent.
    path: str
    line: int
    faults: Faults

    @property
    def is_empty(self) -> bool:
        """Absent, or null."""
        return self.node is None or (isinstance(self.node, Scalar) and self.node.value is None)

    def fault(self, problem: str, remedy: str) -> None:
        self.faults.add(self.line, f"{self.path or 'the top level'} {problem}", remedy)

    def entries(self) -> dict[str, "Field"]:
        """A mapping whose keys are the author's own names."""
        if isinstance(self.node, Map):
            return {key: self[key] for key in self.node.entries}
        if not self.is_empty:
            self._expected("a mapping", "Write indented `key: value` lines under it.")
        return {}

    def has_keys(self, *, required: Collection[str] = (), optional: Collection[str] = ()) -> None:
        """A mapping whose keys are ours. Ignoring a misspelt one could open a gate."""
        known = [*required, *optional]
        entries = self.entries()
        for key, field in entries.items():
            if key not in known:
                field.fault("is not a known key", suggestion(key, known))
        if isinstance(self.node, Map) or self.is_empty:
            for key in required:
                if key not in entries:
                    self.fault(f"has no {key}", f"Add `{key}:` to it.")

    def __getitem__(self, key: str) -> "Field":
        path = f"{self.path}.{_shown(key)}" if self.path else _shown(key)
        if isinstance(self.node, Map) and key in self.node.entries:
            return Field(self.node.entries[key], path, self.node.key_lines[key], self.faults)
        return Field(None, path, self.line, self.faults)

    def items(self) -> list["Field"]:
        if isinstance(self.node, List):
            return [
                Field(item, f"{self.path}[{index}]", item.line, self.faults)
                for index, item in enumerate(self.node.items)
            ]
        if not self.is_empty:
            self._expected("a list", "Begin each entry with `- `, or write [one, two].")
        return []

    def text(self) -> str | None:
        """Text that may be left out or null."""
        return None if self.is_empty else self._scalar("text", "Put it in quotes.")

    def name(self, most: int) -> str | None:
        """Text that is not blank."""
        text = self._scalar("a name", "Give it one.")
        if text is not None and not (text.strip() and len(text) <= most):
            self._expected(f"a name of 1 to {most} characters", "Rename it.")
            return None
        return text

    def flag(self, default: bool) -> bool:
        remedy = "Write true or false."
        text = self._scalar("true or false", remedy)
        if text is not None and text.lower() not in _FLAGS:
            self._expected("true or false", remedy)
        return _FLAGS.get((text or "").lower(), default)

    def number(self, most: int) -> int | None:
        """A whole number from 1. A leading zero is refused, as YAML 1.1 reads it as octal."""
        if self.is_empty:
            return None
        text = self.node.text.replace("_", "") if isinstance(self.node, Scalar) else ""
        if re.fullmatch(r"[1-9][0-9]{0,17}", text) and int(text) <= most:
            return int(text)
        self._expected(f"a whole number from 1 to {most}", "Write one, in digits with no unit.")
        return None

    def choice(self, choices: Mapping[str, T], default: T) -> T:
        """One of `choices`, in any case, and with _ for -."""
        text = self._scalar("a word", f"Use one of: {', '.join(choices)}.")
        if text is None:
            return default
        word = text.strip().lower().replace("_", "-")
        if word not in choices:
            self.fault(f"can't be {cited(text)}", suggestion(word, choices))
        return choices.get(word, default)

    def _scalar(self, kind: str, remedy: str) -> str | None:
        if isinstance(self.node, Scalar) and not self.is_empty:
            return self.node.text
        if self.node is not None:
            self._expected(kind, remedy)
        return None

    def _expected(self, kind: str, remedy: str) -> None:
        if isinstance(self.node, Scalar):
            found = "empty" if self.is_empty else cited(self.node.text)
        else:
            found = "a list" if isinstance(self.node, List) else "a mapping"
        self.fault(f"must be {kind}, but is {found}", remedy)


def suggestion(word: str, known: Collection[str]) -> str:
    """A remedy for a word that is not among those known."""
    # Comparing is quadratic, so both the length and the number of the names are bounded.
    by_start = {name[:30].lower(): name for name in islice(known, 100)}
    if close := get_close_matches(word[:30].lower(), by_start, n=1):
        return f"Did you mean {cited(by_start[close[0]])}?"
    return f"Use one of: {listed(map(_shown, known), most=15)}."


def _shown(name: str) -> str:
    return name if re.fullmatch(r"[\w/-]{1,60}", name) else cited(name)
