"""Attends to the port while the server starts, so that `/healthz` says `starting` at once.

Any other request is left unread, for the server to answer once it is up. It is a thread with bare
sockets because it must run before the service is loaded, and while the main thread waits for Neo4j.
"""

import json
import re
import selectors
import socket
from contextlib import suppress
from email.utils import formatdate
from threading import Thread
from typing import Any, Self

from workseal.refusals import unavailable

MOST_CONNECTIONS = 200  # Each is an open file, and the start needs some too.

_HEALTH = re.compile(rb"(GET|HEAD) /healthz/?[ ?]")
_MOST_READS = 128


class EarlyAnswers:
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener.dup()  # The server closes its own whenever it stops.
        self._listener.setblocking(False)
        self._wake, self._woken = socket.socketpair()
        self._selector = selectors.DefaultSelector()
        self._waiting: list[socket.socket] = []  # Oldest first.
        self._thread = Thread(target=self._attend, daemon=True)

    def __enter__(self) -> Self:
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._selector.register(self._woken, selectors.EVENT_READ)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.turn_away()

    def hand_over(self) -> list[socket.socket]:
        """Stop attending, and give up the connections that wait for an answer."""
        self._wake.close()
        self._thread.join()
        for each in (self._selector, self._woken, self._listener):
            each.close()
        waiting, self._waiting = self._waiting, []
        return waiting

    def turn_away(self) -> None:
        """Stop attending, and tell those that wait to send their requests again."""
        for connection in self.hand_over():
            _turn_away(connection)

    def _attend(self) -> None:
        while True:
            for key, _ in self._selector.select():
                if key.fileobj is self._woken:
                    return
                if key.fileobj is self._listener:
                    self._accept()
                elif key.data in self._waiting:
                    self._look_at(key.data)

    def _accept(self) -> None:
        with suppress(OSError):  # The caller has gone, or a front took the connection.
            connection, _ = self._listener.accept()
            connection.setblocking(False)
            self._selector.register(connection, selectors.EVENT_READ, connection)
            self._waiting.append(connection)
        if len(self._waiting) > MOST_CONNECTIONS:
            oldest = self._waiting.pop(0)
            with suppress(KeyError):
                self._selector.unregister(oldest)
            _turn_away(oldest)

    def _look_at(self, connection: socket.socket) -> None:
        self._selector.unregister(connection)
        try:
            opening = connection.recv(32, socket.MSG_PEEK)
        except OSError:
            opening = b""
        if not opening or _HEALTH.match(opening):
            self._waiting.remove(connection)
            _answer(connection, {"status": "starting"}, has_body=not opening.startswith(b"HEAD"))


def _turn_away(connection: socket.socket) -> None:
    why = unavailable("The server was starting, and ran none of this request")
    obstacle = {"code": why.code, "message": why.message, "remedy": why.remedy, "ids": []}
    extensions = {"code": why.code, "obstacles": [obstacle], "retryAfterMs": why.retry_after_ms}
    _answer(connection, {"errors": [{"message": why.message, "extensions": extensions}]})


def _answer(connection: socket.socket, content: dict[str, Any], *, has_body: bool = True) -> None:
    """Answer with 503, and close the connection."""
    body = json.dumps(content, separators=(",", ":"))
    head = (
        "HTTP/1.1 503 Service Unavailable\r\n"
        f"Date: {formatdate(usegmt=True)}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        "Cache-Control: no-store\r\nRetry-After: 1\r\nConnection: close\r\n\r\n"
    )
    with connection, suppress(OSError):
        # Closing with a request unread would reset the connection, and could lose the answer.
        with suppress(BlockingIOError):
            for _ in range(_MOST_READS):
                if not connection.recv(2**16):
                    break
        connection.send((head + body * has_body).encode())
