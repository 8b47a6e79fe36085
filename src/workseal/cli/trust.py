"""`reviews`, `approve`, `reject`, `endorse`, `redact` and `impact`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import SEQ, names_option, page_options, reason_option, trust_option
from workseal.cli.output import footer_lines, withheld_lines
from workseal.client import Client, Event, Impact, Memory, Note
from workseal.client.enums import Decision, Trust
from workseal.client.memories import is_memory_id
from workseal.render.memories import briefed_lines, memory_heading
from workseal.render.trust import author
from workseal.render.words import counted
from workseal.render.work import item_lines, note_heading, note_lines
from workseal.repository.repository import Repository
from workseal.text.hashes import is_hash
from workseal.text.quoting import QUOTE

_ENDORSE_BATCH = 2_000  # Notes in each call. Other writers wait while a call runs.


@click.command()
@page_options
@with_invocation
def reviews(call: Invocation, first: int, after: str | None) -> None:
    """List the notes that await approval, oldest first."""
    page = call.client().review_queue(first=first, after=after)
    lines = (line for note in page.nodes for line in note_lines(note, with_item=True))
    call.answer(page, [*lines, *footer_lines(page, "note", if_empty="No note awaits approval.")])


@click.command()
@click.argument("note_id", metavar="NOTE")
@click.option("--reason", help="Why. It is kept in the log.")
@with_invocation
def approve(call: Invocation, note_id: str, reason: str | None) -> None:
    """Approve someone else's note or memory, or lift its rejection."""
    _review(call, note_id, "APPROVE", reason)


@click.command()
@click.argument("note_id", metavar="NOTE")
@reason_option
@with_invocation
def reject(call: Invocation, note_id: str, reason: str) -> None:
    """Reject a note or a memory, and refuse the same text there from now on."""
    _review(call, note_id, "REJECT", reason)


@click.command()
@click.option("--item", "item_ids", metavar="ID", multiple=True, help="May be repeated.")
@click.option("--note", "note_ids", metavar="NOTE", multiple=True, help="May be repeated.")
@click.option("--unchecked", is_flag=True, help="Every imported note that is still UNCHECKED.")
@click.option("--under", metavar="ID", help="With --unchecked: only on the items below this one.")
@click.option(
    "--commit",
    "revisions",
    metavar="REV",
    multiple=True,
    help="A commit that reached the target without `land`. May be repeated.",
)
@reason_option
@with_invocation
def endorse(
    call: Invocation,
    item_ids: tuple[str, ...],
    note_ids: tuple[str, ...],
    unchecked: bool,
    under: str | None,
    revisions: tuple[str, ...],
    reason: str,
) -> None:
    """Vouch for imported or doubted items and notes, or for a push."""
    if unchecked + bool(item_ids or note_ids) + bool(revisions) != 1:
        raise click.UsageError("Give either --item and --note, or --unchecked, or --commit.")
    if under is not None and not unchecked:
        raise click.UsageError("--under goes with --unchecked.")
    client = call.named_client()
    if revisions:
        _endorse_commits(call, client, revisions, reason)
        return
    if unchecked:
        ids = [note.id for note in client.unchecked_notes({"under": under})]
        batches = (
            ids[start : start + _ENDORSE_BATCH] for start in range(0, len(ids), _ENDORSE_BATCH)
        )
        events = [client.endorse(note_ids=batch, reason=reason) for batch in batches]
    else:
        events = [client.endorse(item_ids=item_ids, note_ids=note_ids, reason=reason)]
    items, notes = _endorsed(events, "items"), _endorsed(events, "notes")
    line = f"Endorsed {counted(len(items), 'item')} and {counted(len(notes), 'note')}."
    call.answer({"items": items, "notes": notes}, [line])


def _endorse_commits(
    call: Invocation, client: Client, revisions: tuple[str, ...], reason: str
) -> None:
    commits = [each if is_hash(each) else Repository(Path()).resolve(each) for each in revisions]
    for commit in dict.fromkeys(commits):
        client.endorse_commit(commit, reason=reason)
    call.answer({"commits": commits}, [f"Endorsed {commit}." for commit in commits])


def _endorsed(events: list[Event], kind: str) -> list[str]:
    return [record_id for event in events for record_id in event.detail[kind]]


