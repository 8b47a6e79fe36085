"""`show` and `brief`: one item, with everything around it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import past_time, seq_or_time, trust_option
from workseal.cli.output import withheld_lines
from workseal.cli.reasons import reasons_of
from workseal.client import Client, ExpectedNote, Item, ItemDetails, ItemSnapshot, Note, Page
from workseal.client.enums import Trust
from workseal.render.attempts import attempt_line
from workseal.render.code import code_lines
from workseal.render.errors import Failure
from workseal.render.fleet import orchestration_lines
from workseal.render.trust import author
from workseal.render.words import counted, labelled_lines, timestamp
from workseal.render.work import (
    claim_phrase,
    dependency_line,
    gate_lines,
    item_lines,
    lease_line,
    note_lines,
    overlap_lines,
)
from workseal.text.quoting import QUOTE, own_lines, quoted

_LATEST = 10
_LONGEST_NOTE = 4_000


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--all-notes", is_flag=True, help="Every note whole, even those that aren't current.")
@click.option(
    "--as-of", type=seq_or_time, metavar="SEQ|TIME", help="As recorded at that event or time."
)
@click.option(
    "--valid-at", type=past_time, metavar="TIME", help="With --as-of: the notes valid then."
)
@trust_option
@with_invocation
def show(
    call: Invocation,
    item_id: str,
    all_notes: bool,
    as_of: int | datetime | None,
    valid_at: datetime | None,
    trust: Trust | None,
) -> None:
    """Show an item with its notes, children, dependencies and gates."""
    if as_of is None and valid_at:
        raise click.UsageError("--valid-at goes with --as-of.")
    if as_of is not None and all_notes:
        raise click.UsageError("Give either --all-notes or --as-of.")
    client = call.client()
    if as_of is not None:
        then = client.as_of(item_id, _resolve_as_of(client, as_of), valid_at=valid_at, trust=trust)
        then = then and replace(then, notes=then.notes.whole())
        call.answer(then, _snapshot(then) if then else [f"{item_id} did not exist yet."])
        return

    first = client.details(item_id, trust=trust)
    notes = first.notes
    if all_notes:
        notes = client.notes(item_id, include_superseded=True, trust=trust, count_withheld=True)
    details = replace(
        first,
        notes=notes.whole(),
        children=first.children.whole(),
        incoming=first.incoming.whole(),
        outgoing=first.outgoing.whole(),
    )
    reasons = [] if call.as_json else reasons_of(client, [item_id], trust).get(item_id, [])
    parts = (
        part(details)
        for part in (
            _item,
            lambda _: iter(reasons),
            _orchestration,
            _code,
            _attempts,
            lambda details: overlap_lines(details.overlaps),
            _dependencies,
            _gates_and_leases,
            _children,
            _missing_notes,
        )
    )
    sections = map(list, (*parts, (_notes if all_notes else _latest_notes)(details.notes)))
    lines = [line for section in sections if section for line in ("", *section)]
    call.answer(details, lines[1:])


def _resolve_as_of(client: Client, as_of: int | datetime) -> int | datetime:
    """Read a number beyond the log's end as a date, such as 20200101, or else refuse it."""
    if isinstance(as_of, datetime) or as_of <= (newest := client.workspace().seq):
        return as_of
    with suppress(ValueError):
        if len(str(as_of)) == len("YYYYMMDD"):
            return past_time(str(as_of))
    raise Failure(
        f"There is no event {as_of}: the newest is {newest}.",
        "Give an event's number, or a time such as 2026-01-31T09:30Z.",
    )


def _snapshot(then: ItemSnapshot) -> Iterator[str]:
    yield f"{then.item_id}  P{then.priority}  {then.role.lower()}  {QUOTE}{then.title}"
    parts = [
        f"as of event {then.seq}",
        then.outcome.lower() if then.outcome else None,
        f"claimed by {then.holder.name}" if then.holder else None,
        f"blocked by {', '.join(then.blocker_ids)}" if then.blocker_ids else None,
        f"part of {then.parent_id}" if then.parent_id else None,
    ]
    yield ", ".join(filter(None, parts))
    yield from labelled_lines(_written(then))
    if then.summary:
        yield from ("", *quoted(then.summary))
    for section in (quoted(then.description) if then.description else [], [*_notes(then.notes)]):
        if section:
            yield from ("", *section)


def _item(details: ItemDetails) -> Iterator[str]:
    item = details.item
    yield from item_lines([item])
    parts = [
        f"by {author(item.attribution)}",
        f"version {item.version}",
        f"updated {timestamp(item.updated_at)}",
        item.complexity and f"complexity {item.complexity}",
        item.is_ready and "ready",
        details.claim and claim_phrase(details.claim),
        item.not_before and f"not before {timestamp(item.not_before)}",
        item.parent_id and f"part of {item.parent_id}",
    ]
    yield ", ".join(part for part in parts if isinstance(part, str))
    yield from labelled_lines(_written(item, item.origin))
    for text in filter(None, (item.summary, item.description)):
        yield ""
        yield from quoted(text)


