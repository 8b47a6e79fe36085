"""`create`, `update`, `close` and `reopen`."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import Any, cast

import click

from workseal.cli import options
from workseal.cli.beads.dependencies import dependency_of
from workseal.cli.filters import Status
from workseal.cli.invocation import Invocation, stacked, with_invocation
from workseal.cli.items import given_only
from workseal.cli.lookups import existing_item
from workseal.cli.moves import make_moves
from workseal.cli.options import choices_option, names_option
from workseal.cli.reasons import if_held_back
from workseal.cli.search import mention_duplicates
from workseal.cli.texts import LONG_TEXT, TEXT_FILE, read_text
from workseal.client import Client, Item, Move, NewDependency, NewItem
from workseal.client.enums import UNFINISHED, Role, Trigger
from workseal.render.work import item_lines, moved_lines
from workseal.text.beads import says_dropped

_NEW = "the new item"  # The new item's ref. It has spaces, so it can't clash with an id.
# Beads' options that become notes, each with the key that an import also uses.
_NOTE_KEYS = {"design": "design", "acceptance": "acceptance_criteria", "notes": "notes"}
# The move that gives an item each status, by its role. A role that is not listed needs no move.
_TRIGGERS: dict[Status, dict[Role, Trigger]] = {
    "OPEN": {"BLOCKED": "RESUME", "TERMINAL": "REOPEN", "REVIEW": "RETURN"},
    "IN_PROGRESS": {"BLOCKED": "RESUME", "TERMINAL": "REOPEN", "REVIEW": "RETURN"},
    "BLOCKED": dict.fromkeys(("QUEUE", "WORK", "REVIEW", "TERMINAL"), "BLOCK"),
    "DEFERRED": dict.fromkeys(("QUEUE", "WORK", "REVIEW", "TERMINAL"), "BLOCK"),
    "CLOSED": dict.fromkeys(UNFINISHED, "COMPLETE"),
}


def _deferral(value: str) -> datetime:
    if re.fullmatch(r"[+-]?[0-9]+m", value.strip()):
        raise ValueError(f"{value} is months to Beads and minutes here. Give it in min, d or w.")
    return options.time(value)


_field_options = stacked(
    click.option("--title"),
    click.option("-d", "--description", type=LONG_TEXT, help="What is to be done."),
    click.option("--body-file", type=TEXT_FILE, help="Take the description from this file."),
    click.option("-t", "--type", help="Its type, which decides the notes that it needs."),
    click.option("-p", "--priority", type=options.PRIORITY, help="P0 is the most urgent."),
    click.option("--parent", "parent_id", metavar="ID", help="The item that it is part of."),
    click.option("--defer", "not_before", type=_deferral, metavar="TIME", help="Not before then."),
    click.option("-a", "--assignee", help="Kept in its metadata. Only a claim reserves an item."),
    click.option(
        "--external-ref", "--link", "links", metavar="URL", multiple=True, help="Add this link."
    ),
    *(
        click.option(f"--{name}", type=LONG_TEXT, help=f"Write the note {key}.")
        for name, key in _NOTE_KEYS.items()
    ),
)
_reason_option = click.option("-r", "--reason", "-m", help="Why. It is kept in the log.")


def _taken_apart(fields: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the item's own fields, and its notes by key."""
    given = given_only(fields)
    if file := given.pop("body_file", None):
        if "description" in given:
            raise click.UsageError("Give either --description or --body-file.")
        given["description"] = read_text(file)
    if "assignee" in given:
        given["metadata"] = {"assignee": given.pop("assignee")}
    notes = {key: given.pop(name) for name, key in _NOTE_KEYS.items() if name in given}
    return given, notes


@click.command()
@click.argument("words", metavar="[TITLE]", required=False)
@_field_options
@names_option("-l", "--labels", "--label", "--tag", "tags", help="Its tags, with commas.")
@names_option("--deps", metavar="[TYPE:]ID", help="What it waits for, or discovered-from:ID.")
@names_option("--blocked-by", metavar="ID", help="An item that must finish first.")
@click.option("--id", metavar="ID", help="Your own id for it.")
@click.option("--silent", is_flag=True, help="Print only its id.")
@with_invocation
def create(
    call: Invocation, /, words: str | None, deps: tuple[str, ...], silent: bool, **fields: Any
) -> None:
    """Create an item, as `add` does."""
    if (words is None) == (fields["title"] is None):
        raise click.UsageError("Give its title once, as TITLE or as --title.")
    given, notes = _taken_apart(fields | {"title": fields["title"] or words})
    given |= {"ref": _NEW, "notes": [{"key": key, "body": body} for key, body in notes.items()]}
    dependencies = list(_dependencies(deps, given))
    client = call.author_client()
    [item] = client.create_items([cast(NewItem, given)], dependencies)
    lines = [item.id] if silent else chain(item_lines([item]), if_held_back(client, item))
    call.answer(item, lines)
    if not silent:
        mention_duplicates(call, client, item)


