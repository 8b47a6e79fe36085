"""`ready` and `list`."""

from typing import Any

import click

from workseal.cli import views
from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import choice, filter_options, item_filter, paging, paging_options
from workseal.client.enums import ItemOrder


@click.command()
@filter_options
@paging_options
@invoked
def ready(call: Invocation, /, **options: Any) -> None:
    """List what can be claimed now, most urgent first."""
    page = call.client().ready(item_filter(options), **paging(options))
    footer = views.footer(page, "item", if_empty="Nothing is ready.")
    call.answer(page, [*views.item_lines(page.nodes), *footer])


@click.command("list")
@click.option("--order", type=choice(ItemOrder), default="OLDEST", show_default=True)
@filter_options
@paging_options
@invoked
def list_items(call: Invocation, /, order: ItemOrder, **options: Any) -> None:
    """List items, ready or not."""
    page = call.client().items(item_filter(options), order=order, **paging(options))
    footer = views.footer(page, "item", if_empty="No items.")
    call.answer(page, [*views.item_lines(page.nodes), *footer])
