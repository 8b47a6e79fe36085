"""How the budget is shared among the agents that run at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from workseal.client import Client, RunnerProblem, Spending
from workseal.runner.drivers.base import Usage
from workseal.runner.settings import RunSettings

_DAY = timedelta(hours=24)
_SMALLEST_USD = 0.0001


@dataclass(frozen=True)
class Allowance:
    usd: float
    tokens: int | None

    def is_used_up_by(self, usage: Usage) -> bool:
        is_over_tokens = self.tokens is not None and usage.tokens > self.tokens
        return is_over_tokens or (usage.cost_usd or 0) > self.usd


def share(
    settings: RunSettings, spent: Spending, running: Iterable[tuple[Allowance, Usage]], free: int
) -> Allowance:
    """Return what the next agent may use: an equal part of what is neither spent nor promised.

    If each were given all that is left, three agents could spend three budgets. `running` has each
    one's allowance, and how much of its usage `spent` already includes.
    """
    usd = settings.budget_usd - spent.cost_usd
    tokens = (settings.budget_tokens or 0) - spent.input_tokens - spent.output_tokens
    for allowance, reported in running:
        usd -= max(0, allowance.usd - (reported.cost_usd or 0))
        tokens -= max(0, (allowance.tokens or 0) - reported.tokens)
    return Allowance(
        max(usd / free, _SMALLEST_USD),
        None if settings.budget_tokens is None else max(tokens // free, 1),
    )


def problem_of(settings: RunSettings, host: Client) -> RunnerProblem:
    """Describe a budget that is spent. It lasts until enough attempts are 24 hours old."""
    now = until = datetime.now(UTC)
    usd, tokens, most = 0.0, 0, settings.budget_tokens
    for attempt in sorted(host.attempts(since=now - _DAY), key=lambda a: a.ended_at or now)[::-1]:
        usd += attempt.cost_usd or 0
        tokens += attempt.input_tokens + attempt.output_tokens
        until = (attempt.ended_at or now) + _DAY
        if usd >= settings.budget_usd or (most and tokens >= most):
            break
    is_tokens = most is not None and tokens >= most
    key, limit = (
        ("budget_tokens", f"{most:,} tokens")
        if is_tokens
        else ("budget_usd", f"${settings.budget_usd:,.2f}")
    )
    return RunnerProblem(
        "BUDGET",
        f"The budget of {limit} for 24 hours is spent, so nothing more is started.",
        f"Wait, or raise `{key}` under [run] in workseal.toml and start `workseal run` again.",
        max(until, now + timedelta(minutes=1)),
    )
