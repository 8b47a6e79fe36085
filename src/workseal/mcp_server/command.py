"""`mcp`."""

import os
import signal

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.mcp_server.parents import agent_name
from workseal.mcp_server.seat import Seat
from workseal.mcp_server.sessions import Sessions


@click.command()
@click.option(
    "--claim-ttl",
    type=click.IntRange(1, 86_400),
    default=900,
    show_default=True,
    metavar="SECONDS",
    help="How long a claim outlasts its last renewal.",
)
@invoked
def mcp(call: Invocation, claim_ttl: int) -> None:
    """Serve MCP on standard input and output, for a coding agent."""
    name = agent_name(call.actor)
    # Here rather than above, so that `workseal --help` doesn't load the SDK.
    from workseal.mcp_server.server import build

    # A delegate that ran out would take its claims with it.
    lifetime = max(3600, 2 * claim_ttl)
    seat = Seat(call.home, name, call.workspace, claim_seconds=claim_ttl, delegate_seconds=lifetime)
    sessions = Sessions(call.home, name, seat.client.address.url)

    def leave() -> None:
        seat.close()
        sessions.withdraw(seat.id)

    def on_signal(*_: object) -> None:
        leave()
        os._exit(0)  # An orderly exit would wait for the thread that reads standard input.

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, on_signal)
    sessions.announce(seat.id)
    try:
        build(seat).run()
    finally:
        leave()
