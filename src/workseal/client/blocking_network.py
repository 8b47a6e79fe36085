"""The network of `Client`. Its coroutines block, and never suspend."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from workseal.client import retries
from workseal.client.network import SOCKET_OPTIONS, Headers, Network, Socket
from workseal.client.transport import Transport

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

T = TypeVar("T")


class BlockingNetwork(Network):
    def __init__(self, url: str) -> None:
        self._url = url
        self._transport = Transport(url)

    async def post(self, body: bytes, headers: Headers, timeout: float) -> tuple[int, bytes]:
        return self._transport.post(body, headers, timeout)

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
        path = urlsplit(url)._replace(scheme="", netloc="").geturl()
        chunks = iter(partial(source.read, 2**20), b"") if source else None
        write = target.write if target else None
        return self._transport.stream(method, path, headers, timeout, chunks, write)

    @asynccontextmanager
    async def socket(self) -> AsyncIterator[Socket]:
        # Imported here, since every command loads the client and few need this.
        from websockets.sync.client import connect

        with connect("ws" + self._url.removeprefix("http"), **SOCKET_OPTIONS) as connection:
            yield _BlockingSocket(connection)

    async def sleep(self, seconds: float) -> None:
        retries.sleep(seconds)

    async def run(self, slow: Callable[[], T]) -> T:
        return slow()

    async def close(self) -> None:
        self._transport.close()


class _BlockingSocket:
    def __init__(self, connection: "ClientConnection") -> None:
        self._connection = connection

    async def send(self, message: str, /) -> None:
        self._connection.send(message)

    async def recv(self) -> str | bytes:
        return self._connection.recv()
