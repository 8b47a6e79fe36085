"""The interface that the workload needs of a tracker. Items go by the workload's ids."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

READY, ITEM, SEARCH = "Ready, first 10", "Item with its blockers", "Search, one word"

# Reads by name. Each takes the number of an item, and returns how many rows came back.
Reads = dict[str, Callable[[int], Awaitable[int]]]


class Worker(Protocol):
    async def claim(self) -> str | None: ...

    async def note(self, item_id: str) -> None: ...

    async def complete(self, item_id: str) -> None: ...


class Busy(Exception):
    """The tracker lost a race, and asks to be tried again. The time counts against it."""


class Drainable(Protocol):
    def worker(self, name: str) -> AbstractAsyncContextManager[Worker]: ...


class Readable(Protocol):
    def reads(self) -> AbstractAsyncContextManager[Reads]: ...
