"""`assign`, `dispatch` and `handoff`."""

from typing import Any

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import filter_options, item_filter
from workseal.cli.orchestration import place_options, report
from workseal.cli.texts import LONG_TEXT
from workseal.render.work import claim_phrase


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("agent")
@click.option("--start", is_flag=True, help="Also move it from queue to work.")
@place_options
@invoked
def assign(call: Invocation, /, item_id: str, agent: str, **options: Any) -> None:
    """Claim an item for an agent, and name its branch."""
    report(call, call.writer().assign_item(item_id, agent, **options))


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1), default=20, show_default=True)
@filter_options
@invoked
def dispatch(call: Invocation, /, limit: int, **options: Any) -> None:
    """Assign ready items to available workers."""
    claims = call.writer().dispatch(item_filter(options), limit=limit)
    lines = [f"{claim.item_id} is {claim_phrase(claim)}." for claim in claims]
    call.answer(claims, lines or ["Nothing is ready, or no worker is available."])


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("message", type=LONG_TEXT)
@invoked
def handoff(call: Invocation, item_id: str, message: str) -> None:
    """Give up an item, and tell your successor where it stands."""
    report(call, call.writer().hand_off(item_id, message))
