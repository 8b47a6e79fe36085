"""What a briefing says of the attempts that came to nothing, so that a retry knows why."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from workseal.rules.events import Event
from workseal.rules.fleet.attempts import Attempt, AttemptOutcome, AttemptRole
from workseal.rules.fleet.briefings import Entry, Rank, Section
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role

_MOST = 3

# The other outcomes are results that the briefing tells elsewhere, or are no news to an agent.
_ENDINGS = {
    AttemptOutcome.NO_RESULT: "ended with no result",
    AttemptOutcome.FAILED: "failed",
    AttemptOutcome.TIMED_OUT: "ran out of time",
    AttemptOutcome.SILENT: "was ended for being silent",
    AttemptOutcome.FLOODED: "was ended for printing too much",
    AttemptOutcome.LOST: "was lost with its runner",
    AttemptOutcome.RATE_LIMITED: "was cut short by a rate limit",
    AttemptOutcome.OVER_BUDGET: "was cut short by the budget",
    AttemptOutcome.STOPPED: "was stopped",
}


class Setback(NamedTuple):
    attempt: Attempt
    ended: Event


def worth_telling(item: Item, newest_first: Iterable[Attempt]) -> list[Attempt]:
    """The last few in the role that the item needs now, since it was last submitted."""
    if item.role is Role.TERMINAL:
        return []
    is_submitted = item.unpaused_role is Role.REVIEW
    role = AttemptRole.REVIEWER if is_submitted else AttemptRole.WORKER
    since = (a for a in newest_first if a.role is role and a.attribution.seq > item.submitted_seq)
    return [attempt for attempt in since if attempt.outcome in _ENDINGS][:_MOST]


def setback_entries(
    setbacks: Sequence[Setback], by: Callable[[Attribution], str]
) -> Iterator[Entry]:
    for place, (attempt, ended) in enumerate(setbacks):
        noun = "Attempt" if attempt.role is AttemptRole.WORKER else "Review attempt"
        ending = _ENDINGS[AttemptOutcome(ended.detail["outcome"])]
        header = f"{noun} {attempt.number} {ending} · {by(ended.attribution)}"
        rank = Rank.CONTEXT if place else Rank.CORE
        yield Entry(Section.WHY_IT_CAME_BACK, header, ended.detail.get("detail") or "", rank)
