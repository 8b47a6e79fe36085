"""`ready`, `list`, `blocked` and `stalled`."""

from typing import Any

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import choice, filter_options, item_filter, paging, paging_options
from workseal.cli.output import footer_lines
from workseal.client import Item, Page
from workseal.client.enums import ItemOrder
from workseal.render.work import item_lines


@click.command()
@filter_options
@paging_options
@invoked
def ready(call: Invocation, /, **options: Any) -> None:
    """List what can be claimed now, most urgent first."""
    page = call.client().ready(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is ready.")


@click.command("list")
@click.option("--order", type=choice(ItemOrder), default="OLDEST", show_default=True)
@filter_options
@paging_options
@invoked
def list_items(call: Invocation, /, order: ItemOrder, **options: Any) -> None:
    """List items, ready or not."""
    page = call.client().items(item_filter(options), order=order, **paging(options))
    _answer(call, page, if_empty="No items.")


@click.command()
@filter_options
@paging_options
@invoked
def blocked(call: Invocation, /, **options: Any) -> None:
    """List what is paused or held back. `why ID` says by what."""
    page = call.client().blocked(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is blocked.")


@click.command()
@filter_options
@paging_options
@invoked
def stalled(call: Invocation, /, **options: Any) -> None:
    """List begun work that owes a note, or has been abandoned."""
    page = call.client().stalled(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is stalled.")


def _answer(call: Invocation, page: Page[Item], *, if_empty: str) -> None:
    footer = footer_lines(page, "item", if_empty=if_empty)
    call.answer(page, [*item_lines(page.nodes), *footer])
