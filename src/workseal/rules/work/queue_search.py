"""Where a query of the ready queue should look, so that it needn't read the whole queue.

This only narrows the search. The filter and the scope are still applied to all that it finds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from workseal.rules.work.filters import ItemFilter
from workseal.rules.work.lanes import Busy
from workseal.rules.work.readiness import ALL_RANKS, ranks_of

_REACH = 4


class Way(StrEnum):
    NAMED = "NAMED"  # The items of `ids`, the children of `parent_id`, or the tree of `top_id`.
    LANES = "LANES"  # The lanes that have one of `types` and one of `tags`, and are not busy.
    QUEUE = "QUEUE"


@dataclass(frozen=True, slots=True)
class QueueSearch:
    """The `$search` of cypher/fragments/narrowed_ready_items.cypher."""

    way: Way = Way.QUEUE
    bands: tuple[tuple[int, int], ...] = (ALL_RANKS,)  # The ranks of the priorities asked for.
    reach: int = 0  # About how many pages of the queue's front to try first.
    ids: tuple[str, ...] | None = None
    parent_id: str | None = None
    top_id: str | None = None
    types: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None
    busy_lanes: tuple[str, ...] = ()
    holder_ids: tuple[str, ...] = ()
    lender_ids: tuple[str, ...] = ()


def search_for(
    wanted: ItemFilter | None, scope: str | None, busy: Busy | None = None
) -> QueueSearch | None:
    """None if the queue can only be read from its front."""
    if wanted is None and scope is None and busy is None:
        return None

    def required(name: str) -> Any:
        given = (getattr(part, name) for part in _required_parts(wanted))
        return next((value for value in given if value is not None), None)

    search = QueueSearch()
    if (ids := required("ids")) is not None:
        search = QueueSearch(Way.NAMED, ids=ids)
    elif parent_id := required("parent_id"):
        search = QueueSearch(Way.NAMED, reach=_REACH, parent_id=parent_id)
    elif top_id := required("under") or scope:
        search = QueueSearch(Way.NAMED, reach=_REACH, top_id=top_id)
    elif busy or required("types") is not None or required("tags") is not None:
        search = QueueSearch(
            Way.LANES, reach=_REACH, types=required("types"), tags=required("tags")
        )
    if (priorities := required("priorities")) is not None:
        search = replace(search, bands=tuple(filter(None, map(ranks_of, sorted(set(priorities))))))
    if busy:
        search = replace(
            search, busy_lanes=busy.lanes, holder_ids=busy.holder_ids, lender_ids=busy.lender_ids
        )
    return None if search == QueueSearch() else search


def _required_parts(wanted: ItemFilter | None) -> Iterator[ItemFilter]:
    """The filters that every item which passes must pass too."""
    if wanted is not None:
        yield wanted
        for part in wanted.all_of or ():
            yield from _required_parts(part)
