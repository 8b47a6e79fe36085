"""`done`, `advance` and `why`."""

from collections.abc import Iterator

import click

from workseal.cli import views
from workseal.cli.invocation import Invocation, invoked, stacked
from workseal.cli.options import choice, trust_option
from workseal.cli.output import obstacle_lines
from workseal.client import Advance, Obstacle
from workseal.client.enums import Role, Trigger, Trust
from workseal.client.errors import no_such

# The moves that someone who asks "why not?" of an item in this role most likely means.
_ONWARD: dict[Role, tuple[Trigger, ...]] = {
    "QUEUE": ("START", "COMPLETE"),
    "WORK": ("SUBMIT", "COMPLETE"),
    "REVIEW": ("COMPLETE",),
    "BLOCKED": ("RESUME",),
    "TERMINAL": ("REOPEN",),
}

_move_options = stacked(
    click.option("-m", "--summary", help="A line for the log."),
    click.option("--if-version", type=int, help="Refuse if it has changed since this version."),
)


@click.command()
@click.argument("item_id", metavar="ID")
@_move_options
@invoked
def done(call: Invocation, item_id: str, summary: str | None, if_version: int | None) -> None:
    """Complete an item, if its gates allow."""
    moved = call.writer().advance(item_id, "COMPLETE", summary=summary, if_version=if_version)
    call.answer(moved, _moved(moved))


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("trigger", type=choice(Trigger))
@_move_options
@invoked
def advance(
    call: Invocation, item_id: str, trigger: Trigger, summary: str | None, if_version: int | None
) -> None:
    """Make any move: start, submit, block, cancel and so on."""
    moved = call.writer().advance(item_id, trigger, summary=summary, if_version=if_version)
    call.answer(moved, _moved(moved))


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("trigger", type=choice(Trigger), required=False)
@trust_option
@invoked
def why(call: Invocation, item_id: str, trigger: Trigger | None, trust: Trust | None) -> None:
    """Say what would stop an item's next moves, without trying them."""
    client = call.client()
    item = client.item(item_id, trust=trust)
    if item is None:
        raise no_such("item", item_id)
    triggers = (trigger,) if trigger else _ONWARD[item.role]
    obstacles = {move: client.obstacles(item_id, move, trust=trust) for move in triggers}
    lines = [*views.item_lines([item]), *_verdicts(obstacles)]
    call.answer({"id": item.id, "role": item.role, "obstacles": obstacles}, lines)


def _moved(moved: Advance) -> Iterator[str]:
    yield from views.item_lines([moved.item])
    if moved.unblocked:
        yield "Now ready:"
        yield from views.item_lines(moved.unblocked, indent="  ")


def _verdicts(obstacles: dict[Trigger, list[Obstacle]]) -> Iterator[str]:
    for trigger, found in obstacles.items():
        yield f"{trigger.lower()} would be refused:" if found else f"{trigger.lower()} would pass."
        yield from obstacle_lines(found, indent="  ")
