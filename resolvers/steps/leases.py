"""Taking, renewing and ending an item's leases."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.leases import Lease
from workseal.rules.work.readiness import DUSK


async def take_leases(change: Change, item_id: str) -> None:
    """The evaluator has found none of its resources busy. Those that it holds are renewed.

    Each lasts for its resource's time, or as long as the item's claim if that is longer.
    """
    graph = change.graph
    claim = graph.items[item_id].live_claim(graph.now)
    claimed_until = (claim.expires_at or DUSK) if claim else graph.now
    wanted = graph.workflow(graph.items[item_id]).exclusive
    await free_leases(change, item_id, HoldEnd.RELEASED, keeping=wanted)
    if not wanted:
        return
    await graph.load(want_all(Fact.LEASES, wanted))
    for resource, ttl in wanted.items():
        expires_at = max(graph.now + timedelta(seconds=ttl), claimed_until)
        facts = {"resource": resource, "expiresAt": expires_at}
        lease = None
        for other in graph.leases.where("open", resource):
            if not other.is_live(graph.now):
                end_lease(change, other, HoldEnd.EXPIRED)
            elif other.item_id == item_id:
                lease = replace(other, expires_at=expires_at)
                change.log("lease.renewed", item_id, {"lease": lease.seq, **facts})
        lease = lease or Lease(
            seq=change.log("lease.taken", item_id, facts).seq,
            item_id=item_id,
            actor_id=change.actor.id,
            resource=resource,
            acquired_at=graph.now,
            expires_at=expires_at,
        )
        graph.leases.put(lease.seq, lease)
    graph.items.put(item_id, graph.items[item_id]._replace(leased=tuple(wanted)))


async def shorten_leases(change: Change, item_id: str) -> None:
    """The item's claim has ended, so each lease has at most its resource's own time left."""
    graph = change.graph
    item = graph.items[item_id]
    times = graph.workflow(item).exclusive
    await graph.load(want_all(Fact.LEASES, item.leased))
    for resource in item.leased:
        limit = graph.now + timedelta(seconds=times.get(resource, 0))
        for lease in graph.leases.where("open", resource):
            if lease.item_id == item_id and lease.is_live(limit):
                facts = {"lease": lease.seq, "resource": resource, "expiresAt": limit}
                change.log("lease.renewed", item_id, facts)
                graph.leases.put(lease.seq, replace(lease, expires_at=limit))


async def free_leases(
    change: Change, item_id: str, how: HoldEnd, keeping: Collection[str] = ()
) -> None:
    graph = change.graph
    item = graph.items[item_id]
    if not (freed := [resource for resource in item.leased if resource not in keeping]):
        return
    await graph.load(want_all(Fact.LEASES, freed))
    for resource in freed:
        for lease in graph.leases.where("open", resource):
            if lease.item_id == item_id:
                end_lease(change, lease, how)
    graph.items.put(item_id, item._replace(leased=tuple(r for r in item.leased if r in keeping)))


def end_lease(change: Change, lease: Lease, how: HoldEnd, reason: str | None = None) -> None:
    lease = lease.ended(how, change.graph.now)
    facts = {
        "lease": lease.seq,
        "resource": lease.resource,
        "end": lease.end,
        "endedAt": lease.ended_at,
    }
    change.log("lease.ended", lease.item_id, facts, {"reason": reason} if reason else None)
    change.graph.leases.put(lease.seq, lease)
