"""Submissions, with their checks, review decisions and landings."""

from collections.abc import Iterator

from workseal.client import Check, ItemCode, ReviewDecision, Submission
from workseal.render.errors import obstacle_lines
from workseal.render.trust import author
from workseal.render.words import counted, enum_word, timestamp
from workseal.text.quoting import QUOTE, quoted

_SHOWN_NAMES = 10
_SHOWN_OUTPUT_LINES = 10


def code_lines(code: ItemCode) -> Iterator[str]:
    """Describe an item's latest submission, or else the decisions on its work."""
    if code.waiver:
        yield f"Its commit was waived by {author(code.waiver.attribution)}"
        yield from quoted(code.waiver.why)
    if code.submission:
        yield from submission_lines(code.submission)
    for decision in code.decisions:
        if decision.commit is None:
            yield from decision_lines(decision)


def submission_lines(submission: Submission) -> Iterator[str]:
    by = submission.attribution
    yield (
        f"Submission {submission.id} of {submission.commit[:12]} by {author(by)},"
        f" {timestamp(by.at)}: {enum_word(submission.state)}"
    )
    if submission.base:
        yield f"Changes {counted(submission.file_count or 0, 'file')} since {submission.base[:12]}"
        yield from _names(submission.files, submission.file_count or 0)
    for check in submission.checks:
        yield from check_lines(check)
    for concern in submission.concerns:
        yield f"For a person {QUOTE}{concern}"
    for decision in submission.decisions:
        yield from decision_lines(decision)
    if submission.return_reason:
        yield f"Returned: {enum_word(submission.return_reason)}"
        yield from quoted(submission.return_detail) if submission.return_detail else ()
        yield from _names(submission.conflict_files, len(submission.conflict_files))
    if submission.merge_commit:
        lander = submission.landed_by or "unknown"
        yield f"Landed as {submission.merge_commit[:12]} by {lander}, in {submission.landing_id}"
    if submission.state == "OPEN":
        yield "It can't land yet:" if submission.obstacles else "It is ready for `workseal land`."
        yield from obstacle_lines(submission.obstacles, indent="  ")


def check_lines(check: Check) -> Iterator[str]:
    parts = [
        f"The check `{check.name}` {'passed' if check.passed else 'failed'} on {check.commit[:12]}",
        check.total_tests is not None and counted(check.total_tests, "test"),
        check.failed_count and f"{check.failed_count:,} failed",
        check.skipped_count and f"{check.skipped_count:,} skipped",
        check.sandboxed is False and "with no sandbox",
        f"by {author(check.attribution)}",
    ]
    yield ", ".join(part for part in parts if isinstance(part, str))
    yield from _names(check.failed_tests, check.failed_count or 0)
    if check.output and not (check.passed or check.failed_tests):
        yield from quoted(check.output)[-_SHOWN_OUTPUT_LINES:]


def decision_lines(decision: ReviewDecision) -> Iterator[str]:
    verdict = "Approved" if decision.verdict == "APPROVE" else "Changes requested"
    at = f" at {decision.commit[:12]}" if decision.commit else ""
    yield f"{verdict}{at} by {author(decision.attribution)}{', a person' * decision.by_person}"
    if decision.message:
        yield from quoted(decision.message)


def _names(names: tuple[str, ...], total: int) -> Iterator[str]:
    shown = names[:_SHOWN_NAMES]
    yield from (f"  {QUOTE}{name}" for name in shown)
    if total > len(shown):
        yield f"  and {total - len(shown):,} more"
