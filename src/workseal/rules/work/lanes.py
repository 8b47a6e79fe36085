"""Items with the same type, tags and traits form a lane of the ready queue.

They have one workflow, and so need the same resources. The queue is also indexed by lane, so a
query can leave out a whole lane that a filter or a busy resource rules out.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import orjson

from workseal.rules.config.workflows import Typed
from workseal.rules.work.leases import Lease


class Lane(NamedTuple):
    type: str | None
    tags: tuple[str, ...]
    traits: tuple[str, ...]
    done_children: int  # 0 or 1. A container's workflow changes with the first.

    @classmethod
    def of(cls, item: Typed) -> Self:
        return cls(item.type, tuple(item.tags), tuple(item.traits), min(item.done_children, 1))

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        tags, traits = (tuple(row[name] or ()) for name in ("tags", "traits"))
        return cls(row["type"], tags, traits, min(row["done_children"] or 0, 1))


@lru_cache(maxsize=4_096)
def key(lane: Lane) -> str:
    """What is stored on each item. It is a hash, since an index takes only short values."""
    return hashlib.blake2b(orjson.dumps(tuple(lane)), digest_size=10).hexdigest()


class Busy(NamedTuple):
    """The lanes that need a leased resource, and the items in them that could start even so."""

    lanes: tuple[str, ...] = ()
    holder_ids: tuple[str, ...] = ()
    lender_ids: tuple[str, ...] = ()  # The items below one of these may borrow its lease.


def busy(
    needs: Mapping[Lane, Collection[str]],
    leases: Sequence[Lease],
    above: Mapping[str, Iterable[str]],
) -> Busy:
    """Rule out only what `obstacles.resource_busy` would refuse.

    `needs` has each lane's resources, and `leases` the live leases on them. `above` has the
    ancestors of the holders that share a resource, since a lease is lent to one item at a time.
    """
    leased = {lease.resource for lease in leases}
    borrowed = {(x.resource, top) for x in leases for top in above.get(x.item_id, ())}
    return Busy(
        tuple(key(lane) for lane, resources in needs.items() if not leased.isdisjoint(resources)),
        tuple(sorted({x.item_id for x in leases})),
        tuple(sorted({x.item_id for x in leases if (x.resource, x.item_id) not in borrowed})),
    )
