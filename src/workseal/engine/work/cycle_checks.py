"""Reads enough of the stored graph to tell whether new waits would close a cycle."""

from collections.abc import Collection, Container, Iterable, Sequence
from itertools import chain, islice, pairwise, product
from typing import Any

from workseal.engine.working_set import WorkingSet
from workseal.refusals import require
from workseal.rules.work import cycles
from workseal.rules.work.cycles import Moment, Wait
from workseal.rules.work.dependencies import DependencyKey, Link

# Up to this many pairs of moments, a search for each pair is cheaper than fetching all in reach.
_FEW_PAIRS = 16
_STARTS_AT_ONCE = 200


async def refuse_cycle(
    state: WorkingSet, waits: Sequence[Wait], new_ids: Collection[str] = (), moving: str = ""
) -> None:
    """`moving` is an item that is leaving its parent, so its waits on that one don't count."""
    require(cycles.find_cycle([*waits, *await stored_waits(state, waits, set(new_ids), moving)]))


async def closing_cycles(state: WorkingSet, links: Sequence[Link]) -> set[DependencyKey]:
    """Those of the links that would close a cycle, if all the others were added in order.

    The items and dependencies that this command has added are not saved yet, so their waits are
    taken from its draft.
    """
    waits = [cycles.for_link(link) for link in links]
    if not any(waits):
        return set()
    new = {i: item for i, item in state.items.drafted().items() if not state.items.before_draft(i)}
    edges = (edge for edge in state.dependencies.drafted().values() if edge.attribution.trusted)
    known = [wait for edge in edges for wait in cycles.for_link(edge)]
    for item in new.values():
        known += cycles.for_parent(item.parent_id, item.id) if item.parent_id else []
    known += await stored_waits(state, [*known, *chain.from_iterable(waits)], set(new))
    return {links[index].key for index in cycles.closing_links(known, waits)}


async def stored_waits(
    state: WorkingSet, waits: Sequence[Wait], new_ids: Container[str], moving: str = ""
) -> list[Wait]:
    """The stored waits that could form a cycle with these.

    Such a cycle enters the stored graph where a new wait ends, and leaves it where one begins.
    """
    # The last waits come first, since those tend to reach the most.
    starts = dict.fromkeys(earlier for _, earlier in waits[::-1] if earlier.item_id not in new_ids)
    goals = {later for later, _ in waits if later.item_id not in new_ids}
    if len(starts) * len(goals) > _FEW_PAIRS:
        return await waits_in_reach(state, starts, moving)
    pairs = [[list(a), list(b)] for a, b in product(starts, goals) if a.item_id != b.item_id]
    return await _read(state, "cycles/paths", pairs=pairs, moving=moving) if pairs else []


async def waits_in_reach(
    state: WorkingSet, starts: Iterable[Moment], moving: str = ""
) -> list[Wait]:
    """Neo4j walks from each start anew, so one that an earlier walk has reached is left out."""
    found: dict[Wait, None] = {}
    reached: set[Moment] = set()
    unreached = (start for start in starts if start not in reached)
    while some := [*map(list, islice(unreached, _STARTS_AT_ONCE))]:
        waits = await _read(state, "cycles/reachable", starts=some, moving=moving)
        found |= dict.fromkeys(waits)
        reached.update(*waits)
    return list(found)


async def _read(state: WorkingSet, query: str, **parameters: Any) -> list[Wait]:
    await state.storage.flush()
    rows = await state.storage.rows(query, **parameters)
    paths = ([Moment(*moment) for moment in row["moments"]] for row in rows)
    return [wait for path in paths for wait in pairwise(path)]
