"""The options that narrow a list of items, and the filter that they make."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal, cast

import click

from workseal.cli.invocation import Function, stacked
from workseal.cli.options import (
    COMPLEXITY,
    PRIORITY,
    choice,
    choices_option,
    json_object,
    names_option,
    parse_json,
    past_time,
)
from workseal.client import ItemFilter
from workseal.client.enums import MergeStatus, Outcome, Role
from workseal.client.wire import api_input

Status = Literal["OPEN", "IN_PROGRESS", "BLOCKED", "DEFERRED", "CLOSED"]  # Beads'.

_ROLES: dict[Status, tuple[Role, ...]] = {
    "OPEN": ("QUEUE",),
    "IN_PROGRESS": ("WORK", "REVIEW"),
    "BLOCKED": ("BLOCKED",),
    "DEFERRED": ("BLOCKED",),
    "CLOSED": ("TERMINAL",),
}
_ANY = "Repeat it to match any of them."


def _any_of(*flags: str, type: Any, only: str) -> Callable[[Function], Function]:
    return click.option(*flags, type=type, multiple=True, help=f"Only {only}. {_ANY}")


def _time(flag: str, only: str) -> Callable[[Function], Function]:
    return click.option(flag, type=past_time, metavar="TIME", help=f"Only {only}.")


filter_options = stacked(
    _any_of("--role", "roles", type=choice(Role), only="in this role"),
    _any_of("--outcome", "outcomes", type=choice(Outcome), only="finished in this way"),
    names_option("-t", "--type", "types", help=f"Only of this type. {_ANY}"),
    names_option("--tag", "tags", help=f"Only with this tag. {_ANY}"),
    click.option(
        "--link", "links", metavar="URL", multiple=True, help=f"Only with this link. {_ANY}"
    ),
    _any_of("-p", "--priority", "priorities", type=PRIORITY, only="at this priority"),
    click.option(
        "--max-complexity", type=COMPLEXITY, help="Only with a complexity of at most this."
    ),
    click.option("--under", metavar="ID", help="Only below this item."),
    click.option("--top-level", is_flag=True, help="Only with no parent."),
    _any_of("--merge", type=choice(MergeStatus), only="with this merge status"),
    click.option(
        "--metadata",
        metavar="KEY[=VALUE]",
        multiple=True,
        help="Only with this in its metadata. Give a key several values to match any of them.",
    ),
    click.option("--created-by", metavar="ACTOR", help="Only created or imported by this actor."),
    click.option("--worked-by", metavar="ACTOR", help="Only worked on by this actor."),
    # Beads' names for these.
    choices_option("-s", "--status", enum=Status, hidden=True),
    names_option("-l", "--label", "labels", hidden=True),
    click.option("-a", "--assignee", hidden=True),
    click.option("--parent", hidden=True),
    _time("--created-since", "created from then on: such as 2026-01-31, monday or 7d"),
    _time("--created-before", "created before then"),
    _time("--finished-since", "finished from then on"),
    _time("--finished-before", "finished before then"),
    click.option(
        "--filter",
        type=json_object,
        metavar="JSON",
        help='Only passing this ItemFilter of the API, such as {"not": {"tags": ["ui"]}}.',
    ),
)


def item_filter(options: dict[str, Any]) -> ItemFilter | None:
    """Build a filter from the values of `filter_options`, or return None if none was given."""
    named = ItemFilter(
        roles=options["roles"] or None,
        outcomes=options["outcomes"] or None,
        types=options["types"] or None,
        tags=options["tags"] or None,
        links=options["links"] or None,
        parent_id=options["parent"],
        priorities=options["priorities"] or None,
        complexity_max=options["max_complexity"],
        under=options["under"],
        top_level=options["top_level"] or None,
        merge_statuses=options["merge"] or None,
        created_by=options["created_by"],
        worked_by=options["worked_by"],
        created_since=options["created_since"],
        created_before=options["created_before"],
        finished_since=options["finished_since"],
        finished_before=options["finished_before"],
        and_=[*_metadata_filters(options["metadata"]), *_beads_filters(options)] or None,
    )
    chosen = {name: value for name, value in api_input(named).items() if value is not None}
    # Merge in --filter. Each field stays at the top level, unless an option has set it there.
    for name, value in api_input(options["filter"] or {}).items():
        if name in chosen:
            chosen["and"] = [*chosen.get("and", ()), {name: value}]
        elif name == "and":
            chosen["and"] = [{name: value}]
        else:
            chosen[name] = value
    return cast(ItemFilter, chosen) or None


def speaks_of_finishing(options: dict[str, Any]) -> bool:
    """Whether any given option already decides if finished items are listed."""
    names = ("roles", "status", "outcomes", "finished_since", "finished_before", "merge", "filter")
    return any(options[name] for name in names)


def _beads_filters(options: dict[str, Any]) -> Iterator[ItemFilter]:
    """In Beads, an item must have every label, and an assignee is only a name."""
    if options["status"]:
        yield {"roles": [role for status in options["status"] for role in _ROLES[status]]}
    for label in options["labels"]:
        yield {"tags": [label]}
    if options["assignee"]:
        yield {"metadata": {"key": "assignee", "equals": options["assignee"]}}


def _metadata_filters(pairs: tuple[str, ...]) -> Iterator[ItemFilter]:
    """Yield a filter for each key, which any of that key's values passes."""
    by_key: dict[str, list[ItemFilter]] = defaultdict(list)
    for pair in pairs:
        key, has_value, text = pair.partition("=")
        if not key:
            raise click.UsageError(f"--metadata takes KEY or KEY=VALUE, and {pair!r} has no key.")
        if has_value:
            by_key[key] += ({"metadata": {"key": key, "equals": v}} for v in _meanings(text))
        else:
            by_key[key].append({"metadata": {"key": key}})
    return ({"or_": choices} for choices in by_key.values())


def _meanings(text: str) -> Iterator[Any]:
    """A command line has no types, so `3` matches both the number and the text."""
    yield text
    with suppress(ValueError):
        value = parse_json(text)
        # The server compares no object, and stores a larger number only as text.
        if not (isinstance(value, dict) or (isinstance(value, int) and abs(value) >= 2**63)):
            yield value
