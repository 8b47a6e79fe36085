"""Recognises the hash of a git object."""

import re

_HASH = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def is_hash(text: str) -> bool:
    """Whether it is a whole SHA-1 or SHA-256 hash, in lower case."""
    return _HASH.fullmatch(text) is not None
