"""When a duplicate is cancelled, what waited for it waits for the item that has its work now."""

from collections.abc import Container, Sequence

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want_all, want_each
from workseal.engine.work.cycle_checks import closing_cycles
from workseal.engine.work.links import add_link, want_links
from workseal.engine.working_set import WorkingSet, by_age
from workseal.rules.work.dependencies import Dependency, DependencyKind, Link
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Outcome, Role

_SAME = (DependencyKind.DUPLICATES,)
_REPLACING = (DependencyKind.DUPLICATES, DependencyKind.SUPERSEDES)


async def pass_on_dependents(change: Change, item_id: str) -> list[Link]:
    """If the item is cancelled, make its unfinished dependents wait for its successors.

    Returns the dependencies added. One that would close a cycle is left out: that successor comes
    after the dependent, so the dependent can't need it.
    """
    state = change.state
    if not _is_cancelled(state.items[item_id]):
        return []
    edges = filter(_is_trusted, await state.dependents(item_id))
    waiting = [edge for edge in edges if state.items[edge.to_id].role is not Role.TERMINAL]
    links = [
        Link(successor.id, edge.to_id, unblock_at=edge.unblock_at)
        for successor in (await _successors(state, item_id) if waiting else ())
        for edge in waiting
        if edge.to_id != successor.id
    ]
    await state.load(want_links(links))
    links = [link for link in links if not _is_trusted(state.dependencies.get(link.key))]
    closing = await closing_cycles(state, links)
    added = [link for link in links if link.key not in closing]
    for link in added:
        add_link(change, link)
    return added


async def follow_new_links(change: Change, links: Sequence[Link]) -> None:
    """Do the same for items that were cancelled before these dependencies were added."""
    ends = [link.from_id for link in links if link.blocks or link.kind is DependencyKind.DUPLICATES]
    ends += [link.to_id for link in links if link.kind in _REPLACING]
    for item_id in dict.fromkeys(ends):
        await pass_on_dependents(change, item_id)


async def take_over_dependents(change: Change, item_id: str) -> None:
    """An item is unfinished again, so what waited for its cancelled duplicates now waits for it."""
    state, line = change.state, [item_id]
    for each in line:
        replaced = await _linked(state, each, outgoing=_REPLACING, incoming=_SAME)
        line += [item.id for item in replaced if _is_cancelled(item) and item.id not in line]
    for cancelled_id in line[1:]:
        await pass_on_dependents(change, cancelled_id)


async def _successors(state: WorkingSet, item_id: str) -> list[Item]:
    """The unfinished items that duplicate or supersede it, even by way of cancelled ones."""
    seen, found = [item_id], []
    for cancelled_id in seen:
        for item in await _linked(state, cancelled_id, outgoing=_SAME, incoming=_REPLACING):
            if _is_cancelled(item) and item.id not in seen:
                seen.append(item.id)
            elif item.keeps_parent_open and item not in found:
                found.append(item)
    return found


async def _linked(
    state: WorkingSet,
    item_id: str,
    outgoing: Container[DependencyKind],
    incoming: Container[DependencyKind],
) -> list[Item]:
    """The items at the other end of its trusted dependencies of these kinds, oldest first."""
    await state.load(want_each((Load.OUTGOING, Load.INCOMING), [item_id]))
    sources = filter(_is_trusted, state.dependencies.where(Load.INCOMING, item_id))
    targets = filter(_is_trusted, state.dependencies.where(Load.OUTGOING, item_id))
    ids = {edge.from_id for edge in sources if edge.kind in incoming}
    ids |= {edge.to_id for edge in targets if edge.kind in outgoing}
    await state.load(want_all(Load.ITEM, ids))
    return sorted((state.items[i] for i in ids), key=by_age)


def _is_cancelled(item: Item) -> bool:
    return item.trusted and item.outcome is Outcome.CANCELLED


def _is_trusted(edge: Dependency | None) -> bool:
    return edge is not None and edge.attribution.trusted
