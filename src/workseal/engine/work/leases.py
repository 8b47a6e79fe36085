"""Taking, renewing and ending leases. Moves and claims do this; one command forces an end."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import want_all
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import LEASES, OPEN_LEASES
from workseal.refusals import Checks, Refusal, not_found
from workseal.rules import values
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.leases import Lease
from workseal.rules.work.readiness import LATEST


@dataclass(frozen=True)
class ForceReleaseLease(Command[int]):
    """Returns the number of the event that took the oldest of the leases ended."""

    resource: str
    reason: str

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    async def apply(self, change: Change) -> int:
        held = [
            lease
            for lease in await change.state.find_all(OPEN_LEASES, self.resource)
            if lease.is_live(change.state.now) and await change.item_or_none(lease.item_id)
        ]
        if not held:
            raise Refusal(not_found("lease on", self.resource))
        for lease in held:
            _end(change, lease, HoldEnd.FORCED, self.reason)
        return min(lease.seq for lease in held)


async def take_leases(change: Change, item_id: str) -> None:
    """Take or renew a lease on each of the item's resources, once the evaluator allows.

    Each lasts for its resource's time, or as long as the item's claim if that is longer.
    """
    state = change.state
    wanted = state.workflow(state.items[item_id]).exclusive
    await free_leases(change, item_id, HoldEnd.RELEASED, keeping=wanted)
    if not wanted:
        return
    claim = state.items[item_id].live_claim(state.now)
    claimed_until = (claim.expires_at or LATEST) if claim else state.now
    await state.load(want_all(OPEN_LEASES, wanted))
    for resource, ttl in wanted.items():
        expires_at = max(state.now + timedelta(seconds=ttl), claimed_until)
        await _take(change, item_id, resource, expires_at)
    state.items.put(item_id, state.items[item_id]._replace(leased=tuple(wanted)))


async def shorten_leases(change: Change, item_id: str) -> None:
    """The item's claim has ended, so each lease has at most its resource's own time left."""
    state = change.state
    item = state.items[item_id]
    times = state.workflow(item).exclusive
    for lease in await _leases_of(state, item_id, item.leased):
        limit = state.now + timedelta(seconds=times.get(lease.resource, 0))
        if lease.is_live(limit):
            _renew(change, lease, limit)


async def free_leases(
    change: Change, item_id: str, how: HoldEnd, keeping: Collection[str] = ()
) -> None:
    state = change.state
    item = state.items[item_id]
    if freed := [resource for resource in item.leased if resource not in keeping]:
        for lease in await _leases_of(state, item_id, freed):
            _end(change, lease, how)
        kept = tuple(resource for resource in item.leased if resource in keeping)
        state.items.put(item_id, item._replace(leased=kept))


async def _leases_of(state: WorkingSet, item_id: str, resources: Sequence[str]) -> list[Lease]:
    leases = await state.find_each(OPEN_LEASES, resources)
    return [lease for lease in leases if lease.item_id == item_id]


async def _take(change: Change, item_id: str, resource: str, expires_at: datetime) -> None:
    state, has_it = change.state, False
    for lease in await state.find_all(OPEN_LEASES, resource):
        if not lease.is_live(state.now):
            _end(change, lease, HoldEnd.EXPIRED)
        elif lease.item_id == item_id:
            _renew(change, lease, expires_at)
            has_it = True
    if not has_it:
        facts = {"resource": resource, "expiresAt": expires_at}
        lease = Lease(
            seq=change.log(EventKind.LEASE_TAKEN, item_id, facts).seq,
            item_id=item_id,
            actor_id=change.actor.id,
            resource=resource,
            acquired_at=state.now,
            expires_at=expires_at,
        )
        state.put(LEASES, lease)


def _renew(change: Change, lease: Lease, expires_at: datetime) -> None:
    facts = {"lease": lease.seq, "resource": lease.resource, "expiresAt": expires_at}
    change.log(EventKind.LEASE_RENEWED, lease.item_id, facts)
    change.state.put(LEASES, replace(lease, expires_at=expires_at))


def _end(change: Change, lease: Lease, how: HoldEnd, reason: str | None = None) -> None:
    lease = lease.ended(how, change.state.now)
    facts = {
        "lease": lease.seq,
        "resource": lease.resource,
        "end": lease.end,
        "endedAt": lease.ended_at,
    }
    change.log(EventKind.LEASE_ENDED, lease.item_id, facts, {"reason": reason} if reason else None)
    change.state.put(LEASES, lease)
