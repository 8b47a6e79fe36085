"""The merge queue's commands: what a lander returns, and each move of the target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from workseal.engine.change import Change
from workseal.engine.code.envelopes import Reported, check_envelopes, opened
from workseal.engine.code.steps import (
    host_of,
    record_check,
    send_back,
    settings_of,
    submission_called,
    witness_of,
)
from workseal.engine.command import Command, Services
from workseal.engine.memory.marks import outdate_memories
from workseal.engine.prefetch import Wanted, want, want_all
from workseal.engine.situations import situation_of
from workseal.engine.work.code_records import amend_submission
from workseal.engine.work.moves import try_to_complete
from workseal.records.kinds import ENDORSEMENTS, LANDINGS, SUBMISSIONS
from workseal.refusals import Checks, Refusal, invalid, not_found, require
from workseal.rules import values
from workseal.rules.code import checks, demands, landings, submissions, witnesses
from workseal.rules.code.landings import Landing, LandingState
from workseal.rules.code.submissions import ReturnReason
from workseal.rules.code.witnesses import Witness
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Access, ActorKind, confined
from workseal.rules.work import items, moves
from workseal.rules.work.evaluator import landing_obstacles
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import Situation

_BY_A_LANDER = (ReturnReason.CONFLICT, ReturnReason.FAILED_ON_TARGET, ReturnReason.NOTHING_TO_LAND)


@dataclass(frozen=True)
class ReturnSubmission(Command[None]):
    id: str
    reason: ReturnReason
    detail: str | None = None
    files: Sequence[str] = ()
    envelopes: Sequence[str] = ()
    reports: Sequence[Reported] = ()  # Set by `prepare`.

    access = Access.WORK

    def check(self) -> Checks:
        is_known = self.reason in _BY_A_LANDER
        return [
            None if is_known else invalid("reason", f"must be one of {', '.join(_BY_A_LANDER)}"),
            values.long_text("detail", self.detail),
            submissions.check_files("files", self.files),
            check_envelopes(self.envelopes),
        ]

    async def prepare(self, services: Services) -> Self:
        reports = opened(self.envelopes, await self.admit_early(services))
        has_failure = not all(report.result.passed for report in reports)
        if has_failure != (self.reason is ReturnReason.FAILED_ON_TARGET):
            problem = "must have a failure if the reason is FAILED_ON_TARGET, and only then"
            raise Refusal(invalid("envelopes", problem))
        return replace(self, reports=reports)

    def prefetch(self) -> Wanted:
        return want(SUBMISSIONS, self.id)

    async def apply(self, change: Change) -> None:
        settings, host = settings_of(change), await host_of(change, "Returning a submission")
        submission, _ = await submission_called(change, host, self.id)
        for report in self.reports:
            require(
                submissions.check_hash("An envelope's commit", report.result.commit)
                or checks.does_not_fit(report.result, report.result.commit, settings)
            )
            record_check(change, submission, report)
        text = {"detail": self.detail, "files": list(self.files)}
        await send_back(change, submission.item_id, self.reason, text)


class Merge(NamedTuple):
    submission_id: str
    commit: str  # The merge commit.


@dataclass(frozen=True)
class BeginLanding(Command[str]):
    """Record a move of the target that is about to be made. Returns the landing's id."""

    base: str
    merges: Sequence[Merge]
    envelopes: Sequence[str]
    flaky_tests: Sequence[str] = ()
    reports: Sequence[Reported] = ()  # Set by `prepare`.

    access = Access.WORK

    def check(self) -> Checks:
        if fault := values.within(
            "The number of merges", len(self.merges), 1, landings.MOST_MERGES
        ):
            return [fault]
        names = [name for merge in self.merges for name in merge]
        return [
            submissions.check_hash("base", self.base),
            *(submissions.check_hash("merges.commit", merge.commit) for merge in self.merges),
            invalid("merges", "has a repeat") if len(set(names)) < len(names) else None,
            check_envelopes(self.envelopes),
            submissions.check_texts("flakyTests", self.flaky_tests, 1_000, 1_000),
        ]

    async def prepare(self, services: Services) -> Self:
        return replace(self, reports=opened(self.envelopes, await self.admit_early(services)))

    def prefetch(self) -> Wanted:
        named = want_all(SUBMISSIONS, (merge.submission_id for merge in self.merges))
        return named | want(LANDINGS.by("state"), LandingState.BEGUN)

    async def apply(self, change: Change) -> str:
        state, settings, host = change.state, settings_of(change), await _lander(change)
        begun = await state.find_all(LANDINGS.by("state"), LandingState.BEGUN)
        require(*(landings.under_way(x, state.now) for x in begun if x.attribution.trusted))
        stack = [await submission_called(change, host, each.submission_id) for each in self.merges]
        results, tip = [report.result for report in self.reports], self.merges[-1].commit
        required = [name for _, situation in stack for name in demands.required_checks(situation)]
        require(
            *(obstacle for _, situation in stack for obstacle in landing_obstacles(situation)),
            *(checks.does_not_fit(result, tip, settings) for result in results),
            *landings.untested(required, results),
        )
        facts = {
            "landingId": f"l-{change.next_attribution.seq}",
            "repository": settings.repository,
            "target": settings.target,
            "base": self.base,
            "submissions": [submission.id for submission, _ in stack],
            "commits": [submission.commit for submission, _ in stack],
            "mergeCommits": [merge.commit for merge in self.merges],
            "checks": [result.name for result in results],
            "restsOn": [_rests_on(situation) for _, situation in stack],
        }
        text = {"envelopes": list(self.envelopes), "flakyTests": list(self.flaky_tests)}
        landing = landings.begun(change.log(EventKind.LANDING_BEGUN, None, facts, text))
        state.put(LANDINGS, landing)
        return landing.id


