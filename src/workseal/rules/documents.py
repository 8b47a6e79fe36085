"""Converts records to and from JSON with camel-case keys, as the log and snapshots have them."""

from functools import cache
from typing import Any, TypeVar

import orjson
from pydantic import ConfigDict, TypeAdapter, with_config
from pydantic.alias_generators import to_camel

T = TypeVar("T")

document = with_config(ConfigDict(alias_generator=to_camel, extra="forbid", strict=True))


def dumped(record: object, *, sparse: bool = False) -> dict[str, Any]:
    """`sparse` leaves out the fields that have their default."""
    kind: type = type(record)
    fields: dict[str, Any] = _adapter(kind).dump_python(
        record, mode="json", by_alias=True, exclude_defaults=sparse
    )
    return fields


def parsed(kind: type[T], fields: object) -> T:
    """Raises pydantic's `ValidationError` for whatever doesn't fit."""
    of: type = kind
    record: T = _adapter(of).validate_json(orjson.dumps(fields))
    return record


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
