"""Converts Python's values and names to the API's."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

Json = dict[str, Any]


def encode(request: Json) -> bytes:
    # ASCII escapes carry even a lone surrogate to the server, whose refusal names the field.
    return json.dumps(request, separators=(",", ":"), default=_encode_time).encode()


def api_name(name: str) -> str:
    """Turn a name such as `not_before` into `notBefore`."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def api_input(fields: Mapping[str, Any]) -> Json:
    """Give the top-level keys the API's names. Keys inside `metadata` are the user's, and stay."""
    return {api_name(name): value for name, value in fields.items()}


def optional_time(text: str | None) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text)


def _encode_time(value: object) -> str:
    if not isinstance(value, datetime):
        raise TypeError(f"A value of the type {type(value).__name__} can't be sent as JSON.")
    # Only the caller's machine knows the zone of a time that has none.
    return (value if value.tzinfo else value.astimezone()).isoformat()
