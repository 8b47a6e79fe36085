"""Undeletes a tree of any size, with its dependencies."""

import asyncio
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass

from workseal.engine.change import Change
from workseal.engine.large.actions import Action, Actions
from workseal.engine.large.carrying_out import carry_out
from workseal.engine.large.chunks import in_chunks
from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.engine.work import undeleting
from workseal.engine.work.cycle_checks import stored_waits
from workseal.engine.work.duplicates import follow_new_links
from workseal.engine.work.undeleting import Undeleting
from workseal.rules.events import Event
from workseal.rules.large_changes import ProgressKind
from workseal.rules.work import cycles, deletion
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import Dependency, DependencyKey, DependencyKind, Link
from workseal.rules.work.item_history import parent_in


async def undelete_tree(change: Change, deleted: Event) -> tuple[list[str], list[str]]:
    """Returns the ids that come back, and in words what can't."""
    ids, actions = deletion.ids_in(deleted), Actions()
    left_out: list[str] = []
    waits: list[Wait] = []
    keys: set[DependencyKey] = set()
    async for reading, some in in_chunks(change, ids):
        keys |= await undeleting.removed_from(reading.state, some)
        for item_id in some:
            history = await reading.state.history(item_id)
            parent_id = parent_in(history)
            actions.add(Undelete(item_id, parent_id))
            waits += cycles.for_parent(parent_id, item_id) if parent_id else []
            if why := deletion.why_paused(history, change.state.workspace.config):
                left_out.append(deletion.without_gates(item_id, why))
    actions.add(ReopenAbove(ids[0]))

    coming = set(ids)
    edges = await _whole_edges(change, keys, coming, left_out)
    new_waits = [cycles.for_link(edge) if edge.attribution.trusted else [] for edge in edges]
    closing = {}
    if added := [wait for some_waits in new_waits for wait in some_waits]:
        waits += await stored_waits(change.state, waits + added, coming)
        closing = await asyncio.to_thread(cycles.closing_links, waits, new_waits)
    left_out += [deletion.closes_cycle(edges[index]) for index in closing]
    kept = (edge for index, edge in enumerate(edges) if index not in closing)
    await actions.extend(RestoreLink(e.from_id, e.to_id, e.attribution.seq) for e in kept)
    for edge in edges:
        if edge.kind in (DependencyKind.DUPLICATES, DependencyKind.SUPERSEDES):
            actions.add(FollowLink(*edge.key))
    await carry_out(change, ProgressKind.UNDELETION, actions)
    return ids, left_out


async def _whole_edges(
    change: Change, keys: set[DependencyKey], coming: Container[str], left_out: list[str]
) -> list[Dependency]:
    """The dependencies that should come back and will have both their ends, oldest first.

    A dependency's events are in the history of its `to` item. The chunks are of those items, so
    that each history is read once.
    """
    whole = []
    by_target: dict[str, list[DependencyKey]] = defaultdict(list)
    for key in keys:
        by_target[key[1]].append(key)
    async for reading, targets in in_chunks(change, sorted(by_target)):
        state, some = reading.state, [key for target in targets for key in by_target[target]]
        await state.load(
            want_all(Load.ITEM, (i for key in some for i in key[:2] if i not in coming))
        )
        for edge in await undeleting.as_added(state, some):
            if gone := [i for i in edge.key[:2] if not (i in coming or state.items.get(i))]:
                left_out.append(deletion.lacks_end(edge, gone[0]))
            else:
                whole.append(edge)
    return sorted(whole, key=lambda edge: edge.attribution.seq)


@dataclass(frozen=True)
class Undelete(Action):
    id: str
    parent_id: str | None = None

    def prefetch(self) -> Wanted:
        return want(Load.HISTORY, self.id) | want(Load.ITEM, self.id, self.parent_id)

    async def apply(self, change: Change) -> None:
        await Undeleting(change).item(self.id)


@dataclass(frozen=True)
class ReopenAbove(Action):
    root_id: str

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.root_id)

    async def apply(self, change: Change) -> None:
        await undeleting.reopen_for(change, self.root_id)


@dataclass(frozen=True)
class RestoreLink(Action):
    from_id: str
    to_id: str
    added: int  # The event that added it.

    def prefetch(self) -> Wanted:
        ends = (self.from_id, self.to_id)
        return want(Load.EVENT, self.added) | want(Load.ITEM, *ends) | want(Load.BETWEEN, ends)

    async def apply(self, change: Change) -> None:
        undeleting.restore_link(change, undeleting.added_by(change.state.events[self.added]))


@dataclass(frozen=True)
class FollowLink(Action):
    """What waits for a cancelled duplicate must wait for the item that has its work."""

    from_id: str
    to_id: str
    kind: DependencyKind

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.from_id, self.to_id)

    async def apply(self, change: Change) -> None:
        await follow_new_links(change, [Link(self.from_id, self.to_id, self.kind)])
