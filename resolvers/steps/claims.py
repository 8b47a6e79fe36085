"""Taking, renewing and ending claims."""

from collections.abc import Sequence
from dataclasses import replace

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps.leases import take_leases
from workseal.rules.trust.actors import Actor
from workseal.rules.work import claims
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.moves import worked_on
from workseal.rules.work.roles import Role


async def take_claim(change: Change, item_id: str, ttl_seconds: int | None) -> Claim:
    """The evaluator has allowed it, so any live claim is the caller's, and is renewed."""
    graph, actor = change.graph, change.worker
    expires_at = claims.expiry(actor, ttl_seconds, graph.now)
    item = graph.items[item_id]
    if claim := item.live_claim(graph.now):
        change.log("claim.renewed", item_id, {"claim": claim.seq, "expiresAt": expires_at})
        claim = replace(claim, expires_at=expires_at)
    else:
        end_claim(change, item_id, HoldEnd.EXPIRED)
        event = change.log("claim.taken", item_id, {"holder": actor.id, "expiresAt": expires_at})
        claim = Claim(
            seq=event.seq,
            item_id=item_id,
            actor_id=actor.id,
            claimed_at=graph.now,
            expires_at=expires_at,
        )
        item = graph.items[item_id]._replace(queued_at=graph.now)
    graph.claims.put(claim.seq, claim)
    graph.items.put(item_id, item._replace(claim=claim))
    # An assignee has the branch from now on, whether or not it ever says START.
    is_assigned = item.role is Role.QUEUE and actor.party != change.actor.party
    if item.role is Role.WORK or is_assigned:
        graph.items.put(item_id, worked_on(graph.items[item_id], actor))
    if item.role is Role.WORK:
        await take_leases(change, item_id)
    return claim


def end_claim(change: Change, item_id: str, how: HoldEnd, *, is_drop: bool = False) -> None:
    """A lapse always counts as a drop."""
    graph = change.graph
    item = graph.items[item_id]
    if item.claim is None:
        return
    claim = item.claim.ended(how, graph.now)
    facts = {
        "claim": claim.seq,
        "holder": claim.actor_id,
        "end": claim.end,
        "endedAt": claim.ended_at,
    }
    change.log("claim.ended", item_id, facts)
    graph.claims.put(claim.seq, claim)
    drops = item.drops + (is_drop or claim.end is HoldEnd.EXPIRED)
    graph.items.put(item_id, item._replace(claim=None, drops=drops))


async def end_claims_of(change: Change, holders: Sequence[Actor], how: HoldEnd) -> None:
    await change.graph.load(want_all(Fact.CLAIMED, (holder.id for holder in holders)))
    for holder in holders:
        for item in change.graph.items.where("holder", holder.id):
            end_claim(change, item.id, how)
