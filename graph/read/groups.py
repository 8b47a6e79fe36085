"""Counts items in groups."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from workseal.graph.read.listings import narrowing
from workseal.graph.read.views import View
from workseal.refusals import Refusal, too_large
from workseal.rules.work.filters import ItemFilter, as_parameter

MOST_GROUPS = 5_000

Keys = tuple[str | None, ...]


class Grouping(StrEnum):
    TYPE = "TYPE"
    ROLE = "ROLE"
    OUTCOME = "OUTCOME"
    PRIORITY = "PRIORITY"
    TAG = "TAG"
    PARENT = "PARENT"
    CREATED_BY = "CREATED_BY"
    CLAIMED_BY = "CLAIMED_BY"
    MERGE_STATUS = "MERGE_STATUS"


class Group(NamedTuple):
    keys: Keys
    size: int


async def item_counts(view: View, wanted: ItemFilter | None, by: Sequence[Grouping]) -> list[Group]:
    """The largest first, and then in the order of their keys."""
    is_narrow, few_roles = narrowing(wanted)
    rows = await view.rows(
        "items/narrowed_groups" if is_narrow else "items/groups",
        filter=as_parameter(wanted),
        few_roles=few_roles,
        by=by,
        limit=MOST_GROUPS + 1,
    )
    if len(rows) > MOST_GROUPS:
        remedy = "Group by less, or add a filter."
        raise Refusal(too_large("The answer", f"{MOST_GROUPS:,} groups", remedy))
    counts = Counter({tuple(row["keys"]): row["count"] for row in rows})
    if Grouping.TYPE in by:
        counts = _with_one_spelling(counts, by.index(Grouping.TYPE))
    groups = (Group(keys, count) for keys, count in counts.items())
    return sorted(groups, key=lambda group: (-group.size, [key or "" for key in group.keys]))


def _with_one_spelling(counts: Counter[Keys], place: int) -> Counter[Keys]:
    """A filter ignores a type's letter case, so a count does too. The commonest spelling shows."""
    uses = Counter[str]()
    for keys, count in counts.items():
        uses[keys[place] or ""] += count
    spelling = {name.lower(): name for name in sorted(uses, key=lambda name: (uses[name], name))}
    merged = Counter[Keys]()
    for keys, count in counts.items():
        name = keys[place]
        merged[*keys[:place], name and spelling[name.lower()], *keys[place + 1 :]] += count
    return merged
