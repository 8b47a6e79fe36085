"""A check is a host's report of one run, on one commit, under one definition."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workseal.evidence.envelopes import result_in
from workseal.evidence.statements import CheckResult
from workseal.refusals import Code, Obstacle, invalid, listed
from workseal.rules.config.code import CodeSettings
from workseal.rules.events import Event, PartyOf
from workseal.rules.trust.attribution import Attribution
from workseal.rules.trust.redaction import PLACEHOLDER


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """Its envelope, which has the output too, is the text of its event."""

    id: str
    item_id: str
    submission_id: str
    repository: str
    commit: str  # The submission's, or a merge of it with the target.
    name: str
    definition: str
    passed: bool
    exit_status: int | None
    total_tests: int | None
    failed_count: int | None
    skipped_count: int | None
    failed_tests: tuple[str, ...]
    sandboxed: bool | None
    party: str
    attribution: Attribution


def facts_of(result: CheckResult) -> dict[str, Any]:
    """What the log keeps of a result even if its envelope is redacted."""
    return {
        "name": result.name,
        "definition": result.definition,
        "commit": result.commit,
        "passed": result.passed,
        "exitStatus": result.exit_status,
        "totalTests": result.total,
        "failedCount": result.failed,
        "skippedCount": result.skipped,
        "sandboxed": result.sandboxed,
    }


def envelope_in(event: Event) -> str | None:
    """None once it has been redacted."""
    envelope: str = event.detail["envelope"]
    return None if envelope == PLACEHOLDER else envelope


def output_in(event: Event) -> str | None:
    return (envelope := envelope_in(event)) and result_in(envelope).output


def folded(events: Sequence[Event], party_of: PartyOf) -> Check | None:
    return reported(events[0], party_of(events[0])) if events else None


def reported(event: Event, party: str) -> Check:
    detail, envelope = event.detail, envelope_in(event)
    return Check(
        id=detail["checkId"],
        item_id=event.item_id or "",
        submission_id=detail["submissionId"],
        repository=detail["repository"],
        commit=detail["commit"],
        name=detail["name"],
        definition=detail["definition"],
        passed=detail["passed"],
        exit_status=detail["exitStatus"],
        total_tests=detail["totalTests"],
        failed_count=detail["failedCount"],
        skipped_count=detail["skippedCount"],
        failed_tests=result_in(envelope).failed_tests if envelope else (),
        sandboxed=detail["sandboxed"],
        party=party,
        attribution=event.attribution,
    )


def undefined(name: str, settings: CodeSettings) -> Obstacle | None:
    if name in settings.checks:
        return None
    remedy = (
        f"Use one of: {listed(settings.checks, 20)}." if settings.checks else "Define it first."
    )
    return invalid("The check", f"{name[:80]!r} is not in the configuration", remedy)


def does_not_fit(result: CheckResult, commit: str, settings: CodeSettings) -> Obstacle | None:
    """Why this result can't be recorded for that commit."""
    if fault := undefined(result.name, settings):
        return fault
    definition = settings.checks[result.name]
    if result.commit != commit:
        message = f"The result of {result.name} is for another commit than {commit}."
        return Obstacle(Code.STALE_COMMIT, message, "Run it on that commit.")
    if result.definition != definition.digest:
        message = f"The check {result.name} has been redefined since it was run."
        return Obstacle(Code.CONFLICT, message, "Run it again.")
    ran = (result.total or 0) - (result.skipped or 0)
    if result.passed and (result.failed or result.exit_status or (definition.report and ran < 1)):
        problem = "can't be a pass: a test failed, none ran, or the exit status is not 0"
        return invalid(f"The result of {result.name}", problem, "Report it as a failure.")
    return None


def is_anothers(signer: str | None, reporter_id: str | None) -> bool:
    """Whether an envelope was signed by a key that is known not to be its reporter's."""
    return signer not in (None, reporter_id) and (reporter_id or "").startswith("did:key:")
