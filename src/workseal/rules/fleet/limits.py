"""The limits that a runner asks the server to hold it to: on attempts, money and tokens."""

from dataclasses import dataclass
from datetime import timedelta

from workseal.refusals import Checks, Code, Obstacle
from workseal.rules import values
from workseal.rules.fleet.attempts import MOST_USD, AttemptRole

BUDGET_PERIOD = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Limits:
    attempts: int  # For one role on one item, since a person last granted more.
    budget_usd: float | None = None  # These two are for the workspace, in each BUDGET_PERIOD.
    budget_tokens: int | None = None

    @property
    def has_budget(self) -> bool:
        return self.budget_usd is not None or self.budget_tokens is not None


@dataclass(frozen=True, slots=True)
class Spending:
    cost_usd: float
    input_tokens: int
    output_tokens: int
    attempts: int
    unpriced_attempts: int  # Those whose program reported no cost.


def check_limits(limits: Limits) -> Checks:
    return [
        values.within("attempts", limits.attempts, 1, values.LARGEST_INT),
        values.within("budgetUsd", limits.budget_usd, 0, MOST_USD),
    ]


def exhausted(item_id: str, role: AttemptRole, counted: int, limits: Limits) -> Obstacle | None:
    if counted < limits.attempts:
        return None
    return Obstacle(
        Code.ATTEMPTS_EXHAUSTED,
        message=f"{item_id} has used all its attempts by a {role.lower()}: {counted}.",
        remedy="Pause it with `stopAttempts`. A person's answer or RESUME grants more.",
        ids=(item_id,),
    )


def budget_spent(spent: Spending, limits: Limits) -> Obstacle | None:
    tokens = spent.input_tokens + spent.output_tokens
    # Rounded, since a sum such as 0.7 + 0.1 falls just short in binary.
    if limits.budget_usd is not None and round(spent.cost_usd, 9) >= limits.budget_usd:
        used = f"cost ${spent.cost_usd:,.2f}, and the budget is ${limits.budget_usd:,.2f}"
    elif limits.budget_tokens is not None and tokens >= limits.budget_tokens:
        used = f"used {tokens:,} tokens, and the budget is {limits.budget_tokens:,}"
    else:
        return None
    return Obstacle(
        Code.BUDGET_SPENT,
        message=f"The attempts of the last 24 hours {used}.",
        remedy="Wait until they are a day old, or raise the budget.",
    )
