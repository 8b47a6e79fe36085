"""Parsing JSON, as one document or a line at a time, with errors that name the line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

from workseal.importers.errors import BadRecord, UnreadableFile

# Not `str.splitlines`, which also splits at characters that a JSON string may contain unescaped.
_LINE_END = re.compile(r"\r*\n|\r")
# A byte-order mark turns up mid-file when files are joined, and Ctrl-Z ends some Windows files.
_PADDING = " \t\f\ufeff\x1a"
_NOT_UTF8 = "not valid UTF-8; save the file in that encoding"


class WrittenNumber(float):
    """A number that remembers how it was written, since the id 1.10 is not the id 1.1."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def parse(text: str) -> Any:
    """Parse a whole file as one JSON document."""
    content = "\n".join(line.strip(_PADDING) for line in _split(text))
    try:
        return _loads(content, parse_float=WrittenNumber)
    except UnicodeEncodeError as error:
        line = content.count("\n", 0, error.start) + 1
        raise UnreadableFile(f"line {line} is {_NOT_UTF8}") from None
    except json.JSONDecodeError as error:
        problem = f"{error.msg}: column {error.colno}"
        raise UnreadableFile(f"line {error.lineno} is not valid JSON ({problem})") from None
    except (ValueError, RecursionError):
        raise UnreadableFile("its JSON is nested too deeply, or has a number too long") from None


def parse_line(where: str, line: str) -> Any:
    """Parse one line of a JSONL file. A fault is a `BadRecord`, so the other lines can be read."""
    try:
        return _loads(line)
    except UnicodeEncodeError:
        raise BadRecord(where, _NOT_UTF8) from None
    except UnreadableFile as error:
        raise BadRecord(where, str(error)) from None
    except json.JSONDecodeError as error:
        raise BadRecord(where, f"not valid JSON ({error.msg}: column {error.colno})") from None
    except (ValueError, RecursionError):
        raise BadRecord(where, "JSON nested too deeply, or a number too long, to read") from None


def lines(text: str) -> Iterator[tuple[str, str]]:
    """Yield the place and the text of each line that isn't blank."""
    for number, padded in enumerate(_split(text), start=1):
        if line := padded.strip(_PADDING):
            yield f"line {number}", line


def plain(value: Any) -> Any:
    """Return a copy with ordinary floats in place of each `WrittenNumber`."""
    return json.loads(json.dumps(value))


def _split(text: str) -> list[str]:
    return _LINE_END.split(text) if "\r" in text else text.split("\n")  # Many times faster.


def _loads(text: str, parse_float: type[float] | None = None) -> Any:
    text.encode()  # This fails on a surrogate, which stands for a byte that wasn't UTF-8.
    return json.loads(text, parse_float=parse_float, object_pairs_hook=_without_repeated_keys)


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse an object with a repeated key, whose first value JSON parsers silently drop."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        which = f"the object with the id {fields['id']!s:.60}" if "id" in fields else "an object"
        raise UnreadableFile(f"{which} has the key {key!r:.60} twice; remove one")
    return fields
