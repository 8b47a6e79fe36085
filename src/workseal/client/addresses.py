"""Where a workspace is served."""

import re
from typing import Self
from urllib.parse import quote, urlsplit

from workseal.client.errors import SetupError
from workseal.client.frozen import frozen

DEFAULT_URL = "http://127.0.0.1:7411"
DEFAULT_WORKSPACE = "default"

_SERVER = re.compile(r"https?://[A-Za-z0-9._:\[\]-]+(/[A-Za-z0-9._~%/-]*)?")
_ENDPOINT = re.compile(r"(?<!/)/graphql(?:/([^/]+))?$")


@frozen
class Address:
    server: str  # Such as http://127.0.0.1:7411.
    workspace: str

    @classmethod
    def parse(cls, url: str, workspace: str | None = None) -> Self:
        """Read a server's URL, or a workspace's. `workspace` overrides the one in the URL."""
        if workspace is not None and not workspace.strip():
            raise SetupError("The workspace's name is empty. Give a name, or leave it out.")
        server = url.strip().rstrip("/")
        if endpoint := _ENDPOINT.search(server):
            server, workspace = server[: endpoint.start()], workspace or endpoint[1]
        if not _is_server(server):
            raise SetupError(f"{url} is not a server's address, such as {DEFAULT_URL}.")
        return cls(server, workspace or DEFAULT_WORKSPACE)

    @property
    def url(self) -> str:
        """The URL that requests are posted to, which is also the audience of their proofs."""
        if self.workspace == DEFAULT_WORKSPACE:
            return f"{self.server}/graphql"
        return f"{self.server}/graphql/{quote(self.workspace, safe='', errors='replace')}"


def workspace_in(url: str) -> str | None:
    """Return the workspace that a URL names, if it names one."""
    endpoint = _ENDPOINT.search(url.strip().rstrip("/"))
    return endpoint[1] if endpoint else None


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "::1") or re.fullmatch(r"127(\.[0-9]+)+", host) is not None


def _is_server(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        return bool(_SERVER.fullmatch(url) and host and parts.port != 0)
    except ValueError:
        return False
