"""`note`."""

from datetime import datetime

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import end_time, time
from workseal.cli.texts import LONG_TEXT, TEXT_FILE, read_text
from workseal.render.trust import author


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
