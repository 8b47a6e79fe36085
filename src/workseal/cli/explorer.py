"""`open`."""

import webbrowser

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.client.home import OPERATOR
from workseal.client.sign_ins import explorer_page, sign_in_link
from workseal.identity.proofs import MAX_TOKEN_SECONDS, sign_token


@click.command("open")
@click.argument("item_id", metavar="[ID]", required=False)
@click.option(
    "--ttl",
    type=click.IntRange(1, MAX_TOKEN_SECONDS),
    default=3600,
    show_default=True,
    metavar="SECONDS",
    help="How long you stay signed in.",
)
@click.option("--print", "only_print", is_flag=True, help="Print the link, and open nothing.")
@invoked
def open_explorer(call: Invocation, item_id: str | None, ttl: int, only_print: bool) -> None:
    """Open the explorer in a browser, signed in. The link works once."""
    address = call.writer().address
    token = sign_token(call.home.key(call.actor or OPERATOR), address.url, ttl)
    link = sign_in_link(address, token, item_id)
    is_open = not (only_print or call.as_json) and webbrowser.open(link)
    line = f"Opened {explorer_page(address)}" if is_open else link
    call.answer({"url": link, "ttlSeconds": ttl}, [line])
