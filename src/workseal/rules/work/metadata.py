"""An item's metadata as a list of `key=value` texts, which a query can test without reading JSON."""

import hashlib
from collections.abc import Iterator
from typing import Any

import orjson

LONGEST_PAIR = 200


def pairs_in(metadata: Any, prefix: str = "") -> Iterator[str]:
    """One for each value that is not an object. The keys of nested objects are joined by dots."""
    for key, value in metadata.items() if isinstance(metadata, dict) else ():
        if isinstance(value, dict):
            yield from pairs_in(value, f"{prefix}{key}.")
        else:
            yield pair(prefix + key, value)


def pair(key: str, value: Any) -> str:
    """Such as `team="web"` or `points=3`. A long one is kept as its digest."""
    text = f"{key}={orjson.dumps(_canonical(value), option=orjson.OPT_SORT_KEYS).decode()}"
    return text if len(text) <= LONGEST_PAIR else hashlib.sha256(text.encode()).hexdigest()


def _canonical(value: Any) -> Any:
    """In JSON, 3.0 and 3 are the same number."""
    if isinstance(value, list):
        return [_canonical(each) for each in value]
    if isinstance(value, dict):
        return {key: _canonical(each) for key, each in value.items()}
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**63
    return int(value) if is_whole else value
