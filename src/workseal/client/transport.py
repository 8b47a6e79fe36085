"""HTTP with keep-alive, on the parser that the server uses.

Loading `http.client` would add a fifth to a command's time, and loading httpx would double it.
"""

import socket
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from urllib.parse import urlsplit

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

CONNECT_SECONDS = 10

_CHUNK = 2**16


class NoAnswer(Exception):
    def __init__(self, cause: Exception, *, was_sent: bool) -> None:
        super().__init__(getattr(cause, "strerror", None) or str(cause) or type(cause).__name__)
        self.was_sent = was_sent  # Whether the server may have acted on the request.


class Transport:
    """Safe to share between threads: each request has a connection to itself while it lasts."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._idle: deque[socket.socket] = deque()  # Its appends and pops are atomic.

    def post(self, body: bytes, headers: Mapping[str, str], timeout: float) -> tuple[int, bytes]:
        """Send a request, and return the status and body of the answer."""
        head = self._head("POST", self._url.path, {**headers, "Content-Length": str(len(body))})
        connection, answer = self._connection(timeout), _Answer()
        try:
            _exchange(connection, [head + body], answer, timeout)
        finally:
            if answer.keeps_alive:
                self._idle.append(connection)
            else:
                connection.close()
        return answer.status, bytes(answer.body)

    def get(self, path: str, timeout: float) -> tuple[dict[str, str], bytes]:
        """Return the answer's headers, by lower-case name, and its body, whatever its status."""
        answer = _Answer()
        with closing(self._connection(timeout)) as connection:
            _exchange(connection, [self._head("GET", self._url.path + path, {})], answer, timeout)
        return answer.headers, bytes(answer.body)

    def stream(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        timeout: float,
        chunks: Iterable[bytes] | None,
        write: Callable[[bytes], object] | None,
    ) -> tuple[int, bytes]:
        """For a long request or answer. If the status is 200, `write` gets the answer's body."""
        framing = {} if chunks is None else {"Transfer-Encoding": "chunked"}
        head, answer = self._head(method, path, {**headers, **framing}), _Answer(write)
        with closing(self._connection(timeout)) as connection:
            _exchange(connection, _framed(head, chunks), answer, timeout)
        return answer.status, bytes(answer.body)

    def close(self) -> None:
        while connection := self._take_idle():
            connection.close()

    def _head(self, method: str, path: str, headers: Mapping[str, str]) -> bytes:
        lines = [f"{method} {path or '/'} HTTP/1.1", f"Host: {self._url.netloc}"]
        lines += (f"{name}: {value}" for name, value in headers.items())
        if not "".join(lines).isprintable():
            raise ValueError("A request's path and headers can't hold a line break.")
        return "\r\n".join([*lines, "", ""]).encode("latin-1")

    def _connection(self, timeout: float) -> socket.socket:
        while connection := self._take_idle():
            if _is_open(connection):
                return connection
            connection.close()
        url, is_secure = self._url, self._url.scheme == "https"
        address = url.hostname or "", url.port or (443 if is_secure else 80)
        try:
            connection = socket.create_connection(address, min(timeout, CONNECT_SECONDS))
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            if is_secure:
                import ssl  # It is slow to load, and most servers are local.

                context = ssl.create_default_context()
                connection = context.wrap_socket(connection, server_hostname=url.hostname)
        except OSError as error:
            raise NoAnswer(error, was_sent=False) from error
        return connection

    def _take_idle(self) -> socket.socket | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


class _Answer:
    """The parser calls its `on_` methods."""

    def __init__(self, write: Callable[[bytes], object] | None = None) -> None:
        self.status, self.body = 0, bytearray()
        self.is_whole = self.keeps_alive = False
        self.headers: dict[str, str] = {}
        self._write = write
        self._parser = HttpResponseParser(self)

    def feed(self, data: bytes) -> None:
        """Empty data says that the server has hung up."""
        if data:
            self._parser.feed_data(data)
        elif self.status and self.headers.keys().isdisjoint(
            ("content-length", "transfer-encoding")
        ):
            self.is_whole = True
        else:
            raise ConnectionError("it was cut short" if self.status else "the server hung up")

    def pass_on(self) -> None:
        if self._write and self.status == 200:
            self._write(bytes(self.body))
            self.body.clear()

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.decode("latin-1").lower()] = value.decode("latin-1")

    def on_headers_complete(self) -> None:
        self.status = self._parser.get_status_code()

    def on_body(self, part: bytes) -> None:
        self.body += part

    def on_message_complete(self) -> None:
        if self.status >= 200:
            self.is_whole, self.keeps_alive = True, self._parser.should_keep_alive()


def _exchange(
    connection: socket.socket, parts: Iterable[bytes], answer: _Answer, timeout: float
) -> None:
    """Send `parts`, and read the answer. Errors from the caller's own files are not wrapped."""
    connection.settimeout(timeout)
    for part in parts:
        try:
            connection.sendall(part)
        except ConnectionError:  # A server may refuse a large body, and hang up without reading it.
            break
        except OSError as error:
            raise NoAnswer(error, was_sent=True) from error
    while not answer.is_whole:
        try:
            answer.feed(connection.recv(_CHUNK))
        except (OSError, HttpParserError, HttpParserUpgrade) as error:
            raise NoAnswer(error, was_sent=True) from error
        answer.pass_on()


def _framed(head: bytes, chunks: Iterable[bytes] | None) -> Iterable[bytes]:
    yield head
    if chunks is not None:
        yield from (b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in chunks if chunk)
        yield b"0\r\n\r\n"


def _is_open(connection: socket.socket) -> bool:
    """An idle socket has something to read only once the server has hung up."""
    connection.setblocking(False)
    try:
        socket.socket.recv(connection, 1, socket.MSG_PEEK)  # Below TLS, where that is in use.
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
