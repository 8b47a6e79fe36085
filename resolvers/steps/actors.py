"""Storing an actor, and keeping its delegates within its limits."""

from workseal.graph.change import Change
from workseal.graph.circles import circle
from workseal.refusals import Obstacle
from workseal.rules.trust import actors, delegation
from workseal.rules.trust.actors import Actor


def name_is_free(change: Change, name: str, for_id: str) -> Obstacle | None:
    """A name is free again once its actor is revoked or has expired."""
    holder = change.graph.actor_called(name)
    if holder is None or holder.id == for_id or holder.why_ended(change.graph.now):
        return None
    return actors.already_enrolled("name", holder)


def name_was_anothers(change: Change, name: str) -> Obstacle | None:
    """A delegate can't take a freed name, by which others may be looking for its last holder."""
    holders = change.graph.actors.where("name", name)
    others = (holder for holder in holders if holder.party != change.actor.party)
    return actors.already_enrolled("name", next(others, None))


async def store_actor(change: Change, actor: Actor) -> None:
    graph = change.graph
    is_new = not actor.seq
    change.enrol(actor)
    if is_new:
        return
    for below in (await circle(graph, actor, since=None))[1:]:
        narrowed = delegation.within(below, graph.actors[below.lineage[0]])
        if narrowed != below and not below.revoked_at:
            change.enrol(narrowed)
