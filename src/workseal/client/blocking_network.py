"""The network of `Client`. Its coroutines block, and never suspend."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from http.client import HTTPException
from typing import IO, TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from workseal.client import retries
from workseal.client.network import SOCKET_OPTIONS, Headers, Network, Socket
from workseal.client.transport import NoAnswer, Transport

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
        try:
            with closing(self._transport.connection(timeout)) as connection:
                connection.sock.settimeout(timeout)
                with suppress(ConnectionError):  # A refusal may come before the body has gone.
                    connection.request(method, path, source, headers)
                response = connection.getresponse()
                if target is None or response.status != 200:
                    return response.status, response.read()
                while chunk := response.read(2**20):
                    target.write(chunk)
                if response.length:
                    raise HTTPException("it was cut short")
                return 200, b""
        except (HTTPException, ConnectionError, TimeoutError) as error:
            raise NoAnswer(error, was_sent=True) from error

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
