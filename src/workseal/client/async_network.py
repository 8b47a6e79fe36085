"""The network of `AsyncClient`, on asyncio."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import cache
from typing import IO, TypeVar

import httpx
from websockets.asyncio.client import connect

from workseal.client.network import SOCKET_OPTIONS, Headers, Network, Socket
from workseal.client.transport import CONNECT_SECONDS, NoAnswer

T = TypeVar("T")

# Loading the system's certificates takes tens of milliseconds, so all clients share them.
_tls = cache(ssl.create_default_context)


class AsyncNetwork(Network):
    """Each request has a connection to itself while it lasts, and closes it if it is cancelled."""

    def __init__(self, url: str) -> None:
        self._url = url
        # Each holds one connection. A single one for all would look at every connection for every
        # request, which is slow when hundreds wait.
        self._idle: list[httpx.AsyncHTTPTransport] = []

    async def post(self, body: bytes, headers: Headers, timeout: float) -> tuple[int, bytes]:
        async with self._request("POST", self._url, headers, body, timeout) as response:
            return response.status_code, await response.aread()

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
        body = None if source is None else _chunks(source)
        async with self._request(method, url, headers, body, timeout) as response:
            if target is None or response.status_code != 200:
                return response.status_code, await response.aread()
            async for chunk in response.aiter_bytes():
                await asyncio.to_thread(target.write, chunk)
            return 200, b""

    def socket(self) -> AbstractAsyncContextManager[Socket]:
        return connect("ws" + self._url.removeprefix("http"), **SOCKET_OPTIONS)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def run(self, slow: Callable[[], T]) -> T:
        return await asyncio.to_thread(slow)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    @asynccontextmanager
    async def _request(
        self,
        method: str,
        url: str,
        headers: Headers,
        body: bytes | AsyncIterator[bytes] | None,
        timeout: float,
    ) -> AsyncIterator[httpx.Response]:
        limits = {
            "timeout": httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)).as_dict()
        }
        request = httpx.Request(method, url, headers=headers, content=body, extensions=limits)
        connection = self._idle.pop() if self._idle else httpx.AsyncHTTPTransport(verify=_tls())
        try:
            yield await connection.handle_async_request(request)
        except BaseException as error:
            await connection.aclose()
            if isinstance(error, httpx.TransportError):
                was_sent = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                raise NoAnswer(_cause(error), was_sent=was_sent) from error
            raise
        self._idle.append(connection)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await asyncio.to_thread(file.read, 2**20):
        yield chunk


def _cause(error: httpx.TransportError) -> Exception:
    """Find the system's words for a failure, such as "Connection refused", which httpx hides."""
    if isinstance(error, httpx.TimeoutException):
        return TimeoutError("timed out")
    cause: BaseException | None = error
    while cause := cause and (cause.__cause__ or cause.__context__):
        if isinstance(cause, ConnectionError) and cause.errno:
            return ConnectionError(os.strerror(cause.errno))
    return error
