"""A file's bytes as text, however an editor or a shell saved them."""

import json
import re
from collections.abc import Iterator

from workseal.importers.errors import UnreadableFile

# Not `str.splitlines`, which also splits at characters that a JSON string may hold as they are.
_LINE_END = re.compile(r"\r*\n|\r")
# A byte-order mark turns up mid-file when files are joined; Ctrl-Z ends some Windows files.
_PADDING = " \t\f\ufeff\x1a"
_UNDECODED = re.compile("[\udc80-\udcff]")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark.

    Bytes that aren't UTF-8 are kept as surrogates, so that a reader can blame their line alone.
    """
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding, errors="surrogateescape")
    except UnicodeDecodeError as error:
        raise UnreadableFile(f"byte {error.start} is not valid {encoding.upper()}") from None


def unpadded(text: str) -> str:
    """With plain line ends, and each line still at its number."""
    return "\n".join(line.strip(_PADDING) for line in _split(text))


def has_undecoded_bytes(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None


def lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line that isn't blank, after its place."""
    for number, padded in enumerate(_split(text), start=1):
        if line := padded.strip(_PADDING):
            yield f"line {number}", line


def _split(text: str) -> list[str]:
    return _LINE_END.split(text) if "\r" in text else text.split("\n")  # Many times faster.
