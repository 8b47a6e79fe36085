"""`done`, `advance`, `finish` and `why`."""

from collections.abc import Iterator
from itertools import chain
from typing import cast

import click

from workseal.cli.invocation import Invocation, stacked, with_invocation
from workseal.cli.lookups import existing_item
from workseal.cli.options import choice, trust_option, version_option
from workseal.cli.reasons import if_held_back, reasons_of
from workseal.client import Move, Obstacle
from workseal.client.enums import Role, Trigger, Trust
from workseal.render.errors import obstacle_lines
from workseal.render.work import item_lines, moved_lines, path_lines

# The moves that `why` checks for an item in each role, unless it is given a trigger.
_NEXT_TRIGGERS: dict[Role, tuple[Trigger, ...]] = {
    "QUEUE": ("START", "COMPLETE"),
    "WORK": ("SUBMIT", "COMPLETE"),
    "REVIEW": ("COMPLETE",),
    "BLOCKED": ("RESUME",),
    "TERMINAL": ("REOPEN",),
}

_summary_option = click.option("-m", "--summary", "--reason", "summary", help="A line for the log.")
_move_options = stacked(_summary_option, version_option)


@click.command()
@click.argument("item_ids", metavar="ID...", nargs=-1, required=True)
@_move_options
@with_invocation
def done(
    call: Invocation, item_ids: tuple[str, ...], summary: str | None, if_version: int | None
) -> None:
    """Complete items if their gates allow, all or nothing."""
    make_moves(call, [Move(item_id, "COMPLETE", summary) for item_id in item_ids], if_version)


@click.command()
@click.argument("words", metavar="ID TRIGGER [ID TRIGGER]...", nargs=-1, required=True)
@_move_options
@with_invocation
def advance(
    call: Invocation, words: tuple[str, ...], summary: str | None, if_version: int | None
) -> None:
    """Make any move: start, submit, block, cancel and so on.

    TRIGGER is start, submit, return, complete, block, resume, cancel or reopen. Several moves are
    made in order, all or nothing.
    """
    if len(words) % 2:
        raise click.UsageError("Give a TRIGGER after each ID, as in `advance w-1 start`.")
    triggers = (cast(Trigger, choice(Trigger)(word)) for word in words[1::2])
    pairs = zip(words[::2], triggers, strict=True)
    make_moves(call, [Move(item_id, trigger, summary) for item_id, trigger in pairs], if_version)


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--cancel", is_flag=True, help="Cancel them instead.")
@_summary_option
@with_invocation
def finish(call: Invocation, item_id: str, cancel: bool, summary: str | None) -> None:
    """Complete an item and all below it, all or nothing.

    Each is moved in dependency order, and must pass its own gates.
    """
    made = call.named_client().finish_tree(
        item_id, "CANCEL" if cancel else "COMPLETE", summary=summary
    )
    call.answer(made, moved_lines(made))


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("trigger", type=choice(Trigger), required=False)
@click.option(
    "--waits-for", metavar="ID", help="Instead, the chain by which it waits for this one."
)
@trust_option
@with_invocation
def why(
    call: Invocation,
    item_id: str,
    trigger: Trigger | None,
    waits_for: str | None,
    trust: Trust | None,
) -> None:
    """Say what would stop an item's next moves, and the root causes."""
    client = call.client()
    if waits_for is not None:
        if trigger:
            raise click.UsageError("Give either TRIGGER or --waits-for.")
        path = client.path(waits_for, item_id, trust=trust)
        call.answer(path, path_lines(path, waits_for, item_id))
        return
    item = existing_item(client, item_id, trust)
    triggers = (trigger,) if trigger else _NEXT_TRIGGERS[item.role]
    obstacles = {move: client.obstacles(item_id, move, trust=trust) for move in triggers}
    causes = client.root_causes(item_id, trust=trust, count_total=True)
    is_stopped = item.role in ("BLOCKED", "TERMINAL")
    stopped = reasons_of(client, [item.id], trust).get(item.id, ()) if is_stopped else ()
    lines = [*item_lines([item]), *stopped, *_obstacle_report(obstacles)]
    if causes:
        lines += ["Root causes:", *item_lines(causes.nodes, indent="  ")]
    if more := (causes.total_count or 0) - len(causes.nodes):
        lines.append(f"  and {more:,} more")
    found = {"obstacles": obstacles, "rootCauses": causes}
    call.answer({"id": item.id, "role": item.role} | found, lines)


def make_moves(call: Invocation, moves: list[Move], if_version: int | None) -> None:
    if len(moves) == 1:
        [(item_id, trigger, summary)] = moves
        client = call.named_client()
        moved = client.advance(item_id, trigger, summary=summary, if_version=if_version)
        why = () if trigger == "START" else if_held_back(client, moved.item)
        call.answer(moved, chain(moved_lines([moved]), why))
    elif if_version is None:
        made = call.named_client().advance_items(moves)
        call.answer(made, moved_lines(made))
    else:
        raise click.UsageError("--if-version applies to one move alone.")


def _obstacle_report(obstacles: dict[Trigger, list[Obstacle]]) -> Iterator[str]:
    for trigger, found in obstacles.items():
        yield f"{trigger.lower()} would be refused:" if found else f"{trigger.lower()} would pass."
        yield from obstacle_lines(found, indent="  ")
