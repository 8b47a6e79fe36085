"""`claim` and `release`."""

from itertools import chain
from typing import Any

import click

from workseal.cli.filters import filter_options, item_filter
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.reasons import if_held_back, say_why_none_is_ready
from workseal.render.work import claim_phrase, item_lines, overlap_warning


@click.command()
@click.argument("item_id", metavar="[ID]", required=False)
@click.option("--ttl", type=int, metavar="SECONDS", help="When it lapses, unless renewed.")
@click.option("--start/--no-start", default=True, help="Also move it from queue to work.")
@click.option("--wait", type=int, metavar="SECONDS", help="Wait for an item: up to 300 seconds.")
@filter_options
@with_invocation
def claim(
    call: Invocation,
    /,
    item_id: str | None,
    ttl: int | None,
    start: bool,
    wait: int | None,
    **options: Any,
) -> None:
    """Claim the next ready item, or ID. Claim again to renew."""
    chosen = item_filter(options)
    if item_id is not None and wait is not None:
        raise click.UsageError("Give an ID or --wait, not both.")
    if item_id is not None and chosen is not None:
        raise click.UsageError("Give an ID or filters, not both.")
    client = call.named_client()
    if item_id is None:
        taken = client.claim_next(chosen, ttl_seconds=ttl, start=start, wait_seconds=wait)
    else:
        taken = client.claim_item(item_id, ttl_seconds=ttl, start=start)

    if taken is None:
        call.answer(None, ["Nothing is ready."])
        say_why_none_is_ready(call, client, chosen)
    else:
        item = item_lines([taken.item] if taken.item else [])
        call.answer(taken, [*item, f"{taken.item_id} is {claim_phrase(taken)}."])
        for line in overlap_warning(client, taken):
            call.progress(line)


@click.command()
@click.argument("item_id", metavar="ID")
@with_invocation
def release(call: Invocation, item_id: str) -> None:
    """Give up a claim, so that someone else can take the item."""
    client = call.named_client()
    released = client.release_claim(item_id)
    line = f"Released {released.actor.name}'s claim on {released.item_id}."
    call.answer(
        released, chain([line], if_held_back(client, released.item) if released.item else ())
    )
