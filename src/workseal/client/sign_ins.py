"""Links that sign a browser in to the explorer."""

from collections.abc import Sequence
from contextlib import closing
from urllib.parse import quote, urlencode

from workseal.client.addresses import DEFAULT_WORKSPACE, Address
from workseal.client.errors import Unreachable, refusal
from workseal.client.session import graphql_answer
from workseal.client.transport import NoAnswer, Transport

_TIMEOUT_SECONDS = 60


def explorer_page(address: Address) -> str:
    is_default = address.workspace == DEFAULT_WORKSPACE
    query = "" if is_default else f"?{urlencode({'workspace': address.workspace})}"
    return f"{address.server}/{query}"


def sign_in_link(
    address: Address,
    token: str,
    item_id: str | None = None,
    others: Sequence[tuple[Address, str]] = (),
) -> str:
    """Return a link with a code that the page can swap for the token once, within minutes.

    `others` are more workspaces of that server to sign in to, each with its token.
    """
    # A browser sends no fragment to a server, so the code stays out of every log on the way.
    fragment = {"code": _code(address, token)} | ({"item": item_id} if item_id else {})
    also = [("also", f"{other.workspace}:{_code(other, its)}") for other, its in others]
    return f"{explorer_page(address)}#{urlencode([*fragment.items(), *also])}"


def _code(address: Address, token: str) -> str:
    url = f"{address.server}/sign-in/{quote(address.workspace, safe='', errors='replace')}/code"
    try:
        with closing(Transport(url)) as transport:
            status, content = transport.post(
                b"", {"Authorization": f"Bearer {token}"}, _TIMEOUT_SECONDS
            )
    except NoAnswer as failure:
        raise Unreachable(f"No answer from {address.server}: {failure}.") from failure
    if (answer := graphql_answer(content)) is None:
        raise Unreachable(f"{address.server} answered with HTTP {status}.")
    if answer.get("errors"):
        raise refusal(answer)
    return str(answer["data"]["code"])
