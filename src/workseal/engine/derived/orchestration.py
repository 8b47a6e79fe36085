"""Keeps an item's orchestration in step with its role, its claim and its workflow."""

from workseal.engine.change import Change
from workseal.engine.fleet.roster import agent_of
from workseal.engine.situations import situation_of
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import ORCHESTRATIONS
from workseal.rules.code import demands
from workseal.rules.documents import dumped
from workseal.rules.events import EventKind
from workseal.rules.fleet import orchestration
from workseal.rules.fleet.merges import merge_status
from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role
from workseal.rules.work.situations import Situation


async def orchestration_of(state: WorkingSet, item_id: str) -> Orchestration:
    """An empty one, if the item has none."""
    is_stored = state.items[item_id].is_orchestrated
    stored = await state.find(ORCHESTRATIONS, item_id) if is_stored else None
    return stored or Orchestration(item_id)


async def store_orchestration(
    change: Change, record: Orchestration, kind: EventKind = EventKind.ORCHESTRATION_UPDATED
) -> None:
    """Log the fields that have changed, if any have."""
    before = await orchestration_of(change.state, record.item_id)
    if changes := orchestration.difference(before, record):
        if kind is EventKind.ORCHESTRATION_TESTED:  # Even if it is the same as the last result.
            changes |= {"lastTestResult": dumped(record.last_test_result)}
        change.log(kind, record.item_id, text=changes)
        change.state.put(ORCHESTRATIONS, record)


async def follow_item(change: Change, item: Item) -> None:
    state = change.state
    before = state.items.before_draft(item.id) or item._replace(claim=None)
    record = await orchestration_of(state, item.id)
    if (status := merge_status(item, state.workflow(item))) != record.merge_status:
        record = orchestration.with_status(record, status, state.now)
    if item.role is not before.role:
        was = before.unpaused_role
        record = orchestration.after_move(record, was, item, state.now)

    if state.workspace.config.code:
        record = _following_code(record, await situation_of(state, item.id))
        if not (item.is_orchestrated or record.merge_status):
            return
    holder_id = item.claim.actor_id if item.claim else None
    has_new_holder = holder_id != (before.claim and before.claim.actor_id)
    is_being_worked = item.unpaused_role in (Role.QUEUE, Role.WORK)
    if has_new_holder and is_being_worked:
        agent = await agent_of(state, await state.actor(holder_id))
        if agent is None or agent.id != record.assigned_agent_id:
            record = orchestration.with_claimant(record, item, agent)
    await store_orchestration(change, record)


def _following_code(record: Orchestration, situation: Situation) -> Orchestration:
    if not demands.is_governed(situation):
        return record
    status = demands.merge_status(situation, record.merge_status)
    if status is record.merge_status:
        return record
    return orchestration.with_status(record, status, situation.now)
