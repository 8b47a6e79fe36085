"""`note` and `notes`."""

from datetime import datetime
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import end_time, log_order_option, paging, paging_options, past_time, time
from workseal.cli.output import footer_lines
from workseal.cli.texts import LONG_TEXT, TEXT_FILE, read_text
from workseal.client.errors import no_such
from workseal.render.trust import author
from workseal.render.work import note_lines


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("body", type=LONG_TEXT, required=False)
@click.option("-k", "--key", help="Its name. It supersedes the item's note with this key.")
@click.option("-f", "--file", type=TEXT_FILE, metavar="FILE", help="Take the body from this file.")
@click.option("--valid-from", type=time, metavar="TIME", help="Until then it is not current.")
@click.option(
    "--valid-until",
    type=end_time,
    metavar="TIME",
    help="From then on it is not current. A date means the end of that day.",
)
@with_invocation
def note(
    call: Invocation,
    item_id: str,
    body: str | None,
    key: str | None,
    file: str | None,
    valid_from: datetime | None,
    valid_until: datetime | None,
) -> None:
    """Write a signed note on an item. A BODY of `-` is read from standard input."""
    if (body is None) == (file is None):
        raise click.UsageError("Give either BODY or --file.")
    if body == "" and key:  # What "$(command)" gives when the command fails.
        raise click.UsageError("BODY is empty, and would blank the note that has this key.")
    client = call.named_client()
    if body is None:
        body = read_text(str(file))
    written = client.write_note(
        item_id, body, key=key, valid_from=valid_from, valid_until=valid_until
    )
    which = f"the note {written.key!r}" if written.key else "a note"
    older = f", superseding {written.supersedes_id}" if written.supersedes_id else ""
    by = author(written.attribution)
    warnings = (f"Warning: {warning}" for warning in written.warnings)
    call.answer(written, [f"Wrote {which} on {written.item_id} as {by}{older}.", *warnings])


@click.command()
@click.option("--id", "note_id", metavar="NOTE", help="This one note, current or not.")
@click.option("--by", metavar="ACTOR", help="Only by this actor.")
@click.option("-k", "--key", help="Only with this key.")
@click.option("--under", metavar="ID", help="Only on this item and those below it.")
@click.option("--since", type=past_time, metavar="TIME", help="Only written from then on.")
@click.option("--all", "superseded", is_flag=True, help="Also those superseded, or not valid now.")
@log_order_option
@paging_options
@with_invocation
def notes(call: Invocation, /, note_id: str | None, superseded: bool, **options: Any) -> None:
    """List notes on all items, by who wrote them, where and when."""
    client = call.client()
    wanted = {name: options[name] for name in ("key", "under", "since")}
    wanted["actor_id"] = options["by"]
    if note_id is None:
        page = client.find_notes(
            include_superseded=superseded, order=options["order"], **wanted, **paging(options)
        )
        lines = [line for each in page.nodes for line in note_lines(each, with_item=True)]
        call.answer(page, [*lines, *footer_lines(page, "note", if_empty="No notes.")])
    elif any(value is not None for value in wanted.values()):
        raise click.UsageError("Give --id or filters, not both.")
    elif found := client.note(note_id, trust=options["trust"]):
        call.answer(found, note_lines(found, with_item=True))
    else:
        raise no_such("note", note_id)
