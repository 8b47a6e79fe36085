"""The names that this server answers to.

A hostile web page can reach a server on loopback by pointing its own name there, or by posting
from its own origin. So both `Host` and `Origin` must be ours, or for the API one of the
origins that the operator has named.
"""

from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from workseal.refusals import Code
from workseal.rules.workspaces import DEFAULT_WORKSPACE
from workseal.server.origins import is_api
from workseal.server.responses import HttpRefusal

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Addresses:
    def __init__(
        self, hosts: Sequence[str], public_url: str | None, origins: Sequence[str]
    ) -> None:
        self.origins = origins
        self._public_url = public_url
        public = urlsplit(public_url or "")
        self._public_origin = f"{public.scheme}://{public.netloc}" if public_url else None
        self._hosts = {*_LOOPBACK, *(_name_of(host) or host for host in hosts), public.hostname}
        self._hosts -= {None, "0.0.0.0", "::"}
        self.are_local = public_url is None and all(host in _LOOPBACK for host in hosts)

    def check(self, request: HTTPConnection) -> None:
        if _name_of(request.headers.get("host", "")) not in self._hosts:
            message = "This server doesn't answer to the name in the Host header."
            raise HttpRefusal(403, message, "Add it to WORKSEAL_ALLOWED_HOSTS.", Code.FORBIDDEN)
        origin = request.headers.get("origin")
        if origin is None or origin in (self._origin(request), self._public_origin):
            return
        if not (origin in self.origins and is_api(request.scope)):
            message = "This server takes no requests from pages of another Origin."
            remedy = "Call it from a program, or for /graphql name it in WORKSEAL_ALLOWED_ORIGINS."
            raise HttpRefusal(403, message, remedy, Code.FORBIDDEN)

    def audiences(self, request: HTTPConnection, workspace: str) -> list[str]:
        """The URLs that a credential for this workspace may name."""
        paths = [f"/graphql/{workspace}", *(["/graphql"] if workspace == DEFAULT_WORKSPACE else [])]
        bases = filter(None, (self._origin(request), self._public_url))
        return [base + path for base in bases for path in paths]

    def _origin(self, request: HTTPConnection) -> str:
        scheme = request.scope["scheme"].replace("ws", "http")  # A socket shares its URL's tokens.
        return f"{scheme}://{request.headers['host']}"


def _name_of(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None
