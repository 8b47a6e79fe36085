"""An item's metadata as `key=value` texts, which a query can test without reading JSON."""

import hashlib
from collections.abc import Iterator
from typing import Any

import orjson

LONGEST_PART = 200


def pairs_in(metadata: Any, prefix: str = "") -> Iterator[str]:
    """One for each value. The keys of nested objects are joined by dots."""
    for key, value in metadata.items() if isinstance(metadata, dict) else ():
        if value and isinstance(value, dict):
            yield from pairs_in(value, f"{prefix}{key}.")
        else:
            yield pair(prefix + key, value)


def pair(key: str, value: Any) -> str:
    """Such as `team="web"` or `points=3`."""
    text = orjson.dumps(_canonical(value), option=orjson.OPT_SORT_KEYS).decode()
    return f"{_short(key)}={_short(text)}"


def beginnings(key: str) -> tuple[str, str]:
    """How the pairs begin that have this key, or a key inside it."""
    return f"{_short(key)}=", f"{key}."


def _short(text: str) -> str:
    """A long key or value is kept as its digest."""
    return text if len(text) <= LONGEST_PART else hashlib.sha256(text.encode()).hexdigest()


def _canonical(value: Any) -> Any:
    """In JSON, 3.0 and 3 are the same number."""
    if isinstance(value, list):
        return [_canonical(each) for each in value]
    if isinstance(value, dict):
        return {key: _canonical(each) for key, each in value.items()}
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**63
    return int(value) if is_whole else value
