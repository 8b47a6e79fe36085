"""`digest`."""

from datetime import UTC, datetime

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import past_time, trust_option
from workseal.client.enums import Trust
from workseal.render.digests import digest_lines


@click.command()
@click.option(
    "--since", type=past_time, metavar="TIME", help="Such as 2d or monday.  [default: 12h]"
)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(0, 200),
    default=20,
    show_default=True,
    help="How many of each sort to list.",
)
@trust_option
@with_invocation
def digest(call: Invocation, since: datetime | None, limit: int, trust: Trust | None) -> None:
    """Say what landed, what came back, what it cost and what was learnt."""
    if since and since > datetime.now(UTC):
        raise click.BadParameter("It is in the future. Give one such as 12h.", param_hint="--since")
    found = call.client().digest(since, first=limit, trust=trust)
    call.answer(found, digest_lines(found))
