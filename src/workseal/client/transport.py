"""HTTP with keep-alive. It uses `http.client`, which loads in a fraction of httpx's time."""

import selectors
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

CONNECT_SECONDS = 10


class NoAnswer(Exception):
    def __init__(self, cause: Exception, *, was_sent: bool) -> None:
        super().__init__(getattr(cause, "strerror", None) or str(cause) or type(cause).__name__)
        self.was_sent = was_sent  # Whether the server may have acted on the request.


class Transport:
    """Safe to share between threads: each request has a connection to itself while it lasts."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._idle: deque[HTTPConnection] = deque()  # Its appends and pops are atomic.

    def post(self, body: bytes, headers: Mapping[str, str], timeout: float) -> tuple[int, bytes]:
        """Send a request, and return the status and body of the answer."""
        connection = self.connection(timeout)
        try:
            connection.sock.settimeout(timeout)
            # A server may refuse a large body and hang up without reading it. Its answer can still
            # be read.
            with suppress(ConnectionError):
                connection.request("POST", self._url.path, body, headers)
            response = connection.getresponse()
            answer = response.status, response.read()
        except BaseException as error:
            connection.close()
            if isinstance(error, OSError | HTTPException):
                raise NoAnswer(error, was_sent=True) from error
            raise
        self._idle.append(connection)
        return answer

    def close(self) -> None:
        while connection := self._take_idle():
            connection.close()

    def connection(self, timeout: float) -> HTTPConnection:
        while connection := self._take_idle():
            if _is_open(connection):
                return connection
            connection.close()
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        connection = kind(self._url.netloc, timeout=min(timeout, CONNECT_SECONDS))
        try:
            connection.connect()
        except OSError as error:
            connection.close()
            raise NoAnswer(error, was_sent=False) from error
        return connection

    def _take_idle(self) -> HTTPConnection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


def _is_open(connection: HTTPConnection) -> bool:
    """An idle socket has something to read only once the server has hung up."""
    if connection.sock is None:
        return False
    with selectors.DefaultSelector() as selector:
        selector.register(connection.sock, selectors.EVENT_READ)
        return not selector.select(timeout=0)
