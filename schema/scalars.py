"""The custom scalars."""

from datetime import UTC, datetime
from typing import NewType

import strawberry
from strawberry.scalars import JSON
from strawberry.types.scalar import ScalarDefinition

Seq = NewType("Seq", int)


def _parse_time(value: object) -> datetime:
    try:
        if isinstance(value, str) and (time := datetime.fromisoformat(value)).tzinfo:
            return time.astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise ValueError("A DateTime needs a date, a time and an offset, as in 2027-01-31T09:00:00Z.")


def _parse_seq(value: object) -> int:
    if type(value) is int and 0 <= value < 2**53:
        return value
    raise ValueError("A Seq is an integer from 0, below 2^53.")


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
        parse_value=_parse_seq,
    ),
    JSON: strawberry.scalar(name="JSON", description="Any JSON value."),
}
