"""Reads the records of an export, for `verify` and for a restore."""

from collections.abc import Callable
from typing import Any

from workseal.records import decoding
from workseal.records.kinds import kind_called
from workseal.records.rows import Row
from workseal.rules.trust.attribution import Attribution

_DECODERS: dict[str, Callable[[Row], Any]] = {
    "event": decoding.event,
    "actor": decoding.actor,
    "dependency": decoding.dependency,
    "note": decoding.note,
}


def decode(name: str, row: Row) -> tuple[Any, ...]:
    """The record in this row, and for an item its text too. The row may be changed."""
    if kind := kind_called(name):
        return (kind.codec.decode(row),)
    if name in ("item", "dependency"):  # Their decoders take the flat rows that a read gives.
        row = row | Attribution(**row["attribution"])._asdict()
    if name == "item":
        return decoding.item(row), decoding.item_text(row["text"])
    if name == "workspace":
        del row["former_names"]
        return (decoding.workspace(row, None),)
    return (_DECODERS[name](row),)
