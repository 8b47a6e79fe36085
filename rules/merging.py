"""What stops a merge besides its review: failed tests, another steward, or one's own work."""

from workseal.rules.actors import Access, Actor
from workseal.rules.facts import ItemFacts
from workseal.rules.items import MergeStatus
from workseal.rules.orchestration import Orchestration
from workseal.rules.refusals import Code, Obstacle

UNDER_WAY = (MergeStatus.TESTING, MergeStatus.MERGING)


def tests_failed(record: Orchestration) -> Obstacle | None:
    if record.last_test_result is None or record.last_test_result.passed:
        return None
    return Obstacle(
        Code.TESTS_FAILED,
        message=f"The last run of the tests of {record.item_id} failed.",
        remedy="RETURN it to be fixed. It can be merged once a run of its tests has passed.",
        ids=(record.item_id,),
    )


def own_work(merger: Actor, facts: ItemFacts) -> Obstacle | None:
    if merger.party not in facts.workers:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{merger.name} worked on {facts.item.id}, and so can't merge it.",
        remedy="Leave it to a merge steward or a maintainer who didn't work on it.",
        ids=(facts.item.id,),
    )


def taken_by_another(
    record: Orchestration,
    new: MergeStatus | None,
    actor: Actor,
    setter: Actor,
    *,
    setter_may_merge: bool,
) -> Obstacle | None:
    """`setter` set the present status, which is one of `UNDER_WAY`.

    Nobody else can begin the same step. A merge is ended by the party that began it, or by a
    maintainer; if a holder began it, who may not end it, then by any steward.
    """
    if new is record.merge_status:
        is_taken = setter.id not in actor.acts_as
    else:
        is_merging = record.merge_status is MergeStatus.MERGING and setter_may_merge
        is_taken = is_merging and setter.party != actor.party and not actor.has(Access.MAINTAIN)
    if not is_taken:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{setter.name} has already set {record.item_id} to {record.merge_status}.",
        remedy="Take other work. If that has stalled, a maintainer can record how it ended.",
        ids=(record.item_id, setter.id),
    )
