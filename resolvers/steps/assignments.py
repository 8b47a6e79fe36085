"""Assigning: a claim made for an agent, under the gates that its own would meet."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workseal.graph.change import Change
from workseal.graph.settling import settle
from workseal.refusals import require
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.agents import post
from workseal.resolvers.steps.claiming import claim_if_free
from workseal.rules.fleet import channels, orchestration
from workseal.rules.fleet.agents import Agent
from workseal.rules.trust.actors import Access, confined, needs
from workseal.rules.work.items import MergeStatus, withheld


async def assign(
    change: Change, item_id: str, agent: Agent, start: bool, chosen: Mapping[str, Any]
) -> int:
    """`chosen` may hold a branch, a worktree and a session id. Gives the claim's event."""
    graph, assignee = change.graph, change.graph.actors[agent.id]
    item = await change.item(item_id)
    require(
        needs(change.actor, Access.MAINTAIN, "Assigning", item_id),
        None if item.trusted else withheld(item_id),
        needs(assignee, Access.WORK, "Being assigned an item", agent.id),
        None if graph.lies_within(item, assignee.confined_to) else confined(assignee, item_id),
    )
    seq = await claim_if_free(replace(change, assignee=assignee), item_id, None, start)
    await settle(graph)

    before = await records.stored(change, item_id)
    is_new = before.assigned_agent_id != agent.id
    record = replace(before, session_id=agent.session_id) if is_new else before
    record = replace(record, **{name: value for name, value in chosen.items() if value})
    record = orchestration.given_to(record, item, agent)
    if record.merge_status is None:
        record = orchestration.with_status(record, MergeStatus.PENDING, graph.now)
    await records.store(change, record)
    if is_new or not item.live_claim(graph.now):
        kind = channels.REASSIGNMENT if before.branch else channels.ASSIGNMENT
        body = f"{item_id} is yours, on the branch {record.branch}, in {record.worktree}."
        post(change, agent, kind, body, item_id)
    return seq
