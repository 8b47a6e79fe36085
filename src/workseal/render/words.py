"""Numbers, times, enums and lists of names, as people write them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime

from workseal.text.quoting import QUOTE


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def timestamp(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def enum_word(kind: str) -> str:
    """Turn a value such as `RELATES_TO` into `relates-to`."""
    return kind.lower().replace("_", "-")


def split_paths(values: Sequence[str]) -> list[str]:
    """Split at commas, but not at those in a glob's braces."""
    parts = (part for value in values for part in re.split(r",(?![^{}]*\})", value))
    return [part for part in parts if part.strip()] or list(values)


def split_names(values: Iterable[str]) -> list[str]:
    """Split values such as `ui, api` at their commas, keeping each name once."""
    names = (name.strip() for value in values for name in value.split(","))
    return list(dict.fromkeys(filter(None, names)))


def labelled_lines(written: Mapping[str, object]) -> Iterator[str]:
    """Yield a quoted line for each text that isn't empty, after its label."""
    return (f"{label} {QUOTE}{text}" for label, text in written.items() if text)
