"""What waited for a cancelled item goes on to wait for the item that has its work now."""

from collections.abc import Sequence

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.resolvers.steps.dependencies import add_link, closing_cycles, facts_for
from workseal.rules.work.dependencies import Dependency, DependencyKind, Link
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Outcome, Role

_REPLACING = (DependencyKind.DUPLICATES, DependencyKind.SUPERSEDES)


async def pass_on_dependents(change: Change, item_id: str) -> list[Link]:
    """If the item is cancelled, make its unfinished dependents wait for its successors.

    Gives the dependencies added. One that would close a cycle is left out: the successor then
    comes after the dependent, which so can't need it.
    """
    graph = change.graph
    if not _is_cancelled(graph.items[item_id]):
        return []
    edges = [edge for edge in await graph.dependents(item_id) if edge.attribution.trusted]
    waiting = [edge for edge in edges if graph.items[edge.to_id].role is not Role.TERMINAL]
    links = [
        Link(successor.id, edge.to_id, unblock_at=edge.unblock_at)
        for successor in (await _successors(change, item_id) if waiting else ())
        for edge in waiting
        if edge.to_id != successor.id
    ]
    await graph.load(facts_for(links))
    links = [link for link in links if not _stands(graph.dependencies.get(link.key))]
    closing = await closing_cycles(change, links)
    added = [link for link in links if link.key not in closing]
    for link in added:
        add_link(change, link)
    return added


async def follow_links(change: Change, links: Sequence[Link]) -> None:
    """The same for items that were cancelled before these dependencies were added."""
    ends = [link.from_id for link in links if link.blocks or link.kind is DependencyKind.DUPLICATES]
    ends += [link.to_id for link in links if link.kind in _REPLACING]
    for item_id in dict.fromkeys(ends):
        await pass_on_dependents(change, item_id)


async def _successors(change: Change, item_id: str) -> list[Item]:
    """The unfinished items that duplicate or supersede it, looking through cancelled ones."""
    graph, seen, found = change.graph, [item_id], []
    for cancelled_id in seen:
        await graph.load(want(Fact.OUTGOING, cancelled_id) | want(Fact.INCOMING, cancelled_id))
        incoming = filter(_stands, graph.dependencies.where("target", cancelled_id))
        outgoing = filter(_stands, graph.dependencies.where("source", cancelled_id))
        ids = {edge.from_id for edge in incoming if edge.kind in _REPLACING}
        ids |= {edge.to_id for edge in outgoing if edge.kind is DependencyKind.DUPLICATES}
        await graph.load(want_all(Fact.ITEM, ids))
        for item in sorted((graph.items[i] for i in ids), key=lambda item: item.number):
            if _is_cancelled(item) and item.id not in seen:
                seen.append(item.id)
            elif item.keeps_parent_open and item not in found:
                found.append(item)
    return found


def _is_cancelled(item: Item) -> bool:
    return item.trusted and item.outcome is Outcome.CANCELLED


def _stands(edge: Dependency | None) -> bool:
    return edge is not None and edge.attribution.trusted
