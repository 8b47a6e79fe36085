"""`open`."""

import webbrowser
from urllib.parse import urlencode

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.client.home import OPERATOR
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
    """Open the explorer in a browser, signed in."""
    key, client = call.home.key(call.actor or OPERATOR), call.client()
    workspace = client.workspace().name  # A dead server is better told here than in a browser.
    address = client.address
    query = "" if workspace == DEFAULT_WORKSPACE else f"?{urlencode({'workspace': workspace})}"
    page = f"{address.server}/{query}"
    # A browser sends no fragment to a server, so the token stays out of every log on the way.
    fragment = {"token": sign_token(key, address.url, ttl)} | ({"item": item_id} if item_id else {})
    link = f"{page}#{urlencode(fragment)}"
    is_open = not (only_print or call.as_json) and webbrowser.open(link)
    call.answer({"url": link, "ttlSeconds": ttl}, [f"Opened {page}" if is_open else link])
