"""Brings back items, gates and dependencies from their events.

`undeleted_trees.py` does this for what a deletion took, and a withdrawal for what a thief took.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from workseal.engine.change import Change
from workseal.engine.derived.orchestration import orchestration_of, store_orchestration
from workseal.engine.folding import put_back_records, refold
from workseal.engine.prefetch import Load, want_all, want_each
from workseal.engine.situations import situation_of
from workseal.engine.work.cascades import reopen_above
from workseal.engine.work.cycle_checks import closing_cycles
from workseal.engine.work.duplicates import follow_new_links
from workseal.engine.work.items import put_back
from workseal.engine.work.links import want_links
from workseal.engine.work.transitions import change_role
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import GATES
from workseal.refusals import Obstacle
from workseal.rules.events import Event, EventKind, kinds_about
from workseal.rules.fleet import orchestration
from workseal.rules.work import deletion, dependencies, gates, item_history
from workseal.rules.work.cascades import takes_no_child
from workseal.rules.work.dependencies import Dependency, DependencyKey, key_in
from workseal.rules.work.roles import Role, Trigger


@dataclass(slots=True)
class Undeleting:
    """What one transaction brings back. Call `dependencies` last, once their ends are there."""

    change: Change
    item_ids: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # The gates and dependencies, in words.
    left_out: list[str] = field(default_factory=list)  # What can't come back, and why.

    async def tree(self, deleted: Event) -> None:
        """Undelete the item of this event, and those that were deleted with it."""
        ids = deletion.ids_in(deleted)
        await self.change.state.load(want_all(Load.HISTORY, ids))
        for item_id in ids:
            await self.item(item_id)
        await reopen_for(self.change, ids[0])

    async def item(self, item_id: str) -> None:
        state = self.change.state
        history = await state.history(item_id)
        deleted = deletion.deletion_in(history)
        assert deleted is not None
        writes = item_history.writes_that_count(history)
        fields = item_history.fields_from(writes) | deletion.progress_in(deleted)
        fields |= {
            "attribution": item_history.author_of(writes),
            "created_by": writes[0].attribution.actor_id,
            "parent_id": item_history.parent_in(history),
            "version": fields["version"] + 1,
        }
        self.change.log(EventKind.ITEM_UNDELETED, item_id)
        put_back(state, item_id, writes[0].seq, fields)
        self.item_ids.append(item_id)
        await put_back_records(self.change, deleted)
        await self.gates(item_id)
        if state.items[item_id].is_orchestrated:
            await self._unassign(item_id)
        if why := deletion.why_paused(history, state.workspace.config):
            await change_role(self.change, await situation_of(state, item_id), Trigger.BLOCK, why)
            self.left_out.append(deletion.without_gates(item_id, why))

    async def gates(self, item_id: str) -> None:
        """Put back each gate of this item whose removal has been withdrawn."""
        history = await self.change.state.history(item_id)
        for gate_id, events in GATES.events_by_key(history).items():
            if gates.should_come_back(events):
                restored = self.change.log(EventKind.GATE_RESTORED, item_id, {"gateId": gate_id})
                await refold(self.change.state, GATES, gate_id, [*events, restored])
                self.others.append(f"the gate {gate_id} on {item_id}")

    async def dependencies(self, removed: Iterable[DependencyKey]) -> None:
        """Put back the `removed` dependencies and those of the undeleted items, if they count."""
        state = self.change.state
        keys = {*removed, *await removed_from(state, self.item_ids)}
        edges = await self._missing(await as_added(state, keys))
        closing = await closing_cycles(state, [e for e in edges if e.attribution.trusted])
        for edge in edges:
            if edge.key in closing:
                self.left_out.append(deletion.closes_cycle(edge))
            else:
                restore_link(self.change, edge)
                self.others.append(str(edge))
        await follow_new_links(self.change, [edge for edge in edges if not edge.blocks])

    async def _unassign(self, item_id: str) -> None:
        """Its claim ended with the deletion, so work that isn't submitted has no agent now."""
        state = self.change.state
        item, record = state.items[item_id], await orchestration_of(state, item_id)
        if item.unpaused_role in (Role.QUEUE, Role.WORK):
            free = orchestration.with_claimant(record, item, None)
            await store_orchestration(self.change, free, EventKind.ORCHESTRATION_RESTORED)

    async def _missing(self, edges: Sequence[Dependency]) -> list[Dependency]:
        """The dependencies that don't exist now, though both their ends do."""
        state, missing = self.change.state, []
        ends = (end for edge in edges for end in (edge.from_id, edge.to_id))
        await state.load(want_all(Load.ITEM, ends) | want_links(edges))
        for edge in edges:
            there = state.dependencies.get(edge.key)
            if there and (there.attribution.trusted or not edge.attribution.trusted):
                continue
            if gone := [end for end in (edge.from_id, edge.to_id) if not state.items.get(end)]:
                self.left_out.append(deletion.lacks_end(edge, gone[0]))
            else:
                missing.append(edge)
        return missing


async def why_not(state: WorkingSet, deleted: Event) -> Obstacle | None:
    """Why the item of this event can't be undeleted."""
    item_id = deleted.item_id or ""
    if not deletion.can_come_back(deleted):
        return deletion.gone_for_good(item_id)
    if (parent_id := item_history.parent_in(await state.history(item_id))) is None:
        return None
    if (parent := await state.item_or_none(parent_id)) is None:
        return deletion.parent_is_deleted(item_id, parent_id)
    is_unfinished = deletion.progress_in(deleted)["role"] is not Role.TERMINAL
    line, workflow = state.ancestors(parent), state.workflow(parent)
    if is_unfinished and takes_no_child(parent, line, workflow, may_reopen=True):
        return deletion.parent_is_finished(item_id, parent_id)
    return None


async def reopen_for(change: Change, root_id: str) -> None:
    if change.state.items[root_id].keeps_parent_open:
        await reopen_above(change, [root_id])


async def removed_from(state: WorkingSet, item_ids: Sequence[str]) -> set[DependencyKey]:
    """The dependencies to or from these items that were ever removed."""
    await state.load(want_each((Load.REMOVALS, Load.HISTORY), item_ids))
    return {
        key_in(event)
        for item_id in item_ids
        for event in (*state.events.where(Load.REMOVALS, item_id), *await state.history(item_id))
        if event.kind == EventKind.DEPENDENCY_REMOVED
    }


async def as_added(state: WorkingSet, keys: Collection[DependencyKey]) -> list[Dependency]:
    """Each dependency whose addition counts, as it was added, oldest first."""
    targets = {to_id for _, to_id, _ in keys}
    await state.load(want_all(Load.HISTORY, targets))
    by_key: dict[DependencyKey, list[Event]] = defaultdict(list)
    kinds = kinds_about("dependency")
    for target in targets:
        for event in await state.history(target):
            if event.kind in kinds:
                by_key[key_in(event)].append(event)
    additions = filter(None, (deletion.addition_that_counts(by_key[key]) for key in keys))
    return [added_by(event) for event in sorted(additions, key=attrgetter("seq"))]


def added_by(event: Event) -> Dependency:
    unblock_at = event.detail["unblockAt"] and Role(event.detail["unblockAt"])
    return Dependency(*key_in(event), unblock_at, attribution=event.attribution)


def restore_link(change: Change, edge: Dependency) -> None:
    facts = dependencies.as_facts(edge) | {"added": edge.attribution.seq}
    change.log(EventKind.DEPENDENCY_RESTORED, edge.to_id, facts)
    change.state.dependencies.put(edge.key, edge)
