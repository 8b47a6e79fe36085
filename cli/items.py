"""`add`, `edit` and `delete`."""

from typing import Any

import click

from workseal.cli import options, views
from workseal.cli.invocation import Invocation, invoked, stacked

_field_options = stacked(
    click.option("--summary", help="A few sentences on it."),
    click.option("-d", "--description", help="What is to be done."),
    click.option("--type", help="Chooses the notes that it needs."),
    click.option("-p", "--priority", type=options.PRIORITY, help="0 is the most urgent."),
    click.option("--complexity", type=options.COMPLEXITY, help="1 is the simplest."),
    click.option("--trait", "traits", multiple=True, help="Adds notes or resources. Repeatable."),
    click.option("--tag", "tags", multiple=True, help="May be repeated."),
    click.option("--parent", "parent_id", metavar="ID", help="The item that it is part of."),
    click.option("--not-before", type=options.time, metavar="TIME", help="Defer it until then."),
    click.option("--metadata", type=options.json_value, metavar="JSON", help="Anything else."),
)

# What `edit --clear` calls a field, and what the client does.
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
}


@click.command()
@click.argument("title")
@_field_options
@click.option("--blocked-by", metavar="ID", multiple=True, help="What must finish first.")
@click.option("--id", metavar="ID", help="Your own id for it.")
@click.option("--note", "notes", metavar="KEY BODY", nargs=2, multiple=True, help="Write it too.")
@invoked
def add(call: Invocation, /, title: str, **fields: Any) -> None:
    """Create an item."""
    fields["notes"] = tuple({"key": key, "body": body} for key, body in fields["notes"])
    item = call.writer().create_item(title, **_given(fields))
    call.answer(item, views.item_lines([item]))


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--title")
@_field_options
@click.option("--clear", type=click.Choice(_CLEARABLE), multiple=True, help="Empty this field.")
@options.version_option
@invoked
def edit(
    call: Invocation, /, item_id: str, clear: tuple[str, ...], if_version: int | None, **fields: Any
) -> None:
    """Change an item's fields. Tags or traits given replace those that it has."""
    patch: dict[str, Any] = {_CLEARABLE[name]: None for name in clear} | _given(fields)
    if not patch:
        raise click.UsageError("Name a field to change, such as --title.")
    item = call.writer().update_item(item_id, if_version=if_version, **patch)
    call.answer(item, views.item_lines([item]))


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--recursive", is_flag=True, help="Also delete everything below it.")
@invoked
def delete(call: Invocation, item_id: str, recursive: bool) -> None:
    """Delete an item. Its history stays in the log."""
    deleted = call.writer().delete_item(item_id, recursive=recursive)
    call.answer({"deleted": deleted}, [f"Deleted {', '.join(deleted)}."])


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, ())}
