"""Options and argument types that several commands share."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, get_args

import click

from workseal.cli.invocation import Function, stacked
from workseal.cli.texts import line_of, text_of
from workseal.client.enums import LogOrder, Trust
from workseal.client.pages import TrustedPaging
from workseal.render.words import enum_word, split_names

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_AGE = r"([0-9]+) ?(min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?"
_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def choice(enum: Any) -> click.Choice[str]:
    """Accept any value of one of the API's enums, in any letter case."""
    return click.Choice(get_args(enum), case_sensitive=False)


def time(value: str) -> datetime:
    """Parse a time. It is in the local zone, unless it has an offset."""
    try:
        return datetime.fromisoformat(value).astimezone()
    except (ValueError, OverflowError):
        raise ValueError(f"{value!r} is not a time such as 2026-01-31T09:30Z.") from None


def end_time(value: str) -> datetime:
    """Parse the time when something ends. A date alone means the end of that day."""
    try:
        day = date.fromisoformat(value) + timedelta(days=1)
    except (ValueError, OverflowError):
        return time(value)
    return time(day.isoformat())


def past_time(value: str) -> datetime:
    """Parse a time as `time` does, or one such as `today`, `monday`, `7d` or `3 hours ago`."""
    words, now = value.strip().lower(), datetime.now().astimezone()
    days_back = {"today": 0, "yesterday": 1}
    for number, day in enumerate(_WEEKDAYS):
        days_back[day] = days_back[f"last {day}"] = (now.weekday() - number) % 7 or 7
    with suppress(ValueError, OverflowError):
        if words in days_back:
            return time((now.date() - timedelta(days_back[words])).isoformat())
        if age := re.fullmatch(_AGE, words):
            return now - timedelta(seconds=int(age[1]) * _SECONDS[age[2][0]])
        return time(value)
    raise ValueError(f"{value!r} is not a time such as 2026-01-31T09:30Z, yesterday, monday or 7d.")


def seq_or_time(value: str) -> int | datetime:
    """Parse an event's number if the value is only digits, and otherwise a time."""
    return SEQ.convert(int(value), None, None) if value.isdecimal() else past_time(value)


def parse_json(text: str) -> Any:
    try:
        parsed = json.loads(text)
        json.dumps(parsed, allow_nan=False)  # Python reads NaN and Infinity, which aren't JSON.
    except (ValueError, RecursionError) as error:
        raise ValueError(f"It is not JSON: {error}.") from None
    return parsed


def json_value(value: str) -> Any:
    return parse_json(text_of(value))


def json_object(value: str) -> dict[str, Any] | None:
    if not isinstance(parsed := json_value(value), dict | None):
        raise ValueError("It must be a JSON object.")
    return parsed


def names_option(
    *flags: str, convert: Callable[[str], str] = str, **attributes: Any
) -> Callable[[Function], Function]:
    """An option that takes several names: repeated, or with commas between them."""

    def names(value: str) -> list[str]:
        if not (found := split_names([line_of(value)])):
            raise ValueError("It names nothing.")
        return [convert(name) for name in found]

    def joined(_ctx: click.Context, _option: click.Parameter, lists: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for found in lists for name in found))

    return click.option(*flags, type=names, multiple=True, callback=joined, **attributes)


def choices_option(*flags: str, enum: Any, **attributes: Any) -> Callable[[Function], Function]:
    """Like `names_option`, for the values of one of the API's enums, such as `created-by`."""
    values = {enum_word(value): value for value in get_args(enum)}

    def convert(name: str) -> str:
        if enum_word(name) not in values:
            raise ValueError(f"{name!r} is not one of {', '.join(values)}.")
        return str(values[enum_word(name)])

    return names_option(*flags, convert=convert, metavar=f"[{'|'.join(values)}]", **attributes)


def refuse_clearing_and_setting(cleared: Iterable[str], given: Iterable[str]) -> None:
    if not set(cleared).isdisjoint(given):
        raise click.UsageError("Either --clear a field or give it a value, not both.")


PRIORITY = click.IntRange(0, 4)
COMPLEXITY = click.IntRange(1, 10)
SEQ = click.IntRange(0, 2**53 - 1)

reason_option = click.option("--reason", required=True, help="Why. It is kept in the log.")

version_option = click.option(
    "--if-version", type=int, help="Refuse if it has changed since this version."
)

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    help="The server's data folder.  [default: data, in WORKSEAL_HOME]",
)

trust_option = click.option(
    "--trust",
    type=choice(Trust),
    help="`any` also shows text that is unproven, withdrawn or rejected.",
)

log_order_option = click.option(
    "--order", type=choice(LogOrder), default="OLDEST", show_default=True, help="Which come first."
)

page_options = stacked(
    click.option(
        "-n",
        "--limit",
        "first",
        type=click.IntRange(1, 500),
        default=20,
        help="At most this many.",
        show_default=True,
    ),
    click.option("--after", metavar="CURSOR", help="Go on from an earlier page."),
)
paging_options = stacked(page_options, trust_option)


def paging(options: dict[str, Any]) -> TrustedPaging:
    """Build the client's paging from the values of `paging_options`."""
    return TrustedPaging(
        first=options["first"], after=options["after"], trust=options["trust"], count_withheld=True
    )
