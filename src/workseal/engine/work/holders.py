"""The steps that make an actor an item's holder and that end its claim."""

from collections.abc import Sequence
from dataclasses import replace

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want_all
from workseal.engine.work.leases import take_leases
from workseal.records.kinds import CLAIMS
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Actor
from workseal.rules.work import claims
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.moves import worked_on
from workseal.rules.work.roles import Role


async def take_claim(change: Change, item_id: str, ttl_seconds: int | None) -> Claim:
    """Call it once the evaluator allows. Any live claim is then the caller's, and is renewed."""
    state, actor = change.state, change.worker
    expires_at = claims.expiry(actor, ttl_seconds, state.now)
    item = state.items[item_id]
    if claim := item.live_claim(state.now):
        change.log(EventKind.CLAIM_RENEWED, item_id, {"claim": claim.seq, "expiresAt": expires_at})
        claim = replace(claim, expires_at=expires_at)
    else:
        end_claim(change, item_id, HoldEnd.EXPIRED)
        facts = {"holder": actor.id, "expiresAt": expires_at}
        claim = Claim(
            seq=change.log(EventKind.CLAIM_TAKEN, item_id, facts).seq,
            item_id=item_id,
            actor_id=actor.id,
            claimed_at=state.now,
            expires_at=expires_at,
        )
        item = state.items[item_id]._replace(queued_at=state.now)
    state.put(CLAIMS, claim)
    state.items.put(item_id, item._replace(claim=claim))
    # An assignee has the branch from now on, so it is a worker even if it never starts the item.
    is_assigned = item.role is Role.QUEUE and actor.party != change.actor.party
    if item.role is Role.WORK or is_assigned:
        state.items.put(item_id, worked_on(state.items[item_id], actor))
    if item.role is Role.WORK:
        await take_leases(change, item_id)
    return claim


def end_claim(change: Change, item_id: str, how: HoldEnd, *, is_drop: bool = False) -> None:
    """End the item's claim, if it has one. A claim that has lapsed always counts as a drop."""
    state = change.state
    item = state.items[item_id]
    if item.claim is None:
        return
    claim = item.claim.ended(how, state.now)
    facts = {
        "claim": claim.seq,
        "holder": claim.actor_id,
        "end": claim.end,
        "endedAt": claim.ended_at,
    }
    change.log(EventKind.CLAIM_ENDED, item_id, facts)
    state.put(CLAIMS, claim)
    drops = item.drops + (is_drop or claim.end is HoldEnd.EXPIRED)
    state.items.put(item_id, item._replace(claim=None, drops=drops))


async def end_claims_of(change: Change, holders: Sequence[Actor], how: HoldEnd) -> None:
    await change.state.load(want_all(Load.OPEN_CLAIMS, (holder.id for holder in holders)))
    for holder in holders:
        for item in change.state.items.where(Load.OPEN_CLAIMS, holder.id):
            end_claim(change, item.id, how)
