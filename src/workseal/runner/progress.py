"""The lines that a runner prints as it goes."""

from collections.abc import Iterator

from workseal.client import Attempt
from workseal.repository.bench import Outcome
from workseal.text.quoting import QUOTE

_ENDINGS = {
    "SUBMITTED": "submitted it",
    "COMPLETED": "finished it",
    "PLANNED": "planned it",
    "APPROVED": "approved it",
    "CHANGES_REQUESTED": "requested changes",
    "ASKED": "asked a question",
    "PAUSED": "paused it",
    "NO_RESULT": "gave no result",
    "FAILED": "failed",
    "TIMED_OUT": "ran out of time",
    "SILENT": "went silent",
    "FLOODED": "flooded its output",
    "LOST": "was lost",
    "RATE_LIMITED": "was turned away",
    "OVER_BUDGET": "reached its share of the budget",
    "UNUSABLE": "could not run",
    "STOPPED": "was stopped",
}
_DETAILS_SHOWN = 3


def begun_line(attempt: Attempt, most: int) -> str:
    doing = "works on it" if attempt.role == "WORKER" else "reviews it"
    again = f", attempt {attempt.number} of {most}" if attempt.number > 1 else ""
    return f"{attempt.item_id}: {attempt.agent_name} {doing}{again}"


def ended_lines(attempt: Attempt) -> Iterator[str]:
    cost = f" (${attempt.cost_usd:,.2f})" if attempt.cost_usd else ""
    yield f"{attempt.item_id}: {attempt.agent_name} {_ENDINGS[str(attempt.outcome)]}{cost}"
    # Why a program can't run is said once, as a problem.
    if attempt.detail and attempt.outcome not in ("UNUSABLE", "RATE_LIMITED"):
        yield f"  {QUOTE}{attempt.detail}"


def outcome_lines(outcome: Outcome) -> Iterator[str]:
    status = {"LANDED": "landed. ", "RETURNED": "returned. "}.get(outcome.status, "")
    yield f"{outcome.item_id}: {status}{outcome.message}"
    yield from (f"  {QUOTE}{detail}" for detail in outcome.details[:_DETAILS_SHOWN])


def exhaustion_reason(attempts: list[Attempt], came_back: str | None) -> str:
    """Say why an item is paused. `attempts` are those that counted, newest first."""
    last = attempts[0]
    kind = "review" if last.role == "REVIEWER" else "attempt"
    ending = f"{last.agent_name} {_ENDINGS[str(last.outcome)]}"
    why = came_back if last.outcome == "SUBMITTED" else last.detail
    count = f"{len(attempts)} {kind}{'s' * (len(attempts) > 1)}"
    return f"Paused after {count}. In the last, {ending}. {why or ''}".strip()
