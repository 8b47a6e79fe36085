"""An item's merge status: the steps that it can take, and what stops a merge."""

from datetime import datetime

from workseal.refusals import Cause, Code, Obstacle
from workseal.rules.config.workflows import Workflow
from workseal.rules.fleet.orchestration import Orchestration, TestResult
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.work.items import Item, MergeStatus
from workseal.rules.work.roles import Role
from workseal.rules.work.situations import Situation

SETTLED = (MergeStatus.MERGED, MergeStatus.NOT_APPLICABLE)
UNDER_WAY = (MergeStatus.TESTING, MergeStatus.MERGING)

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
    """Its stored status, or PENDING if its workflow needs a merge and none is stored yet."""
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


def tests_failed(record: Orchestration) -> Obstacle | None:
    if record.last_test_result is None or record.last_test_result.passed:
        return None
    return Obstacle(
        Code.TESTS_FAILED,
        message=f"The last run of the tests of {record.item_id} failed.",
        remedy="RETURN it to be fixed. It can be merged once a run of its tests has passed.",
        ids=(record.item_id,),
    )


def older_than_failure(record: Orchestration, new: TestResult, now: datetime) -> Obstacle | None:
    """A run that ended before the last failure doesn't show that the failure is fixed."""
    last = record.last_test_result
    if (
        last is None
        or last.passed
        or not new.passed
        or not new.completed_at < last.completed_at <= now
    ):
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"A later run of the tests of {record.item_id} has failed.",
        remedy="Run them again, and record that.",
        ids=(record.item_id,),
    )


def own_work(merger: Actor, situation: Situation) -> Obstacle | None:
    if merger.party not in situation.workers:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{merger.name} worked on {situation.item.id}, and so can't merge it.",
        remedy="Leave it to a merge steward or a maintainer who didn't work on it.",
        ids=(situation.item.id,),
        cause=Cause.OWN_WORK,
    )


def taken_by_another(
    record: Orchestration,
    new: MergeStatus | None,
    actor: Actor,
    setter: Actor,
    *,
    setter_may_merge: bool,
) -> Obstacle | None:
    """Refuses a second actor while a test or a merge is under way. `setter` began it.

    Nobody else can begin the same step. Only the steward that began it, or a maintainer, goes on
    to the merge or ends it. If it was begun by a holder, who may not merge, any steward may.
    """
    if new is record.merge_status:
        is_taken = setter.id not in actor.acts_as
    else:
        is_merging = MergeStatus.MERGING in (record.merge_status, new) and setter_may_merge
        is_taken = is_merging and setter.party != actor.party and not actor.has(Access.MAINTAIN)
    if not is_taken:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{setter.name} has already set {record.item_id} to {record.merge_status}.",
        remedy="Take other work. If that has stalled, a maintainer can record how it ended.",
        ids=(record.item_id, setter.id),
    )
