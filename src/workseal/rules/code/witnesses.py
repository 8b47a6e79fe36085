"""Whose word counts for code: hosts and people whom an owner enrolled, and never an author."""

from dataclasses import dataclass

from workseal.refusals import Cause, Code, Obstacle, invalid
from workseal.rules.code import demands
from workseal.rules.trust.actors import Actor, ActorKind
from workseal.rules.work.roles import Role
from workseal.rules.work.situations import Situation


@dataclass(frozen=True, slots=True)
class Witness:
    """An actor who reports, reviews or submits."""

    actor: Actor
    # The parties that enrolled it, and enrolled those, short of an owner. They could hold its key.
    sponsors: tuple[str, ...]

    def counts_as(self, kind: ActorKind) -> bool:
        """A maintainer can enrol an actor of any kind, so only an owner's word for it counts."""
        return self.actor.kind is kind and not self.sponsors


def must_be(witness: Witness, kind: ActorKind, doing: str) -> Obstacle | None:
    if witness.counts_as(kind):
        return None
    actor = witness.actor
    why = "was not enrolled by an owner" if actor.kind is kind else f"is of the kind {actor.kind}"
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{doing} is for a {kind} that an owner enrolled, and {actor.name} {why}.",
        remedy="Leave it to one. If there is none, tell the person who runs the workspace.",
    )


def own_work(witness: Witness, situation: Situation, verb: str) -> Obstacle | None:
    actor, item_id, authors = witness.actor, situation.item.id, demands.authors(situation)
    if actor.party in authors or situation.is_worker(actor):
        message = f"{actor.name} worked on {item_id}, and so can't {verb} it."
    elif not authors.isdisjoint(witness.sponsors):
        message = f"{actor.name} was enrolled by someone who worked on {item_id}, "
        message += f"and so can't {verb} it."
    else:
        return None
    return Obstacle(
        Code.FORBIDDEN, message, "Leave it to another actor.", (item_id,), cause=Cause.OWN_WORK
    )


def may_waive(witness: Witness, situation: Situation) -> list[Obstacle | None]:
    """A person may waive its own work, as a person's own submission needs no second person."""
    item = situation.item
    if item.role is Role.TERMINAL or not demands.is_governed(situation):
        return [invalid(item.id, "needs no commit", "There is nothing to waive.")]
    message = f"{item.id} has a submission, which a waiver can't stand in for."
    return [
        Obstacle(Code.CONFLICT, message, "Let it land, or RETURN it first.", (item.id,))
        if demands.submission_of(situation)
        else None,
        None if witness.counts_as(ActorKind.PERSON) else own_work(witness, situation, "waive"),
    ]
