"""What can stand in the way of an item's code. The evaluator picks among them."""

from workseal.refusals import Code, Obstacle, listed
from workseal.rules.code import demands
from workseal.rules.code.submissions import ReturnReason, SubmissionState
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role, Trigger
from workseal.rules.work.situations import Situation

_FAILURES = (ReturnReason.CHECKS_FAILED, ReturnReason.FAILED_ON_TARGET)


def commit_required(situation: Situation, trigger: Trigger) -> Obstacle | None:
    item = situation.item
    if trigger is Trigger.START or demands.submission_of(situation):
        return None
    if not demands.needs_commit(situation):
        return None
    first = {Role.QUEUE: "Claim it. ", Role.REVIEW: "RETURN it. "}.get(item.role, "")
    return Obstacle(
        Code.COMMIT_REQUIRED,
        message=f"{item.id} is done only when a commit for it has landed, and none is submitted.",
        remedy=f"{first}Commit the work, and submit that commit: `workseal submit {item.id}`.",
        ids=(item.id,),
    )


def checks_failed(situation: Situation) -> Obstacle | None:
    """Its last submission failed, and no other has taken its place."""
    submissions = situation.code.submissions
    if not submissions or not demands.needs_commit(situation):
        return None
    if (last := submissions[-1]).return_reason not in _FAILURES or last.is_landing_trusted:
        return None
    failed = (c.name for c in situation.code.checks if c.submission_id == last.id and not c.passed)
    names = dict.fromkeys(failed)
    return Obstacle(
        Code.CHECKS_FAILED,
        message=f"The last submission of {last.item_id} failed checks: {listed(names)}.",
        remedy="Its briefing has the output. Mend it, and submit a new commit.",
        ids=(last.item_id,),
    )


def checks_missing(situation: Situation) -> Obstacle | None:
    if (submission := demands.open_submission(situation)) is None:
        return None
    missing = demands.missing_checks(situation)
    if not missing and demands.is_inspected(situation):
        return None
    lack = f"lacks checks: {listed(missing)}" if missing else "has not been inspected"
    return Obstacle(
        Code.CHECKS_MISSING,
        message=f"The commit {submission.commit[:12]} of {submission.item_id} {lack}.",
        remedy=f"Have a HOST run `workseal check {submission.item_id}`.",
        ids=tuple(missing),
    )


def approval_missing(situation: Situation) -> Obstacle | None:
    if not (_awaits_decisions(situation) and (lacking := demands.lacks_approvals(situation))):
        return None
    item_id, needed = situation.item.id, demands.required_reviews(situation).count
    return Obstacle(
        Code.APPROVAL_MISSING,
        message=f"{item_id} has {needed - lacking} of the {needed} approvals that it needs.",
        remedy="If you worked on it, leave that to others. Otherwise read it, and decide with "
        f"`workseal review {item_id}`.",
        ids=(item_id,),
    )


def person_required(situation: Situation) -> Obstacle | None:
    """The concerns name files, whose text a refusal must not quote."""
    if not (_awaits_decisions(situation) and demands.lacks_person(situation)):
        return None
    item_id = situation.item.id
    if (submission := demands.open_submission(situation)) and submission.concerns:
        why = "its inspection found that it changes what the tests demand, or the agents' rules"
    else:
        why = "its workflow asks for one"
    return Obstacle(
        Code.PERSON_REQUIRED,
        message=f"{item_id} needs a person's approval, since {why}.",
        remedy=f"Have a PERSON whom an owner enrolled review it. `workseal show {item_id}` says "
        "what to look at.",
        ids=(item_id,),
    )


def _awaits_decisions(situation: Situation) -> bool:
    """What has landed was approved. What lacks its commit has nothing to approve yet."""
    if situation.item.role is not Role.REVIEW:
        return False
    return bool(demands.open_submission(situation)) or not demands.needs_commit(situation)


def follows_another(situation: Situation) -> Obstacle | None:
    """Landing it would land another item's open commit, without that item's checks and reviews."""
    if (submission := demands.open_submission(situation)) is None:
        return None
    ahead = [
        other.commit[:12]
        for other in situation.code.followed
        if other.state is SubmissionState.OPEN and other.item_id != submission.item_id
        if other.commit != submission.commit or other.attribution.seq < submission.attribution.seq
    ]
    if not ahead:
        return None
    return Obstacle(
        Code.NOT_LANDED,
        message=f"{submission.item_id} contains {listed(ahead)}, which another item has in review.",
        remedy="It waits until that lands or is returned. `workseal trace` names the item.",
        ids=(submission.item_id,),
    )


def not_landed(situation: Situation) -> Obstacle | None:
    submission, settings = demands.submission_of(situation), situation.code.settings
    has_landed = submission is not None and submission.state is SubmissionState.LANDED
    if has_landed or settings is None or not demands.needs_commit(situation):
        return None
    return Obstacle(
        Code.NOT_LANDED,
        message=f"{situation.item.id} has not landed on {settings.target}.",
        remedy="Once its commit is checked and approved, a HOST's `workseal land` completes it.",
        ids=(situation.item.id,),
    )


def stale_commit(situation: Situation, commit: str | None) -> Obstacle | None:
    """Why a check or a decision that names this commit is not about the submitted work."""
    item_id, submission = situation.item.id, demands.open_submission(situation)
    if commit == (submission and submission.commit):
        return None
    if commit is None:
        return Obstacle(
            Code.COMMIT_REQUIRED,
            message=f"{item_id} has a commit, so a review must name the one that it saw.",
            remedy=f"Its briefing has the commit and the commands: `workseal brief {item_id}`.",
            ids=(item_id,),
        )
    now = f"Its submission is {submission.commit}" if submission else "It has no open submission"
    return Obstacle(
        Code.STALE_COMMIT,
        message=f"{commit[:12]} is not what {item_id} has in review. {now}.",
        remedy="Look at that commit instead." if submission else "Wait for it to be submitted.",
        ids=(item_id,),
    )


def not_in_review(item: Item) -> Obstacle | None:
    if item.role is Role.REVIEW:
        return None
    message = (
        f"{item.id} is in {item.role}, and only work in REVIEW is checked, reviewed or landed."
    )
    return Obstacle(Code.INVALID_TRANSITION, message, "Take other work.", (item.id,))


def set_by_landing(situation: Situation) -> Obstacle | None:
    if not demands.is_governed(situation):
        return None
    return Obstacle(
        Code.NOT_LANDED,
        message=f"The merge status of {situation.item.id} follows its commit, and can't be set.",
        remedy="Submit a commit. A HOST's `workseal land` merges it.",
        ids=(situation.item.id,),
    )


NO_CODE = Obstacle(
    Code.INVALID,
    message="This workspace takes no commits: its configuration has no `code:` section.",
    remedy="Have an owner add one, or leave the commit out.",
)
