"""Edges between items."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules.events import Event
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role, has_reached


class DependencyKind(StrEnum):
    BLOCKS = "BLOCKS"
    RELATES_TO = "RELATES_TO"
    DISCOVERED_FROM = "DISCOVERED_FROM"
    DUPLICATES = "DUPLICATES"
    SUPERSEDES = "SUPERSEDES"


DependencyKey = tuple[str, str, DependencyKind]


@dataclass(frozen=True, slots=True)
class Link:
    """A dependency as a caller asks for it. Reads `from_id KIND to_id`."""

    from_id: str
    to_id: str
    kind: DependencyKind = DependencyKind.BLOCKS
    unblock_at: Role | None = None

    @property
    def key(self) -> DependencyKey:
        return (self.from_id, self.to_id, self.kind)

    @property
    def blocks(self) -> bool:
        return self.kind is DependencyKind.BLOCKS

    @property
    def threshold(self) -> Role | None:
        return (self.unblock_at or Role.TERMINAL) if self.blocks else None

    def __str__(self) -> str:
        return f"{self.from_id} {self.kind} {self.to_id}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Dependency(Link):
    attribution: Attribution


def as_facts(link: Link) -> dict[str, Any]:
    """How an event names a dependency."""
    return {"from": link.from_id, "to": link.to_id, "kind": link.kind}


def key_in(event: Event) -> DependencyKey:
    """The dependency that this event is about."""
    detail = event.detail
    return detail["from"], detail["to"], DependencyKind(detail["kind"])


def is_met(dependency: Dependency, blocker: Item) -> bool:
    """Whether the blocker has got far enough. An unverified blocker or edge blocks nothing."""
    if dependency.threshold is None or not (dependency.attribution.trusted and blocker.trusted):
        return True
    return has_reached(blocker.role, dependency.threshold)


def check_link(at: str, link: Link) -> Obstacle | None:
    if link.unblock_at and not link.blocks:
        return invalid(f"{at}unblockAt", "applies to BLOCKS alone", "Leave it out.")
    if link.unblock_at is Role.BLOCKED:
        return invalid(f"{at}unblockAt", "must be QUEUE, WORK, REVIEW or TERMINAL")
    if link.from_id == link.to_id and not link.blocks:
        return invalid(f"{at}to", "is the same item as from")
    return None


def differs(existing: Link, link: Link) -> Obstacle | None:
    if existing.threshold is link.threshold:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{link} already exists, with unblockAt {existing.threshold}.",
        remedy="Remove it first, to change unblockAt.",
        ids=(link.from_id, link.to_id),
    )


def may_remove(dependency: Dependency, actor: Actor) -> Obstacle | None:
    """An actor may undo its own mistake."""
    if dependency.attribution.actor_id in actor.acts_as:
        return None
    doing = "Removing another's dependency"
    return needs(actor, Access.MAINTAIN, doing, dependency.from_id, dependency.to_id)