def _review(call: Invocation, note_id: str, decision: Decision, reason: str | None) -> None:
    client = call.named_client()
    review = client.review_memory if is_memory_id(note_id) else client.review_note
    done = "Approved" if decision == "APPROVE" else "Rejected"
    _report(call, done, review(note_id, decision, reason=reason))


def _report(call: Invocation, done: str, note: Note | Memory) -> None:
    on = f" on {note.item_id}" if isinstance(note, Note) else ""
    call.answer(note, [f"{done} {note.id}{on}, by {author(note.attribution)}."])


@click.command()
@click.argument("note_id", metavar="[NOTE]", required=False)
@click.option("--event", "seq", type=SEQ, metavar="SEQ", help="An event, as `log` numbers it.")
@names_option(
    "--field",
    "fields",
    metavar="NAME",
    help="With --event: a field to remove. May be repeated.  [default: all text but a title]",
)
@reason_option
@with_invocation
def redact(
    call: Invocation, note_id: str | None, seq: int | None, fields: tuple[str, ...], reason: str
) -> None:
    """Remove a note's, a memory's or an event's text for good, from every copy.

    The log still shows that it existed, and still verifies. Each edit of a text is an event of its
    own: `workseal log ID --json` shows them.
    """
    if (note_id is None) == (seq is None):
        raise click.UsageError("Give either NOTE or --event.")
    if seq is not None:
        done = call.named_client().redact_event(seq, reason=reason, fields=fields or None)
        names = [*(f"event {each}" for each in done.event_seqs), *done.note_ids]
        line = f"Redacted {', '.join(names)}." if names else f"Event {seq} was redacted already."
        call.answer(done, [line])
    elif fields:
        raise click.UsageError("--field goes with --event.")
    elif note_id is not None:
        client = call.named_client()
        remove = client.redact_memory if is_memory_id(note_id) else client.redact_note
        _report(call, "Redacted", remove(note_id, reason=reason))


@click.command()
@click.argument("name", metavar="ACTOR|NOTE")
@click.option("--since", type=SEQ, metavar="SEQ", help="For an actor: the first suspect event.")
@trust_option
@with_invocation
def impact(call: Invocation, name: str, since: int | None, trust: Trust | None) -> None:
    """Show what depends on an actor's writes since an event, or on a note or memory."""
    if since is None:
        if not re.fullmatch(r"[nm]-\d+", name):
            raise click.UsageError("An actor needs --since. Or give a note's or a memory's id.")
        briefed = call.client().briefed_attempts(name, first=500, trust=trust).whole()
        title = f"Attempts that were briefed with it: {len(briefed.nodes):,}"
        call.answer({"briefed": briefed}, [title, *briefed_lines(briefed.nodes)])
        return
    first = call.client().impact(name, since, first=500, trust=trust)
    found = replace(
        first,
        notes=first.notes.whole(),
        memories=first.memories.whole(),
        briefed=first.briefed.whole(),
        affected=first.affected.whole(),
        downstream=first.downstream.whole(),
        altered=first.altered.whole(),
    )
    call.answer(found, _impact_lines(found))


def _impact_lines(found: Impact) -> Iterator[str]:
    yield f"Actors: {', '.join(actor.name for actor in found.actors)}"
    yield f"Notes: {len(found.notes.nodes):,}"
    # Their text is left out, since a thief may have written it to mislead the next reader.
    yield from (f"  {note_heading(note, with_item=True)}" for note in found.notes.nodes)
    yield from withheld_lines(found.notes, "note")
    if found.memories.nodes or found.memories.withheld_count:
        yield f"Memories: {len(found.memories.nodes):,}"
        yield from (f"  {memory_heading(memory)}" for memory in found.memories.nodes)
        yield from withheld_lines(found.memories, "memory", "memories")
    if found.briefed.nodes:
        yield f"Attempts that were briefed with those: {len(found.briefed.nodes):,}"
        yield from briefed_lines(found.briefed.nodes)
    lists = {"Affected": found.affected, "Downstream": found.downstream, "Altered": found.altered}
    for title, page in lists.items():
        yield f"{title}: {len(page.nodes):,}"
        yield from item_lines(page.nodes, indent="  ")
        yield from withheld_lines(page, "item")
    if found.commits:
        yield f"Landed commits: {len(found.commits):,}"
        yield from (f"  {commit}" for commit in found.commits)
        yield f"Files: {len(found.files):,}"
        yield from (f"  {QUOTE}{name}" for name in found.files)
