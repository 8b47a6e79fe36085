"""Reads an import statement of any language as the names that it brings in, and their sources.

Each name becomes the words `import NAME from WHERE`. So a new name is seen as an addition, and a
new source for an old name as a change.
"""

import re

Words = tuple[str, ...]
UNNAMED = "..."  # The name of an import that brings in everything, or only runs its module.
FIRST_WORDS = ("import", "use", "const", "let", "var")


def of_python(line: list[str]) -> list[Words]:
    at = line.index("import")
    made = []
    for parts in _split([word for word in line[at + 1 :] if word not in ("(", ")")]):
        is_renamed = "as" in parts
        where = [*line[1:at], *(parts[:-2] if is_renamed else parts[:1])]
        made.append(("import", parts[-1 if is_renamed else 0], "from", *where))
    return made


def of_braced(suffix: str, statement: list[str]) -> list[Words] | None:
    """Return None if this is not an import."""
    first, *words = (word for word in statement if word[0] != "\n")
    if first == "import" and suffix == ".go":
        return _of_go(words)
    if first == "import" and len(words) == 1 and words[0][0] == '"':
        return [("import", UNNAMED, "from", words[0])]
    if first == "import" and words[-2:-1] == ["from"]:
        return _of_script(words[:-2], words[-1:])
    if first in ("const", "let", "var"):
        at = words.index("=") if "=" in words else len(words)
        is_import = words[at + 1 : at + 3] == ["require", "("] and "{" not in words[at:]
        return _of_script(words[:at], words[at + 3 :]) if is_import else None
    is_path = words and not {"(", "="} & set(words)
    return _of_path(words) if is_path else None


def _of_go(words: list[str]) -> list[Words]:
    made: list[Words] = []
    for before, word in zip(["", *words], words, strict=False):
        if word[0] in '"`':
            package = re.sub(r"[/.]v\d+$", "", word[1:-1]).rpartition("/")[2].removeprefix("go-")
            name = UNNAMED if before in ("_", ".") else before if before.isidentifier() else package
            made.append(("import", name or UNNAMED, "from", word))
    return made


def _of_script(names: list[str], where: list[str]) -> list[Words]:
    """`names` are as in `a, { b, c as d }`, `* as e` or `{ f: g }`."""
    at = names.index("{") if "{" in names else len(names)
    outer = [("import", parts[-1], "from", *where) for parts in _split(names[:at])]
    inner = _split([word for word in names[at:] if word not in ("{", "}", "type")])
    return [
        *(words for words in outer if words[1] != "type"),
        *(("import", parts[-1], "from", *where, parts[0]) for parts in inner),
    ]


def _of_path(words: list[str]) -> list[Words]:
    """Read Java's `a.b.C` and Rust's `a::{b, c as d}`."""
    made: list[Words] = []
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for word in [*words, ","]:
        if word == "{":
            prefixes.append(prefixes[-1] + path)
            path = []
        elif word in (",", "}"):
            if path:
                name = path[-1] if path[-1].isidentifier() and path[-1] != "self" else UNNAMED
                made.append(("import", name, "from", *prefixes[-1], *path))
            path = []
            if word == "}" and len(prefixes) > 1:
                prefixes.pop()
        else:
            path.append(word)
    return made


def _split(words: list[str]) -> list[list[str]]:
    return [parts for each in " ".join(words).split(",") if (parts := each.split())]
