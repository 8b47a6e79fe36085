"""Revoking an actor. Its key dies in one transaction, and the rest takes as many as it needs.

What is left is stored on the workspace as a `Remainder`, so it outlasts a crash, and any server
can go on with it. Until nothing is left, the workspace takes no other write.
"""

from collections.abc import Container
from dataclasses import replace
from datetime import datetime
from typing import Any

from workseal.graph.change import Change
from workseal.graph.circles import circle
from workseal.graph.facts import Fact, want, want_all
from workseal.refusals import require
from workseal.resolvers.steps.claims import end_claim
from workseal.resolvers.steps.withdrawal import restore, withdraw
from workseal.rules import values
from workseal.rules.trust import revocation
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.trust.withdrawal import Withdrawal
from workseal.rules.work import edits
from workseal.rules.work.claims import HoldEnd
from workseal.rules.workspaces import Remainder, still_withdrawing

STEP = 2_000  # The most claims, and the most events, that one transaction deals with.


async def revoke(
    change: Change,
    actor: Actor,
    reason: str,
    since: int | None,
    at: datetime | None,
    operators: Container[str],
    step: int,
) -> None:
    """`since` is the first event in doubt and `at` its time. The first `step` is taken at once."""
    graph, caller = change.graph, change.actor
    reached = await circle(graph, actor, since, operators)
    ids = tuple(member.id for member in reached)
    must_see_it_whole = since is not None and not caller.has(Access.MAINTAIN)
    if since is not None:
        require(revocation.withdraws_itself(caller) if caller.id in ids else None)
        require(revocation.may_withdraw(caller, reached))
    require(still_withdrawing(graph.workspace) if must_see_it_whole else None)

    facts: dict[str, Any] = {"id": actor.id, "actors": ids, "compromisedSince": since}
    if at is not None:
        facts |= {"compromisedAt": at, "everywhere": change.caller.operator_name is not None}
    event = change.log("actor.revoked", None, facts, {"reason": reason})
    for member in reached:
        graph.actors.put(member.id, replace(member, revoked_at=member.revoked_at or graph.now))
    if at is not None:
        earliest = min(at, actor.compromised_at or at)
        marked = replace(graph.actors[actor.id], compromised_at=earliest, withdrawal_seq=event.seq)
        graph.actors.put(actor.id, marked)

    _leave(change, *graph.workspace.withdrawals, Remainder(event.seq, ids, since, event.seq))
    if step:
        await take_step(change, step)
    if must_see_it_whole:
        require(revocation.too_much_to_withdraw(caller) if graph.workspace.withdrawals else None)
        await _check_nothing_loosened(change, {caller.id, *ids})


async def take_step(change: Change, size: int, *, with_items: bool = True) -> None:
    """Go on with the oldest revocation that is unfinished: its claims, and its newest events."""
    graph = change.graph
    if not graph.workspace.withdrawals:
        return
    rest, *later = graph.workspace.withdrawals
    given = {"workspace": graph.name, "actor_ids": rest.actor_ids, "limit": size}
    held = [row["id"] for row in await graph.source.rows("withdrawals/held", **given)]
    await graph.load(want_all(Fact.ITEM, held))
    for item_id in held:
        end_claim(change, item_id, HoldEnd.FORCED)

    deeds = []
    if rest.since is not None:
        rows = await graph.source.rows(
            "withdrawals/deeds", **given, since=rest.since, before=rest.before
        )
        graph.fill({"events": [row["record"] for row in rows]})
        deeds = [graph.events[row["record"]["attribution"]["seq"]] for row in rows]
        await withdraw(change, deeds, Withdrawal(set(rest.actor_ids), rest.since, rest.seq))
        back = await restore(change, deeds, with_items=with_items)
        if back.item_ids or back.others or back.left_out:
            lists = {"restored": [*back.item_ids, *back.others], "notRestored": back.left_out}
            change.log("withdrawal.restored", None, {"revocation": rest.seq, **lists})

    if size in (len(held), len(deeds)):
        _leave(change, replace(rest, before=deeds[-1].seq if deeds else rest.before), *later)
        return
    _leave(change, *later)
    if rest.seq <= graph.first_seq:  # It took more than one transaction.
        change.log("withdrawal.finished", None, {"revocation": rest.seq})


async def time_of(change: Change, since: int) -> datetime:
    """The time from which an event's number doubts a key."""
    graph = change.graph
    require(values.within("compromisedSince", since, 0, graph.workspace.seq + 1))
    await graph.load(want(Fact.EVENT, max(since, 1)))
    event = graph.events.get(max(since, 1))
    return event.attribution.at if event else graph.now


async def first_event_from(change: Change, at: datetime) -> int:
    """The number of the first event from this time on, or of the next to be logged."""
    graph = change.graph
    rows = await graph.source.rows(
        "withdrawals/last_before", workspace=graph.name, at=at.isoformat()
    )
    return rows[0]["seq"] + 1 if rows else 1


def _leave(change: Change, *withdrawals: Remainder) -> None:
    graph = change.graph
    graph.workspaces.put(graph.name, replace(graph.workspace, withdrawals=withdrawals))


async def _check_nothing_loosened(change: Change, own: set[str]) -> None:
    """What is withdrawn holds nothing back, so withdrawing must not be a way round a gate."""
    graph = change.graph
    for gate in graph.gates.drafted().values():
        if gate.attribution.withdrawn:
            require(needs(change.actor, Access.MAINTAIN, "Withdrawing a gate", gate.item_id))
    for item in graph.items.drafted().values():
        if before := graph.items.accepted(item.id):
            require(
                *edits.undoing_obstacles(
                    before, item, change.actor, graph.workspace.rules, graph.now
                )
            )
        if item.attribution.withdrawn and item.outcome is None:
            authors = {edge.attribution.actor_id for edge in await graph.dependents(item.id)}
            authors |= {item.placed_by} if item.parent_id else set()
            if item.gates or item.children or not authors <= own:
                doing = "Withdrawing an item that others rely on"
                require(needs(change.actor, Access.MAINTAIN, doing, item.id))
