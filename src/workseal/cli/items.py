"""`add`, `edit`, `delete` and `undelete`."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import click

from workseal.cli import options
from workseal.cli.invocation import Function, Invocation, stacked, with_invocation
from workseal.cli.options import json_value, names_option
from workseal.cli.progress import showing_progress
from workseal.cli.reasons import if_held_back
from workseal.cli.search import mention_duplicates
from workseal.cli.texts import LONG_TEXT
from workseal.client import Deletion
from workseal.refusals import listed
from workseal.render.words import split_paths
from workseal.render.work import item_lines

_field_options = stacked(
    click.option("--summary", help="A few sentences on it."),
    click.option("-d", "--description", type=LONG_TEXT, help="What is to be done."),
    click.option("-t", "--type", help="Its type, which decides the notes that it needs."),
    click.option("-p", "--priority", type=options.PRIORITY, help="0 is the most urgent."),
    click.option("--complexity", type=options.COMPLEXITY, help="1 is the simplest."),
    click.option("--parent", "parent_id", metavar="ID", help="The item that it is part of."),
    click.option("--not-before", type=options.time, metavar="TIME", help="Defer it until then."),
)

_LINK = "A URL or an outside id, such as that of its pull request."
_PATH = "A file, folder or glob that it will change, from the repository's top."
# Each choice of `edit --clear`, and the client's name for that field.
_CLEARABLE = {
    "summary": "summary",
    "description": "description",
    "type": "type",
    "complexity": "complexity",
    "traits": "traits",
    "tags": "tags",
    "parent": "parent_id",
    "not-before": "not_before",
    "metadata": "metadata",
    "links": "links",
    "paths": "paths",
}

_MOST_NAMED = 50


def _paths_option(flag: str, name: str, help: str) -> Callable[[Function], Function]:
    def split(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(split_paths(values))

    return click.option(flag, name, metavar="PATH", multiple=True, callback=split, help=help)


def _metadata_keys(value: str) -> dict[str, Any]:
    if not isinstance(parsed := json_value(value), dict):
        raise ValueError("Only a JSON object can be added. --replace-metadata takes any JSON.")
    return parsed


def _replacement(value: str) -> Any:
    if (parsed := json_value(value)) is None:
        raise ValueError("To leave it with none, use --clear metadata.")
    return parsed


@click.command()
@click.argument("title")
@_field_options
@names_option("--trait", "traits", help="Adds notes or resources. Repeat it, or use commas.")
@names_option("--tag", "tags", help="Repeat it, or use commas.")
@click.option("--link", "links", metavar="URL", multiple=True, help=f"{_LINK} May be repeated.")
@_paths_option("--path", "paths", f"{_PATH} Repeat it, or use commas.")
@click.option("--metadata", type=json_value, metavar="JSON", help="Any other data.")
@names_option("--blocked-by", metavar="ID", help="An item that must finish first. May be repeated.")
@click.option("--id", metavar="ID", help="Your own id for it.")
@click.option("--note", "notes", metavar="KEY BODY", nargs=2, multiple=True, help="Add a note.")
@with_invocation
def add(call: Invocation, /, title: str, **fields: Any) -> None:
    """Create an item."""
    fields["notes"] = tuple({"key": key, "body": body} for key, body in fields["notes"])
    client = call.author_client()
    item = client.create_item(title, **given_only(fields))
    call.answer(item, chain(item_lines([item]), if_held_back(client, item)))
    mention_duplicates(call, client, item)


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--title")
@_field_options
@names_option("--tag", "add_tags", help="Add this tag. Repeat it, or use commas.")
@names_option("--remove-tag", "remove_tags", help="Remove this tag.")
@names_option("--replace-tags", "tags", help="Give it these tags and no others.")
@names_option("--trait", "add_traits", help="Add this trait. Repeat it, or use commas.")
@names_option("--remove-trait", "remove_traits", help="Remove this trait.")
@names_option("--replace-traits", "traits", help="Give it these traits and no others.")
@click.option("--link", "add_links", metavar="URL", multiple=True, help=f"Add this. {_LINK}")
@click.option(
    "--remove-link", "remove_links", metavar="URL", multiple=True, help="Remove this one."
)
@_paths_option("--path", "add_paths", f"Add this. {_PATH}")
@_paths_option("--remove-path", "remove_paths", "Remove this one.")
@click.option(
    "--metadata",
    "add_metadata",
    type=_metadata_keys,
    metavar="JSON",
    help="Add these keys, at any depth.",
)
@click.option("--remove-metadata", metavar="KEY", multiple=True, help="Remove this top-level key.")
@click.option(
    "--replace-metadata",
    "metadata",
    type=_replacement,
    metavar="JSON",
    help="Give it this metadata and no other.",
)
@click.option("--clear", type=click.Choice(_CLEARABLE), multiple=True, help="Empty this field.")
@options.version_option
@with_invocation
def edit(
    call: Invocation, /, item_id: str, clear: tuple[str, ...], if_version: int | None, **fields: Any
) -> None:
    """Change an item's fields.

    Lists and metadata are first cleared or replaced, then removed from, and then added to.
    """
    for name in ("description", "summary"):
        if fields.get(name) == "":  # What "$(command)" gives when the command fails.
            raise click.UsageError(f"--{name} is empty. To remove the text, use --clear {name}.")
    cleared: dict[str, Any] = {_CLEARABLE[name]: None for name in clear}
    options.refuse_clearing_and_setting(cleared, given := given_only(fields))
    patch = cleared | given
    if not patch:
        raise click.UsageError("Name a field to change, such as --title.")
    client = call.named_client()
    item = client.update_item(item_id, if_version=if_version, **patch)
    call.answer(item, chain(item_lines([item]), if_held_back(client, item)))


def given_only(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, ())}


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--recursive", is_flag=True, help="Also delete everything below it.")
@with_invocation
def delete(call: Invocation, item_id: str, recursive: bool) -> None:
    """Hide an item from every read, until `undelete`."""
    with showing_progress(client := call.named_client(), "DELETION", "Deleting"):
        done = client.delete_items([item_id], recursive=recursive)
    value = {"deleted": done.ids, "endedClaims": done.ended_claims, "unblocked": done.unblocked}
    call.answer(value, _deleted(done))


@click.command()
@click.argument("item_id", metavar="ID")
@with_invocation
def undelete(call: Invocation, item_id: str) -> None:
    """Bring back a deleted item, and all that was deleted with it."""
    with showing_progress(client := call.named_client(), "UNDELETION", "Undeleting"):
        done = client.undelete_item(item_id)
    left_out = (f"Not restored: {why}." for why in done.not_restored)
    call.answer(done, [f"Undeleted {listed(done.ids, _MOST_NAMED)}.", *left_out])


def _deleted(done: Deletion) -> Iterator[str]:
    yield f"Deleted {listed(done.ids, _MOST_NAMED)}."
    for claim in done.ended_claims:
        yield f"Ended the claim of {claim.actor.name} on {claim.item_id}."
    if done.unblocked:
        yield "Now ready:"
        yield from item_lines(done.unblocked, indent="  ")
    yield f"To undo this: workseal undelete {done.ids[0]}"