def _rests_on(situation: Situation) -> list[int]:
    note_ids, seqs = moves.relied_on(situation, Trigger.COMPLETE)
    notes = (note for note in situation.notes.values() if note.id in note_ids)
    return sorted({*seqs, *(note.attribution.seq for note in notes)})


@dataclass(frozen=True)
class FinishLanding(Command[None]):
    """The target has moved. That is recorded whatever has become of the items since."""

    id: str

    access = Access.WORK

    def prefetch(self) -> Wanted:
        return want(LANDINGS, self.id)

    async def apply(self, change: Change) -> None:
        state, host, landing = change.state, await _lander(change), await _landing(change, self.id)
        if landing.state is LandingState.FINISHED:
            return
        begun = await state.event(landing.attribution.seq)
        assert begun is not None
        _amend(change, landing, EventKind.LANDING_FINISHED)
        each = zip(
            landing.submission_ids, landing.merge_commits, begun.detail["restsOn"], strict=True
        )
        for submission_id, merge_commit, rests_on in each:
            submission = await state.find(SUBMISSIONS, submission_id)
            if submission is None or submission.is_landing_trusted:  # Deleted, or landed again.
                continue
            situation = await situation_of(state, submission.item_id)
            require(witnesses.own_work(host, situation, "land"))
            seqs = [*rests_on, begun.seq]
            facts = {"landingId": landing.id, "mergeCommit": merge_commit, "restsOn": seqs}
            amend_submission(change, submission, EventKind.SUBMISSION_LANDED, facts)
            await outdate_memories(change, submission)
            if demands.submission_of(situation) == submission:
                await try_to_complete(change, submission.item_id)


@dataclass(frozen=True)
class AbandonLanding(Command[None]):
    """The target did not move. Its submissions wait in the queue as before."""

    id: str

    access = Access.WORK

    def prefetch(self) -> Wanted:
        return want(LANDINGS, self.id)

    async def apply(self, change: Change) -> None:
        host, landing = await _lander(change), await _landing(change, self.id)
        if landing.state is not LandingState.ABANDONED:
            require(landings.may_abandon(landing, host.actor, change.state.now))
            _amend(change, landing, EventKind.LANDING_ABANDONED)


@dataclass(frozen=True)
class EndorseCommit(Command[int]):
    """Account for a commit that a person put on the target. Returns the number of its event."""

    commit: str
    reason: str

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [submissions.check_hash("commit", self.commit), values.reason(self.reason)]

    async def apply(self, change: Change) -> int:
        doing, witness = "Endorsing a commit", await witness_of(change)
        require(witnesses.must_be(witness, ActorKind.PERSON, doing), confined(change.actor, doing))
        facts = {"repository": settings_of(change).repository, "commit": self.commit}
        event = change.log(EventKind.COMMIT_ENDORSED, None, facts, {"reason": self.reason})
        change.state.put(ENDORSEMENTS, landings.endorsed(event))
        return event.seq


async def _lander(change: Change) -> Witness:
    require(confined(change.actor, "Landing"))
    return await host_of(change, "Landing")


async def _landing(change: Change, landing_id: str) -> Landing:
    if (landing := await change.state.find(LANDINGS, landing_id)) is None:
        raise Refusal(not_found("landing", landing_id))
    require(None if landing.attribution.trusted else items.withheld(landing_id))
    return landing


def _amend(change: Change, landing: Landing, kind: EventKind) -> None:
    event = change.log(kind, None, {"landingId": landing.id})
    change.state.put(LANDINGS, landings.amended(landing, event))
