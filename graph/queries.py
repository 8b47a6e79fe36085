"""Loads the `.cypher` files. No value ever enters a query's text.

Two things happen to a file on the way:
- `{{ name(x) }}` becomes `cypher/fragments/name.cypher`, with `x` for its `this`. That is how
  every read shares one trust filter.
- `$name` becomes `$p.name`. Neo4j plans a query again for each mix of its parameters' types and
  list sizes, at up to a second a time. With one map for a parameter, it plans once.
"""

import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

_FRAGMENT = re.compile(r"\{\{ (\w+)\((\w+)\) \}\}")
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_NOT_QUERIES = ("analytics", "fragments", "migrations")


@cache
def query(name: str) -> str:
    """The query in `cypher/NAME.cypher`, ready to send."""
    return _ready(_expanded(name))


@cache
def assuming(name: str) -> str:
    """That query with a column `holds` added, and with a row of nulls where it would have none."""
    check = _expanded("fragments/assuming")
    return _ready(f"{check}\nOPTIONAL CALL () {{\n{_expanded(name)}\n}}\nRETURN *")


def _ready(text: str) -> str:
    return "CYPHER 5 " + re.sub(r"\$(\w+)", r"$p.\1", text)


def names() -> list[str]:
    folders = (folder for folder in _root().iterdir() if folder.is_dir())
    return sorted(
        f"{folder.name}/{name}"
        for folder in folders
        if folder.name not in _NOT_QUERIES
        for name in _names_in(folder)
    )


def migrations() -> dict[int, list[str]]:
    """The statements of each migration, by the format version that it leads to."""
    return {
        int(name.partition("_")[0]): [
            _ready(statement.strip())
            for statement in _expanded(f"migrations/{name}").split(";")
            if statement.strip()
        ]
        for name in _names_in(_root() / "migrations")
    }


def _root() -> Traversable:
    return files("workseal.cypher")


def _names_in(folder: Traversable) -> list[str]:
    paths = (path.name for path in folder.iterdir() if path.name.endswith(".cypher"))
    return sorted(path.removesuffix(".cypher") for path in paths)


def _expanded(name: str) -> str:
    text = _root().joinpath(*f"{name}.cypher".split("/")).read_text(encoding="utf-8")
    return _FRAGMENT.sub(
        lambda use: re.sub(r"\bthis\b", use[2], _expanded(f"fragments/{use[1]}")),
        _COMMENT.sub("", text).strip(),
    )
