"""`brief`."""

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.options import trust_option
from workseal.client.enums import Trust
from workseal.text.quoting import own_lines


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--max-tokens", type=int, metavar="N", help="Its budget.  [default: 4000]")
@trust_option
@invoked
def brief(call: Invocation, item_id: str, max_tokens: int | None, trust: Trust | None) -> None:
    """Print all that an agent needs to pick an item up."""
    briefing = call.client().briefing(item_id, max_tokens=max_tokens, trust=trust)
    call.answer(briefing, own_lines(briefing.text))
