"""Reads a test file of any language as a tree of statements, without comments or layout.

This is no parser. It knows strings, comments, brackets and indentation, which is enough to tell
whether a statement is still there, and still in the same block.
"""

import keyword
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from workseal.repository import imports

_BRACED_SUFFIXES = """.go .js .jsx .mjs .cjs .ts .tsx .mts .cts .java .kt .scala .groovy .rs .c
    .cc .cpp .h .hpp .cs .swift .php .dart .json"""
_BRACED = _BRACED_SUFFIXES.split()
_INDENTED = (".py", ".rb", ".sh", ".bash", ".bats", ".ex", ".exs", ".yaml", ".yml", ".toml")
_DATA = (".json", ".toml", ".yaml", ".yml")
_CODE = {*_BRACED, *_INDENTED}.difference(_DATA)
_MAX_DEPTH = 40

_QUOTED = r""" "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' """
_TRIPLE = r""" \"\"\"(?:\\.|[^\\])*?(?:\"\"\"|\Z) | '''(?:\\.|[^\\])*?(?:'''|\Z) """
_REST = r"\w+ | [=!<>:+*/|&-]= | => | \n[ \t]* | \S"
_INDENTED_TOKEN = re.compile(
    rf"(?P<skip> \#[^\n]* | \\\n) | {_TRIPLE} | {_QUOTED} | {_REST}", re.VERBOSE | re.DOTALL
)
_BRACED_TOKEN = re.compile(
    rf"""//go:build | (?P<skip> //[^\n]* | /\*.*?(?:\*/|\Z)) | `[^`]*` | {_TRIPLE} | {_QUOTED}
    | {_REST}""",
    re.VERBOSE | re.DOTALL,
)
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


@dataclass
class Statement:
    """Its words include those of its decorators."""

    words: tuple[str, ...]
    block: list["Statement"] = field(default_factory=list)

    def __str__(self) -> str:
        text = re.sub(r" ?([.(\[]) | (?=[,:)\]])", r"\1", " ".join(self.words[:60]) + " ").strip()
        return " ".join(text.split())[:120] or (str(self.block[0]) if self.block else "")

    @property
    def is_import(self) -> bool:
        """Its words are then `import NAME from WHERE`."""
        return len(self.words) > 3 and (self.words[0], self.words[2]) == ("import", "from")

    @cached_property
    def text(self) -> str:
        """Its words joined by spaces, with the text of its strings left out."""
        return " ".join('"' if word[0] in '"`' else word for word in self.words[:2000])

    @cached_property
    def key(self) -> int:
        """The same for two statements whose words and whole blocks are."""
        return hash((self.words, *(each.key for each in self.block)))


def is_code(path: str) -> bool:
    suffix = PurePosixPath(path).suffix
    return suffix in _CODE


def outline(path: str, text: str) -> list[Statement]:
    suffix, text = PurePosixPath(path).suffix, text.replace("\r\n", "\n").replace("\r", "\n")
    if suffix in _BRACED:
        imported, rest = _without_imports(suffix, _words(_BRACED_TOKEN, text))
        return [*imported, *_by_braces(rest)]
    if suffix in _INDENTED:
        return _by_indentation(_words(_INDENTED_TOKEN, f"\n{text}"), is_python=suffix == ".py")
    return [Statement((line.strip(),)) for line in text.split("\n") if line.strip()]


def _words(token: re.Pattern[str], text: str) -> list[str]:
    found = (match[0] for match in token.finditer(text) if not match["skip"])
    # Formatters change the kind of quotes.
    return [f'"{word[1:-1]}"' if word[0] == "'" and len(word) > 1 else word for word in found]


def _tidy(words: list[str]) -> tuple[str, ...]:
    """Drop trailing commas, which come and go with the layout."""
    pairs = zip(words, [*words[1:], ")"], strict=False)
    return tuple(word for word, after in pairs if not (word == "," and after in _CLOSING))


