"""An invitation lets whoever has its secret enrol one person, once, with that person's agents."""

import hashlib
import hmac
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules.events import Event, EventKind, PartyOf, last_of
from workseal.rules.trust import actors, delegation
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.trust.attribution import Attribution

DEFAULT_TTL_SECONDS = 86_400
LONGEST_TTL_SECONDS = 7 * 86_400

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,59}")
_ASK_AGAIN = "Ask whoever invited you for a new invitation."


@dataclass(frozen=True, slots=True)
class Invitation:
    name: str  # The person's. A new invitation under a name replaces the last.
    secret_digest: str
    access: Access
    with_runner: bool
    expires_at: datetime
    attribution: Attribution
    used_by: str | None = None
    is_revoked: bool = False


def folded(events: Sequence[Event], _: PartyOf) -> Invitation | None:
    if (made := last_of(events, EventKind.INVITATION_MADE)) is None:
        return None
    detail, since = made.detail, [event for event in events if event.seq > made.seq]
    used = last_of(since, EventKind.INVITATION_USED)
    return Invitation(
        name=detail["name"],
        secret_digest=detail["secretDigest"],
        access=Access(detail["access"]),
        with_runner=detail["withRunner"],
        expires_at=datetime.fromisoformat(detail["expiresAt"]),
        attribution=made.attribution,
        used_by=used.attribution.actor_id if used else None,
        is_revoked=last_of(since, EventKind.INVITATION_REVOKED) is not None,
    )


def amended(invitation: Invitation, changed: Event) -> Invitation:
    """One that was used or revoked stays so, even if that is withdrawn."""
    is_its_making = changed.seq == invitation.attribution.seq
    return replace(invitation, attribution=changed.attribution) if is_its_making else invitation


def check_name(name: str) -> Obstacle | None:
    if _NAME.fullmatch(name):
        return None
    return invalid("name", "must be up to 60 letters, digits, - and _, and begin with a letter")


def check_digest(digest: str) -> Obstacle | None:
    is_digest = re.fullmatch("[0-9a-f]{64}", digest)
    return None if is_digest else invalid("secretDigest", "must be a SHA-256, in lower-case hex")


def names_for(name: str, *, with_runner: bool) -> list[str]:
    """The person's, and then those of its agent, its reviewer and any runner."""
    parts = ("agent", "reviewer", "runner") if with_runner else ("agent", "reviewer")
    return [name, *(f"{name}-{part}" for part in parts)]


def may_invite(inviter: Actor, access: Access, *, with_runner: bool) -> Obstacle | None:
    """It grants what enrolling could. A runner has MAINTAIN."""
    return (
        actors.needs(inviter, Access.MAINTAIN, "Inviting")
        or actors.may_enrol(inviter, access)
        or (actors.may_enrol(inviter, Access.MAINTAIN) if with_runner else None)
    )


def is_for(invitation: Invitation | None, secret: str) -> bool:
    digest = hashlib.sha256(secret.encode()).hexdigest()
    return invitation is not None and hmac.compare_digest(invitation.secret_digest, digest)


UNKNOWN = Obstacle(
    Code.NOT_FOUND,
    message="There is no such invitation here: it is mistyped, or a newer one replaced it.",
    remedy="Copy the whole code, or ask whoever invited you for a new one.",
)


def why_void(invitation: Invitation, inviter: Actor | None, now: datetime) -> Obstacle | None:
    """`inviter` is as it is now, so an invitation ends with the authority that made it."""
    name, remedy = invitation.name, _ASK_AGAIN
    is_still_allowed = (
        inviter is not None
        and invitation.attribution.trusted
        and not inviter.why_ended(now)
        and not may_invite(inviter, invitation.access, with_runner=invitation.with_runner)
    )
    if invitation.used_by:
        why = "was already used"
        remedy = f"If that wasn't you, tell whoever invited you, who can revoke {name}."
    elif invitation.is_revoked:
        why = "was revoked"
    elif invitation.expires_at <= now:
        why = f"expired at {invitation.expires_at.isoformat(timespec='minutes')}"
    elif not is_still_allowed:
        why = "is void, since whoever made it may no longer invite"
    else:
        return None
    return Obstacle(Code.FORBIDDEN, f"The invitation for {name} {why}.", remedy)


def newcomers(invitation: Invitation, inviter: Actor, ids: Sequence[str]) -> list[Actor]:
    """The actors for these ids, in the order of `names_for`.

    The person holds the keys of its agent and its reviewer, and so is their sponsor. A runner's
    word counts only if an owner sponsors it.
    """
    person_id, granted = ids[0], invitation.access
    working = Access.READ if granted is Access.READ else Access.WORK
    terms = [
        (ActorKind.PERSON, granted, inviter.id),
        (ActorKind.AGENT, working, person_id),
        (ActorKind.AGENT, working, person_id),
        (ActorKind.HOST, Access.MAINTAIN, inviter.id),
    ]
    names = names_for(invitation.name, with_runner=invitation.with_runner)
    return [
        delegation.in_scope_of(
            Actor(id, name, kind, access, actors.default_capacity(kind), sponsor_id=sponsor_id),
            inviter,
        )
        for id, name, (kind, access, sponsor_id) in zip(ids, names, terms, strict=False)
    ]
