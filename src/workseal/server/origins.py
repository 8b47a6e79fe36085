"""The other sites whose pages may call the API, from WORKSEAL_ALLOWED_ORIGINS.

They reach `/graphql` alone, and bring a credential of their own. Signing in, the explorer and
exports stay closed to them.
"""

import re
from collections.abc import Collection

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

_ORIGIN = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::([1-9][0-9]{0,4}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}


def read_origin(text: str) -> str:
    """Return an origin as a browser spells it, or raise `ValueError`."""
    found = _ORIGIN.fullmatch(text.lower())
    if found is None or int(found[3] or 0) > 65535:
        raise ValueError(
            f"{text!r} is not an origin. Name each in full and in ASCII, with no path and no *,"
            " such as https://board.example.com or http://localhost:5173"
        )
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" + ("" if port in (None, _USUAL_PORTS[scheme]) else f":{port}")


def is_api(scope: Scope) -> bool:
    return bool(scope["path"].split("/")[1:2] == ["graphql"])


class CrossOrigin:
    """Answers a browser's preflights for the API, and lets these origins read its answers."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._closed = app
        self._open = CORSMiddleware(
            app,
            allow_origins=origins,
            allow_methods=("GET", "POST"),
            allow_headers=("Authorization", "Idempotency-Key", "Workseal-Claimed-Name"),
            expose_headers=("Retry-After", "WWW-Authenticate", "X-Request-Id"),
            allow_private_network=True,  # The server is often on the reader's own machine.
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._open if is_api(scope) else self._closed)(scope, receive, send)
