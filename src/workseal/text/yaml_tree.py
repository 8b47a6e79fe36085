"""YAML from anyone, as a tree that is safe to walk and remembers its lines.

ruamel.yaml parses. Building the tree is ours, so that no tag runs code, a duplicate key is a
fault rather than a silent choice, and aliases can't make a small text into a huge one.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML, nodes
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from workseal.refusals import Code, Obstacle, Refusal, too_large

MAX_DEPTH = 64
MAX_FAULTS = 100
ALIAS_GROWTH = 4  # With its aliases written out, a text may be this many times its size limit.
ALIAS_NODES = 250_000  # And have this many more nodes than characters, since each takes a moment.

_CORE = "tag:yaml.org,2002:"
_TYPED_TAGS = {_CORE + name for name in ("null", "bool", "int", "float")}
# Dates stay text, as in JSON. `merge` and `value` are what a bare << and = resolve to.
_TEXT_TAGS = {_CORE + name for name in ("str", "timestamp", "merge", "value")}
_TAGS = {
    nodes.ScalarNode: _TYPED_TAGS | _TEXT_TAGS,
    nodes.SequenceNode: {_CORE + "seq"},
    nodes.MappingNode: {_CORE + "map"},
}
# What follows a value: #word on the same line, or #212 at the start of an indented next one.
_CUT = re.compile(
    r"(?P<colon>[ \t]*:)?(?:[ \t]+|[ \t]*\r?\n[ \t]+(?=#[0-9]))(?P<rest>#[^\s#][^\r\n]*)"
)


@dataclass(frozen=True, slots=True)
class Scalar:
    line: int
    text: str  # As written, so that a name such as 1.10 is not taken for 1.1.
    value: str | bool | int | float | None


@dataclass(frozen=True, slots=True)
class List:
    line: int
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Map:
    line: int
    entries: Mapping[str, "Node"]
    key_lines: Mapping[str, int]


Node = Scalar | List | Map


class Faults:
    """What is wrong with one text, gathered so that its author can mend it all at once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._lines: dict[Obstacle, int] = {}

    def add(self, line: int, problem: str, remedy: str, code: Code = Code.INVALID) -> None:
        if len(self._lines) == MAX_FAULTS:
            more = f"{self.name} has more than these {MAX_FAULTS} faults."
            raise self.refusal(Obstacle(Code.INVALID, more, "Mend these, and try again."))
        self._lines[Obstacle(code, f"{self.name}, line {line}: {problem}.", remedy)] = line

    def refusal(self, *last: Obstacle) -> Refusal:
        return Refusal(*sorted(self._lines, key=self._lines.__getitem__), *last)

    def require_none(self) -> None:
        if self._lines:
            raise self.refusal()


def parse_yaml(text: str, max_bytes: int, faults: Faults, *, is_submitted: bool = False) -> Node:
    """Raises a `Refusal` if there is no tree to give. Lesser faults are left in `faults`.

    In a text that `is_submitted`, and so can still be mended, a value cut short by `#` is a fault.
    """
    if len(text.encode("utf-8", "surrogatepass")) > max_bytes:
        raise Refusal(too_large(faults.name, f"{max_bytes // 1024:,} KiB"))
    yaml = YAML(typ="safe", pure=True)
    text = text.removeprefix("\ufeff")
    root = _compose(yaml, text, faults)
    if root is None:
        return Scalar(1, "", None)
    builder = _Builder(yaml, faults, ALIAS_GROWTH * max_bytes, len(text) + ALIAS_NODES)
    tree = builder.build(root, depth=1)
    if is_submitted:
        for node in builder.unquoted:
            _check_not_cut(node, text, faults)
    return tree


def cited(text: str, most: int = 60) -> str:
    """Someone's text, made short and printable for a message."""
    return repr(text if len(text) <= most else text[:most] + "...")


def _check_not_cut(node: nodes.Node, text: str, faults: Faults) -> None:
    """YAML reads `PR #212` as `PR` and a comment. A real comment has a space after its #.

    `node` is a plain scalar, or the key of an empty value, which has no place of its own.
    """
    if (cut := _CUT.match(text, node.end_mark.index)) is None:
        return
    kept, rest = "" if cut["colon"] else node.value, cut["rest"].rstrip()
    if kept and node.tag not in _TEXT_TAGS and not rest[1].isdigit():
        return  # Words after a number or a boolean are surely a comment.
    whole = f"{kept} {rest}".strip()
    example = json.dumps(whole if len(whole) <= 80 else f"... {rest[:40]} ...", ensure_ascii=False)
    faults.add(
        node.end_mark.line + cut[0].count("\n") + 1,
        f"YAML would drop {cited(rest)} from this value, because # begins a comment",
        f"Put the value in quotes, as in {example}. For a comment, put a space after the #.",
    )


def _compose(yaml: YAML, text: str, faults: Faults) -> nodes.Node | None:
    yaml.max_depth = MAX_DEPTH
    yaml.composer.warn_double_anchors = False  # YAML allows it: the later anchor wins.
    try:
        root: nodes.Node | None = yaml.compose(text)
    except MaxDepthExceededError as error:
        raise _too_deep(error.problem_mark.line + 1, faults) from None
    except MarkedYAMLError as error:
        _add_syntax_error(error, text, faults)
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        problem = f"YAML does not allow the character U+{error.character:04X}"
        faults.add(line, problem, "Remove it, and save the file as UTF-8.")
    except Exception:
        # The parser lets built-in errors through, for "\U00110000" or %YAML 1.3, with no line.
        problem = "this is not valid YAML"
        faults.add(_line_of_stray_error(text), problem, "Check its escapes, tags and directives.")
    else:
        return root
    raise faults.refusal()


