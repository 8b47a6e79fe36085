"""What the evaluator is told about an item, and about the actor who wants to move it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from workseal.rules.code.evidence import NO_EVIDENCE, Evidence
from workseal.rules.config.workflows import Workflow
from workseal.rules.trust.actors import Actor
from workseal.rules.work.gates import Gate
from workseal.rules.work.items import Item
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import NoteHead
from workseal.rules.work.readiness import Blockage
from workseal.rules.work.roles import Role


@dataclass(frozen=True, slots=True)
class Situation:
    item: Item
    ancestors: Callable[[], Sequence[Item]]  # Nearest first. Few gates need the walk.
    blockage: Blockage
    open_children: tuple[str, ...]  # Some of them, to name; the item has their number.
    holder: Actor | None
    workflow: Workflow
    notes: Mapping[str, NoteHead]  # The verified note in force under each key of the workflow.
    workers: frozenset[str]  # The parties that worked on it, or on anything below it.
    gates: tuple[Gate, ...]
    leases: tuple[Lease, ...]  # The live ones, any item's, on the resources of the workflow.
    now: datetime
    code: Evidence = NO_EVIDENCE

    def is_worker(self, actor: Actor) -> bool:
        """Whether its party has worked on the item, or holds it in order to."""
        holds_it = self.holder is not None and self.holder.party == actor.party
        return actor.party in self.workers or (holds_it and self.item.role is not Role.REVIEW)


@dataclass(frozen=True, slots=True)
class ActorSituation:
    actor: Actor
    # The items that it holds, less those below another that it holds. Empty if it has no limit.
    tasks: tuple[str, ...] = ()
    # Whether another actor made anything wait for the item. Known only for a CANCEL.
    others_wait: bool = False
