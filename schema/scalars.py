"""The custom scalars."""

from datetime import UTC, datetime
from functools import partial
from typing import Any, NewType

import strawberry
from graphql import ListValueNode, ObjectValueNode, Undefined, ValueNode, value_from_ast_untyped
from strawberry.scalars import JSON
from strawberry.types.scalar import ScalarDefinition

Seq = NewType("Seq", int)
Count = NewType("Count", int)


def _parse_time(value: object) -> datetime:
    try:
        if isinstance(value, str) and (time := datetime.fromisoformat(value)).tzinfo:
            return time.astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise ValueError("A DateTime needs a date, a time and an offset, as in 2027-01-31T09:00:00Z.")


def _parse_large(name: str, value: object) -> int:
    if type(value) is int and 0 <= value < 2**53:
        return value
    raise ValueError(f"A {name} is an integer from 0, below 2^53.")


def _parse_json(node: ValueNode, variables: Any = None) -> Any:
    """JSON written in the query itself, where a variable that wasn't given reads as null."""
    if isinstance(node, ListValueNode):
        return [_parse_json(inner, variables) for inner in node.values]
    if isinstance(node, ObjectValueNode):
        return {field.name.value: _parse_json(field.value, variables) for field in node.fields}
    value = value_from_ast_untyped(node, variables)
    return None if value is Undefined else value


SCALARS: dict[object, ScalarDefinition] = {
    datetime: strawberry.scalar(
        name="DateTime",
        description="An RFC 3339 time with an offset. It is kept in UTC, to the microsecond.",
        serialize=datetime.isoformat,
        parse_value=_parse_time,
    ),
    Seq: strawberry.scalar(
        name="Seq",
        description="Position in a workspace's event log: an integer from 1, with no gaps.",
        serialize=int,
        parse_value=partial(_parse_large, "Seq"),
    ),
    Count: strawberry.scalar(
        name="Count",
        description="An integer from 0 that may be too large for an Int. It is below 2^53.",
        serialize=int,
        parse_value=partial(_parse_large, "Count"),
    ),
    JSON: strawberry.scalar(
        name="JSON",
        description="Any JSON value.",
        parse_value=lambda value: value,
        parse_literal=_parse_json,
    ),
}
