"""`show`: one item and all that surrounds it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import click

from workseal.cli import views
from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import trust_option
from workseal.cli.terminal import QUOTE, quoted
from workseal.client import ExpectedNote, ItemDetails, Page
from workseal.client.enums import Trust

T = TypeVar("T")


@click.command()
@click.argument("item_id", metavar="ID")
@trust_option
@invoked
def show(call: Invocation, item_id: str, trust: Trust | None) -> None:
    """Show an item with its notes, children, dependencies and gates."""
    first = call.client().details(item_id, trust=trust)
    details = replace(
        first,
        notes=_whole(first.notes),
        children=_whole(first.children),
        incoming=_whole(first.incoming),
        outgoing=_whole(first.outgoing),
    )
    sections = (list(of(details)) for of in (_item, _edges, _holds, _children, _owed, _notes))
    lines = [line for section in sections if section for line in ("", *section)]
    call.answer(details, lines[1:])


def _whole(page: Page[T]) -> Page[T]:
    return replace(page, nodes=tuple(page), has_next_page=False, end_cursor=None)


def _item(details: ItemDetails) -> Iterator[str]:
    item = details.item
    yield from views.item_lines([item])
    facts = [
        f"by {views.author(item.attribution)}",
        f"version {item.version}",
        f"updated {views.moment(item.updated_at)}",
        item.complexity and f"complexity {item.complexity}",
        item.is_ready and "ready",
        details.claim and views.holding(details.claim),
        item.not_before and f"not before {views.moment(item.not_before)}",
        item.parent_id and f"part of {item.parent_id}",
    ]
    yield ", ".join(fact for fact in facts if isinstance(fact, str))
    written = {
        "label": item.status_label,
        "type": item.type,
        "tags": ", ".join(item.tags),
        "traits": ", ".join(item.traits),
        "origin": item.origin,
        "metadata": item.metadata is not None and json.dumps(item.metadata, ensure_ascii=False),
    }
    yield from (f"{name} {QUOTE}{text}" for name, text in written.items() if text)
    for text in filter(None, (item.summary, item.description)):
        yield ""
        yield from quoted(text)


def _edges(details: ItemDetails) -> Iterator[str]:
    for page in (details.incoming, details.outgoing):
        yield from map(views.edge, page.nodes)
        yield from views.withheld(page, "dependency", "dependencies")


def _holds(details: ItemDetails) -> Iterator[str]:
    for gate in details.gates:
        yield from views.gate_lines(gate)
    yield from map(views.lease, details.leases)


def _children(details: ItemDetails) -> Iterator[str]:
    if details.children:
        yield "Children:"
    yield from views.item_lines(details.children.nodes, indent="  ")
    yield from views.withheld(details.children, "child", "children")
    if progress := details.progress:
        rest = [f"{n:,} {role.lower()}" for role, n in progress.items() if role != "TERMINAL"]
        finished = (
            f"{progress.get('TERMINAL', 0):,} of {sum(progress.values()):,} below it finished"
        )
        yield f"Progress: {', '.join([finished, *rest])}"


def _owed(details: ItemDetails) -> Iterator[str]:
    for expected in details.expected_notes:
        if not expected.is_met and details.item.role != "TERMINAL":
            yield from _expected(expected)


def _expected(note: ExpectedNote) -> Iterator[str]:
    need = "Needs" if note.required else "May have"
    limit = f", in up to {note.max_length:,} characters" if note.max_length else ""
    yield f"{need} the note {note.key!r} before it leaves {note.role.lower()}{limit}"
    if note.skill:
        yield f"skill {QUOTE}{note.skill}"
    for text in (note.description, note.guidance):
        if text:
            yield from quoted(text)


def _notes(details: ItemDetails) -> Iterator[str]:
    for note in details.notes.nodes:
        key = f" {note.key!r}" if note.key else ""
        yield f"Note{key} by {views.author(note.attribution)}, {views.moment(note.attribution.at)}"
        yield from quoted(note.body)
    yield from views.withheld(details.notes, "note")
