"""Lists that move to a temporary file as they grow."""

from array import array
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar
from weakref import finalize

import orjson

from workseal.rules.documents import dumped, parsed

T = TypeVar("T")

_BYTES_IN_MEMORY = 4 * 2**20


class Lines:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._ends = array("Q", [0])
        finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, number: int) -> bytes:
        self._file.seek(start := self._ends[number])
        return self._file.read(self._ends[number + 1] - start)

    def __iter__(self) -> Iterator[bytes]:
        return map(self.__getitem__, range(len(self)))

    @property
    def size(self) -> int:
        return self._ends[-1]

    def append(self, line: bytes) -> None:
        self._file.seek(self.size)
        self._ends.append(self.size + self._file.write(line))


class Spool(Generic[T]):
    """A list of records of one dataclass, kept as `Lines` of JSON."""

    def __init__(self, kind: type[T]) -> None:
        self._kind, self._lines = kind, Lines()

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, number: int) -> T:
        return parsed(self._kind, orjson.loads(self._lines[number]))

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def append(self, record: T) -> None:
        self._lines.append(orjson.dumps(dumped(record, sparse=True)))
