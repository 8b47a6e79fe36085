"""Adding dependencies, and the cycle check that guards every new wait."""

from collections.abc import Sequence

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want_all
from workseal.rules import cycles, dependencies
from workseal.rules.cycles import Wait
from workseal.rules.dependencies import Dependency, Link
from workseal.rules.refusals import require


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


def remove_link(change: Change, link: Link) -> int:
    change.graph.dependencies.put(link.key, None)
    facts = {"from": link.from_id, "to": link.to_id, "kind": link.kind}
    return change.log("dependency.removed", link.to_id, facts).seq


async def refuse_cycle(
    change: Change, waits: Sequence[Wait], new_ids: Sequence[str] = (), moving: str = ""
) -> None:
    stored = await change.graph.stored_waits(waits, set(new_ids), moving)
    require(cycles.find_cycle([*waits, *stored]))
