"""A host's reports on a submitted commit."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from workseal.engine.change import Change
from workseal.engine.code.envelopes import Reported, check_envelopes, opened
from workseal.engine.code.steps import (
    host_of,
    record_check,
    send_back,
    settings_of,
    submission_to_judge,
)
from workseal.engine.command import Command, Services
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.situations import situation_of
from workseal.engine.work.code_records import amend_submission
from workseal.evidence.errors import EvidenceError
from workseal.evidence.junit import Report, read_junit
from workseal.evidence.statements import CheckResult, judged
from workseal.identity.envelopes import signed_envelope
from workseal.records.kinds import SUBMISSIONS
from workseal.refusals import Checks, Refusal, invalid, require
from workseal.rules import values
from workseal.rules.code import checks, demands, submissions, witnesses
from workseal.rules.code.submissions import Inspection, ReturnReason, Submission
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access
from workseal.rules.work.situations import Situation


@dataclass(frozen=True)
class RecordChecks(Command[str]):
    """Returns the submission's id. A failure returns its item to WORK."""

    id: str
    commit: str
    envelopes: Sequence[str] = ()
    inspection: Inspection | None = None
    reports: Sequence[Reported] = ()  # Set by `prepare`.

    access = Access.WORK

    def check(self) -> Checks:
        is_empty = not self.envelopes and self.inspection is None
        return [
            submissions.check_hash("commit", self.commit),
            check_envelopes(self.envelopes),
            invalid("envelopes", "and inspection are both empty") if is_empty else None,
            *(submissions.check_inspection(self.inspection) if self.inspection else ()),
        ]

    async def prepare(self, services: Services) -> Self:
        return replace(self, reports=opened(self.envelopes, await self.admit_early(services)))

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.id)

    async def apply(self, change: Change) -> str:
        settings, host = settings_of(change), await host_of(change, "Reporting a check")
        submission, situation = await submission_to_judge(
            change, host, self.id, self.commit, "check"
        )
        require(*(checks.does_not_fit(each.result, self.commit, settings) for each in self.reports))
        if self.inspection:
            await _inspect(change, submission, situation, self.inspection)
            # Only now is it known whose code the commit has.
            require(witnesses.own_work(host, await situation_of(change.state, self.id), "check"))
        for report in self.reports:
            record_check(change, submission, report)
        if not all(report.result.passed for report in self.reports):
            await send_back(change, self.id, ReturnReason.CHECKS_FAILED)
        return submission.id


async def _inspect(
    change: Change, submission: Submission, situation: Situation, found: Inspection
) -> None:
    commits = list(dict.fromkeys((submission.commit, *(found.includes or ()))))
    pinned = await change.state.find_each(SUBMISSIONS.by("commit"), commits)
    # One that came later only points at this work. It must not shut its reviewers or hosts out.
    included = [each for each in pinned if each.attribution.seq < submission.attribution.seq]
    facts = {
        "under": demands.inspection_digest(situation),
        "base": found.base,
        "tree": found.tree,
        "fileCount": found.file_count,
        "needsPerson": bool(found.concerns),
        "includes": sorted(each.attribution.seq for each in included),
        "follows": sorted({each.commit for each in pinned if each.item_id != submission.item_id}),
        "contributors": sorted({each.party for each in included}),
    }
    text = {"files": list(found.files), "concerns": list(found.concerns), "diff": found.diff}
    amend_submission(change, submission, EventKind.SUBMISSION_INSPECTED, facts, text)


@dataclass(frozen=True)
class ReportCheck(Command[str]):
    """One result from outside CI, which makes no envelope. Returns the submission's id."""

    id: str
    commit: str
    name: str
    passed: bool
    junit: str | None = None
    output: str | None = None
    report: Report | None = None  # Set by `prepare`.

    access = Access.WORK

    def check(self) -> Checks:
        return [
            submissions.check_hash("commit", self.commit),
            values.short_text("name", self.name),
            values.long_text("output", self.output),
        ]

    async def prepare(self, services: Services) -> Self:
        await self.admit_early(services)
        if self.junit is None:
            return self
        try:
            return replace(self, report=await asyncio.to_thread(read_junit, self.junit))
        except EvidenceError as error:
            raise Refusal(invalid("junit", f"is bad: {str(error).rstrip('.')}")) from error

    def prefetch(self) -> Wanted:
        return want(Load.ITEM_AND_NOTES, self.id)

    async def apply(self, change: Change) -> str:
        settings = settings_of(change)
        require(checks.undefined(self.name, settings))
        definition = settings.checks[self.name]
        told = CheckResult(
            name=self.name,
            definition=definition.digest,
            commit=self.commit,
            passed=self.passed,
            output=self.output or "",
        )
        result = judged(told, self.report, needs_report=definition.report is not None)
        reports = [Reported(signed_envelope(result, None), result)]
        return await RecordChecks(self.id, self.commit, reports=reports).apply(change)
