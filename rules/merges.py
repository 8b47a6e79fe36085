"""The way from finished work to merged work."""

from workseal.rules.items import Item, MergeStatus
from workseal.rules.refusals import Code, Obstacle
from workseal.rules.roles import Role
from workseal.rules.workflows import Workflow

SETTLED = (MergeStatus.MERGED, MergeStatus.NOT_APPLICABLE)

_NEXT: dict[MergeStatus | None, tuple[MergeStatus, ...]] = {
    None: (MergeStatus.PENDING,),
    MergeStatus.PENDING: (MergeStatus.TESTING, MergeStatus.MERGING, MergeStatus.NOT_APPLICABLE),
    MergeStatus.TESTING: (
        MergeStatus.TEST_FAILED,
        MergeStatus.MERGING,
        MergeStatus.AWAITING_APPROVAL,
        MergeStatus.PENDING,
    ),
    MergeStatus.MERGING: (*SETTLED, MergeStatus.CONFLICT, MergeStatus.FAILED),
    MergeStatus.AWAITING_APPROVAL: (MergeStatus.MERGED, MergeStatus.FAILED),
    MergeStatus.TEST_FAILED: (MergeStatus.PENDING,),
    MergeStatus.CONFLICT: (MergeStatus.PENDING,),
    MergeStatus.FAILED: (MergeStatus.PENDING,),
}


def merge_status(item: Item, workflow: Workflow) -> MergeStatus | None:
    """A schema that asks for a merge binds the items that were there before it, too."""
    is_due = workflow.needs_merge and not item.is_merge_waived and item.role is not Role.TERMINAL
    return item.merge_status or (MergeStatus.PENDING if is_due else None)


def no_such_step(item_id: str, old: MergeStatus | None, new: MergeStatus) -> Obstacle | None:
    if new in (steps := _NEXT.get(old, ())):
        return None
    return Obstacle(
        Code.INVALID_TRANSITION,
        message=f"The merge status of {item_id} is {old or 'not set'}, and can't become {new}.",
        remedy=f"It can become: {', '.join(steps)}." if steps else "Reopen it to merge again.",
        ids=(item_id,),
    )


def status_differs(
    item_id: str, status: MergeStatus | None, expected: MergeStatus | None
) -> Obstacle | None:
    if expected in (None, status):
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"The merge status of {item_id} is {status or 'not set'}, not {expected}.",
        remedy="Another steward may have it. Take other work.",
        ids=(item_id,),
    )
