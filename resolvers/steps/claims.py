"""Taking, renewing and ending claims."""

from dataclasses import replace

from workseal.graph.change import Change
from workseal.rules import claims
from workseal.rules.claims import Claim, HoldEnd
from workseal.rules.moves import worked_on
from workseal.rules.roles import Role


def take_claim(change: Change, item_id: str, ttl_seconds: int | None) -> Claim:
    """The evaluator has allowed it, so any live claim is the caller's, and is renewed."""
    graph, actor = change.graph, change.actor
    expires_at = claims.expiry(actor, ttl_seconds, graph.now)
    item = graph.items[item_id]
    if claim := item.live_claim(graph.now):
        change.log("claim.renewed", item_id, {"claim": claim.seq, "expiresAt": expires_at})
        claim = replace(claim, expires_at=expires_at)
    else:
        end_claim(change, item_id, HoldEnd.EXPIRED)
        event = change.log("claim.taken", item_id, {"holder": actor.id, "expiresAt": expires_at})
        claim = Claim(event.seq, item_id, actor.id, graph.now, expires_at)
        item = replace(graph.items[item_id], queued_at=graph.now)
    if item.role is Role.WORK:
        item = worked_on(item, actor)
    graph.claims.put(claim.seq, claim)
    graph.items.put(item_id, replace(item, claim=claim))
    return claim


def end_claim(change: Change, item_id: str, how: HoldEnd) -> None:
    """A claim that has lapsed closes as EXPIRED, dated at its expiry, whatever `how` is."""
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
    graph.items.put(item_id, replace(item, claim=None))
