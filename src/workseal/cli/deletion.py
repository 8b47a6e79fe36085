"""`delete` and `undelete`."""

from collections.abc import Iterator

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.client import Deletion
from workseal.render.work import item_lines


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--recursive", is_flag=True, help="Also delete everything below it.")
@invoked
def delete(call: Invocation, item_id: str, recursive: bool) -> None:
    """Take an item out of every read, until `undelete`."""
    done = call.writer().delete_items([item_id], recursive=recursive)
    value = {"deleted": done.ids, "endedClaims": done.ended_claims, "unblocked": done.unblocked}
    call.answer(value, _deleted(done))


@click.command()
@click.argument("item_id", metavar="ID")
@invoked
def undelete(call: Invocation, item_id: str) -> None:
    """Bring back a deleted item, and all that was deleted with it."""
    done = call.writer().undelete_item(item_id)
    left_out = (f"Not restored: {why}." for why in done.not_restored)
    call.answer(done, [f"Undeleted {', '.join(done.ids)}.", *left_out])


def _deleted(done: Deletion) -> Iterator[str]:
    yield f"Deleted {', '.join(done.ids)}."
    for claim in done.ended_claims:
        yield f"Ended the claim of {claim.actor.name} on {claim.item_id}."
    if done.unblocked:
        yield "Now ready:"
        yield from item_lines(done.unblocked, indent="  ")
    yield f"To undo this: workseal undelete {done.ids[0]}"
