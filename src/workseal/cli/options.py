"""Options and argument types that several commands share."""

import json
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, get_args

import click

from workseal.cli.invocation import Function, stacked
from workseal.cli.texts import line_of, text_of
from workseal.client import ItemFilter
from workseal.client.enums import MergeStatus, Role, Trust
from workseal.client.pages import TrustedPaging
from workseal.render.words import split_names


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


def seq_or_time(value: str) -> int | datetime:
    """Parse an event's number if the value is only digits, and otherwise a time."""
    return SEQ.convert(int(value), None, None) if value.isdecimal() else time(value)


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


def names_option(*flags: str, **attributes: Any) -> Callable[[Function], Function]:
    """An option that takes several names: repeated, or with commas between them."""

    def names(value: str) -> list[str]:
        if not (found := split_names([line_of(value)])):
            raise ValueError("It names nothing.")
        return found

    def joined(_ctx: click.Context, _option: click.Parameter, lists: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for found in lists for name in found))

    return click.option(*flags, type=names, multiple=True, callback=joined, **attributes)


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


_ANY = "Repeat it to match any of them."

filter_options = stacked(
    click.option(
        "--role", "roles", type=choice(Role), multiple=True, help=f"Only in this role. {_ANY}"
    ),
    names_option("--type", "types", help=f"Only of this type. {_ANY}"),
    names_option("--tag", "tags", help=f"Only with this tag. {_ANY}"),
    click.option(
        "-p",
        "--priority",
        "priorities",
        type=PRIORITY,
        multiple=True,
        help=f"Only at this priority. {_ANY}",
    ),
    click.option(
        "--max-complexity", type=COMPLEXITY, help="Only with a complexity of at most this."
    ),
    click.option("--under", metavar="ID", help="Only below this item."),
    click.option(
        "--merge",
        type=choice(MergeStatus),
        multiple=True,
        help=f"Only with this merge status. {_ANY}",
    ),
)


def item_filter(options: dict[str, Any]) -> ItemFilter | None:
    """Build a filter from the values of `filter_options`, or return None if none was given."""
    chosen = ItemFilter(
        roles=options["roles"] or None,
        types=options["types"] or None,
        tags=options["tags"] or None,
        priorities=options["priorities"] or None,
        complexity_max=options["max_complexity"],
        under=options["under"],
        merge_statuses=options["merge"] or None,
    )
    return chosen if any(value is not None for value in chosen.values()) else None
