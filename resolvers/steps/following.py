"""What follows from any write: leases and orchestration follow their item, and stewards are told.

It works from the changes alone, so that no command can forget to. A workspace that has none of
these pays for no query.
"""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.refusals import require
from workseal.resolvers.steps import orchestration as records
from workseal.resolvers.steps.agents import agent_of, fleet, post
from workseal.resolvers.steps.leases import shorten_leases
from workseal.rules.events import Event
from workseal.rules.fleet import channels, orchestration
from workseal.rules.fleet.agents import TASK_COMPLETED, AgentRole
from workseal.rules.fleet.merges import merge_status
from workseal.rules.trust import revocation
from workseal.rules.work.evaluator import is_reviewed
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role

T = TypeVar("T")


def followed(apply: Callable[[Change], Awaitable[T]]) -> Callable[[Change], Awaitable[T]]:
    """The same command, and then what follows from it."""

    async def apply_and_follow(change: Change) -> T:
        first_seq = change.graph.workspace.seq + 1
        result = await apply(change)
        await _follow(change, first_seq)
        return result

    return apply_and_follow


async def _follow(change: Change, first_seq: int) -> None:
    """`first_seq` is that of the command's first event."""
    graph = change.graph
    if change.caller.actor is None:
        return
    events = _since(change, first_seq)
    await _refuse_leaked_keys(change, events)
    ids = dict.fromkeys(e.item_id for e in events if e.item_id)
    items = [item for item in map(graph.items.get, ids) if item]
    await graph.load(want_all(Fact.ORCHESTRATION, (i.id for i in items if i.is_orchestrated)))
    let_go = {event.item_id for event in events if event.kind == "claim.ended"}
    for item in items:
        if item.leased and item.claim is None and item.id in let_go:
            await shorten_leases(change, item.id)
        if item.is_orchestrated or graph.workflow(item).needs_merge:
            await _keep_up(change, item)
    if graph.workspace.triggers:
        await _tell_stewards(change, _since(change, first_seq), [item.id for item in items])


def _since(change: Change, first_seq: int) -> list[Event]:
    graph = change.graph
    return [graph.events[seq] for seq in range(first_seq, graph.workspace.seq + 1)]


async def _refuse_leaked_keys(change: Change, events: Iterable[Event]) -> None:
    """Checked here, so that no way of enrolling an actor can forget to."""
    if ids := [event.detail["id"] for event in events if event.kind == "actor.enrolled"]:
        rows = await change.graph.source.rows("actors/leaked_among", ids=ids)
        require(*(revocation.leaked(row["id"]) for row in rows))


async def _keep_up(change: Change, item: Item) -> None:
    graph = change.graph
    before = graph.items.accepted(item.id) or item._replace(claim=None)
    record = await records.stored(change, item.id)
    if (status := merge_status(item, graph.workflow(item))) != record.merge_status:
        record = orchestration.with_status(record, status, graph.now)
    if item.role is not before.role:
        record = orchestration.after_move(
            record, before.paused_from or before.role, item, graph.now
        )
    holder_id = item.claim.actor_id if item.claim else None
    has_changed_hands = holder_id != (before.claim and before.claim.actor_id)
    is_being_worked = (item.paused_from or item.role) in (Role.QUEUE, Role.WORK)
    if has_changed_hands and is_being_worked:
        agent = await agent_of(change, await graph.actor(holder_id))
        if agent is None or agent.id != record.assigned_agent_id:
            record = orchestration.after_claims(record, item, agent)
    await records.store(change, record)


async def _tell_stewards(change: Change, events: Iterable[Event], item_ids: list[str]) -> None:
    """These messages fire nothing themselves."""
    graph = change.graph
    wanted = graph.workspace.triggers
    firings = [
        (trigger, event.item_id, event.seq)
        for event in events
        for trigger in channels.triggers_of(event)
        if trigger in wanted
    ]
    if TASK_COMPLETED in wanted:
        done = [item_id for item_id in item_ids if await _is_newly_reviewed(change, item_id)]
        firings += [(TASK_COMPLETED, item_id, graph.workspace.seq) for item_id in done]
    for steward in await fleet(change, AgentRole.STEWARD) if firings else ():
        for trigger, item_id, seq in firings:
            if trigger in steward.triggers:
                about = f" on {item_id}" if item_id else ""
                post(change, steward, trigger, f"{trigger}{about}, at event {seq}.", item_id)


async def _is_newly_reviewed(change: Change, item_id: str) -> bool:
    """True once for each submission, and again if its review was voided and then met anew."""
    graph = change.graph
    item = graph.items[item_id]
    if item.role is not Role.REVIEW or not item.trusted:
        return False
    was_announced = item.announced_seq == item.submitted_seq
    is_met = is_reviewed(await graph.item_facts(item_id))
    if is_met != was_announced:
        graph.items.put(
            item_id, item._replace(announced_seq=item.submitted_seq if is_met else None)
        )
    return is_met and not was_announced
