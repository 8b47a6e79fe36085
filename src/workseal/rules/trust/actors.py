"""Who may do what."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules import values


class ActorKind(StrEnum):
    PERSON = "PERSON"
    AGENT = "AGENT"
    HOST = "HOST"


class Access(StrEnum):
    """Each level includes those before it."""

    READ = "READ"
    WORK = "WORK"
    MAINTAIN = "MAINTAIN"
    OWN = "OWN"


_LEVELS = {access: level for level, access in enumerate(Access)}


@dataclass(frozen=True, slots=True)
class Actor:
    id: str
    name: str
    kind: ActorKind
    access: Access
    max_concurrent_tasks: int | None = None
    seq: int = 0  # The event that enrolled it.
    sponsor_id: str | None = None  # Who enrolled it, or delegated to it.
    lineage: tuple[str, ...] = ()  # For a delegate, those it acts for, nearest first.
    scope_id: str | None = None
    outer_scope_ids: tuple[str, ...] = ()  # Those of the actors above it, which bind it too.
    expires_at: datetime | None = None
    revoked_at: datetime | None = None
    compromised_at: datetime | None = None  # From when its key is known to have been stolen.
    withdrawal_seq: int | None = None  # The last revocation of it that withdrew its writes.
    is_scope_sound: bool = True  # False once a move has taken its scope out of an outer one.

    @property
    def party(self) -> str:
        """An actor and its delegates are one party: none is independent of another."""
        return self.lineage[-1] if self.lineage else self.id

    @property
    def parent_id(self) -> str | None:
        return self.lineage[0] if self.lineage else None

    @property
    def acts_as(self) -> tuple[str, ...]:
        """A delegate may treat as its own the claims and records of those it acts for."""
        return (self.id, *self.lineage)

    @property
    def confined_to(self) -> str | None:
        """The root of its scope. If that has lapsed, the empty id, which no item has."""
        return self.scope_id if self.is_scope_sound else ""

    def why_ended(self, now: datetime) -> str | None:
        if self.revoked_at:
            return "was revoked"
        return "has expired" if self.expires_at and self.expires_at <= now else None

    def has(self, access: Access) -> bool:
        return _LEVELS[self.access] >= _LEVELS[access]


def needs(actor: Actor, access: Access, doing: str, *ids: str) -> Obstacle | None:
    if actor.has(access):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{doing} needs {access} access, and {actor.name} has {actor.access}.",
        remedy=f"Ask an actor with {access} access to do it.",
        ids=ids,
    )


def confined(caller: Actor, doing: str) -> Obstacle | None:
    if caller.scope_id is None:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{doing} is outside the scope of {caller.name}, which is {caller.scope_id}.",
        remedy=f"Work under {caller.scope_id}, or ask an actor with no scope.",
        ids=(caller.scope_id,),
    )


def may_enrol(enroller: Actor, access: Access) -> Obstacle | None:
    """A maintainer enrols up to WORK, and only an owner beyond."""
    if _LEVELS[access] <= _LEVELS[Access.WORK]:
        return None
    return needs(enroller, Access.OWN, f"Granting {access} access")


def default_capacity(kind: ActorKind) -> int | None:
    return 1 if kind is ActorKind.AGENT else None


def check_capacity(max_concurrent_tasks: int | None) -> Obstacle | None:
    return values.within("maxConcurrentTasks", max_concurrent_tasks, 1, values.LARGEST_INT)


def check_name(name: str) -> Obstacle | None:
    """A name is printed beside what its actor wrote, and must not pass for an id."""
    if fault := values.short_text("name", name, 100):
        return fault
    if not name.isprintable() or name != name.strip() or name.startswith("did:") or "#" in name:
        return invalid("name", "must be one printable line that doesn't look like an actor's id")
    return None


def already_enrolled(taken: str, holder: Actor | None) -> Obstacle | None:
    if holder is None:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"An actor with this {taken} is already enrolled: {holder.name} ({holder.id}).",
        remedy=f"Use that actor, or choose another {taken}.",
        ids=(holder.id,),
    )
