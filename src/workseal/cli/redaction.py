"""`redact`."""

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import SEQ, names_option, reason_option
from workseal.render.trust import author


@click.command()
@click.argument("note_id", metavar="[NOTE]", required=False)
@click.option("--event", "seq", type=SEQ, metavar="SEQ", help="An event, as `log` numbers it.")
@names_option(
    "--field",
    "fields",
    metavar="NAME",
    help="With --event: what goes. May be repeated.  [default: all text but a title]",
)
@reason_option
@invoked
def redact(
    call: Invocation, note_id: str | None, seq: int | None, fields: tuple[str, ...], reason: str
) -> None:
    """Remove a note's or an event's text for good, from every copy.

    That it existed stays on record, and the log still verifies. Each edit of a text is an event of
    its own: `workseal log ID --json` shows them.
    """
    if (note_id is None) == (seq is None):
        raise click.UsageError("Give either NOTE or --event.")
    if seq is not None:
        done = call.writer().redact_event(seq, reason=reason, fields=fields or None)
        names = [*(f"event {each}" for each in done.event_seqs), *done.note_ids]
        line = f"Redacted {', '.join(names)}." if names else f"Event {seq} was redacted already."
        call.answer(done, [line])
    elif fields:
        raise click.UsageError("--field goes with --event.")
    elif note_id is not None:
        note = call.writer().redact_note(note_id, reason=reason)
        by = author(note.attribution)
        call.answer(note, [f"Redacted {note.id} on {note.item_id}, by {by}."])
