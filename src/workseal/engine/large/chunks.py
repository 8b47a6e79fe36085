"""Goes through a long list a chunk at a time, so that other requests can run in between."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from workseal.engine.change import Change
from workseal.engine.working_set import WorkingSet

T = TypeVar("T")

AT_ONCE = 500  # The size of a chunk, and the most actions in one part.


async def paced(values: Iterable[T]) -> AsyncIterator[T]:
    """Each value in turn, for a loop that loads no records."""
    for number, value in enumerate(values, 1):
        yield value
        if not number % AT_ONCE:
            await asyncio.sleep(0)


async def in_chunks(
    change: Change, keys: Sequence[T], *, are_more: bool = False
) -> AsyncIterator[tuple[Change, Sequence[T]]]:
    """Each chunk of keys, with a `Change` to load its records through.

    If there are several chunks, each has a working set of its own, which is never saved. So memory
    stays bounded, however many records are read. `are_more` says that many came before these.
    """
    if len(keys) <= AT_ONCE and not are_more:
        yield change, keys
        return
    state = change.state
    for start in range(0, len(keys), AT_ONCE):
        own = WorkingSet(state.storage, state.workspace, state.now)
        yield replace(change, state=own), keys[start : start + AT_ONCE]
        await asyncio.sleep(0)
