"""Editing an item, which includes moving it to another parent."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.fleet.task_states import require_host_to_escape_notes
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.situations import situation_of
from workseal.engine.work.cascades import reopen_above
from workseal.engine.work.cycle_checks import refuse_cycle
from workseal.engine.work.items import differences, update_item
from workseal.engine.work.leases import take_leases
from workseal.engine.working_set import WorkingSet
from workseal.refusals import Checks, Obstacle, require
from workseal.rules.config.workflows import unknown_traits
from workseal.rules.trust.actors import Access, confined
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import amendments, cycles, edits, items
from workseal.rules.work.cascades import takes_no_child
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.obstacles import leaves_its_lender, resource_busy
from workseal.rules.work.roles import Role


@dataclass(frozen=True)
class UpdateItem(Command[None]):
    id: str
    patch: Mapping[str, Any]  # Only the fields that were given. None clears one.
    if_version: int | None = None

    access = Access.WORK

    @property
    def runs_alone(self) -> bool:
        return "parent_id" in self.patch

    def check(self) -> Checks:
        return [*items.check_fields("patch.", self.patch), *amendments.check_amendments(self.patch)]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.id, self.patch.get("parent_id"))

    async def apply(self, change: Change) -> None:
        state, config = change.state, change.state.workspace.config
        before = await change.item(self.id)
        fields = await self._new_values(state, before)
        changes = await differences(state, before, fields)
        parent = None if fields.get("parent_id") is None else await change.item(fields["parent_id"])
        is_moving = "parent_id" in changes
        require(
            *edits.edit_obstacles(before, changes, change.actor, config, state.now),
            items.version_differs(before, self.if_version),
            confined(change.actor, "An item with no parent") if is_moving and not parent else None,
            unknown_traits(changes.get("traits"), config),
            _takes_no_child(state, parent, before) if is_moving and parent else None,
        )
        if is_moving:
            await _require_movable(change, before, parent)
        if changes:
            update_item(change, before, changes, amendments.as_logged(changes, self.patch))
            await _follow_edit(change, before)
        elif not (before.trusted or config.default_trust is Trust.ANY):
            require(items.withheld(self.id))  # It wrote nothing, so its answer is a plain read.

    async def _new_values(self, state: WorkingSet, item: Item) -> dict[str, Any]:
        """Additions are worked out here, so that two callers who add at once lose nothing."""
        patch, text = self.patch, ItemText()
        if amendments.amends_text(patch):
            await state.load(want(Load.TEXT, item.id))
            text = state.texts[item.id]
        require(amendments.metadata_has_no_keys(item, text.metadata, patch))
        present = {"tags": item.tags, "traits": item.traits, "paths": item.paths}
        present |= {"links": text.links, "metadata": text.metadata}
        fields = amendments.as_replacements(present, patch)
        grown = {name: value for name, value in fields.items() if value is not patch.get(name)}
        require(*items.check_fields("The item's new ", grown))
        return fields


def _takes_no_child(state: WorkingSet, parent: Item, child: Item) -> Obstacle | None:
    line, workflow = state.ancestors(parent), state.workflow(parent)
    return takes_no_child(parent, line, workflow, may_reopen=child.keeps_parent_open)


async def _require_movable(change: Change, item: Item, parent: Item | None) -> None:
    state = change.state
    kept = {above.id for above in (parent, *state.ancestors(parent))} if parent else set()
    left = [above.id for above in state.ancestors(item) if above.id not in kept]
    await require_host_to_escape_notes(change, f"Moving {item.id}", left)
    if parent:
        await refuse_cycle(state, cycles.for_parent(parent.id, item.id), moving=item.id)


async def _follow_edit(change: Change, before: Item) -> None:
    """An edit can give a finished parent a child, or change what an item must lease."""
    state = change.state
    after = state.items[before.id]
    if after.parent_id != before.parent_id:
        branch = {item.id: item for item in (after, *await state.descendants(after))}
        for item in branch.values():
            if item.leased:
                require(leaves_its_lender(await situation_of(state, item.id), branch))
        await reopen_above(change, [after.id])
    needs_other_leases = state.workflow(after).exclusive != state.workflow(before).exclusive
    if after.role is Role.WORK and needs_other_leases:
        require(resource_busy(await situation_of(state, after.id)))
        await take_leases(change, after.id)
