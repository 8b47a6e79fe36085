"""Walks along blockers. An item waits for its own blockers and for those of its ancestors."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple


class Junction(NamedTuple):
    """An item, with the items that a walk in one direction can go to from it."""

    id: str
    number: int
    is_shown: bool
    is_wanted: bool  # Whether it passes the caller's filter.
    family: Sequence[str]  # Its parent on the way to blockers, and its children on the way back.
    ends: Sequence[str]  # The far ends of its BLOCKS dependencies.


def levels(
    junctions: Mapping[str, Junction], start: str, *, to_blockers: bool
) -> Iterator[list[Junction]]:
    """The items one step from `start`, then those two steps away, and so on. Each comes once.

    A walk stops at an item that isn't shown. Blockers are still inherited through such an item.
    """
    reached, passed = {start}, set[str]()

    def with_family(ids: Iterable[str]) -> Iterator[Junction]:
        waiting = list(ids)
        while waiting:
            if (junction := junctions.get(waiting.pop())) and junction.id not in passed:
                passed.add(junction.id)
                waiting += junction.family
                yield junction

    def step(items: Iterable[Junction]) -> list[str]:
        ends = (end for item in items if item.is_shown for end in item.ends)
        return [end for end in ends if end in junctions and junctions[end].is_shown]

    level = [junctions[start]] if start in junctions else []
    while level:
        if to_blockers:
            ids = step(with_family(item.id for item in level))
        else:
            ids = [junction.id for junction in with_family(step(level)) if junction.is_shown]
        level = [junctions[item_id] for item_id in dict.fromkeys(ids) if item_id not in reached]
        reached.update(ids)
        yield level
