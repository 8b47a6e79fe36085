"""A row: the plain values that a query takes or gives, and that a line of an export holds."""

from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from workseal.rules.trust.attribution import Attribution, Binding, Verdict

Row = dict[str, Any]
T = TypeVar("T")

_SIMPLE = frozenset({str, int, bool})

time = datetime.fromisoformat


def plain(record: Any, *without: str) -> Row:
    """A dataclass's fields as a row, with the fields of its attribution among them."""
    kind: type = type(record)
    names, values = _getter(kind, without)
    row = dict(zip(names, values(record), strict=True))
    if by := row.pop("attribution", None):
        row |= by._asdict()
    return row


@cache
def _getter(kind: type, without: tuple[str, ...]) -> tuple[list[str], Callable[[Any], Any]]:
    names = [field.name for field in fields(kind) if field.name not in without]
    # With one name, `attrgetter` would give a value rather than a tuple.
    return names, attrgetter(*names) if names[1:] else lambda record: (getattr(record, names[0]),)


def for_set(row: Row, *, with_nulls: bool = True) -> Row:
    """A row for the `set` fragment. The driver is slow with times and enums, so they go as text."""
    values, times = {}, {}
    for name, value in row.items():
        if type(value) in _SIMPLE:
            values[name] = value
        elif value is None:
            if with_nulls:
                values[name] = None
        elif type(value) is datetime:
            times[name] = value.isoformat()
        else:
            values[name] = str(value) if isinstance(value, str) else value
    return {"plain": values, "times": times}


def for_create(row: Row) -> Row:
    """As `for_set`, for a new node. Nulls are left out, since each costs the database a step."""
    return for_set(row, with_nulls=False)


def changes(before: Row, after: Row) -> Row:
    return {name: value for name, value in after.items() if before[name] != value}


def maybe(decode: Callable[[Any], T], value: Any) -> T | None:
    return None if value is None else decode(value)


def attribution(row: Row) -> Attribution:
    """The row may have other fields too, such as those of the record that it is on."""
    by = Attribution._make(map(row.get, Attribution._fields))
    binding = maybe(Binding, by.binding)
    return by._replace(at=time(row["at"]), verdict=Verdict(by.verdict), binding=binding)