def _written(item: Item | ItemSnapshot, origin: str | None = None) -> dict[str, object]:
    return {
        "label": item.status_label,
        "type": item.type,
        "tags": ", ".join(item.tags),
        "traits": ", ".join(item.traits),
        "links": " ".join(item.links),
        "paths": ", ".join(item.paths),
        "origin": origin,
        "metadata": item.metadata is not None and json.dumps(item.metadata, ensure_ascii=False),
    }


def _orchestration(details: ItemDetails) -> Iterator[str]:
    yield from orchestration_lines(details.orchestration)
    if details.unread_count:
        unread = counted(details.unread_count, "unread note")
        yield f"{unread}: workseal inbox {details.item.id}"


def _code(details: ItemDetails) -> Iterator[str]:
    if details.code:
        yield from code_lines(details.code)
        if details.code.needs_commit and details.item.role in ("QUEUE", "WORK"):
            yield f"It needs a commit: hand one in with `workseal submit {details.item.id}`."


def _attempts(details: ItemDetails) -> Iterator[str]:
    if details.attempts:
        is_all = details.attempt_count == len(details.attempts)
        yield "Attempts:" if is_all else f"The newest of {details.attempt_count:,} attempts:"
    yield from (f"  {attempt_line(attempt)}" for attempt in reversed(details.attempts))


def _dependencies(details: ItemDetails) -> Iterator[str]:
    for page in (details.incoming, details.outgoing):
        yield from map(dependency_line, page.nodes)
        yield from withheld_lines(page, "dependency", "dependencies")
    own = {edge.from_id for edge in details.incoming.nodes if edge.kind == "BLOCKS"}
    for blocker, role in details.blockers.items():
        if blocker not in own:
            state = " (met)" if role == "TERMINAL" else ""
            yield f"{blocker} blocks an ancestor of {details.item.id}{state}"


def _gates_and_leases(details: ItemDetails) -> Iterator[str]:
    for gate in details.gates:
        yield from gate_lines(gate)
    yield from map(lease_line, details.leases)


def _children(details: ItemDetails) -> Iterator[str]:
    if details.children:
        yield "Children:"
    yield from item_lines(details.children.nodes, indent="  ")
    yield from withheld_lines(details.children, "child", "children")
    if progress := details.progress:
        rest = [f"{n:,} {role.lower()}" for role, n in progress.items() if role != "TERMINAL"]
        finished = (
            f"{progress.get('TERMINAL', 0):,} of {sum(progress.values()):,} below it finished"
        )
        yield f"Progress: {', '.join([finished, *rest])}"


def _missing_notes(details: ItemDetails) -> Iterator[str]:
    for expected in details.expected_notes:
        if not expected.is_met and details.item.role != "TERMINAL":
            yield from _expected(expected)


def _expected(note: ExpectedNote) -> Iterator[str]:
    need = "Needs" if note.required else "May have"
    limit = f", in up to {note.max_length:,} characters" if note.max_length else ""
    approved = ", approved," if note.needs_approval else ""
    yield f"{need} the note {note.key!r}{approved} before it leaves {note.role.lower()}{limit}"
    if note.skill:
        yield f"skill {QUOTE}{note.skill}"
    for text in (note.description, note.guidance):
        if text:
            yield from quoted(text)


def _notes(notes: Page[Note]) -> Iterator[str]:
    for note in notes.nodes:
        yield from note_lines(note)
    yield from withheld_lines(notes, "note")


def _latest_notes(notes: Page[Note]) -> Iterator[str]:
    """Yield the latest notes with a key and the latest without, so comments can't hide a plan."""
    keyed, others = ([n for n in notes.nodes if bool(n.key) is so] for so in (True, False))
    latest = {note.id for note in (*keyed[-_LATEST:], *others[-_LATEST:])}
    if earlier := len(notes.nodes) - len(latest):
        yield f"{counted(earlier, 'earlier note')} left out: see them with --all-notes"
    for note in (note for note in notes.nodes if note.id in latest):
        yield from note_lines(replace(note, body=note.body[:_LONGEST_NOTE]))
        if len(note.body) > _LONGEST_NOTE:
            yield f"It has {len(note.body):,} characters. See all: workseal notes --id {note.id}"
    yield from withheld_lines(notes, "note")


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--max-tokens", type=int, metavar="N", help="Its greatest length.  [default: 4000]")
@trust_option
@with_invocation
def brief(call: Invocation, item_id: str, max_tokens: int | None, trust: Trust | None) -> None:
    """Print everything that an agent needs to start on an item."""
    briefing = call.client().briefing(item_id, max_tokens=max_tokens, trust=trust)
    call.answer(briefing, own_lines(briefing.text))
