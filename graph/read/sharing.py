"""Lets the answers to one batch of writes share their reads.

Those requests all resume in the same turn of the event loop, and ask for the same kinds of record.
A shared query begins after each of them has asked, so each still reads its own write.
"""

from collections.abc import Awaitable, Hashable, Sequence
from functools import partial
from typing import Any, TypeVar

from strawberry.dataloader import DataLoader

from workseal.graph import queries
from workseal.graph.read.lookups import Lookup, Withheld
from workseal.graph.read.views import View

T = TypeVar("T")

_MOST_KEYS = 500  # In one query, so that a large answer doesn't hold up the small ones.


class SharedLookups:
    def __init__(self) -> None:
        self._waiting: dict[Hashable, DataLoader[Any, Any]] = {}

    def load(self, view: View, lookup: Lookup[T], key: Hashable) -> Awaitable[T | Withheld | None]:
        """Two views share a query only if they would give it the same parameters."""
        bound = view.parameters()
        group = (lookup, view.may_read, *(bound.get(n) for n in queries.parameters(lookup.query)))
        if group not in self._waiting:
            read = partial(self._read, group, view, lookup)
            self._waiting[group] = DataLoader(read, max_batch_size=_MOST_KEYS, cache=False)
        return self._waiting[group].load(key)

    async def _read(
        self, group: Hashable, view: View, lookup: Lookup[T], keys: list[Hashable]
    ) -> Sequence[T | Withheld | None]:
        self._waiting.pop(group, None)
        distinct = list(dict.fromkeys(keys))
        found = dict(zip(distinct, await lookup.read(view, distinct), strict=True))
        return [found[key] for key in keys]
