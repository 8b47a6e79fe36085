"""`insight`."""

from collections.abc import Iterator

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import trust_option
from workseal.client import Insight
from workseal.client.enums import Trust
from workseal.render.words import counted
from workseal.render.work import item_lines


@click.command()
@click.argument("under", metavar="[ID]", required=False)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, 100),
    default=10,
    show_default=True,
    help="At most this many in each list.",
)
@trust_option
@with_invocation
def insight(call: Invocation, under: str | None, limit: int, trust: Trust | None) -> None:
    """Show the critical path and bottlenecks of all work, or below ID."""
    found = call.client().insight(under, first=limit, bottlenecks=limit, trust=trust)
    call.answer(found, _lines(found, limit) if found.waves else ["Nothing is unfinished."])


def _lines(found: Insight, limit: int) -> Iterator[str]:
    roles = ", ".join(f"{count:,} {role.lower()}" for role, count in found.counts.items())
    yield f"{counted(sum(found.waves), 'unfinished item')}: {roles}"
    rounds = len(found.waves)
    widths = [f"{width:,}" for width in found.waves[:limit]] + ["..."] * (rounds > limit)
    yield f"{counted(rounds, 'round')}, with this many side by side: {' '.join(widths)}"
    yield "Critical path:"
    yield from item_lines(found.critical_path.nodes, indent="  ")
    if rounds > limit:
        yield f"  and {rounds - limit:,} more"
    if found.bottlenecks:
        yield "Bottlenecks, with how many items wait for each:"
        width = len(f"{found.bottlenecks[0].waiting:,}")
        lines = item_lines([each.item for each in found.bottlenecks])
        for each, line in zip(found.bottlenecks, lines, strict=True):
            yield f"  {each.waiting:{width},}  {line}"
