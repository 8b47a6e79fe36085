"""Who may change or revoke an actor, and whom the theft of a key reaches."""

from collections.abc import Mapping, Sequence
from typing import Any

from workseal.refusals import Code, Obstacle
from workseal.rules.trust.actors import Access, Actor, confined, may_enrol, needs


def may_govern(caller: Actor, actor: Actor, *, is_operator: bool) -> Obstacle | None:
    """Changing or revoking an actor takes more access than it has, or OWN, or being its parent."""
    if is_operator:
        message = f"{actor.name} is an operator, by the server's settings."
        remedy = "Take it out of WORKSEAL_OPERATORS, or replace the server's own key, and restart."
    elif caller.id in actor.lineage:
        return None
    elif caller.scope_id:
        return confined(caller, "Changing an actor who is not its delegate")
    elif _outranks(caller, actor):
        return None
    else:
        message = f"{caller.name} has no more access than {actor.name}, and is not its parent."
        remedy = "Ask an actor with more access."
    return Obstacle(Code.FORBIDDEN, message, remedy, (actor.id,))


def _outranks(caller: Actor, actor: Actor) -> bool:
    return caller.has(Access.OWN) or not actor.has(caller.access)


def may_withdraw(caller: Actor, reached: Sequence[Actor]) -> Obstacle | None:
    """Without OWN, the caller must outrank each actor reached that is not its own delegate.

    One that was demoted may have set gates, and enrolled others, beyond its present access.
    """
    others = [actor for actor in reached if caller.id not in actor.lineage]
    seniors = [actor.id for actor in others if not _outranks(caller, actor)]
    if seniors:
        return needs(caller, Access.OWN, "Withdrawing an actor with no less access", *seniors)
    doing = "Withdrawing an actor who is not its delegate"
    return needs(caller, Access.MAINTAIN, doing, others[0].id) if others else None


def may_patch(caller: Actor, actor: Actor, patch: Mapping[str, Any]) -> list[Obstacle | None]:
    """A parent can grant no more than it has. Anyone else can grant what it could by enrolling."""
    if actor.revoked_at:
        return [Obstacle(Code.CONFLICT, f"{actor.name} was revoked.", "Enrol a new key.")]
    access = patch.get("access", actor.access)
    if caller.id in actor.lineage:
        return [needs(caller, access, f"Granting {access}")]
    is_regrant = not {"access", "scope_id", "expires_at"}.isdisjoint(patch)
    doing = "Changing another's access, scope or expiry"
    return (
        [needs(caller, Access.MAINTAIN, doing) or may_enrol(caller, access)] if is_regrant else []
    )


def is_reached(actor: Actor, since: int | None) -> bool:
    """Whether revoking its sponsor revokes it: it is a delegate, or the thief enrolled it."""
    return bool(actor.lineage) or (since is not None and actor.seq >= since)


def leaked(actor_id: str) -> Obstacle:
    return Obstacle(
        Code.FORBIDDEN,
        message=f"An operator revoked {actor_id} as stolen, so no workspace can enrol it.",
        remedy="Make a new key. If this one is a key file of yours, delete the file first.",
        ids=(actor_id,),
    )


def too_much_to_withdraw(caller: Actor) -> Obstacle:
    """Without MAINTAIN, a withdrawal must fit one transaction, to check that it opens no gate."""
    return Obstacle(
        Code.FORBIDDEN,
        message=f"Withdrawing so much needs MAINTAIN access, which {caller.name} lacks.",
        remedy="Revoke it now without compromisedSince, and ask a maintainer for the withdrawal.",
    )


def withdraws_itself(caller: Actor) -> Obstacle:
    return Obstacle(
        Code.FORBIDDEN,
        message=f"This would withdraw the writes of {caller.name}, and so this very revocation.",
        remedy="Have an operator do it.",
        ids=(caller.id,),
    )