def _line_of_stray_error(text: str) -> int:
    """Scan again, since a parser that fails forgets where it was."""
    line = 0
    with suppress(Exception):
        for token in YAML(typ="safe", pure=True).scan(text):
            line = token.end_mark.line
    return line + 1


def _add_syntax_error(error: MarkedYAMLError, text: str, faults: Faults) -> None:
    line = (error.problem_mark or error.context_mark).line + 1
    problem = f"this is not valid YAML: {str(error.problem)[:200]}"
    if error.context and error.context_mark:
        problem += f" ({error.context} at line {error.context_mark.line + 1})"
    remedy = "Check the indentation (spaces, not tabs), and quote text that holds : or #."
    if error.problem == "but found another document":
        problem, remedy = "a second document begins", "Remove the --- and join the two."
    elif pasted := re.search(r"(?m)(?:^ *-?|:)\xa0", text):
        where = text.count("\n", 0, pasted.start()) + 1
        remedy = f"Replace the no-break space on line {where} with a plain one. {remedy}"
    faults.add(line, problem, remedy)


def _too_deep(line: int, faults: Faults) -> Refusal:
    remedy = "Flatten it, and use no alias inside its own anchor."
    faults.add(line, f"nesting is over the limit of {MAX_DEPTH} levels", remedy, Code.TOO_LARGE)
    return faults.refusal()


class _Builder:
    """Writes every alias out, and pays for each node from budgets of characters and nodes."""

    def __init__(self, yaml: YAML, faults: Faults, budget: int, most_nodes: int) -> None:
        self._constructor = yaml.constructor
        self._faults = faults
        self._budget = budget
        self._nodes_left = most_nodes
        self.unquoted: dict[nodes.Node, None] = {}  # Plain values, and the keys of empty ones.

    def build(self, node: nodes.Node, depth: int) -> Node:
        line = node.start_mark.line + 1
        if depth > MAX_DEPTH:
            raise _too_deep(line, self._faults)
        self._pay(line, 2 + (len(node.value) if isinstance(node, nodes.ScalarNode) else 0))
        if node.tag not in _TAGS[type(node)]:
            problem = f"the tag {cited(str(node.tag).replace(_CORE, '!!'))} is not allowed here"
            self._faults.add(line, problem, "Remove it, or quote text that begins with !.")
        if isinstance(node, nodes.MappingNode):
            return self._map(node, line, depth + 1)
        if isinstance(node, nodes.SequenceNode):
            return List(line, tuple(self.build(item, depth + 1) for item in node.value))
        if isinstance(node, nodes.ScalarNode) and node.value and not node.style:
            self.unquoted[node] = None
        return self._scalar(node, line)

    def _pay(self, line: int, cost: int) -> None:
        self._budget -= cost
        self._nodes_left -= 1
        if self._budget < 0 or self._nodes_left < 0:
            problem = "aliases repeat this so often that the text is too large"
            self._faults.add(line, problem, "Use fewer aliases.", Code.TOO_LARGE)
            raise self._faults.refusal()

    def _map(self, node: nodes.MappingNode, line: int, depth: int) -> Map:
        entries: dict[str, Node] = {}
        lines: dict[str, int] = {}
        merges: list[Node] = []
        for key_node, value_node in node.value:
            key, value = self.build(key_node, depth), self.build(value_node, depth)
            if value_node.value != "" or value_node.tag != _CORE + "null":
                self.unquoted.pop(key_node, None)
            if not isinstance(key, Scalar):
                self._faults.add(key.line, "a key must be text", "Put it in quotes.")
            elif key_node.tag == _CORE + "merge":
                merges += value.items if isinstance(value, List) else [value]
            elif key.text in entries:
                problem = f"the key {cited(key.text)} repeats the one on line {lines[key.text]}"
                self._faults.add(key.line, problem, "Merge the two, or remove one.")
            else:
                entries[key.text], lines[key.text] = value, key.line
        for merged in merges:
            if isinstance(merged, Map):
                for name, value in merged.entries.items():
                    entries.setdefault(name, value)
                    lines.setdefault(name, merged.key_lines[name])
            else:
                self._faults.add(line, "<< can merge only a mapping", "Give it an alias of one.")
        return Map(line, entries, lines)

    def _scalar(self, node: nodes.Node, line: int) -> Scalar:
        # JSON escapes an emoji as two surrogates. UTF-16 joins such pairs, and spots a lone one.
        units = node.value.encode("utf-16", "surrogatepass")
        text = units.decode("utf-16", "replace")
        if "\0" in text or text.encode("utf-16") != units:
            problem = f"{cited(node.value)} holds a NUL or a lone surrogate"
            self._faults.add(line, problem, "Remove that escape.")
        if node.tag in _TYPED_TAGS:
            # What only looks like a number (a lone _, or too many digits for Python) stays text.
            with suppress(ValueError, LookupError):
                return Scalar(line, text, self._constructor.construct_object(node))
        return Scalar(line, text, text)


def plain(node: Node) -> Any:
    if isinstance(node, Map):
        return {key: plain(value) for key, value in node.entries.items()}
    if isinstance(node, List):
        return [plain(item) for item in node.items]
    return node.value
