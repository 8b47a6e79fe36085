"""Writing an item's orchestration: its branch, its test results and its merge."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want
from workseal.refusals import Code, require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import agents
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.advancing import advance, obstacles_to
from workseal.resolvers.steps.assignments import assign
from workseal.resolvers.steps.claims import end_claim
from workseal.rules.fleet import merges, orchestration
from workseal.rules.fleet.orchestration import UPDATED, Orchestration
from workseal.rules.trust.actors import Access, needs
from workseal.rules.work import items
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.evaluator import review_obstacles
from workseal.rules.work.items import MergeStatus, holds
from workseal.rules.work.roles import Trigger
from workseal.schema.context import Info
from workseal.schema.items import Item
from workseal.schema.orchestration import OrchestrationInput, TestResultInput

_PLAIN = ("branch", "worktree", "session_id", "merge_failure_reason")


@mutation(Item, Access.WORK)
async def set_orchestration(info: Info, item_id: ID, meta: OrchestrationInput) -> items.Item:
    """As `updateOrchestration`, but what is left out is cleared. The assignment and the merge
    status hold work back, so they change only when named."""
    return await _write(info, item_id, "meta.", dict.fromkeys(_PLAIN) | meta.value(), None)


@mutation(Item, Access.WORK)
async def update_orchestration(
    info: Info, item_id: ID, patch: OrchestrationInput, if_merge_status: MergeStatus | None = None
) -> items.Item:
    """As its holder, a steward or a maintainer, change an item's orchestration. Absent fields stay,
    and null clears. MERGED and NOT_APPLICABLE, which are for a merge steward or a maintainer
    who didn't work on the item, complete it if nothing else is in the way. They and MERGING are
    refused while its last test run has failed."""
    return await _write(info, item_id, "patch.", patch.value(), if_merge_status)


@mutation(Item, Access.WORK)
async def record_test_result(info: Info, item_id: ID, result: TestResultInput) -> items.Item:
    """As its holder, a steward or a maintainer, record a run of an item's tests."""
    fields = vars(result)
    require(*orchestration.check_result(fields))

    async def apply(change: Change) -> None:
        await _check_writer(change, item_id)
        before = await records.stored(change, item_id)
        at = result.completed_at or change.graph.now
        last = replace(orchestration.TestResult(**fields), completed_at=at)
        after = replace(before, last_test_result=last, test_run_count=before.test_run_count + 1)
        await records.store(change, after, orchestration.TESTED)

    done = await write(info, apply, _facts(item_id))
    return await done.own_item(item_id)


async def _write(
    info: Info, item_id: str, at: str, fields: Mapping[str, Any], expected: MergeStatus | None
) -> items.Item:
    require(*orchestration.check_fields(at, fields))
    plain = {name: fields[name] for name in _PLAIN if name in fields}

    async def apply(change: Change) -> None:
        item = await _check_writer(change, item_id)
        status = merges.merge_status(item, change.graph.workflow(item))
        require(merges.status_differs(item_id, status, expected))
        await _check_place(change, item, plain)
        chosen = plain
        if "assigned_agent" in fields:
            await _reassign(change, item_id, fields["assigned_agent"], plain)
            if fields["assigned_agent"] is not None:  # It keeps the defaults that it was given.
                chosen = {name: value for name, value in plain.items() if value}
        if "merge_status" in fields:
            await _set_status(change, item_id, fields["merge_status"])
        await records.store(change, replace(await records.stored(change, item_id), **chosen))
        if fields.get("merge_status") in merges.SETTLED:
            await _try_to_complete(change, item_id)

    done = await write(info, apply, _facts(item_id))
    return await done.own_item(item_id)


async def _check_writer(change: Change, item_id: str) -> items.Item:
    item, actor = await change.item(item_id), change.actor
    agent = await agents.agent_of(change, actor)
    require(
        orchestration.may_write(actor, agent, item, change.graph.now),
        None if item.trusted else items.withheld(item_id),
    )
    return item


async def _check_place(change: Change, item: items.Item, fields: Mapping[str, Any]) -> None:
    record = await records.stored(change, item.id)
    place = {"branch": record.branch, "worktree": record.worktree}
    if any(fields.get(name, value) != value for name, value in place.items()):
        agent = await agents.agent_of(change, change.actor)
        require(orchestration.may_move_work(change.actor, agent, item))


async def _reassign(
    change: Change, item_id: str, name: str | None, chosen: Mapping[str, Any]
) -> None:
    graph, record = change.graph, await records.stored(change, item_id)
    item = graph.items[item_id]
    if name is not None:
        agent = await agents.agent_called(change, name)
        if agent.id != record.assigned_agent_id or not item.live_claim(graph.now):
            await assign(change, item_id, agent, False, chosen)
    elif record.assigned_agent_id:
        is_own = holds(change.actor, item, graph.now)
        require(None if is_own else needs(change.actor, Access.MAINTAIN, "Unassigning", item_id))
        end_claim(change, item_id, HoldEnd.RELEASED if is_own else HoldEnd.FORCED)
        await records.store(change, orchestration.after_claims(record, item, None))


async def _set_status(change: Change, item_id: str, new: MergeStatus | None) -> None:
    actor, facts = change.actor, await change.graph.item_facts(item_id)
    agent, record = await agents.agent_of(change, actor), await records.stored(change, item_id)
    old = merges.merge_status(facts.item, facts.workflow)
    if new in merges.SETTLED:
        require(orchestration.may_settle(actor, agent, facts.item))
    if old in merges.UNDER_WAY:
        await _check_rival(change, record, new)
    if new is old:
        return
    if new is None:
        require(needs(actor, Access.MAINTAIN, "Clearing a merge status", item_id))
    else:
        begins = new in (MergeStatus.MERGING, MergeStatus.MERGED) and old is not MergeStatus.MERGING
        require(
            merges.no_such_step(item_id, old, new), *(review_obstacles(facts) if begins else ())
        )
    if new in (MergeStatus.MERGING, *merges.SETTLED):
        require(
            merges.own_work(actor, facts) if orchestration.may_merge(actor, agent) else None,
            merges.tests_failed(record),
        )
    await records.store(change, orchestration.with_status(record, new, change.graph.now))


async def _check_rival(change: Change, record: Orchestration, new: MergeStatus | None) -> None:
    """The log says who set the present status. One who has since lost its access is no rival."""
    graph = change.graph
    history = await graph.history(record.item_id)
    changes = [
        event for event in history if event.kind == UPDATED and "mergeStatus" in event.detail
    ]
    setter = await graph.actor(changes[-1].attribution.actor_id if changes else None)
    if setter and not setter.why_ended(graph.now):
        may_merge = orchestration.may_merge(setter, await agents.agent_of(change, setter))
        require(
            merges.taken_by_another(record, new, change.actor, setter, setter_may_merge=may_merge)
        )


async def _try_to_complete(change: Change, item_id: str) -> None:
    """A merge is a fact, and stands either way. A claim alone doesn't keep merged work open."""
    obstacles = await obstacles_to(change, item_id, Trigger.COMPLETE)
    if all(obstacle.code is Code.NOT_HOLDER for obstacle in obstacles):
        if obstacles:
            end_claim(change, item_id, HoldEnd.FORCED)
        await advance(change, item_id, Trigger.COMPLETE)


def _facts(item_id: str) -> Wanted:
    return want(Fact.CHECKS, item_id) | want(Fact.ORCHESTRATION, item_id)
