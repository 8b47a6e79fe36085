"""What a child's move asks of its ancestors. Each must pass its own gates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workseal.refusals import Code, Obstacle, found, invalid
from workseal.rules.config.model import Lifecycle
from workseal.rules.config.workflows import Workflow
from workseal.rules.trust.actors import Actor
from workseal.rules.work import obstacles
from workseal.rules.work.evaluator import as_moved_by, gate_obstacles
from workseal.rules.work.items import Item
from workseal.rules.work.roles import SOURCES, Outcome, Role, Trigger
from workseal.rules.work.situations import Situation


@dataclass(frozen=True, slots=True)
class Cascade:
    item_id: str
    obstacles: Sequence[Obstacle] = ()  # Empty if the ancestor moved.


def start_obstacles(ancestor: Situation, mover: Actor) -> list[Obstacle]:
    """Why a queued ancestor can't enter WORK along with the child that just has."""
    gates = gate_obstacles(ancestor, Trigger.START, takes_claim=False)
    # A cascade takes no lease, so it can't start a held item whose resource is busy.
    busy = obstacles.resource_busy(ancestor) if ancestor.holder else None
    return found([*gates, obstacles.not_holder(ancestor, mover), busy])


def follows_children(parent: Item, workflow: Workflow) -> bool:
    """Whether it finishes by itself now that its last child has."""
    is_automatic = workflow.lifecycle not in (Lifecycle.MANUAL, Lifecycle.PERMANENT)
    return is_automatic and parent.role is not Role.TERMINAL and not parent.open_children


def finishing_moves(parent: Situation) -> list[Trigger]:
    """The moves that finish a parent. It goes to REVIEW instead if it needs a review."""
    if not obstacles.needs_review(parent) or parent.item.role not in (Role.QUEUE, Role.WORK):
        return [Trigger.COMPLETE]
    return [Trigger.START, Trigger.SUBMIT] if parent.item.role is Role.QUEUE else [Trigger.SUBMIT]


def finish_obstacles(parent: Situation, mover: Actor) -> list[Obstacle]:
    """Why a parent can't follow its last child. It stays if it is held, or no child was done."""
    item, triggers = parent.item, finishing_moves(parent)
    if item.role not in SOURCES[triggers[0]]:
        return [obstacles.invalid_transition(item, triggers[0])]
    gates = gate_obstacles(
        as_moved_by(parent, mover, triggers[-1]), triggers[-1], takes_claim=False
    )
    held = obstacles.already_claimed(parent)
    if held and obstacles.is_holder(parent, mover):
        held = replace(held, remedy=f"You hold it: {triggers[-1]} it when it is ready.")
    return found([*gates, held, _nothing_done(item)])


def _nothing_done(parent: Item) -> Obstacle | None:
    if parent.done_children:
        return None
    return Obstacle(
        Code.CHILDREN_CANCELLED,
        message=f"All the children of {parent.id} were cancelled.",
        remedy="Give it new children, or leave it to whoever planned it to complete or cancel.",
        ids=(parent.id,),
    )


def takes_no_child(
    parent: Item, ancestors: Sequence[Item], workflow: Workflow, may_reopen: bool
) -> Obstacle | None:
    """A finished item takes no new child, unless its lifecycle is auto-reopen and `may_reopen`.

    A cancelled item is never reopened, since it may not have passed the gates that lead to WORK.
    """
    if parent.role is not Role.TERMINAL:
        return None
    is_cancelled = any(item.outcome is Outcome.CANCELLED for item in (parent, *ancestors))
    if may_reopen and workflow.lifecycle is Lifecycle.AUTO_REOPEN and not is_cancelled:
        return None
    remedy = "Reopen it, or choose another parent."
    return invalid("parentId", f"names {parent.id}, which is finished", remedy)
