"""Writing an item's orchestration: its agent, its branch, its test results and its merge."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.orchestration import orchestration_of, store_orchestration
from workseal.engine.fleet.assignments import assign
from workseal.engine.fleet.roster import agent_called, agent_of
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.situations import situation_of
from workseal.engine.work.holders import end_claim
from workseal.engine.work.moves import try_to_complete
from workseal.refusals import Checks, require
from workseal.rules.code.obstacles import set_by_landing
from workseal.rules.events import EventKind
from workseal.rules.fleet import merges, orchestration
from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.trust.actors import Access, needs
from workseal.rules.work import items
from workseal.rules.work.claims import let_go
from workseal.rules.work.evaluator import review_obstacles
from workseal.rules.work.items import Item, MergeStatus

# The fields that are stored as they are given. The agent and the merge status have rules.
_PLAIN = ("branch", "worktree", "session_id", "merge_failure_reason")


@dataclass(frozen=True)
class UpdateOrchestration(Command[None]):
    item_id: str
    patch: Mapping[str, Any]  # Only the fields that were given. None clears one.
    if_merge_status: MergeStatus | None = None

    access = Access.WORK
    is_routine = True

    def check(self) -> Checks:
        return orchestration.check_fields("patch.", self.patch)

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.item_id)

    async def apply(self, change: Change) -> None:
        state, patch = change.state, self.patch
        item = await _writable(change, self.item_id)
        status = merges.merge_status(item, state.workflow(item))
        require(merges.status_differs(item.id, status, self.if_merge_status))
        chosen = self._plain_fields()
        await _require_may_move_work(change, item, chosen)
        if "assigned_agent" in patch:
            await _reassign(change, item.id, patch["assigned_agent"], chosen)
            if patch["assigned_agent"] is not None:  # It keeps the defaults that it was given.
                chosen = {name: value for name, value in chosen.items() if value}
        if "merge_status" in patch:
            await _set_merge_status(change, item.id, patch["merge_status"])
        await store_orchestration(change, replace(await orchestration_of(state, item.id), **chosen))
        if patch.get("merge_status") in merges.SETTLED:
            await try_to_complete(change, item.id)

    def _plain_fields(self) -> dict[str, Any]:
        return {name: self.patch[name] for name in _PLAIN if name in self.patch}


class SetOrchestration(UpdateOrchestration):
    """The same, but a plain field that is left out is cleared."""

    def check(self) -> Checks:
        return orchestration.check_fields("meta.", self.patch)

    def _plain_fields(self) -> dict[str, Any]:
        return {name: self.patch.get(name) for name in _PLAIN}


@dataclass(frozen=True)
class RecordTestResult(Command[None]):
    item_id: str
    result: Mapping[str, Any]  # The fields of a `TestResult`. Its time may be None, for now.

    access = Access.WORK
    is_routine = True

    def check(self) -> Checks:
        return orchestration.check_result(self.result)

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.item_id)

    async def apply(self, change: Change) -> None:
        await _writable(change, self.item_id)
        before = await orchestration_of(change.state, self.item_id)
        at = self.result.get("completed_at") or change.state.now
        result = orchestration.TestResult(**{**self.result, "completed_at": at})
        require(merges.older_than_failure(before, result, change.state.now))
        after = replace(before, last_test_result=result, test_run_count=before.test_run_count + 1)
        await store_orchestration(change, after, EventKind.ORCHESTRATION_TESTED)


async def _writable(change: Change, item_id: str) -> Item:
    """The item, if the caller may write its orchestration."""
    item, actor = await change.item(item_id), change.actor
    require(
        orchestration.may_write(actor, await agent_of(change.state, actor), item, change.state.now),
        None if item.trusted else items.withheld(item_id),
    )
    return item


async def _require_may_move_work(change: Change, item: Item, chosen: Mapping[str, Any]) -> None:
    record = await orchestration_of(change.state, item.id)
    place = {"branch": record.branch, "worktree": record.worktree}
    if any(chosen.get(name, value) != value for name, value in place.items()):
        agent = await agent_of(change.state, change.actor)
        require(orchestration.may_move_work(change.actor, agent, item))


async def _reassign(
    change: Change, item_id: str, name: str | None, chosen: Mapping[str, Any]
) -> None:
    state = change.state
    item, record = state.items[item_id], await orchestration_of(state, item_id)
    if name is not None:
        agent = await agent_called(state, name)
        if agent.id != record.assigned_agent_id or not item.live_claim(state.now):
            await assign(change, item_id, agent, False, chosen)
    elif record.assigned_agent_id:
        is_own = items.holds(change.actor, item, state.now)
        require(None if is_own else needs(change.actor, Access.MAINTAIN, "Unassigning", item_id))
        end_claim(change, item_id, let_go(is_own=is_own))
        await store_orchestration(change, orchestration.with_claimant(record, item, None))


async def _set_merge_status(change: Change, item_id: str, new: MergeStatus | None) -> None:
    state, actor = change.state, change.actor
    situation = await situation_of(state, item_id)
    require(set_by_landing(situation))
    agent, record = await agent_of(state, actor), await orchestration_of(state, item_id)
    old = merges.merge_status(situation.item, situation.workflow)
    if new in merges.SETTLED:
        require(orchestration.may_settle(actor, agent, situation.item))
    if old in merges.UNDER_WAY:
        await _require_no_rival(change, record, new)
    if new is old:
        return
    if new is None:
        require(needs(actor, Access.MAINTAIN, "Clearing a merge status", item_id))
    else:
        begins = new in (MergeStatus.MERGING, MergeStatus.MERGED) and old is not MergeStatus.MERGING
        unreviewed = review_obstacles(situation) if begins else ()
        require(merges.no_such_step(item_id, old, new), *unreviewed)
    if new in (None, MergeStatus.MERGING, *merges.SETTLED):  # Clearing it waives the merge.
        require(
            merges.own_work(actor, situation) if orchestration.may_merge(actor, agent) else None,
            merges.tests_failed(record),
        )
    await store_orchestration(change, orchestration.with_status(record, new, state.now))


async def _require_no_rival(change: Change, record: Orchestration, new: MergeStatus | None) -> None:
    """The log says who set the present status. One who has since lost its access is no rival."""
    state = change.state
    history = await state.history(record.item_id)
    updates = (event for event in history if event.kind == EventKind.ORCHESTRATION_UPDATED)
    changes = [event for event in updates if "mergeStatus" in event.detail]
    setter = await state.actor(changes[-1].attribution.actor_id if changes else None)
    if setter and not setter.why_ended(state.now):
        may_merge = orchestration.may_merge(setter, await agent_of(state, setter))
        require(
            merges.taken_by_another(record, new, change.actor, setter, setter_may_merge=may_merge)
        )
