"""Options and argument types that several commands share."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

import click

from workseal.cli.invocation import stacked
from workseal.cli.output import Failure
from workseal.client import ItemFilter
from workseal.client.enums import MergeStatus, Role, Trust
from workseal.client.pages import TrustedPaging
from workseal.importers import text
from workseal.importers.errors import UnreadableFile

_MAX_FILE_BYTES = 8 * 2**20  # More than any request but an import may hold.


def choice(enum: Any) -> click.Choice[str]:
    """One of an enum of the API's, in any letter case."""
    return click.Choice(get_args(enum), case_sensitive=False)


def time(value: str) -> datetime:
    """In the local zone, unless it has an offset."""
    try:
        return datetime.fromisoformat(value).astimezone()
    except (ValueError, OverflowError):
        raise ValueError(f"{value!r} is not a time such as 2026-01-31T09:30Z.") from None


def seq_or_time(value: str) -> int | datetime:
    """Digits alone are an event's number."""
    return SEQ.convert(int(value), None, None) if value.isdecimal() else time(value)


def json_value(value: str) -> Any:
    try:
        parsed = json.loads(value)
        json.dumps(parsed, allow_nan=False)  # Python reads NaN and Infinity, which aren't JSON.
    except (ValueError, RecursionError) as error:
        raise ValueError(f"It is not JSON: {error}.") from None
    return parsed


def json_object(value: str) -> dict[str, Any] | None:
    if not isinstance(parsed := json_value(value), dict | None):
        raise ValueError("It must be a JSON object.")
    return parsed


def text_of(argument: str) -> str:
    """The argument itself, or standard input for `-`."""
    return read_text("-") if argument == "-" else argument


def read_text(name: str) -> str:
    """A file's text, or that of standard input for `-`."""
    try:
        if name == "-" and sys.stdin is None:
            raise UnreadableFile("standard input is closed")
        with click.open_file(name, "rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise UnreadableFile("it is larger than a request may be")
        content = text.decode(data)
        if text.has_undecoded_bytes(content):
            raise UnreadableFile("it is not valid UTF-8")
    except OSError as error:
        raise Failure(f"{name} can't be read: {error.strerror}.") from None
    except UnreadableFile as error:
        raise Failure(f"{name} can't be read: {error}.") from None
    return content


PRIORITY = click.IntRange(0, 4)
COMPLEXITY = click.IntRange(1, 10)
SEQ = click.IntRange(0, 2**53 - 1)

reason_option = click.option("--reason", required=True, help="Why. It is kept in the log.")

version_option = click.option(
    "--if-version", type=int, help="Refuse if it has changed since this version."
)

data_option = click.option(
    "--data", type=click.Path(path_type=Path), help="As given to `serve`.  [default: the same]"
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
    """From the values of `paging_options`."""
    return TrustedPaging(
        first=options["first"], after=options["after"], trust=options["trust"], count_withheld=True
    )


filter_options = stacked(
    click.option("--role", "roles", type=choice(Role), multiple=True, help="Only in this role."),
    click.option("--type", "types", multiple=True, help="Only of this type."),
    click.option("--tag", "tags", multiple=True, help="Only with this tag."),
    click.option(
        "-p",
        "--priority",
        "priorities",
        type=PRIORITY,
        multiple=True,
        help="Only at this priority.",
    ),
    click.option("--max-complexity", type=COMPLEXITY, help="Only if rated, and at most this."),
    click.option("--under", metavar="ID", help="Only below this item."),
    click.option(
        "--merge", type=choice(MergeStatus), multiple=True, help="Only with this merge status."
    ),
)


def item_filter(options: dict[str, Any]) -> ItemFilter | None:
    """From the values of `filter_options`. Repeating one widens it."""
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
