"""Revoking an actor. Its key dies in one transaction, and the rest takes as many as it needs.

What is left to do is stored on the workspace as a `PendingWithdrawal`. So it outlasts a crash, and
any server can go on with it. Until nothing is left, the workspace takes no other write.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want_actors, want_all
from workseal.engine.situations import who_made_others_wait
from workseal.engine.trust.enrolment import actors_reached_from
from workseal.engine.trust.withdrawal import bring_back, takes_large_tree, withdraw
from workseal.engine.work.holders import end_claim
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import GATES
from workseal.refusals import Checks, require
from workseal.rules import values
from workseal.rules.events import Event, EventKind
from workseal.rules.trust import revocation
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.trust.withdrawal import Withdrawal
from workseal.rules.work import edits
from workseal.rules.work.claims import HoldEnd
from workseal.rules.workspaces import PendingWithdrawal, still_withdrawing

R = TypeVar("R")

STEP = 2_000  # The most claims, and the most events, that one transaction deals with.


class _Revoking(Command[R]):
    runs_alone = True
    runs_during_withdrawal = True


@dataclass(frozen=True)
class RevokeActor(_Revoking[str]):
    """Returns the actor's DID."""

    id_or_name: str
    reason: str
    compromised_since: int | None = None
    step: int = STEP  # How much of the withdrawal to do at once. The upkeep does the rest.

    access = Access.WORK

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    def prefetch(self) -> Wanted:
        return want_actors(self.id_or_name)

    async def apply(self, change: Change) -> str:
        actor, since = await change.actor_called(self.id_or_name), self.compromised_since
        is_operator = actor.id in change.operator_ids
        require(revocation.may_govern(change.actor, actor, is_operator=is_operator))
        theft = None if since is None else await _theft_at_event(change.state, since)
        await _revoke(change, actor, self.reason, theft, self.step)
        return actor.id


@dataclass(frozen=True)
class RevokeLeakedKey(_Revoking[None]):
    """Revoke a key that was found stolen in another workspace, from the same time on."""

    actor_id: str
    reason: str
    compromised_at: datetime
    step: int = STEP

    access = Access.OWN

    async def apply(self, change: Change) -> None:
        state = change.state
        if actor := await state.actor(self.actor_id):
            theft = await _theft_at_time(state, self.compromised_at)
            reached = await actors_reached_from(state, actor, theft.seq, change.operator_ids)
            # If the thief enrolled the caller here, a withdrawal would take back this very command.
            await _revoke(
                change, actor, self.reason, None if change.actor in reached else theft, self.step
            )


@dataclass(frozen=True)
class ContinueWithdrawal(_Revoking[None]):
    """Go on with the oldest unfinished revocation: its claims, and its newest events."""

    step: int = STEP
    with_items: bool = True  # Whether to undelete what the thief deleted, or only to name it.
    is_first: bool = False  # It is part of the revocation, which must leave the workspace open.

    access = Access.OWN

    async def apply(self, change: Change) -> None:
        state = change.state
        if not state.workspace.withdrawals:
            return
        pending, *later = state.workspace.withdrawals
        given = {"actor_ids": pending.actor_ids, "limit": self.step}
        held = [row["id"] for row in await state.storage.rows("withdrawals/held", **given)]
        await state.load(want_all(Load.ITEM, held))
        for item_id in held:
            end_claim(change, item_id, HoldEnd.FORCED)
        found = [] if pending.since is None else await self._newest(state, pending)
        events = list(takewhile(lambda event: not takes_large_tree(event), found))
        events = events or ([] if self.is_first else found[:1])
        if pending.since is not None:
            await self._withdraw(
                change, events, Withdrawal({*pending.actor_ids}, pending.since, pending.seq)
            )

        if self.step in (len(held), len(found)) or len(events) < len(found):
            rest = replace(pending, before=events[-1].seq if events else pending.before)
            state.change_workspace(withdrawals=(rest, *later))
            return
        state.change_workspace(withdrawals=tuple(later))
        if pending.seq <= state.seq_before_batch:  # It took more than one transaction.
            change.log(EventKind.WITHDRAWAL_FINISHED, None, {"revocation": pending.seq})

    async def _newest(self, state: WorkingSet, pending: PendingWithdrawal) -> list[Event]:
        rows = await state.storage.rows(
            "withdrawals/events",
            actor_ids=pending.actor_ids,
            limit=self.step,
            since=pending.since,
            before=pending.before,
        )
        state.fill({"events": [row["record"] for row in rows]})
        return [state.events[row["record"]["attribution"]["seq"]] for row in rows]

    async def _withdraw(self, change: Change, events: list[Event], withdrawal: Withdrawal) -> None:
        await withdraw(change, events, withdrawal)
        back = await bring_back(change, events, with_items=self.with_items)
        if back.item_ids or back.others or back.left_out:
            lists = {"restored": [*back.item_ids, *back.others], "notRestored": back.left_out}
            change.log(EventKind.WITHDRAWAL_RESTORED, None, {"revocation": withdrawal.seq, **lists})


