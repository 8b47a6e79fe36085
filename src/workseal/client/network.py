"""All that a call may wait for. The two clients differ in nothing else."""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import IO, Any, Protocol, TypeVar

T = TypeVar("T")

Headers = Mapping[str, str]

SOCKET_OPTIONS: dict[str, Any] = {
    "subprotocols": ["graphql-transport-ws"],
    "proxy": None,  # As for HTTP: the client reads no environment variable.
    "max_size": None,
    "close_timeout": 1,
}


class Socket(Protocol):
    async def send(self, message: str, /) -> None: ...

    async def recv(self) -> str | bytes: ...


class Network(Protocol):
    """The way to one workspace's URL. A request that gets no whole answer raises `NoAnswer`."""

    def __init__(self, url: str) -> None: ...

    async def post(self, body: bytes, headers: Headers, timeout: float) -> tuple[int, bytes]:
        """Send a request to the workspace's URL, and return the status and body of the answer."""

    async def transfer(
        self,
        method: str,
        url: str,
        headers: Headers,
        timeout: float,
        *,
        source: IO[bytes] | None,
        target: IO[bytes] | None,
    ) -> tuple[int, bytes]:
        """Like `post`, for bodies too large to hold in memory.

        It sends `source`. An answer of 200 is written to `target`, if given, and not returned.
        """

    def socket(self) -> AbstractAsyncContextManager[Socket]:
        """Open a WebSocket. It raises the errors of the `websockets` library."""

    async def sleep(self, seconds: float) -> None: ...

    async def run(self, slow: Callable[[], T]) -> T:
        """Call a function that blocks, such as one that reads a large file."""

    async def close(self) -> None:
        """Close the idle connections."""
