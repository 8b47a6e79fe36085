"""Works out what a caller may do in a workspace, from what its request proved."""

from dataclasses import dataclass, replace
from datetime import datetime

from workseal.refusals import Code, Obstacle, Refusal, require
from workseal.rules.config.model import Config
from workseal.rules.trust.actors import Access, Actor, ActorKind, needs
from workseal.rules.trust.attribution import Attribution, Binding, Verdict


@dataclass(frozen=True, slots=True)
class Caller:
    """Who sent a request.

    Before `admit`, VERIFIED means that its signature is good. After, it also means it is enrolled.
    """

    verdict: Verdict
    subject: str | None = None
    reason: str | None = None
    verifier: str | None = None
    binding: Binding | None = None
    claimed_name: str | None = None
    stale_key_seconds: int | None = None
    operator_name: str | None = None  # Set when the server's settings make it an operator.
    actor: Actor | None = None
    token_expires_at: datetime | None = None  # Set when it came with a bearer token.
    has_ended: bool = False  # Its actor was revoked, or has expired.
    is_newcomer: bool = False  # Its signature is good, and it was never enrolled.

    @property
    def scope(self) -> str | None:
        """The root of the subtree that it is confined to, if it is."""
        return self.actor.confined_to if self.actor else None

    @property
    def actor_id(self) -> str | None:
        return self.actor.id if self.actor else None

    @property
    def authority_ends_at(self) -> datetime | None:
        """When its token or its own delegation ends. No delegate that it makes can last longer."""
        delegated_until = self.actor.expires_at if self.actor and self.actor.lineage else None
        return min(filter(None, (self.token_expires_at, delegated_until)), default=None)

    def rejected(self, reason: str) -> "Caller":
        return replace(self, verdict=Verdict.REJECTED, reason=reason, actor=None, binding=None)

    def attribution(self, seq: int, at: datetime) -> Attribution:
        return Attribution(
            seq=seq,
            at=at,
            verdict=self.verdict,
            trusted=self.actor is not None,
            actor_id=self.actor_id,
            claimed_name=None if self.actor else self.claimed_name,
            reason=self.reason,
            verifier=self.verifier,
            binding=None if self.is_newcomer and not self.actor else self.binding,
            stale_key_seconds=self.stale_key_seconds,
        )


def admit(caller: Caller, enrolled: Actor | None, now: datetime) -> Caller:
    """Anyone can mint a key, so a good signature counts only from an enrolled actor."""
    if caller.verdict is not Verdict.VERIFIED or caller.subject is None:
        return caller
    if caller.operator_name:
        return replace(caller, actor=as_operator(caller.subject, caller.operator_name, enrolled))
    if enrolled is None:
        rejected = caller.rejected(f"{caller.subject} is not enrolled in this workspace")
        return replace(rejected, is_newcomer=True, binding=caller.binding)
    if why := enrolled.why_ended(now):
        return replace(caller.rejected(f"{caller.subject} {why}"), has_ended=True)
    return replace(caller, actor=enrolled)


def as_operator(did: str, name: str, enrolled: Actor | None) -> Actor:
    """An operator owns every workspace, whether or not it has written there yet."""
    if enrolled is None:
        return Actor(did, name, ActorKind.PERSON, Access.OWN)
    kept = (enrolled.max_concurrent_tasks, enrolled.seq, enrolled.sponsor_id)
    return Actor(did, enrolled.name, ActorKind.PERSON, Access.OWN, *kept)


def unverified(caller: Caller) -> Refusal:
    reason = caller.reason or "the request carries no proof"
    remedy = "Sign as the actor that you were given. If you have none, stop, and ask whoever runs "
    remedy += "the workspace for an invitation."
    if reason.endswith("clock"):
        remedy = "Set the signer's clock right: it may differ from the server's by one minute. "
        remedy += "A token that has simply run out must be made again."
    elif caller.has_ended:
        remedy = "Stop, and ask whoever runs the workspace. A delegate's parent can renew it."
    obstacle = Obstacle(
        Code.UNVERIFIED,
        message=f"The caller is not verified ({caller.verdict}): {reason.rstrip('.')}.",
        remedy="Try again shortly." if caller.verdict is Verdict.UNAVAILABLE else remedy,
    )
    return Refusal(obstacle, verdict=caller.verdict, reason=reason)


def may_read(caller: Caller, config: Config) -> bool:
    return caller.actor is not None or config.public_reads


def admit_write(caller: Caller, config: Config, access: Access | None) -> Caller:
    """Refuse a caller who may not write. With no `access`, a quarantine may take the write."""
    if caller.actor and config.min_binding is Binding.REQUEST and caller.binding is Binding.TOKEN:
        caller = caller.rejected("this workspace takes writes by request proof, not by token")
    if caller.actor:
        require(needs(caller.actor, access or Access.WORK, "This"))
    elif access or not config.quarantine:
        raise unverified(caller)
    return caller
