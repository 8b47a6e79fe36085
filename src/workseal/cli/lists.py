"""`ready`, `list`, `blocked`, `stalled` and `search`."""

from collections.abc import Iterator
from typing import Any

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import choice, filter_options, item_filter, paging, paging_options
from workseal.cli.output import footer_lines
from workseal.client import Item, Page, SearchHit
from workseal.client.enums import ItemOrder
from workseal.render.trust import author
from workseal.render.work import item_lines
from workseal.text.quoting import QUOTE


@click.command()
@filter_options
@paging_options
@with_invocation
def ready(call: Invocation, /, **options: Any) -> None:
    """List what can be claimed now, most urgent first."""
    page = call.client().ready(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is ready.")


@click.command("list")
@click.option("--order", type=choice(ItemOrder), default="OLDEST", show_default=True)
@filter_options
@paging_options
@with_invocation
def list_items(call: Invocation, /, order: ItemOrder, **options: Any) -> None:
    """List items, ready or not."""
    page = call.client().items(item_filter(options), order=order, **paging(options))
    _answer(call, page, if_empty="No items.")


@click.command()
@filter_options
@paging_options
@with_invocation
def blocked(call: Invocation, /, **options: Any) -> None:
    """List what is paused or held back. `why ID` gives the reason."""
    page = call.client().blocked(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is blocked.")


@click.command()
@filter_options
@paging_options
@with_invocation
def stalled(call: Invocation, /, **options: Any) -> None:
    """List started work that lacks a note, or has been abandoned."""
    page = call.client().stalled(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is stalled.")


def _answer(call: Invocation, page: Page[Item], *, if_empty: str) -> None:
    footer = footer_lines(page, "item", if_empty=if_empty)
    call.answer(page, [*item_lines(page.nodes), *footer])


@click.command()
@click.argument("words", nargs=-1, required=True)
@filter_options
@paging_options
@with_invocation
def search(call: Invocation, /, words: tuple[str, ...], **options: Any) -> None:
    """Find items and notes that contain every word."""
    page = call.client().search(" ".join(words), item_filter(options), **paging(options))
    lines = [line for hit in page.nodes for line in _hit_lines(hit)]
    call.answer(page, [*lines, *footer_lines(page, "result", if_empty="Nothing found.")])


def _hit_lines(hit: SearchHit) -> Iterator[str]:
    yield from item_lines([hit.item])
    snippet = " ".join(hit.snippet.split())
    if hit.note:
        yield f"  note by {author(hit.note.attribution)}  {QUOTE}{snippet}"
    elif snippet != hit.item.title:
        yield f"  {QUOTE}{snippet}"
