"""Typed access to one JSON object or table row, with errors that name its place."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeVar

from workseal.importers.errors import BadRecord
from workseal.rules.imports.backlog import ImportedNote

T = TypeVar("T")

_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def is_empty(value: Any) -> bool:
    return value in (None, "", [], {})


class Record:
    """One object or row. Null and empty values read as absent, and unread fields are tracked."""

    def __init__(
        self,
        where: str,
        fields: Mapping[str, Any],
        path: str = "",
        written: Mapping[str, str] | None = None,
    ) -> None:
        """`written` has the file's own name for each field that it spells in another way."""
        self._written = written or {}
        self.where = where
        self._path = path
        self._fields = {name: value for name, value in fields.items() if not is_empty(value)}
        self._read: set[str] = set()

    def value(self, name: str) -> Any:
        self._read.add(name)
        return self._fields.get(name)

    def unread(self) -> dict[str, Any]:
        return {name: value for name, value in self._fields.items() if name not in self._read}

    def text(self, name: str) -> str | None:
        value = self.value(name)
        return None if value is None else self._as_text(name, value)

    def required_text(self, name: str) -> str:
        """Read text that must not be missing or blank."""
        text = self.text(name)
        if text is None or not text.strip():
            raise self.invalid(name, "text")
        return text

    def prose(self, name: str) -> str | None:
        """Read text. A list becomes a Markdown list, and an object becomes its JSON."""
        value = self.value(name)
        if not isinstance(value, list | dict):
            return self.text(name)
        if isinstance(value, dict):
            return json.dumps(value, ensure_ascii=False, indent=2)
        points = (p if isinstance(p, str) else json.dumps(p, ensure_ascii=False) for p in value)
        return "\n".join(f"- {point}" for point in points)

    def notes(self, names: Iterable[str]) -> Iterator[ImportedNote]:
        """Read each of these fields that isn't blank as a note, with its name as the key."""
        for name in names:
            if (body := self.prose(name)) and body.strip():
                yield ImportedNote(body, key=name)

    def embedded(self, name: str) -> "Record":
        """Read an object, which may be JSON inside a string.

        Other text becomes the field `text`.
        """
        value = parsed = self.value(name)
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                parsed = json.loads(value)
        fields = parsed if isinstance(parsed, dict) else {"text": value}
        return Record(self.where, fields, f"{self._path}{name}.")

    def word(self, name: str) -> str | None:
        """Read a value such as a status, ignoring its case, padding and final full stop."""
        plain = unicodedata.normalize("NFKC", self.text(name) or "")
        return plain.strip().rstrip(".").lower() or None

    def choice(self, name: str, choices: Mapping[str, T]) -> T | None:
        word = self.word(name)
        if word is not None and word not in choices:
            raise self.invalid(name, f"one of {', '.join(choices)}")
        return choices.get(word or "")

    def number(self, name: str) -> int | None:
        value = self.value(name)
        if value is not None and type(value) is not int:
            raise self.invalid(name, "a whole number")
        return value

    def entries(self, name: str) -> list[Any]:
        values = self.value(name)
        if values is not None and not isinstance(values, list):
            raise self.invalid(name, "a list")
        return [value for value in values or () if value not in (None, "")]

    def texts(self, name: str) -> list[str]:
        return [self._as_text(name, value) for value in self.entries(name)]

    def records(self, name: str, *, bare: str | None = None) -> list["Record"]:
        """Read a list of objects. With `bare`, a plain entry is an object with that one field."""
        values = [
            {bare: value} if bare and isinstance(value, str | int) else value
            for value in self.entries(name)
        ]
        if not all(isinstance(value, dict) for value in values):
            raise self.invalid(name, "a list of objects")
        return [Record(self.where, value, f"{self._path}{name}.") for value in values]

    def flag(self, name: str) -> bool:
        flag = _FLAGS.get(str(self.value(name) or False).lower())
        if flag is None:
            raise self.invalid(name, "true or false")
        return flag

    def time(self, name: str) -> datetime | None:
        """Read a time as UTC. One with no offset is taken to be in UTC."""
        value = self.value(name)
        if value is None:
            return None
        try:
            moment = datetime.fromisoformat(value.strip().upper())
            if moment.year == 1:  # What Go writes for a time that was never set.
                return None
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (AttributeError, ValueError, OverflowError):
            raise self.invalid(name, "a time such as 2026-01-31T09:30:00Z") from None

    def invalid(self, name: str, expected: str) -> BadRecord:
        found = json.dumps(self._fields[name])[:60] if name in self._fields else "missing"
        name = self._written.get(name, name)
        return BadRecord(self.where, f"{self._path}{name} must be {expected}, but is {found}")

    def _as_text(self, name: str, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise self.invalid(name, "text")
        return str(value)


class Spellings:
    """A format's fields with their synonyms, such as `blockedBy` for `blocked_by`.

    Case, `_`, `-` and spaces make no difference.
    """

    def __init__(self, **synonyms: tuple[str, ...]) -> None:
        self._usual = {
            _letters(spelling): name
            for name, others in synonyms.items()
            for spelling in (name, *others)
        }

    def record(self, where: str, fields: Mapping[str, Any]) -> Record:
        """Give each field its usual name, unless another field has a value under that name.

        Two lists that mean the same are joined, so that no blocker is lost.
        """
        renamed, written = dict(fields), {}
        for name, value in fields.items():
            usual = self._usual.get(_letters(name), name)
            if usual == name or name.startswith("_") or isinstance(value, dict):
                continue
            if is_empty(renamed.get(usual)):
                renamed[usual], written[usual] = renamed.pop(name), name
            elif isinstance(value, list) and isinstance(renamed[usual], list):
                renamed[usual] = [*renamed[usual], *renamed.pop(name)]
        return Record(where, renamed, written=written)


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
