"""Checks on the text and JSON that callers supply. Each names the field at fault."""

import re
from typing import Any

import orjson

from workseal.refusals import Obstacle, invalid, too_large

LONG_TEXT_BYTES = 256 * 1024
METADATA_BYTES = 64 * 1024
NAME_LENGTH = 200
REASON_LENGTH = 2_000
JSON_DEPTH = 64
LARGEST_INT = 2**31 - 1  # GraphQL's.

# What git-check-ref-format refuses, and a leading hyphen, which a command would take for a flag.
NOT_A_BRANCH = re.compile(
    r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/.]|/\.|[/.]\Z|\.lock(/|\Z)|^(@|HEAD)\Z"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(field: str, text: str | None) -> Obstacle | None:
    """Refuses what Neo4j or UTF-8 could not hold."""
    if text and ("\0" in text or (not text.isascii() and _SURROGATE.search(text))):
        return invalid(field, "holds a NUL or a lone surrogate", "Remove it.")
    return None


def short_text(field: str, text: str | None, limit: int = NAME_LENGTH) -> Obstacle | None:
    """A title, a name or a key: optional, but never blank."""
    if text is None:
        return None
    if len(text) > limit:
        return too_large(field, f"{limit:,} characters")
    if not text.strip():
        return invalid(field, "is blank")
    return storable(field, text)


def reason(text: str | None) -> Obstacle | None:
    return short_text("reason", text, REASON_LENGTH)


def long_text(field: str, text: str | None) -> Obstacle | None:
    if text and len(text.encode(errors="surrogatepass")) > LONG_TEXT_BYTES:
        return too_large(field, "256 KiB")
    return storable(field, text)


def within(field: str, number: float | None, low: int, high: int) -> Obstacle | None:
    if number is None or low <= number <= high:
        return None
    return invalid(field, f"must be from {low:,} to {high:,}")


def plain_json(field: str, value: Any, depth: int = 0) -> Obstacle | None:
    """Refuses JSON that could not be stored and read back unchanged."""
    if depth > JSON_DEPTH:
        return too_large(field, f"{JSON_DEPTH} levels of nesting", "Flatten it.")
    if isinstance(value, str):
        return storable(field, value)
    if isinstance(value, int | float):
        fits = -(2**63) <= value < 2**63 if isinstance(value, int) else value - value == 0
        return None if fits else invalid(field, "is a number out of range", "Send it as text.")
    if isinstance(value, dict):
        for key, inner in value.items():
            if fault := storable(field, key) or plain_json(f"{field}.{key}", inner, depth + 1):
                return fault
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            if fault := plain_json(f"{field}[{index}]", inner, depth + 1):
                return fault
    return None


def metadata(field: str, value: Any) -> Obstacle | None:
    if fault := plain_json(field, value):
        return fault
    return too_large(field, "64 KiB") if len(orjson.dumps(value)) > METADATA_BYTES else None
