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
from workseal.text.times import parse_time


def choice(enum: Any) -> click.Choice[str]:
    """Accept any value of one of the API's enums, in any letter case."""
    return click.Choice(get_args(enum), case_sensitive=False)


def time(value: str) -> datetime:
    """Parse a time that usually lies ahead, so that `12h` means twelve hours from now."""
    return parse_time(value, is_past=False)


def past_time(value: str) -> datetime:
    """Parse a time that usually lies behind, so that `12h` means twelve hours ago."""
    return parse_time(value, is_past=True)


def end_time(value: str) -> datetime:
    """Parse the time when something ends. A day, by its date or its name, means its end."""
    when = time(value)
    with suppress(ValueError, OverflowError):
        if not re.fullmatch(r"\D*(day|tomorrow)\s*", value, re.IGNORECASE):
            date.fromisoformat(value.strip())  # It raises unless it is a date alone.
        return time(str(when.date() + timedelta(days=1)))
    return when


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


class _Priority(click.IntRange):
    """It takes `P1`, as it is printed, for 1."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number: Any = str(value).strip().lstrip("pP") or value
        return super().convert(number, param, ctx)


PRIORITY = _Priority(0, 4)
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
