"""`lease list`, `lease history` and `lease release`."""

from datetime import datetime

import click

from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import page_options, past_time, reason_option
from workseal.cli.output import footer_lines
from workseal.client import Lease, Page
from workseal.render.work import lease_line


@click.group()
@common_options
def lease() -> None:
    """See which item holds a shared resource, or free one."""


@lease.command("list")
@click.argument("resource", required=False)
@click.option("--at", type=past_time, metavar="TIME", help="Those held then, rather than now.")
@page_options
@with_invocation
def list_leases(
    call: Invocation, resource: str | None, at: datetime | None, first: int, after: str | None
) -> None:
    """List the leases that are held."""
    _answer(call, call.client().leases(resource, at=at, first=first, after=after))


@lease.command()
@click.argument("resource", required=False)
@click.option("--item", "item_id", metavar="ID", help="Only this item's.")
@page_options
@with_invocation
def history(
    call: Invocation, resource: str | None, item_id: str | None, first: int, after: str | None
) -> None:
    """List every lease there has been, oldest first."""
    _answer(call, call.client().lease_history(resource, item_id=item_id, first=first, after=after))


@lease.command()
@click.argument("resource")
@reason_option
@with_invocation
def release(call: Invocation, resource: str, reason: str) -> None:
    """End a lease by force. The item that held it stays in work."""
    released = call.named_client().force_release_lease(resource, reason)
    call.answer(released, [lease_line(released)])


def _answer(call: Invocation, page: Page[Lease]) -> None:
    footer = footer_lines(page, "lease", if_empty="No leases.")
    call.answer(page, [*map(lease_line, page.nodes), *footer])
