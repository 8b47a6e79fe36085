"""An item's metadata as `key=value` texts, which a query can test without reading JSON."""

import hashlib
from collections.abc import Iterator
from typing import Any

import orjson

LONGEST_KEY = 100  # In bytes. It is short because each value of an object repeats the object's key.
LONGEST_VALUE = 200  # In characters.


def pairs_in(metadata: Any, prefix: str = "") -> Iterator[str]:
    """One for each value. The keys of nested objects are joined by dots.

    An object gets a pair of its own if digests have replaced its key in every pair inside it.
    """
    for key, value in metadata.items() if isinstance(metadata, dict) else ():
        if value and isinstance(value, dict):
            path = _path(key, prefix)
            inside = list(pairs_in(value, f"{path}."))
            if not any(each.startswith(f"{path}.") for each in inside):
                yield f"{path}={{...}}"
            yield from inside
        else:
            yield pair(key, value, prefix)


def pair(key: str, value: Any, prefix: str = "") -> str:
    """Such as `team="web"` or `points=3`."""
    text = orjson.dumps(_canonical(value), option=orjson.OPT_SORT_KEYS).decode()
    return f"{_path(key, prefix)}={text if len(text) <= LONGEST_VALUE else _digest(text)}"


def beginnings(key: str) -> tuple[str, str]:
    """How the pairs begin that have this key, or a key inside it."""
    path = _path(key)
    return f"{path}=", f"{path}."


def _path(key: str, prefix: str = "") -> str:
    """The key after the prefix. It is shortened a part at a time, so no part is hashed twice."""
    for part in key.replace("%", "%25").replace("=", "%3D").split("."):
        path = prefix + part
        prefix = f"{path if len(path.encode()) <= LONGEST_KEY else _digest(path)}."
    return prefix[:-1]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _canonical(value: Any) -> Any:
    """In JSON, 3.0 and 3 are the same number."""
    if isinstance(value, list):
        return [_canonical(each) for each in value]
    if isinstance(value, dict):
        return {key: _canonical(each) for key, each in value.items()}
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**63
    return int(value) if is_whole else value
