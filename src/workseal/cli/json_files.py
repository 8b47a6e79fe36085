"""Changes a person's JSON file in place: its comments, order and layout stay as they are."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workseal.client.wire import Json

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_TOKEN = re.compile(rf"{_COMMENT}|(?P<token>{_STRING}|[][{{}}:,]|[^][{{}}:,\s\"/]+|\S)", re.DOTALL)


@dataclass(slots=True)
class _Node:
    start: int
    end: int = 0
    member_start: int = 0  # Where its key begins, if it has one.
    comma: int | None = None  # Where the comma after it is.
    members: dict[str | int, "_Node"] = field(default_factory=dict)


def parsed(text: str, *, with_comments: bool) -> Any:
    """Raises ValueError. With comments it also takes a trailing comma, as editors do."""
    if with_comments:
        text = _blanked(text)
    value = json.loads(text if text.strip() else "{}", object_pairs_hook=_without_repeated_keys)
    json.dumps(value, allow_nan=False, ensure_ascii=False).encode()  # Check that it can be saved.
    return value


def edited(text: str, wanted: Json) -> str:
    """Return the text with the least changes that make it hold `wanted`."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _blanked(text).strip():
        text = f"{text.rstrip()}{newline * bool(text.strip())}{{}}{newline}"
    first_indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    editor = _Editor(text, first_indent[1] if first_indent else "  ", newline)
    while (found := parsed(editor.text, with_comments=True)) != wanted:
        editor.change_once(_tree(editor.text), found, wanted)
    return editor.text


@dataclass(slots=True)
class _Editor:
    text: str
    step: str  # One level of indentation.
    newline: str

    def change_once(self, node: _Node, found: Any, wanted: Any) -> None:
        """Make one change towards `wanted`, which differs from `found`."""
        if type(found) is not type(wanted) or not isinstance(found, dict | list):
            self._splice(node.start, node.end, self._shown(wanted, self._indent_at(node.start)))
            return
        old, new = _by_key(found), _by_key(wanted)
        key = next(k for k in (*old, *new) if k not in old or k not in new or old[k] != new[k])
        if key not in old:
            self._append(node, key, new[key])
        elif key not in new or (isinstance(found, list) and len(found) > len(wanted)):
            self._remove(node, key)
        else:
            self.change_once(node.members[key], old[key], new[key])

    def _append(self, node: _Node, key: str | int, value: Any) -> None:
        last, outer = next(reversed(node.members.values()), None), self._indent_at(node.start)
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        inside = self.text[node.start : node.end - 1]
        at = node.start + len(inside.rstrip())  # After any comment that follows the last member.
        if last and "\n" not in inside:
            added = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            is_own_line = last and "\n" in self.text[node.start : last.member_start]
            indent = (
                self._indent_at(last.member_start) if last and is_own_line else outer + self.step
            )
            added = f"{self.newline}{indent}{label}{self._shown(value, indent)}"
            added += "" if "\n" in self.text[at : node.end] else self.newline + outer
        self._splice(at, at, added)
        if last and last.comma is None:
            self._splice(last.end, last.end, ",")

    def _remove(self, node: _Node, key: str | int) -> None:
        members, gone = list(node.members.values()), node.members[key]
        if gone.comma is not None:
            self._splice(gone.comma, gone.comma + 1, "")
        before = self.text[: gone.member_start]
        is_whole_line = self.text[gone.end :].lstrip(" \t").startswith(("\r", "\n"))
        self._splice(len(before.rstrip() if is_whole_line else before), gone.end, "")
        if gone.comma is None and len(members) > 1 and (comma := members[-2].comma) is not None:
            self._splice(comma, comma + 1, "")

    def _shown(self, value: Any, indent: str) -> str:
        text = json.dumps(value, indent=self.step, ensure_ascii=False)
        return text.replace("\n", self.newline + indent)

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _by_key(value: Json | list[Any]) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict(enumerate(value))


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _TOKEN.finditer(text) if match["token"])


def _tree(text: str) -> _Node:
    """Find where each value of a valid text lies."""
    tokens = _tokens(text)
    return _node(next(tokens), tokens)


def _node(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    node = _Node(first.start(), first.end())
    if first[0] not in ("{", "["):
        return node
    member = node
    while (token := next(tokens))[0] not in ("}", "]"):
        if token[0] == ",":
            member.comma = token.start()
            continue
        key, start = len(node.members), token.start()
        if first[0] == "{":
            key, _, token = json.loads(token[0]), next(tokens), next(tokens)
        member = node.members[key] = _node(token, tokens)
        member.member_start = start
    node.end = token.end()
    return node


def _blanked(text: str) -> str:
    """Put spaces for comments and trailing commas, so that an error still names the right place."""
    text = _TOKEN.sub(lambda match: match["token"] or re.sub(r"\S", " ", match[0]), text)
    return re.sub(rf"({_STRING})|,(?=\s*[]}}])", lambda match: match[1] or " ", text)


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
    """With a repeated key, it is unclear which value a client uses."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found
