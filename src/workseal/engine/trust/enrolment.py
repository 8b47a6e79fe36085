"""The steps that store an actor, and that find the actors who depend on it."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want_all
from workseal.engine.working_set import WorkingSet
from workseal.refusals import Obstacle
from workseal.rules.events import EventKind
from workseal.rules.trust import actors, delegation
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.revocation import is_reached


def enrol(change: Change, actor: Actor) -> None:
    """Log and store a new actor, or an actor's new limits."""
    facts: dict[str, Any] = {
        "id": actor.id,
        "name": actor.name,
        "kind": actor.kind,
        "access": actor.access,
        "maxConcurrentTasks": actor.max_concurrent_tasks,
    }
    limits = {"actsFor": actor.parent_id, "scope": actor.scope_id, "expiresAt": actor.expires_at}
    facts |= {name: value for name, value in limits.items() if value}
    kind = EventKind.ACTOR_UPDATED if actor.seq else EventKind.ACTOR_ENROLLED
    event = change.log(kind, facts=facts)
    change.state.actors.put(actor.id, replace(actor, seq=actor.seq or event.seq))


async def enrol_and_narrow(change: Change, actor: Actor) -> None:
    """As `enrol`, and then cut the actor's delegates down to its new limits.

    One that has expired is left as it is, since whatever renews it narrows it then.
    """
    state, level = change.state, [actor] if actor.seq else []
    enrol(change, actor)
    while level:
        await state.load(want_all(Load.LIVE_SPONSORED, (parent.id for parent in level)))
        sponsored = (a for p in level for a in state.actors.where(Load.LIVE_SPONSORED, p.id))
        level = [below for below in sponsored if below.lineage and not below.why_ended(state.now)]
        for below in level:
            if (narrowed := delegation.within(below, state.actors[below.lineage[0]])) != below:
                enrol(change, narrowed)


async def enrol_operator(change: Change, operator: Actor) -> None:
    """Bring the stored actor into line with the server's settings."""
    if await change.state.actor(operator.id) == operator:
        return
    if not operator.seq and await change.state.actors_named(operator.name):
        operator = replace(operator, name=f"operator-{operator.id[-8:]}")
    enrol(change, operator)


async def name_taken(state: WorkingSet, name: str, for_id: str) -> Obstacle | None:
    """A name is free again once its actor is revoked or has expired."""
    owner = next(iter(await state.actors_named(name)), None)
    if owner is None or owner.id == for_id or owner.why_ended(state.now):
        return None
    return actors.already_enrolled("name", owner)


async def actors_reached_from(
    state: WorkingSet, actor: Actor, since: int | None = None, operator_ids: Container[str] = ()
) -> list[Actor]:
    """The actor, its delegates, and those that any of them enrolled from the event `since` on.

    These are the actors whom revoking it reaches. Each comes after the one who brought it in.
    """
    reached, level = {actor.id: actor}, [actor]
    while level:
        await state.load(want_all(Load.SPONSORED, (member.id for member in level)))
        level = [
            other
            for member in level
            for other in state.actors.where(Load.SPONSORED, member.id)
            if other.id not in reached and other.id not in operator_ids and is_reached(other, since)
        ]
        reached |= {other.id: other for other in level}
    return list(reached.values())
