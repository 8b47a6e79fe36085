"""Checking, reviewing and landing submitted commits."""

from strawberry import ID

from workseal.engine.code.checking import RecordChecks, ReportCheck
from workseal.engine.code.landing import (
    AbandonLanding,
    BeginLanding,
    EndorseCommit,
    FinishLanding,
    Merge,
    ReturnSubmission,
)
from workseal.engine.code.reviewing import ReviewItem
from workseal.engine.code.submitting import WaiveCode
from workseal.graph.read import code as reads
from workseal.graph.read import lookups
from workseal.refusals import require
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules import events
from workseal.rules.code import decisions
from workseal.rules.code.decisions import ReviewVerdict
from workseal.rules.code.landings import Landing as LandingRecord
from workseal.rules.code.landings import LandingState
from workseal.rules.code.submissions import Inspection, ReturnReason, check_hash
from workseal.rules.code.submissions import Submission as SubmissionRecord
from workseal.rules.trust.attribution import Trust
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.events import Event
from workseal.schema.submissions import (
    InspectionInput,
    Landing,
    LandingConnection,
    MergeInput,
    Submission,
    SubmissionConnection,
)
from workseal.schema.verdicts import ReviewDecision, Waiver


@query(SubmissionConnection)
def merge_queue(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None, trust: Trust | None = None
) -> Connection[SubmissionRecord]:
    """The open submissions of items in REVIEW, oldest first. One with no `obstacles` can land."""
    return Connection(open_reader(info, trust), reads.merge_queue(), None, first, after)


@query(list[Submission], cost=5)
async def submissions(
    info: Info, commit: str, trust: Trust | None = None
) -> list[SubmissionRecord]:
    """The submissions that pin this commit, or that it merged, oldest first. Give its full hash."""
    require(check_hash("commit", commit))
    return await open_reader(info, trust).shown(reads.SUBMISSIONS_OF_COMMIT, commit) or []


@query(LandingConnection)
def landings(
    info: Info,
    state: LandingState | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[LandingRecord]:
    """The moves of the target branch, oldest first. A caller who has a scope sees none."""
    return Connection(open_reader(info, trust), reads.landings(state), None, first, after)


@mutation(Submission, RecordChecks)
async def record_checks(
    info: Info,
    id: ID,
    commit: str,
    envelopes: list[str] | None = None,
    inspection: InspectionInput | None = None,
) -> SubmissionRecord:
    """As a HOST that didn't work on the item, report results for its submitted commit, what that
    commit changes, or both. A failure returns the item to WORK."""
    found = Inspection(**vars(inspection)) if inspection else None
    done = await send(info, RecordChecks(id, commit, envelopes or (), found))
    return await done.record(reads.SUBMISSION, done.result)


@mutation(Submission, ReportCheck)
async def report_check(
    info: Info,
    id: ID,
    commit: str,
    name: str,
    passed: bool,
    junit: str | None = None,
    output: str | None = None,
) -> SubmissionRecord:
    """As `recordChecks`, for outside CI: one result, with the text of its JUnit report. It is a
    failure if that has one, or if the check needs a report and no test ran."""
    done = await send(info, ReportCheck(id, commit, name, passed, junit, output))
    return await done.record(reads.SUBMISSION, done.result)


@mutation(ReviewDecision, ReviewItem)
async def review_item(
    info: Info,
    id: ID,
    verdict: ReviewVerdict,
    message: str,
    commit: str | None = None,
    if_version: int | None = None,
) -> decisions.ReviewDecision:
    """Decide on an item in REVIEW that you didn't work on. If it has a commit, name the one that
    you saw. Requesting changes returns it. One with no commit completes on its last approval.
    With `ifVersion`, an item that has changed since is refused as CONFLICT."""
    done = await send(info, ReviewItem(id, verdict, message, commit, if_version))
    return await done.record(reads.DECISION, done.result)


@mutation(Waiver, WaiveCode)
async def waive_code(info: Info, id: ID, reason: str) -> decisions.Waiver:
    """Let one item complete without a commit, until it is reopened."""
    done = await send(info, WaiveCode(id, reason))
    return await done.record(reads.WAIVER, done.result)


@mutation(Submission, ReturnSubmission)
async def return_submission(
    info: Info,
    id: ID,
    reason: ReturnReason,
    detail: str | None = None,
    files: list[str] | None = None,
    envelopes: list[str] | None = None,
) -> SubmissionRecord:
    """As a lander, send a submission back: for a CONFLICT in `files`, because it FAILED_ON_TARGET
    as `envelopes` show, or because there is NOTHING_TO_LAND."""
    done = await send(info, ReturnSubmission(id, reason, detail, files or (), envelopes or ()))
    return await done.record(reads.SUBMISSION, id)


@mutation(Landing, BeginLanding)
async def begin_landing(
    info: Info,
    base: str,
    merges: list[MergeInput],
    envelopes: list[str],
    flaky_tests: list[str] | None = None,
) -> LandingRecord:
    """As a HOST, just before moving the target from `base` to the last of up to five merges. Each
    submission must be free to land, and `envelopes` must show that the tip passes their checks."""
    stack = [Merge(merge.submission_id, merge.commit) for merge in merges]
    done = await send(info, BeginLanding(base, stack, envelopes, flaky_tests or ()))
    return await done.record(reads.LANDING, done.result)


@mutation(Landing, FinishLanding)
async def finish_landing(info: Info, id: ID) -> LandingRecord:
    """As a HOST, once the target has moved. It completes the items. Harmless to repeat."""
    return await (await send(info, FinishLanding(id))).record(reads.LANDING, id)


@mutation(Landing, AbandonLanding)
async def abandon_landing(info: Info, id: ID) -> LandingRecord:
    """As a HOST, if the target didn't move. Another host's landing must be ten minutes old.
    Harmless to repeat."""
    return await (await send(info, AbandonLanding(id))).record(reads.LANDING, id)


@mutation(Event, EndorseCommit)
async def endorse_commit(info: Info, commit: str, reason: str) -> events.Event:
    """As a PERSON, account for a commit that reached the target without a landing."""
    done = await send(info, EndorseCommit(commit, reason))
    return await done.record(lookups.EVENT, done.result)