def _dependencies(deps: tuple[str, ...], item: dict[str, Any]) -> Iterator[NewDependency]:
    """Yield the dependencies that `--deps` names. A parent is set in `item` instead."""
    for each in deps:
        kind, _, other = each.partition(":") if ":" in each else ("blocked-by", "", each)
        if kind == "blocks":
            raise click.UsageError(
                f"--deps {each} can be read either way. If the new item waits for {other}, write"
                f" --deps {other}. If {other} waits for it, use `workseal dep add` afterwards."
            )
        if kind != "parent-child":
            yield dependency_of(_NEW, other, kind)
        elif item.setdefault("parent_id", other) != other:
            raise click.UsageError("An item has one parent, and this gives it two.")


@click.command()
@click.argument("item_ids", metavar="ID...", nargs=-1, required=True)
@choices_option("-s", "--status", "statuses", enum=Status, help="Make the move that leads there.")
@click.option("--claim", is_flag=True, help="Claim it, as --status in_progress does.")
@_field_options
@names_option("--add-label", "add_tags", help="Add this tag.")
@names_option("--remove-label", "remove_tags", help="Remove this tag.")
@names_option("--set-labels", "tags", help="Give it these tags and no others.")
@click.option("--append-notes", type=LONG_TEXT, help="Write a comment.")
@_reason_option
@with_invocation
def update(
    call: Invocation,
    /,
    item_ids: tuple[str, ...],
    statuses: tuple[Status, ...],
    claim: bool,
    append_notes: str | None,
    reason: str | None,
    **fields: Any,
) -> None:
    """Edit items, write their notes, and change their status, in that order.

    If a step is refused, those before it stand.
    """
    wanted = {*statuses, *(["IN_PROGRESS"] if claim else ())}
    patch, notes = _taken_apart(fields)
    patch = {f"add_{k}" if k in ("links", "metadata") else k: v for k, v in patch.items()}
    if len(wanted) > 1 or not (wanted or patch or notes or append_notes):
        raise click.UsageError("Name a field to change, or one --status.")
    if "" in (*notes.values(), patch.get("description")):  # As "$(command)" gives if it fails.
        raise click.UsageError("A text is empty, and would blank the one that is there.")
    client, items, lines = call.named_client(), [], list[str]()
    for item_id in item_ids:
        if patch:
            client.update_item(item_id, **patch)
            call.progress(f"Edited {item_id}.")
        for key, body in (*notes.items(), *([(None, append_notes)] if append_notes else ())):
            client.write_note(item_id, body, key=key)
            call.progress(f"Wrote a note on {item_id}.")
        for status in wanted:
            lines += _change_status(
                client, existing_item(client, item_id), cast(Status, status), reason
            )
        items.append(existing_item(client, item_id))
    held_back = (line for item in items for line in if_held_back(client, item))
    call.answer(items, chain(item_lines(items), lines, held_back))


def _change_status(client: Client, item: Item, status: Status, reason: str | None) -> list[str]:
    """Give an item a status, and return the lines about cascades and newly ready items."""
    lines: list[str] = []
    if trigger := _TRIGGERS[status].get(item.role):
        trigger = _closing(reason) if trigger == "COMPLETE" else trigger
        lines += list(moved_lines([client.advance(item.id, trigger, summary=reason)]))[1:]
    if status == "IN_PROGRESS":
        client.claim_item(item.id)
    elif status == "OPEN" and client.details(item.id, first=1).claim:
        client.release_claim(item.id)
    return lines


def _closing(reason: str | None) -> Trigger:
    """Beads closes dropped work as it does finished work. Here the reason tells them apart."""
    return "CANCEL" if reason and says_dropped(reason) else "COMPLETE"


@click.command()
@click.argument("item_ids", metavar="ID...", nargs=-1, required=True)
@_reason_option
@with_invocation
def close(call: Invocation, item_ids: tuple[str, ...], reason: str | None) -> None:
    """Complete items, as `done` does. A reason such as "duplicate" or "won't fix" cancels them."""
    make_moves(call, [Move(item_id, _closing(reason), reason) for item_id in item_ids], None)


@click.command()
@click.argument("item_ids", metavar="ID...", nargs=-1, required=True)
@_reason_option
@with_invocation
def reopen(call: Invocation, item_ids: tuple[str, ...], reason: str | None) -> None:
    """Put finished items back in the queue. It needs MAINTAIN."""
    make_moves(call, [Move(item_id, "REOPEN", reason) for item_id in item_ids], None)
