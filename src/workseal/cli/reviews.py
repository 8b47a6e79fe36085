"""`reviews`, `approve`, `reject` and `endorse`."""

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import page_options, reason_option
from workseal.cli.output import footer_lines
from workseal.client import Event, Note
from workseal.render.trust import author
from workseal.render.words import counted
from workseal.render.work import note_lines

_AT_ONCE = 2_000  # Of an import's notes. Other writers wait while a call runs.


@click.command()
@page_options
@invoked
def reviews(call: Invocation, first: int, after: str | None) -> None:
    """List the notes that await approval, oldest first."""
    page = call.client().review_queue(first=first, after=after)
    lines = (line for note in page.nodes for line in note_lines(note, with_item=True))
    call.answer(page, [*lines, *footer_lines(page, "note", if_empty="No note awaits approval.")])


@click.command()
@click.argument("note_id", metavar="NOTE")
@click.option("--reason", help="Why. It is kept in the log.")
@invoked
def approve(call: Invocation, note_id: str, reason: str | None) -> None:
    """Approve another party's note, or lift its rejection."""
    _report(call, "Approved", call.writer().review_note(note_id, "APPROVE", reason=reason))


@click.command()
@click.argument("note_id", metavar="NOTE")
@reason_option
@invoked
def reject(call: Invocation, note_id: str, reason: str) -> None:
    """Reject a note, and refuse the same text on its item from now on."""
    _report(call, "Rejected", call.writer().review_note(note_id, "REJECT", reason=reason))


@click.command()
@click.option("--item", "item_ids", metavar="ID", multiple=True, help="May be repeated.")
@click.option("--note", "note_ids", metavar="NOTE", multiple=True, help="May be repeated.")
@click.option("--unchecked", is_flag=True, help="Every imported note that is still UNCHECKED.")
@click.option("--under", metavar="ID", help="With --unchecked: only on the items below this one.")
@reason_option
@invoked
def endorse(
    call: Invocation,
    item_ids: tuple[str, ...],
    note_ids: tuple[str, ...],
    unchecked: bool,
    under: str | None,
    reason: str,
) -> None:
    """Vouch for imported, quarantined or withdrawn items and notes."""
    if unchecked == bool(item_ids or note_ids):
        raise click.UsageError("Give either --item and --note, or --unchecked.")
    if under is not None and not unchecked:
        raise click.UsageError("--under goes with --unchecked.")
    client = call.writer()
    if unchecked:
        ids = [note.id for note in client.unchecked_notes({"under": under})]
        batches = (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))
        events = [client.endorse(note_ids=batch, reason=reason) for batch in batches]
    else:
        events = [client.endorse(item_ids=item_ids, note_ids=note_ids, reason=reason)]
    items, notes = _endorsed(events, "items"), _endorsed(events, "notes")
    line = f"Endorsed {counted(len(items), 'item')} and {counted(len(notes), 'note')}."
    call.answer({"items": items, "notes": notes}, [line])


def _endorsed(events: list[Event], kind: str) -> list[str]:
    return [record_id for event in events for record_id in event.detail[kind]]


def _report(call: Invocation, done: str, note: Note) -> None:
    call.answer(note, [f"{done} {note.id} on {note.item_id}, by {author(note.attribution)}."])
