"""Derives a record's GraphQL selection, and its parser, from its dataclass.

The field `not_before` is selected as `notBefore`, and its type says how to read the value: a
`datetime`, another `Record`, a tuple of either, or else the JSON as it came. `From` marks a field
whose value is somewhere else. This is not pydantic, because importing that would slow every start
of the command line.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields
from datetime import datetime
from functools import cache, partial
from types import NoneType
from typing import Annotated, Any, Self, TypeVar, cast, get_args, get_origin

from workseal.client.wire import Json, api_name

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Reader = Callable[[Any], Any]
_Tree = dict[str, "_Tree"]  # GraphQL fields, each with the fields selected inside it.


class From:
    """The path to a field's value, as in `Annotated[str | None, From("actsFor", "id")]`.

    Each step is GraphQL, so it may have an alias or arguments. A null on the way gives None, and a
    list gives a tuple. A path of several steps must end in a value that needs no conversion, such
    as an id. With no steps, the field is a record that is read from the same object as its owner.

    A list that is `on_request` is left out of the selection, and is empty unless a query adds it.
    """

    def __init__(self, *path: str, on_request: bool = False) -> None:
        self.path = path
        self.on_request = on_request


class Record:
    """The base of each dataclass that the client builds from an answer."""

    @classmethod
    def parse(cls, data: Json) -> Self:
        record: Self = _parser(cls)(data)
        return record


def _cached(function: _Function) -> _Function:
    """`functools.cache`, keeping the signature. mypy doesn't see that a class is hashable."""
    return cast(_Function, cache(function))


@_cached
def selection(record: type[Record]) -> str:
    """Return the GraphQL fields that `record.parse` needs, without braces around them."""
    tree: _Tree = {}
    for kind, source in _fields(record):
        if source.on_request:
            continue
        branch = tree
        for step in source.path:
            branch = branch.setdefault(step, {})
        if nested := _record_in(kind):
            branch[selection(nested)] = {}
    return _graphql(tree)


def _fields(record: Any) -> Iterator[tuple[Any, From]]:
    """Yield each field's type, and where its value is."""
    for field in fields(record):
        if get_origin(field.type) is Annotated:
            yield get_args(field.type)
        else:
            yield field.type, From(api_name(field.name))


def _record_in(kind: Any) -> type[Record] | None:
    """Find the record in a type such as `Item`, `Item | None` or `tuple[Item, ...]`."""
    for part in get_args(kind) or (kind,):
        if isinstance(part, type) and issubclass(part, Record):
            return part
    return None


def _graphql(tree: _Tree) -> str:
    return " ".join(
        f"{name} {{ {_graphql(inner)} }}" if inner else name for name, inner in tree.items()
    )


@_cached
def _parser(record: type[Record]) -> _Reader:
    """Inspect the types once, on first use. Parsing then visits only the fields that need work."""
    names = [field.name for field in fields(cast(Any, record))]
    keys: list[str | None] = []
    conversions: list[tuple[int, _Reader]] = []  # Each takes its field's value, unless it is null.
    derivations: list[tuple[int, _Reader]] = []  # Each takes the whole object.
    for index, (kind, source) in enumerate(_fields(record)):
        path = [re.split(r"\W", step, maxsplit=1)[0] for step in source.path]
        keys.append(path[0] if path else None)
        if not path:
            derivations.append((index, _parser(kind)))
        elif source.on_request:
            derivations.append((index, partial(_list_if_present, path[0])))
        elif len(path) > 1:
            conversions.append((index, partial(_follow, path[1:])))
        elif convert := _converter(kind):
            conversions.append((index, convert))

    def parse(data: Any) -> Record:
        values = list(map(data.get, keys))
        for index, convert in conversions:
            if (value := values[index]) is not None:
                values[index] = convert(value)
        for index, derive in derivations:
            values[index] = derive(data)
        made = object.__new__(record)  # The `__init__` of a frozen class is several times slower.
        made.__dict__.update(zip(names, values, strict=True))
        return made

    return parse


def _list_if_present(key: str, data: Json) -> tuple[Any, ...]:
    return tuple(data.get(key, ()))


def _follow(path: list[str], value: Any) -> Any:
    for key in path:
        if value is None:
            break
        value = value[key] if isinstance(value, dict) else tuple(entry[key] for entry in value)
    return value


def _converter(kind: Any) -> _Reader | None:
    """Return what turns JSON that isn't null into this type, or None if it needs no change."""
    arguments = get_args(kind)
    if NoneType in arguments:
        return _converter(arguments[0])
    if get_origin(kind) is tuple:
        convert = _converter(arguments[0])
        return tuple if convert is None else lambda values: tuple(map(convert, values))
    if kind is datetime:
        return datetime.fromisoformat
    return _parser(kind) if _record_in(kind) else None
