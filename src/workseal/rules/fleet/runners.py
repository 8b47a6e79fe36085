"""What a runner last told of itself: the problems that stop it, and whether a person reviews."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from workseal.refusals import Checks, too_large
from workseal.rules import values
from workseal.rules.documents import document
from workseal.rules.events import Event, EventKind, NewEvent, PartyOf, time_in
from workseal.rules.trust.attribution import Attribution
from workseal.rules.trust.redaction import PLACEHOLDER

MOST_PROBLEMS = 20
TEXT_LENGTH = 4_000


class ProblemKind(StrEnum):
    BUDGET = "BUDGET"
    PROGRAM = "PROGRAM"
    TARGET_RED = "TARGET_RED"
    LANDING = "LANDING"


@document
@dataclass(frozen=True, slots=True)
class Problem:
    kind: ProblemKind
    message: str
    remedy: str
    until: datetime | None = None  # When it passes by itself.

    def lasts(self, now: datetime) -> bool:
        return self.until is None or self.until > now


@document
@dataclass(frozen=True, slots=True)
class KnownProblem:
    """It is the same problem for as long as each report repeats its kind and message."""

    seq: int  # The report that first had it, and its place there.
    place: int
    since: datetime
    problem: Problem


@document
@dataclass(frozen=True, slots=True)
class Report:
    problems: tuple[KnownProblem, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Runner:
    id: str  # Its actor's.
    person_reviews: bool
    report: Report
    attribution: Attribution  # Of its last report.

    @property
    def is_for_a_person(self) -> bool:
        """Whether it has anything to say about what needs a person."""
        return self.person_reviews or bool(self.report.problems)


def folded(events: Sequence[Event], _: PartyOf) -> Runner | None:
    return reported(events[-1]) if events else None


def reported(event: Event) -> Runner:
    detail = event.detail
    redacted = [PLACEHOLDER] * len(detail["problems"])
    texts = (detail["messages"] or redacted, detail["remedies"] or redacted)
    problems = (
        KnownProblem(
            facts["seq"],
            facts["place"],
            datetime.fromisoformat(facts["since"]),
            Problem(ProblemKind(facts["kind"]), message, remedy, time_in(facts, "until")),
        )
        for facts, message, remedy in zip(detail["problems"], *texts, strict=True)
    )
    return Runner(
        id=detail["id"],
        person_reviews=detail["personReviews"],
        report=Report(tuple(problems)),
        attribution=event.attribution,
    )


def amended(runner: Runner, changed: Event) -> Runner:
    return reported(changed) if changed.seq == runner.attribution.seq else runner


def report_event(
    last: Runner | None, problems: Sequence[Problem], person_reviews: bool, by: Attribution
) -> NewEvent | None:
    """The event for a report, or None if it says what the last one did."""
    known = last.report.problems if last else ()
    was = ([each.problem for each in known], last is not None and last.person_reviews)
    if (list(problems), person_reviews) == was:
        return None
    lasting = {(k.problem.kind, k.problem.message): k for k in known if k.problem.lasts(by.at)}
    listed = []
    for place, problem in enumerate(problems):
        new = KnownProblem(by.seq, place, by.at, problem)
        first = lasting.pop((problem.kind, problem.message), new)
        began = {"seq": first.seq, "place": first.place, "since": first.since}
        listed.append({**began, "kind": problem.kind, "until": problem.until})
    return NewEvent(
        EventKind.RUNNER_REPORTED,
        {"id": by.actor_id, "personReviews": person_reviews, "problems": listed},
        {"messages": [p.message for p in problems], "remedies": [p.remedy for p in problems]},
    )


def check_problems(problems: Sequence[Problem]) -> Checks:
    if len(problems) > MOST_PROBLEMS:
        return [too_large("problems", f"{MOST_PROBLEMS} entries", "Send the first of them.")]
    return [
        values.short_text(f"problems[{place}].{name}", text, TEXT_LENGTH)
        for place, problem in enumerate(problems)
        for name, text in (("message", problem.message), ("remedy", problem.remedy))
    ]
