"""Keeping an answer small, and saying what was left out of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any

from workseal.client import Client, Item, Page, Refused
from workseal.render.words import counted
from workseal.render.work import item_lines
from workseal.text.quoting import harmless, own_lines, quoted

Lines = Iterator[str]

MAX_ROWS = 50
MAX_TEXT = 14_000
_MAX_ROW_LENGTH = 180

SAME_PARTY_HINT = (
    "All sessions and sub-agents of {name} are one party, and can't review each other's work."
    " Leave that to a reviewer, and take other work."
)


class Effect(Enum):
    """The most that a tool can do, which its annotations tell the client."""

    READS = auto()
    ADDS = auto()
    OVERWRITES = auto()  # It can replace, remove or cancel something.


Tools = dict[Callable[..., Lines], Effect]


def as_text(lines: Iterable[str]) -> str:
    return "\n".join(map(harmless, lines))


def row(line: str) -> str:
    """Escape a line, and cut it to the length of a row."""
    line = harmless(line)  # Escape before cutting, since escapes make a line longer.
    return line if len(line) <= _MAX_ROW_LENGTH else f"{line[:_MAX_ROW_LENGTH]}… (cut)"


def first_rows(lines: Sequence[str], for_more: str) -> Lines:
    """Yield the first lines as rows. If there are more, say how to get them."""
    yield from map(row, lines[:MAX_ROWS])
    if len(lines) > MAX_ROWS:
        yield f"Cut: {len(lines) - MAX_ROWS:,} more lines. {for_more}"


def item_rows(items: Sequence[Item]) -> Lines:
    return map(row, item_lines(items))


def excerpt(text: str, length: int, for_more: str) -> Lines:
    """Quote the start of a text. If that cuts it, say how to get the rest."""
    yield from quoted(text[:length])
    if len(text) > length:
        yield f"Cut: {len(text) - length:,} more characters. {for_more}"


def page_summary(page: Page[Any], noun: str) -> Lines:
    yield f"Showing {len(page.nodes)} of {counted(page.total_count or 0, noun)}."
    if page.withheld_count:
        yield f"{page.withheld_count:,} more withheld, as unverified."
    if page.has_next_page:
        yield f"More: after={page.end_cursor}"


def briefing_lines(client: Client, item_id: str, max_tokens: int | None = None) -> list[str]:
    """Return an item's briefing, or why there is none.

    It raises no refusal, because it follows a claim, which would then seem to have failed.
    """
    try:
        return own_lines(client.briefing(item_id, max_tokens=max_tokens).text)
    except Refused as refused:
        is_too_small = refused.code == "BUDGET_TOO_SMALL"
        remedy = " Call get_context with a larger max_tokens." if is_too_small else ""
        return [f"No briefing for {item_id}: {refused}{remedy}"]
