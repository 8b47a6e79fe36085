"""The steps that store and remove a dependency, which several commands share."""

from collections.abc import Iterable, Sequence

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, Wanted, want_all
from workseal.refusals import require
from workseal.rules.events import EventKind
from workseal.rules.work import cycles, dependencies
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import Dependency, Link


def want_links(links: Iterable[Link]) -> Wanted:
    return want_all(Load.BETWEEN, ((link.from_id, link.to_id) for link in links))


async def add_links(change: Change, links: Sequence[Link]) -> list[Wait]:
    """Add those that aren't there. Returns the new waits, which the caller checks for a cycle."""
    await change.state.load(want_links(links))
    waits = []
    for link in links:
        existing = change.state.dependencies.get(link.key)
        if existing and existing.attribution.trusted:
            require(dependencies.differs(existing, link))
        else:
            add_link(change, link)
            waits += cycles.for_link(link)
    return waits


def add_link(change: Change, link: Link) -> None:
    facts = dependencies.as_facts(link) | {"unblockAt": link.unblock_at}
    by = change.log(EventKind.DEPENDENCY_ADDED, link.to_id, facts).attribution
    change.state.dependencies.put(link.key, Dependency(*link.key, link.unblock_at, attribution=by))


def remove_link(change: Change, link: Link, *, with_item: bool = False) -> int:
    """`with_item` says that it goes only because one of its ends is being deleted."""
    change.state.dependencies.put(link.key, None)
    facts = dependencies.as_facts(link) | ({"withItem": True} if with_item else {})
    return change.log(EventKind.DEPENDENCY_REMOVED, link.to_id, facts).seq
