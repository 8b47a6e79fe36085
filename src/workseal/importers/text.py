"""A file's bytes as text, however an editor or a shell saved them."""

import json

from workseal.importers.errors import UnreadableFile


def decode(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        name = encoding.upper().removesuffix("-SIG")
        raise UnreadableFile(f"it is not valid {name}, at byte {error.start}") from None
