"""`channel`."""

from typing import Any

import click

from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import paging, paging_options
from workseal.cli.output import footer_lines
from workseal.cli.texts import LONG_TEXT
from workseal.client import Client
from workseal.client.errors import no_such
from workseal.render.fleet import message_heading
from workseal.render.words import counted
from workseal.text.quoting import quoted


@click.group()
@common_options
def channel() -> None:
    """Read, post and acknowledge an agent's messages."""


@channel.command()
@click.argument("name", metavar="AGENT")
@click.option("--unread", is_flag=True, help="Only those not yet acknowledged.")
@paging_options
@with_invocation
def read(call: Invocation, /, name: str, unread: bool, **options: Any) -> None:
    """Show an agent's messages, oldest first."""
    client = call.named_client()  # Another's channel needs MAINTAIN.
    page = client.messages(_channel_of(client, name), unread_only=unread, **paging(options))
    lines = [
        line for message in page.nodes for line in (message_heading(message), *quoted(message.body))
    ]
    call.answer(page, [*lines, *footer_lines(page, "message", if_empty="No messages.")])


@channel.command()
@click.argument("name", metavar="AGENT")
@click.argument("body", type=LONG_TEXT)
@with_invocation
def post(call: Invocation, name: str, body: str) -> None:
    """Post to an agent's channel. A BODY of `-` is read from standard input."""
    client = call.named_client()
    sent = client.send_message(_channel_of(client, name), body)
    call.answer(sent, [f"Posted to the channel of {name}."])


@channel.command()
@click.argument("name", metavar="AGENT")
@click.argument("message_ids", metavar="MESSAGE...", nargs=-1, required=True)
@with_invocation
def ack(call: Invocation, name: str, message_ids: tuple[str, ...]) -> None:
    """Acknowledge messages."""
    client = call.named_client()
    done = client.acknowledge_messages(_channel_of(client, name), message_ids)
    call.answer(done, [f"Acknowledged {counted(len(done), 'message')}."])


def _channel_of(client: Client, name: str) -> str:
    if (found := client.agent(name)) is None:
        raise no_such("agent", name)
    return found.channel_id
