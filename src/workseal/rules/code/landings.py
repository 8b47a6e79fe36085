"""A landing is one move of the target branch. An endorsement accounts for a move made by hand.

A landing is recorded before the branch moves and finished after, so that a lander which dies in
between leaves enough for the next one to tell what happened.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import reduce

from workseal.evidence.statements import CheckResult
from workseal.refusals import Code, Obstacle, listed
from workseal.rules.events import Event, EventKind, PartyOf
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution

MOST_MERGES = 5
PATIENCE = timedelta(minutes=10)  # How long a landing is left to the host that began it.


class LandingState(StrEnum):
    BEGUN = "BEGUN"
    FINISHED = "FINISHED"
    ABANDONED = "ABANDONED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Landing:
    id: str
    repository: str
    target: str
    base: str  # Where the target was.
    tip: str  # Where it goes: the last merge commit.
    # These three are in the order of the merges.
    submission_ids: tuple[str, ...]
    commits: tuple[str, ...]
    merge_commits: tuple[str, ...]
    checks: tuple[str, ...]  # Those that passed on the tip.
    flaky_tests: tuple[str, ...]  # Those that failed there, and then passed.
    attribution: Attribution
    state: LandingState = LandingState.BEGUN
    is_finish_trusted: bool = False


def folded(events: Sequence[Event], _: PartyOf) -> Landing | None:
    if not events or events[0].kind != EventKind.LANDING_BEGUN:
        return None
    return reduce(amended, events[1:], begun(events[0]))


def begun(event: Event) -> Landing:
    detail = event.detail
    return Landing(
        id=detail["landingId"],
        repository=detail["repository"],
        target=detail["target"],
        base=detail["base"],
        tip=detail["mergeCommits"][-1],
        submission_ids=tuple(detail["submissions"]),
        commits=tuple(detail["commits"]),
        merge_commits=tuple(detail["mergeCommits"]),
        checks=tuple(detail["checks"]),
        flaky_tests=tuple(detail["flakyTests"] or ()),
        attribution=event.attribution,
    )


def amended(landing: Landing, event: Event) -> Landing:
    """The landing after one of its events, which may be new, withdrawn or redacted."""
    if event.kind == EventKind.LANDING_BEGUN:
        is_trusted = landing.is_finish_trusted
        return replace(begun(event), state=landing.state, is_finish_trusted=is_trusted)
    if event.kind == EventKind.LANDING_FINISHED:
        is_trusted = event.attribution.trusted
        return replace(landing, state=LandingState.FINISHED, is_finish_trusted=is_trusted)
    is_finished = landing.state is LandingState.FINISHED
    return landing if is_finished else replace(landing, state=LandingState.ABANDONED)


def under_way(landing: Landing, now: datetime) -> Obstacle:
    left = max(landing.attribution.at + PATIENCE - now, timedelta(seconds=1))
    return Obstacle(
        Code.CONFLICT,
        message=f"The landing {landing.id} has begun, and one lander works at a time.",
        remedy="Run `workseal land` again. It finishes or abandons a landing that was cut short, "
        "if it is the same host's or is ten minutes old.",
        ids=(landing.id,),
        retry_after_ms=math.ceil(left.total_seconds() * 1000),
    )


def may_abandon(landing: Landing, host: Actor, now: datetime) -> Obstacle | None:
    if landing.state is LandingState.FINISHED:
        message = f"The landing {landing.id} is finished."
        return Obstacle(Code.CONFLICT, message, "Revert it with a new item.", (landing.id,))
    is_own = landing.attribution.actor_id == host.id
    return None if is_own or now >= landing.attribution.at + PATIENCE else under_way(landing, now)


def untested(required: Iterable[str], results: Sequence[CheckResult]) -> list[Obstacle | None]:
    """Why the tip can't be landed with these results."""
    failed = [result.name for result in results if not result.passed]
    missing = sorted(set(required).difference(result.name for result in results))
    return [
        Obstacle(
            Code.CHECKS_FAILED, f"The tip fails checks: {listed(failed)}.", "Land less, or mend it."
        )
        if failed
        else None,
        Obstacle(
            Code.CHECKS_MISSING, f"The tip lacks checks: {listed(missing)}.", "Run those on it."
        )
        if missing
        else None,
    ]


@dataclass(frozen=True, slots=True)
class Endorsement:
    id: str
    repository: str
    commit: str
    attribution: Attribution


def folded_endorsement(events: Sequence[Event], _: PartyOf) -> Endorsement | None:
    return endorsed(events[0]) if events else None


def endorsed(event: Event) -> Endorsement:
    detail = event.detail
    return Endorsement(f"e-{event.seq}", detail["repository"], detail["commit"], event.attribution)
