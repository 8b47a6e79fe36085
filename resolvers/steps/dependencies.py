"""Adding dependencies, and the cycle check that guards every new wait."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want_all
from workseal.refusals import require
from workseal.rules.work import cycles, dependencies
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import Dependency, DependencyKey, Link


def facts_for(links: Sequence[Link]) -> Wanted:
    return want_all(Fact.BETWEEN, ((link.from_id, link.to_id) for link in links))


def waits_of(link: Link) -> list[Wait]:
    return cycles.for_blocker(link.from_id, link.to_id) if link.blocks else []


async def add_links(change: Change, links: Sequence[Link]) -> list[Wait]:
    """Adding one that stands changes nothing. Gives the new waits, for `refuse_cycle`."""
    await change.graph.load(facts_for(links))
    waits = []
    for link in links:
        existing = change.graph.dependencies.get(link.key)
        if existing and existing.attribution.trusted:
            require(dependencies.differs(existing, link))
        else:
            add_link(change, link)
            waits += waits_of(link)
    return waits


def add_link(change: Change, link: Link) -> None:
    facts = {
        "from": link.from_id,
        "to": link.to_id,
        "kind": link.kind,
        "unblockAt": link.unblock_at,
    }
    by = change.log("dependency.added", link.to_id, facts).attribution
    change.graph.dependencies.put(link.key, Dependency(*link.key, link.unblock_at, attribution=by))


def remove_link(change: Change, link: Link, *, with_item: bool = False) -> int:
    """`with_item` says that it goes only because one of its ends is being deleted."""
    change.graph.dependencies.put(link.key, None)
    facts: dict[str, Any] = {"from": link.from_id, "to": link.to_id, "kind": link.kind}
    facts |= {"withItem": True} if with_item else {}
    return change.log("dependency.removed", link.to_id, facts).seq


async def refuse_cycle(
    change: Change, waits: Sequence[Wait], new_ids: Sequence[str] = (), moving: str = ""
) -> None:
    stored = await change.graph.stored_waits(waits, set(new_ids), moving)
    require(cycles.find_cycle([*waits, *stored]))


async def closing_cycles(change: Change, links: Sequence[Link]) -> set[DependencyKey]:
    """Those of the links that would close a cycle, if all the others were added in order.

    The database has yet to hear of the items and dependencies that this command has added, so
    their waits are taken from its draft.
    """
    graph, waits = change.graph, [waits_of(link) for link in links]
    if not any(waits):
        return set()
    new = {i: item for i, item in graph.items.drafted().items() if not graph.items.accepted(i)}
    edges = (edge for edge in graph.dependencies.drafted().values() if edge.attribution.trusted)
    known = [wait for edge in edges for wait in waits_of(edge)]
    for item in new.values():
        known += cycles.for_parent(item.parent_id, item.id) if item.parent_id else []
    known += await graph.stored_waits([*known, *chain.from_iterable(waits)], set(new))
    return {links[index].key for index in cycles.closing_links(known, waits)}
