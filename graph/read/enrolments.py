"""Finds one key, and its revocations, in several workspaces."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import orjson

from workseal.engine.trust.enrolment import actors_reached_from
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.rows import Row, maybe
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.trust.callers import admit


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
        caller = admit(view.caller, maybe(decoding.actor, row["caller"]), view.now).actor
        if row["actor"] and caller and caller.has(Access.OWN) and caller.scope_id is None:
            found.append(Enrolment(row["workspace"], decoding.actor(row["actor"])))
    return found


async def memberships(view: View) -> list[Enrolment]:
    """The caller's own actor in each workspace that would admit it, by name."""
    if view.caller.actor is None:
        return []
    rows = await view.rows("actors/everywhere", id=None, caller_id=view.caller.subject)
    admitted = (
        (row["workspace"], admit(view.caller, maybe(decoding.actor, row["caller"]), view.now))
        for row in rows
    )
    return [Enrolment(name, caller.actor) for name, caller in admitted if caller.actor]


@dataclass(frozen=True, slots=True)
class Revocation:
    workspace: str
    revoked_at: datetime
    compromised_since: int | None = None
    is_finished: bool = True
    restored: Sequence[str] = ()
    not_restored: Sequence[str] = ()


async def revocations(view: View, actor: Actor) -> list[Revocation]:
    """In the view's workspace, and then in each other that the caller owns."""
    if actor.revoked_at is None:
        return []
    here = view.workspace.name
    others = [each for each in await enrolments(view, actor.id) if each.workspace != here]
    places = [Enrolment(here, actor), *others]
    keys = [(each.workspace, each.actor.withdrawal_seq) for each in places]
    outcomes = {row["key"][0]: row for row in await view.rows("withdrawals/outcomes", keys=keys)}
    found = [
        _with_outcome(Revocation(each.workspace, revoked_at), outcomes.get(each.workspace))
        for each in places
        if (revoked_at := each.actor.revoked_at)
    ]
    if view.caller.scope is not None:  # The lists may name items outside it.
        found[0] = replace(found[0], restored=(), not_restored=())
    return found


def _with_outcome(revocation: Revocation, row: Row | None) -> Revocation:
    if row is None:
        return revocation
    steps = [orjson.loads(facts) for facts in row["restorations"]]
    under_way = [each["seq"] for each in orjson.loads(row["under_way"] or "[]")]
    return replace(
        revocation,
        compromised_since=orjson.loads(row["facts"])["compromisedSince"],
        is_finished=row["key"][1] not in under_way,
        restored=[record for step in steps for record in step["restored"]],
        not_restored=[record for step in steps for record in step["notRestored"]],
    )


async def actors_in_doubt(
    view: View, actor: Actor, since: int, operator_ids: Container[str]
) -> list[Actor]:
    """The actors whom a withdrawal from that event on would reach."""
    return await actors_reached_from(view.working_set(), actor, since, operator_ids)
