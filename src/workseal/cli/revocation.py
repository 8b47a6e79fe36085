"""`impact`."""

from collections.abc import Iterator
from dataclasses import replace

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import SEQ, trust_option
from workseal.cli.output import withheld_lines
from workseal.client import Impact
from workseal.client.enums import Trust
from workseal.render.work import item_lines, note_heading


@click.command()
@click.argument("name", metavar="ACTOR")
@click.option("--since", type=SEQ, metavar="SEQ", required=True, help="The first doubted event.")
@trust_option
@invoked
def impact(call: Invocation, name: str, since: int, trust: Trust | None) -> None:
    """Show what rests on an actor's word from an event on."""
    first = call.client().impact(name, since, first=500, trust=trust)
    found = replace(
        first,
        notes=first.notes.whole(),
        affected=first.affected.whole(),
        downstream=first.downstream.whole(),
        altered=first.altered.whole(),
    )
    call.answer(found, _lines(found))


def _lines(found: Impact) -> Iterator[str]:
    yield f"Actors: {', '.join(actor.name for actor in found.actors)}"
    yield f"Notes: {len(found.notes.nodes):,}"
    # Without their text, which may be a thief's, and written for whoever reads it next.
    yield from (f"  {note_heading(note, with_item=True)}" for note in found.notes.nodes)
    yield from withheld_lines(found.notes, "note")
    lists = {"Affected": found.affected, "Downstream": found.downstream, "Altered": found.altered}
    for title, page in lists.items():
        yield f"{title}: {len(page.nodes):,}"
        yield from item_lines(page.nodes, indent="  ")
        yield from withheld_lines(page, "item")
