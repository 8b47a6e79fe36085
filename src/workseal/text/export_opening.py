"""The first line of an export, by which any other file is refused before the rest is read."""

import json
from typing import IO

FORMAT = "workseal-export"

_MOST_BYTES = 2**16


def read_opening(file: IO[bytes]) -> bytes:
    """Read to the end of the first line that isn't blank, but never far."""
    read = bytearray()
    while line := file.readline(_MOST_BYTES - len(read)):
        read += line
        if line.strip():
            break
    return bytes(read)


def why_not_an_export(opening: bytes) -> str | None:
    try:
        first = json.loads(opening.lstrip().decode("utf-8-sig"))
    except (ValueError, RecursionError):
        first = None
    match first:
        case {"type": "format", "data": {"name": name, "version": int()}} if name == FORMAT:
            return None
    return not_an_export(opening)


def not_an_export(opening: bytes) -> str:
    """Say what is wrong with a first line, and name the cause if it is a common one."""
    fault = "It is not a Workseal export: line 1 doesn't name the format."
    if opening.startswith((b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ")):
        return f"{fault} It is compressed, so unpack it first."
    if not (encoding := json.detect_encoding(opening)).startswith("utf-8") and b"{" in opening[:8]:
        return f"{fault} It is saved as {encoding[:6].upper()}, and an export is UTF-8."
    if FORMAT.encode() in opening[:200]:
        return f"{fault} That line was changed, so use the file as it was written."
    if b'"title"' in opening:
        return f"{fault} If it is another tool's backlog, `workseal import` reads that."
    return fault
