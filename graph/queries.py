"""Loads the `.cypher` files. No value ever enters a query's text.

Six things happen to a file on the way:
- `{{ name(x) }}` becomes `cypher/fragments/name.cypher`, with `x` for its `this`. That is how
  every read shares one trust filter. If `name` is a declared kind of record, it becomes the map of
  that kind's columns.
- The files in `cypher/records/` serve every declared kind, and those in `cypher/code/` each one
  that is FOR an item. Cypher takes no label or indexed property as a parameter, so `<label>` and
  the like are filled in from the declaration.
- `{{ part NAME }}` becomes that query as a subquery, whose `$rows` are those in `$parts[NAME]`.
- `<direction>` after a sort key becomes `ASC`, or in the query that `descending` names, `DESC`.
- In the query that `narrowed` names, `narrowed_ready_items` takes the place of `ready_items`.
- `$name` becomes `$p.name`. Neo4j plans a query again for each mix of its parameters' types and
  list sizes, at up to a second a time. With one map for a parameter, it plans once.
"""

import re
from datetime import datetime
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from workseal.engine.storage import NARROWED
from workseal.records.declaration import CodeEdge, Edge, RecordKind
from workseal.records.kinds import KINDS, kind_called
from workseal.rules.trust.attribution import Attribution

_FRAGMENT = re.compile(r"\{\{ (\w+)\((\w+)\) \}\}")
_PART = re.compile(r"\{\{ part (\S+) \}\}")
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_BLANK = re.compile(r"<(\w+)>")
_DIRECTION, _DESCENDING = "<direction>", " descending"
_VERSION = "CYPHER 5 "
_READY = "{{ ready_items("
_NOT_QUERIES = ("analytics", "fragments", "migrations", "records", "code")


@cache
def query(name: str) -> str:
    """The query in `cypher/NAME.cypher`, or one that `for_kind` names, ready to send."""
    return _ready(_expanded(name))


@cache
def assuming(name: str) -> str:
    """That query with a column `holds` added, and with a row of nulls where it would have none."""
    check = _expanded("fragments/assuming")
    return _ready(f"{check}\nOPTIONAL CALL () {{\n{_expanded(name)}\n}}\nRETURN *")


@cache
def parameters(name: str) -> tuple[str, ...]:
    """The names of the parameters that a query uses."""
    return tuple(dict.fromkeys(re.findall(r"\$(\w+)", _expanded(name))))


@cache
def parts(name: str) -> frozenset[str]:
    """The names of the queries that this one has as parts."""
    return frozenset(_PART.findall(_read(name)))


def for_kind(file: str, kind: RecordKind[Any], field: str = "") -> str:
    """The name of the query that this file becomes for one kind of record and one of its fields."""
    return f"{file}:{kind.name}:{field}"


def descending(name: str) -> str:
    """The name of the query that sorts the other way."""
    return name + _DESCENDING


def narrowed(name: str) -> str:
    """The name of the query that reads the ready queue by a `$search`, and not from its front."""
    return name + NARROWED


def without_replanning(statement: str) -> str:
    """It shares its plan with the statement as it was, and uses that however stale it is."""
    return f"{_VERSION}replan=skip {statement.removeprefix(_VERSION)}"


def _ready(text: str) -> str:
    unindented = re.sub(r"\n +", "\n", text)  # Neo4j is sent, and hashes, the whole text each time.
    return _VERSION + re.sub(r"\$(\w+)", r"$p.\1", unindented)


def names() -> list[str]:
    """Every query that the server runs."""
    folders = (folder for folder in _root().iterdir() if folder.is_dir())
    written = [
        f"{folder.name}/{name}"
        for folder in folders
        if folder.name not in _NOT_QUERIES
        for name in _names_in(folder)
    ]
    declared = [
        for_kind(f"records/{name}", kind, field)
        for kind in KINDS
        for name in _names_in(_root() / "records")
        for field in (kind.indexed if name == "load" else [""])
    ]
    of_code = [
        for_kind(f"code/{name}", kind)
        for kind in KINDS
        for name in _names_in(_root() / "code")
        if kind.item_edge == "FOR"
    ]
    reversible = [descending(name) for name in written if _DIRECTION in _read(name)]
    narrowable = [narrowed(name) for name in written if _READY in _read(name)]
    return sorted(written + reversible + narrowable + declared + of_code)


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
    file, *for_whom = name.removesuffix(_DESCENDING).removesuffix(NARROWED).split(":")
    text = _filled(_read(file), *for_whom) if for_whom else _read(file)
    text = text.replace(_DIRECTION, "DESC" if name.endswith(_DESCENDING) else "ASC")
    if name.endswith(NARROWED):
        text = text.replace(_READY, "{{ narrowed_ready_items(")
    text = _PART.sub(lambda use: _as_part(use[1]), text)
    return _FRAGMENT.sub(lambda use: re.sub(r"\bthis\b", use[2], _fragment(use[1])), text)


def _as_part(name: str) -> str:
    return "CALL () {\n" + _expanded(name).replace("$rows", f"$parts['{name}']") + "\n}"


def _read(file: str) -> str:
    text = _root().joinpath(*f"{file}.cypher".split("/")).read_text(encoding="utf-8")
    return _COMMENT.sub("", text).strip()


def _filled(text: str, kind_name: str, field: str) -> str:
    kind = kind_called(kind_name)
    assert kind is not None
    edges = [
        *(_fill(_read("fragments/record_edge"), **_blanks(edge)) for edge in kind.all_edges),
        *(_fill(_read("fragments/record_code_edge"), **_blanks(edge)) for edge in kind.code_edges),
    ]
    names = {"name": kind.name, "label": kind.label, "key": kind.key, "order": kind.order}
    return _fill(text, **names, field=field, edges="\n".join(edges))


def _blanks(edge: Edge | CodeEdge) -> dict[str, str]:
    key = "path" if edge.label == "File" else "id"
    return {"type": edge.type, "target": edge.label, "target_key": key, "field": edge.field}


def _fill(text: str, **blanks: str) -> str:
    return _BLANK.sub(lambda blank: blanks[blank[1]], text)


def _fragment(name: str) -> str:
    if (kind := kind_called(name)) is None:
        return _expanded(f"fragments/{name}")
    if _root().joinpath("fragments", f"{name}.cypher").is_file():
        raise TypeError(f"The kind of record {name!r} has the name of a fragment.")
    return f"this {{{', '.join(_column(*column) for column in kind.codec.columns.items())}}}"


def _column(name: str, hint: object) -> str:
    if hint is Attribution:
        return f"{name}: {_fragment('attribution')}"
    return f"{name}: toString(this.{name})" if hint is datetime else f".{name}"
