"""Writes settings as lines of TOML."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def lines_of(settings: Mapping[str, Any]) -> Iterator[str]:
    """Write plain values, which must come first, and sections of tables."""
    for key, value in settings.items():
        if not isinstance(value, dict):
            yield assignment(key, value)
            continue
        for name, table in value.items():
            yield f"[{_key(key)}.{_key(name)}]"
            yield from (assignment(k, v) for k, v in table.items())


def assignment(key: str, value: Any) -> str:
    return f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(assignment(k, v) for k, v in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
