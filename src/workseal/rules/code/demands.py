"""What an item's code still needs, and which checks and approvals count for it."""

from operator import attrgetter

from workseal.rules.code.checks import Check
from workseal.rules.code.decisions import ReviewDecision
from workseal.rules.code.evidence import Below, in_this_round
from workseal.rules.code.submissions import ReturnReason, Submission, SubmissionState
from workseal.rules.config.code import Reviews, combined, strictest
from workseal.rules.work.items import MergeStatus
from workseal.rules.work.roles import Role
from workseal.rules.work.situations import Situation


def submission_of(situation: Situation) -> Submission | None:
    return in_this_round(situation.code.submissions, situation.item)


def open_submission(situation: Situation) -> Submission | None:
    submission = submission_of(situation)
    return submission if submission and submission.state is SubmissionState.OPEN else None


def is_governed(situation: Situation) -> bool:
    """Whether the item is code. Once it has had a submission, it can't stop being so."""
    return situation.workflow.code.is_required or bool(situation.code.submissions)


def needs_commit(situation: Situation) -> bool:
    """Whether it completes only by landing."""
    code = situation.code
    is_excused = code.waiver is not None or code.below is not Below.NOTHING
    return submission_of(situation) is not None or (is_governed(situation) and not is_excused)


def authors(situation: Situation) -> frozenset[str]:
    """The parties whose word on it counts for nothing: its workers, and whoever's code it has."""
    submission = submission_of(situation)
    return situation.workers.union(submission.contributors) if submission else situation.workers


def required_checks(situation: Situation) -> tuple[str, ...]:
    settings = situation.code.settings
    return combined([settings.for_all, situation.workflow.code]).checks if settings else ()


def passes(situation: Situation) -> dict[str, Check]:
    """The passes that count, by name: on the submitted commit, under today's definition."""
    submission, settings = submission_of(situation), situation.code.settings
    if submission is None or settings is None:
        return {}
    required, own = required_checks(situation), authors(situation)
    return {
        check.name: check
        for check in situation.code.checks
        if (check.submission_id, check.commit) == (submission.id, submission.commit)
        if check.passed and check.attribution.trusted and check.party not in own
        if check.name in required and check.definition == settings.checks[check.name].digest
    }


def missing_checks(situation: Situation) -> list[str]:
    passed = passes(situation)
    return [name for name in required_checks(situation) if name not in passed]


def inspection_digest(situation: Situation) -> str | None:
    settings = situation.code.settings
    return settings.inspection_digest(required_checks(situation)) if settings else None


def is_inspected(situation: Situation) -> bool:
    submission = submission_of(situation)
    return submission is not None and submission.inspected_under == inspection_digest(situation)


def required_reviews(situation: Situation) -> Reviews:
    """The `code` section's reviews are for commits, and for a parent that its worker split."""
    code, own = situation.code, situation.workflow.code.reviews
    is_split = code.below is Below.UNREVIEWED and code.waiver is None
    if code.settings and (needs_commit(situation) or is_split):
        return strictest([own, code.settings.for_all.reviews])
    return own


def approvals(situation: Situation) -> list[ReviewDecision]:
    """The approvals that count, one for each party."""
    item, own = situation.item, authors(situation)
    if item.unpaused_role not in (Role.REVIEW, Role.TERMINAL):
        return []
    work = situation.workflow.required_work_notes
    notes = [situation.notes[rule.key] for rule in work if rule.key in situation.notes]
    # An approval is of the work notes too. Whoever rewrote one would be approving its own words.
    since = max([item.submitted_seq, *(note.attribution.seq for note in notes)])
    own |= {note.party or "" for note in notes if note.attribution.seq > item.submitted_seq}
    counted = (
        decision
        for decision in situation.code.decisions
        if decision.approves and decision.attribution.trusted and decision.attribution.seq > since
        if own.isdisjoint((decision.party, *decision.sponsors))
    )
    # A person and its delegate are one party, and then the person's is the one to keep.
    return list(
        {each.party: each for each in sorted(counted, key=attrgetter("by_person"))}.values()
    )


def has_persons_approval(situation: Situation) -> bool:
    """Whether a person made the submission, or approved it after its concerns were found."""
    if (submission := submission_of(situation)) is None:
        return False
    since = submission.concerned_seq if submission.concerns else None
    return submission.by_person or any(
        decision.by_person and since is not None and decision.attribution.seq > since
        for decision in approvals(situation)
    )


def relied_on(situation: Situation) -> list[int]:
    """The events that show the item's code to be done."""
    code, submission = situation.code, submission_of(situation)
    records: list[Check | ReviewDecision] = [*passes(situation).values(), *approvals(situation)]
    seqs: list[int | None] = [record.attribution.seq for record in records]
    if submission:
        seqs += [submission.attribution.seq, submission.inspected_seq, *submission.included_seqs]
        seqs += submission.rests_on
    else:
        seqs.append(code.waiver.attribution.seq if code.waiver else code.below_seq)
    return sorted(set(filter(None, seqs)))


def merge_status(situation: Situation, stored: MergeStatus | None) -> MergeStatus | None:
    """The status of an item that is code follows its submissions."""
    submissions, submission = situation.code.submissions, submission_of(situation)
    if not submissions and stored is None:
        return None
    if submission is None:
        if not needs_commit(situation):
            return MergeStatus.NOT_APPLICABLE
        last = submissions[-1].return_reason if submissions else None
        return _AFTER_RETURN.get(last, MergeStatus.PENDING)
    if submission.state is SubmissionState.LANDED:
        return MergeStatus.MERGED
    if missing_checks(situation):
        return MergeStatus.TESTING
    is_approved = not (lacks_approvals(situation) or lacks_person(situation))
    return MergeStatus.MERGING if is_approved else MergeStatus.AWAITING_APPROVAL


_AFTER_RETURN: dict[ReturnReason | None, MergeStatus] = {
    ReturnReason.CHECKS_FAILED: MergeStatus.TEST_FAILED,
    ReturnReason.FAILED_ON_TARGET: MergeStatus.TEST_FAILED,
    ReturnReason.CONFLICT: MergeStatus.CONFLICT,
}


def lacks_approvals(situation: Situation) -> int:
    """How many more it needs."""
    return max(0, required_reviews(situation).count - len(approvals(situation)))


def lacks_person(situation: Situation) -> bool:
    is_asked_for = required_reviews(situation).needs_person
    if is_asked_for and not any(decision.by_person for decision in approvals(situation)):
        return True
    submission = submission_of(situation)
    return bool(submission and submission.concerns) and not has_persons_approval(situation)
