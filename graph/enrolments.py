"""Finds one key in all the workspaces that a caller owns."""

from dataclasses import dataclass

from workseal.graph import decoding
from workseal.graph.views import View
from workseal.rules.actors import Access, Actor
from workseal.rules.callers import admit


@dataclass(frozen=True, slots=True)
class Enrolment:
    workspace: str
    actor: Actor


async def enrolments(view: View, actor_id: str) -> list[Enrolment]:
    """By workspace name. An owner who is confined to a scope doesn't count as owning it."""
    if view.caller.actor is None:
        return []
    found = []
    for row in await view.rows("actors/everywhere", id=actor_id, caller_id=view.caller.subject):
        caller = admit(view.caller, decoding.maybe(decoding.actor, row["caller"]), view.now).actor
        if caller and caller.has(Access.OWN) and caller.scope_id is None:
            found.append(Enrolment(row["workspace"], decoding.actor(row["actor"])))
    return found
