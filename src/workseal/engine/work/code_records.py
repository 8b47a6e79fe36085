"""The steps that add an event to a submission, and that end what a move makes void."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workseal.engine.change import Change
from workseal.records.kinds import SUBMISSIONS, WAIVERS
from workseal.rules.code import submissions
from workseal.rules.code.evidence import Evidence
from workseal.rules.code.submissions import Submission, SubmissionState
from workseal.rules.events import EventKind
from workseal.rules.work.roles import BACKWARD, Trigger


def amend_submission(
    change: Change,
    submission: Submission,
    kind: EventKind,
    facts: Mapping[str, Any] | None = None,
    text: Mapping[str, Any] | None = None,
) -> None:
    facts = {"submissionId": submission.id, **(facts or {})}
    event = change.log(kind, submission.item_id, facts, text)
    latest = change.state.table(SUBMISSIONS)[submission.id]
    change.state.put(SUBMISSIONS, submissions.after(latest, event))


def void_code(change: Change, evidence: Evidence, trigger: Trigger) -> None:
    """A submission's checks and approvals end with it. They all stay in the history."""
    if trigger in (*BACKWARD, Trigger.CANCEL):
        for submission in evidence.submissions:
            if submission.state is SubmissionState.OPEN:
                amend_submission(change, submission, EventKind.SUBMISSION_VOIDED)
    for waiver in evidence.waivers if trigger is Trigger.REOPEN else ():
        if not waiver.is_ended:
            change.log(EventKind.WAIVER_ENDED, waiver.item_id, {"waiverId": waiver.id})
            change.state.put(WAIVERS, replace(waiver, is_ended=True))
