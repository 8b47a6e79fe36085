"""`search` and `similar`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from workseal.cli.filters import filter_options, item_filter
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import paging, paging_options
from workseal.cli.output import footer_lines, json_fields, withheld_lines
from workseal.client import Client, Item, SearchHit
from workseal.render.search import NEAREST, by_item, duplicate_lines, nearest
from workseal.render.trust import author
from workseal.render.work import item_lines
from workseal.text.quoting import QUOTE


@click.command()
@click.argument("words", nargs=-1, required=True)
@filter_options
@paging_options
@with_invocation
def search(call: Invocation, /, words: tuple[str, ...], **options: Any) -> None:
    """Find items and notes that contain every word."""
    client, text, wanted = call.client(), " ".join(words), item_filter(options)
    page = client.search(text, wanted, **paging(options))
    is_fruitless = not (page.nodes or page.has_next_page or options["after"])
    if is_fruitless and (offered := nearest(client, text, wanted, options["trust"]).nodes):
        lines = [NEAREST, *_hit_lines(offered), *withheld_lines(page, "result")]
        call.answer(json_fields(page) | {"similar": offered}, lines)
    else:
        footer = footer_lines(page, "result", if_empty="Nothing found.")
        call.answer(page, [*_hit_lines(page.nodes), *footer])


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@filter_options
@paging_options
@with_invocation
def similar(call: Invocation, /, words: tuple[str, ...], **options: Any) -> None:
    """Find the items most like a report or a question."""
    page = call.client().similar(" ".join(words), item_filter(options), **paging(options))
    footer = footer_lines(page, "item", if_empty="Nothing is similar.")
    call.answer(page, [*_hit_lines(page.nodes), *footer])


def _hit_lines(hits: Sequence[SearchHit]) -> Iterator[str]:
    for group in by_item(hits):
        yield from item_lines([group[0].item])
        for hit in group:
            snippet = " ".join(hit.snippet.split())
            if hit.note:
                yield f"  note by {author(hit.note.attribution)}  {QUOTE}{snippet}"
            elif snippet != hit.item.title:
                yield f"  {QUOTE}{snippet}"


def mention_duplicates(call: Invocation, client: Client, item: Item) -> None:
    """Name likely duplicates on standard error, since scripts read the new item from stdout."""
    for line in duplicate_lines(client, [item]):
        call.progress(line)
