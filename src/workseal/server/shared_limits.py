"""Rates and caps that all the fronts of a server count together, in memory that they share.

A request checks them several times, so asking the main process each time would be slow.
"""

import asyncio
import fcntl
import hashlib
import mmap
import secrets
import time
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from workseal.graph.places import Places
from workseal.server.overload import Allowance, Throttle
from workseal.server.settings import Settings

_GROUPS, _GROUP_ROWS = 8192, 8  # A name's hash picks a group, and it has any row of that group.
_HASH, _SPENT, _SPENT_AT, _HELD = range(4)  # The columns. From _HELD on, each front has one.
_SALT_BYTES = 16  # So that nobody can choose names that fall in one group.
_RETRY_SECONDS = 0.02


def new_file(fronts: int) -> IO[bytes]:
    """An empty table. The file has no name, so only a process that inherits it can reach it."""
    file = TemporaryFile()  # noqa: SIM115
    # It is written out now, since a mapped page that finds the disk full ends the process.
    file.write(secrets.token_bytes(_SALT_BYTES))
    file.write(bytes(_GROUPS * _GROUP_ROWS * (_HELD + fronts) * array("d").itemsize))
    file.flush()
    return file


class Table:
    """For each name, such as an actor's, what it has spent and how many places each front holds."""

    def __init__(self, descriptor: int, fronts: int) -> None:
        self._descriptor, self._width = descriptor, _HELD + fronts
        memory = memoryview(mmap.mmap(descriptor, 0))
        self._salt = bytes(memory[:_SALT_BYTES])
        self._cells = memory[_SALT_BYTES:].cast("d")

    def spend(self, name: str, rate: float, burst: float) -> float:
        """As `Allowance.spend`."""
        with self._locked():
            if (row := self._row(name)) is None:
                return 1 / rate
            allowance = Allowance(rate, burst, row[_SPENT], row[_SPENT_AT])
            wait = allowance.spend(time.monotonic())
            row[_SPENT], row[_SPENT_AT] = allowance.spent, allowance.spent_at
            return wait

    def take(self, front: int, caps: dict[str, float]) -> bool:
        """Take a place under each of these names, unless one of them is at its cap."""
        with self._locked():
            taken: list[memoryview[float]] = []
            for name, cap in caps.items():
                row = self._row(name)
                if row is None or sum(row[_HELD:]) >= cap:
                    for row in taken:
                        row[_HELD + front] -= 1
                    return False
                row[_HELD + front] += 1
                taken.append(row)
            return True

    def give_back(self, front: int, names: Iterable[str]) -> None:
        with self._locked():
            for name in names:
                row = self._row(name)
                assert row is not None  # A row keeps its name while a place is held in it.
                row[_HELD + front] -= 1

    def give_back_all(self, front: int) -> None:
        """For a front that has died."""
        with self._locked():
            self._cells[_HELD + front :: self._width] = array("d", [0]) * (_GROUPS * _GROUP_ROWS)

    def _row(self, name: str) -> "memoryview[float] | None":
        """Find a name's row, or give it one. None if places are held in every row of its group.

        Of the rows with no place held, a new name takes the one that spent longest ago.
        """
        text = name.encode(errors="surrogatepass")
        digest = hashlib.blake2b(text, digest_size=8, key=self._salt).digest()
        number, width = int.from_bytes(digest), self._width
        start = number % _GROUPS * _GROUP_ROWS * width
        hashed = (number >> 13) + 1  # Short enough for a float to hold it exactly, and never 0.
        group = self._cells[start : start + _GROUP_ROWS * width]
        hashes = group[_HASH::width].tolist()
        if hashed in hashes:
            at = hashes.index(hashed) * width
            return group[at : at + width]
        rows = (group[at : at + width] for at in range(0, len(group), width))
        idle = [row for row in rows if not any(row[_HELD:])]
        if not idle:
            return None
        row = min(idle, key=lambda row: row[_SPENT_AT])
        row[_HASH], row[_SPENT], row[_SPENT_AT] = hashed, 0, 0
        return row

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system frees this kind of lock if its holder is killed."""
        fcntl.lockf(self._descriptor, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.lockf(self._descriptor, fcntl.LOCK_UN)


class SharedPlaces(Places):
    """The caps of `like`, for all the fronts together. `kind` names what is capped."""

    def __init__(self, table: Table, front: int, kind: str, like: Places) -> None:
        super().__init__(like.most, like.share)
        self._table, self._front, self._kind = table, front, kind

    def take(self, caller: str | None = None) -> bool:
        return self._table.take(self._front, self._caps(caller)) and super().take(caller)

    def give_back(self, caller: str | None = None) -> None:
        self._table.give_back(self._front, self._caps(caller))
        super().give_back(caller)

    def _caps(self, caller: str | None) -> dict[str, float]:
        return {self._kind: self.most, f"{self._kind} of {caller}": self.share}


class SharedSemaphore:
    def __init__(self, table: Table, front: int, kind: str, most: int) -> None:
        self._places = SharedPlaces(table, front, kind, Places(most, most))

    async def __aenter__(self) -> None:
        while not self._places.take():
            await asyncio.sleep(_RETRY_SECONDS)

    async def __aexit__(self, *_: object) -> None:
        self._places.give_back()


class SharedThrottle(Throttle):
    def __init__(self, settings: Settings, table: Table, front: int) -> None:
        super().__init__(settings)
        self._table = table
        self.reads = SharedPlaces(table, front, "reads", self.reads)
        self.sockets = SharedPlaces(table, front, "sockets", self.sockets)

    def _spend(self, actor_id: str | None, rate: int, burst: int) -> float:
        return self._table.spend(f"requests of {actor_id}", rate, burst)