def _by_indentation(words: list[str], *, is_python: bool) -> list[Statement]:
    top: list[Statement] = []
    blocks, indents = [top], [-1]
    line: list[str] = []
    decorators: list[str] = []
    depth = indent = 0
    for word in [*words, None]:
        if word is not None and word[0] != "\n" and (word != ";" or depth):
            depth = max(0, depth + (word in _OPENING) - (word in _CLOSING)) if is_python else 0
            line.append(word)
        elif word is None or not depth:
            if is_python and line[:1] == ["@"]:
                decorators += line
            elif line:
                while indent <= indents[-1] or len(blocks) > _MAX_DEPTH:
                    del blocks[-1], indents[-1]
                made = _python(decorators + line) if is_python else [Statement(_tidy(line))]
                blocks[-1] += made
                if made:
                    blocks.append(made[-1].block)
                    indents.append(indent)
                decorators = []
            line, indent = [], len(word) - 1 if word and word != ";" else indent
    return top


def _python(line: list[str]) -> list[Statement]:
    """Drop a docstring or an annotation, and give each imported name a statement."""
    if len(line) == 1 and line[0][0] == '"':
        return []
    if line[0] in ("import", "from") and "import" in line:
        return [Statement(words) for words in imports.of_python(line)]
    return [Statement(_tidy(_without_annotations(line)))]


def _without_annotations(line: list[str]) -> list[str]:
    """Drop the types in a signature or an assignment, but for one that calls something."""
    if line[1:2] == [":"] and "=" in line and not keyword.iskeyword(line[0]):
        return [line[0], *line[_end_of_type(line, 1, 2) :]]
    if "def" not in line:
        return line
    at, depth = line.index("def"), 0
    kept = line[:at]
    while at < len(line) and (depth or line[at] != ":"):
        end = at
        if depth == 1 and line[at] == ":" and line[at - 2] in ("(", ",", "*"):
            end = _end_of_type(line, at, at + 1)
        elif not depth and line[at : at + 2] == ["-", ">"]:
            end = _end_of_type(line, at, at + 2)
        if end == at:
            depth += (line[at] in _OPENING) - (line[at] in _CLOSING)
            kept.append(line[at])
        at = max(end, at + 1)
    return kept + line[at:]


def _end_of_type(line: list[str], mark: int, start: int) -> int:
    """Return where the type that begins at `start` ends, or `mark` if it is not a plain type."""
    depth = 0
    for at in range(start, min(len(line), start + 200)):
        if line[at] == "(":
            break
        if not depth and line[at] in (",", ")", "=", ":"):
            return at
        depth += (line[at] == "[") - (line[at] == "]")
    return mark


def _without_imports(suffix: str, words: list[str]) -> tuple[list[Statement], list[str]]:
    """Return a statement for each name that the file imports at its top level, and the rest."""
    imported: list[Statement] = []
    rest: list[str] = []
    line: list[str] = []
    depth = 0
    for word in [*words, "\n"]:
        if depth or (word[0] != "\n" and word != ";"):
            depth = max(0, depth + (word in _OPENING) - (word in _CLOSING))
            line.append(word)
            continue
        found = imports.of_braced(suffix, line) if line and line[0] in imports.FIRST_WORDS else None
        imported += map(Statement, found or ())
        rest += [word] if found else [*line, word]
        line = []
    return imported, rest + line


def _by_braces(words: list[str]) -> list[Statement]:
    top: list[Statement] = []
    blocks, depths = [top], [0]  # A depth counts the other brackets that are open in that block.
    line: list[str] = []

    def end_line() -> None:
        if any(word not in (",", *_CLOSING) for word in line):
            blocks[-1].append(Statement(_tidy(line)))
        line.clear()

    for word in words:
        if word == "{":
            blocks[-1].append(opened := Statement(_tidy(line)))
            blocks.append(opened.block if len(blocks) < _MAX_DEPTH else blocks[-1])
            depths.append(0)
            line.clear()
        elif word == "}" and len(blocks) > 1:
            end_line()
            del blocks[-1], depths[-1]
        elif word[0] == "\n":
            is_annotation = line[:1] in (["@"], ["#"])  # It belongs to the next line.
            if not (depths[-1] or is_annotation):
                end_line()
        elif not depths[-1] and (word == ";" or (word == "," and _is_element(line))):
            end_line()
        else:
            depths[-1] = max(0, depths[-1] + (word in _OPENING) - (word in _CLOSING))
            line.append(word)
    end_line()
    return top


def _is_element(line: list[str]) -> bool:
    """Whether a comma after these words ends an entry of a table, as in `{"a": 1, "b": 2}`."""
    return not line or ":" in line[:2] or line[0][0] in '"`-0123456789'
