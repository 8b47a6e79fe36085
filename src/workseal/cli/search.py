"""`search`."""

from collections.abc import Iterator
from typing import Any

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import filter_options, item_filter, paging, paging_options
from workseal.cli.output import footer_lines
from workseal.client import SearchHit
from workseal.render.trust import author
from workseal.render.work import item_lines
from workseal.text.quoting import QUOTE


@click.command()
@click.argument("words", nargs=-1, required=True)
@filter_options
@paging_options
@invoked
def search(call: Invocation, /, words: tuple[str, ...], **options: Any) -> None:
    """Find items and notes that hold every word."""
    page = call.client().search(" ".join(words), item_filter(options), **paging(options))
    lines = [line for hit in page.nodes for line in _hit(hit)]
    call.answer(page, [*lines, *footer_lines(page, "result", if_empty="Nothing found.")])


def _hit(hit: SearchHit) -> Iterator[str]:
    yield from item_lines([hit.item])
    snippet = " ".join(hit.snippet.split())
    if hit.note:
        yield f"  note by {author(hit.note.attribution)}  {QUOTE}{snippet}"
    elif snippet != hit.item.title:
        yield f"  {QUOTE}{snippet}"