class _Theft(NamedTuple):
    """When a key was stolen: the first event in doubt, and the time."""

    seq: int
    at: datetime


async def _theft_at_event(state: WorkingSet, seq: int) -> _Theft:
    require(values.within("compromisedSince", seq, 0, state.workspace.seq + 1))
    event = await state.event(max(seq, 1))
    return _Theft(seq, event.attribution.at if event else state.now)


async def _theft_at_time(state: WorkingSet, at: datetime) -> _Theft:
    rows = await state.storage.rows("withdrawals/last_before", at=at.isoformat())
    return _Theft(rows[0]["seq"] + 1 if rows else 1, at)


async def _revoke(
    change: Change, actor: Actor, reason: str, theft: _Theft | None, step: int
) -> None:
    state, caller, since = change.state, change.actor, theft.seq if theft else None
    reached = await actors_reached_from(state, actor, since, change.operator_ids)
    ids = tuple(member.id for member in reached)
    # Without MAINTAIN, a withdrawal must fit one transaction, to be checked as a whole.
    must_be_checked = theft is not None and not caller.has(Access.MAINTAIN)
    if theft:
        require(revocation.withdraws_itself(caller) if caller.id in ids else None)
        require(revocation.may_withdraw(caller, reached))
    require(still_withdrawing(state.workspace) if must_be_checked else None)

    facts: dict[str, Any] = {"id": actor.id, "actors": ids, "compromisedSince": since}
    if theft:
        facts |= {"compromisedAt": theft.at, "everywhere": change.caller.operator_name is not None}
    event = change.log(EventKind.ACTOR_REVOKED, None, facts, {"reason": reason})
    for member in reached:
        state.actors.put(member.id, replace(member, revoked_at=member.revoked_at or state.now))
    if theft:
        earliest = min(theft.at, actor.compromised_at or theft.at)
        marked = replace(state.actors[actor.id], compromised_at=earliest, withdrawal_seq=event.seq)
        state.actors.put(actor.id, marked)

    pending = PendingWithdrawal(event.seq, ids, since, event.seq)
    state.change_workspace(withdrawals=(*state.workspace.withdrawals, pending))
    if step:
        await ContinueWithdrawal(step, is_first=True).apply(change)
    if must_be_checked:
        require(revocation.too_much_to_withdraw(caller) if state.workspace.withdrawals else None)
        await _require_nothing_loosened(change, {caller.id, *ids})


async def _require_nothing_loosened(change: Change, own_ids: set[str]) -> None:
    """What is withdrawn holds nothing back, so withdrawing must not be a way round a gate."""
    state, actor = change.state, change.actor
    for gate in state.table(GATES).drafted().values():
        if gate.attribution.withdrawn:
            require(needs(actor, Access.MAINTAIN, "Withdrawing a gate", gate.item_id))
    for item in state.items.drafted().values():
        if before := state.items.before_draft(item.id):
            require(
                *edits.undoing_obstacles(before, item, actor, state.workspace.config, state.now)
            )
        if item.attribution.withdrawn and item.outcome is None:
            others_wait = not await who_made_others_wait(state, item) <= own_ids
            if item.gates or item.children or others_wait:
                doing = "Withdrawing an item that others rely on"
                require(needs(actor, Access.MAINTAIN, doing, item.id))
