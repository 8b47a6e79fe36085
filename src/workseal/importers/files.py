"""A file to import. It is read only once, so it may be a pipe."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from workseal.importers.errors import UnreadableFile
from workseal.importers.text import decode

# A file is read whole, which takes about eight times its size in memory.
_MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class File:
    path: Path
    data: bytes

    @classmethod
    def read(cls, path: Path, called: str = "it") -> Self:
        try:
            with path.open("rb") as file:
                data = file.read(_MAX_BYTES + 1)
        except OSError as error:
            raise UnreadableFile(f"{called} can't be read: {error.strerror}") from None
        if len(data) > _MAX_BYTES:
            raise UnreadableFile(f"{called} is larger than {_MAX_BYTES >> 20} MiB")
        return cls(path, data)

    @cached_property
    def text(self) -> str:
        """Bytes that aren't UTF-8 become surrogates, so that only their line is at fault."""
        return decode(self.data, "surrogateescape")
