"""What the graph knows about code: settings, submissions, checks, decisions and landings."""

from collections.abc import Sequence
from typing import Annotated

from workseal.client.actors import Attribution
from workseal.client.enums import LandingState, ReturnReason, ReviewVerdict, SubmissionState
from workseal.client.errors import Obstacle
from workseal.client.frozen import frozen
from workseal.client.records import From, Record


@frozen
class CheckDefinition(Record):
    name: str
    setup: str | None
    run: str
    report: str | None  # `junit`, or None if the exit status decides.
    timeout_seconds: int
    network: bool
    digest: str  # A result counts only for the definition that has this digest.
    is_for_all: bool


@frozen
class CodeSettings(Record):
    target: str
    remote: str | None
    protected: tuple[str, ...]
    reviews: int
    checks: tuple[CheckDefinition, ...]


@frozen
class Check(Record):
    id: str
    name: str
    commit: str  # The submission's, or a merge of it that failed on the target.
    passed: bool
    exit_status: int | None
    total_tests: int | None
    failed_count: int | None
    skipped_count: int | None
    failed_tests: tuple[str, ...]
    output: str | None
    sandboxed: bool | None
    attribution: Attribution


@frozen
class ReviewDecision(Record):
    id: str
    verdict: ReviewVerdict
    commit: str | None
    message: str | None
    by_person: bool
    attribution: Attribution


@frozen
class Waiver(Record):
    id: str
    why: str
    attribution: Attribution


@frozen
class Landing(Record):
    id: str
    state: LandingState
    target: str
    base: str
    tip: str
    merge_commits: tuple[str, ...]
    submission_ids: Annotated[tuple[str, ...], From("submissions", "id")]
    flaky_tests: tuple[str, ...]
    attribution: Attribution


@frozen
class Submission(Record):
    id: str
    item_id: Annotated[str | None, From("item", "id")]  # None if the caller may not see the item.
    title: Annotated[str | None, From("item", "title")]
    commit: str
    state: SubmissionState
    attribution: Attribution
    is_inspected: bool
    base: str | None
    tree: str | None
    files: tuple[str, ...]  # The first 1,000.
    file_count: int | None
    concerns: tuple[str, ...]  # Why a PERSON must approve it.
    has_persons_approval: bool
    required_checks: tuple[str, ...]
    missing_checks: tuple[str, ...]
    checks: tuple[Check, ...]
    decisions: tuple[ReviewDecision, ...]
    obstacles: tuple[Obstacle, ...]  # Why an open one can't land now.
    return_reason: ReturnReason | None
    return_detail: str | None
    conflict_files: tuple[str, ...]
    merge_commit: str | None
    landing_id: Annotated[str | None, From("landing", "id")]
    landed_by: Annotated[str | None, From("landing", "attribution", "actor", "name")]


@frozen
class ItemCode(Record):
    """Where an item's code stands."""

    needs_commit: bool
    submission: Submission | None  # The latest.
    decisions: tuple[ReviewDecision, ...]
    waiver: Waiver | None


@frozen
class Inspection:
    """What a checker found that a submission changes."""

    base: str
    tree: str
    files: Sequence[str]
    file_count: int
    diff: str | None = None
    concerns: Sequence[str] = ()
    includes: Sequence[str] = ()  # The other commits that it brings with it.
