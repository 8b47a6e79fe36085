"""Sub-agents. A delegate has at most its parent's access, scope and lifetime.

What is stored on a delegate is already within its parent's limits, and is narrowed again whenever
those are, so admitting a caller needs no other actor.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from workseal.refusals import Code, Obstacle, too_large
from workseal.rules.trust.actors import Access, Actor, ActorKind, already_enrolled, needs

DEEPEST = 5
DEFAULT_TTL_SECONDS = 3_600
LONGEST_TTL_SECONDS = 30 * 86_400


def delegate(
    parent: Actor, did: str, name: str, access: Access, scope: str | None, until: datetime
) -> Actor:
    asked = Actor(did, name, ActorKind.AGENT, access, 1, scope_id=scope, expires_at=until)
    return within(
        replace(asked, sponsor_id=parent.id, lineage=(parent.id, *parent.lineage)), parent
    )


def within(child: Actor, parent: Actor) -> Actor:
    """The delegate, cut down to its parent's limits."""
    return replace(
        in_scope_of(child, parent),
        access=child.access if parent.has(child.access) else parent.access,
        expires_at=min(filter(None, (child.expires_at, parent.expires_at)), default=None),
    )


def extended_at_most(after: Actor, before: Actor, limit: datetime | None) -> Actor:
    """The changed delegate, ending no later than `limit`, unless it already ended later."""
    if limit is None or before.expires_at is None:
        return after
    latest = max(limit, before.expires_at)
    return replace(after, expires_at=min(after.expires_at or latest, latest))


def in_scope_of(actor: Actor, sponsor: Actor) -> Actor:
    """The actor, confined to its sponsor's scope, so that it can't see more than its sponsor."""
    scope_id = actor.scope_id or sponsor.scope_id
    outer = dict.fromkeys((sponsor.scope_id, *sponsor.outer_scope_ids))
    bounds = tuple(scope for scope in outer if scope and scope != scope_id)
    return replace(actor, scope_id=scope_id, outer_scope_ids=bounds)


def may_delegate(parent: Actor, access: Access) -> list[Obstacle | None]:
    is_too_deep = len(parent.lineage) >= DEEPEST
    remedy = "Have an actor higher up delegate."
    return [
        needs(parent, access, f"Delegating {access}"),
        too_large("The chain of delegation", f"{DEEPEST} levels", remedy) if is_too_deep else None,
    ]


def token_has_ended(until: datetime, now: datetime) -> Obstacle | None:
    """A token is still accepted for a minute after its end, in case the clocks differ."""
    if until > now:
        return None
    message = "The caller's token has expired, and a delegate ends with the token that made it."
    return Obstacle(Code.FORBIDDEN, message, "Use a new token, or check the signer's clock.")


def may_renew(parent: Actor, enrolled: Actor | None) -> Obstacle | None:
    """Delegating again renews a delegate. It never takes over another actor, or a revoked one."""
    if enrolled is None or (enrolled.parent_id == parent.id and not enrolled.revoked_at):
        return None
    why = "was revoked" if enrolled.revoked_at else "is already enrolled, and not as your delegate"
    return Obstacle(Code.CONFLICT, f"{enrolled.id} {why}.", "Make a new key.", (enrolled.id,))


def name_was_anothers(parent: Actor, owners: Iterable[Actor]) -> Obstacle | None:
    """A delegate can't take a name that another party had, since others may still use it."""
    return already_enrolled("name", next((a for a in owners if a.party != parent.party), None))
