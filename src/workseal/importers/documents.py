"""A file that is one JSON document."""

import json
from collections import Counter
from typing import Any, Self

from workseal.importers import text
from workseal.importers.errors import UnreadableFile


class Written(float):
    """A number that remembers how it was written, since the id 1.10 is not the id 1.1."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def parse(data: bytes) -> Any:
    content = text.unpadded(text.decode(data))
    if text.has_undecoded_bytes(content):
        where = next(where for where, line in text.lines(content) if text.has_undecoded_bytes(line))
        raise UnreadableFile(f"{where} is not valid UTF-8; save the file in that encoding")
    try:
        return json.loads(content, parse_float=Written, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        problem = f"{error.msg}: column {error.colno}"
        raise UnreadableFile(f"line {error.lineno} is not valid JSON ({problem})") from None
    except (ValueError, RecursionError):
        raise UnreadableFile("its JSON is nested too deeply, or has a number too long") from None


def plain(value: Any) -> Any:
    """With ordinary numbers for those that were `Written`."""
    return json.loads(json.dumps(value))


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON parsers let the last of two equal keys win, and the first would be lost unseen."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        which = f"the object with the id {fields['id']!s:.60}" if "id" in fields else "an object"
        raise UnreadableFile(f"{which} has the key {key!r:.60} twice; remove one")
    return fields
