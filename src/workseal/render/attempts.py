"""Attempts, what they cost, and what needs a person."""

from collections.abc import Iterator

from workseal.client import Attempt, Need, Spending
from workseal.render.words import counted, timestamp
from workseal.text.quoting import QUOTE, quoted


def need_lines(need: Need) -> Iterator[str]:
    yield need.message
    if need.title is not None:
        yield f"  title {QUOTE}{need.title}"
    if need.text:
        yield from (f"  {line}" for line in quoted(need.text))
    yield f"  {need.command}"


def attempt_line(attempt: Attempt) -> str:
    role = "review" if attempt.role == "REVIEWER" else "attempt"
    tokens = attempt.input_tokens + attempt.output_tokens
    parts = [
        f"{role} {attempt.number} by {attempt.agent_name} ({attempt.id})",
        f"began {timestamp(attempt.started_at)}",
        (attempt.outcome or "open").lower().replace("_", " "),
        None if attempt.is_counted else "not counted",
        counted(tokens, "token") if tokens else None,
        None if attempt.cost_usd is None else dollars(attempt.cost_usd),
    ]
    detail = " ".join((attempt.detail or "").split())[:200]
    return ", ".join(filter(None, parts)) + (f"  {QUOTE}{detail}" if detail else "")


def spending_phrase(spent: Spending) -> str:
    """Sum up the spending, and say how many attempts reported no cost."""
    if not spent.attempts:
        return "no attempts"
    tokens = counted(spent.input_tokens + spent.output_tokens, "token")
    if spent.unpriced_attempts == spent.attempts:
        cost = "no cost reported"
    elif spent.unpriced_attempts:
        cost = f"{dollars(spent.cost_usd)}, and no cost reported for {spent.unpriced_attempts:,}"
    else:
        cost = dollars(spent.cost_usd)
    return f"{counted(spent.attempts, 'attempt')}, {tokens}, {cost}"


def dollars(amount: float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"
