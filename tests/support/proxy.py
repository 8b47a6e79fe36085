"""A loopback proxy in front of the tests' Neo4j, that can lose connections on cue."""

import queue
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from workseal.graph.queries import query

# A batch commits by a message that ends its transaction, or as one statement outside any.
TRANSACTION, STATEMENT = "transaction", "statement"

LATE = "late"  # A commit that is held back, while its connection to Neo4j stays open.

# Bolt's messages. Each follows two bytes that give its length.
_BEGIN, _COMMIT, _ROLLBACK, _RESET = b"\xb1\x11", b"\xb0\x12", b"\xb0\x13", b"\xb0\x0f"
_OUTCOMES = (b"\x88bookmark", b"\xb1\x7f")  # What a commit's SUCCESS holds, and FAILURE.
# How each save begins, after its options.
_SAVE = query("fragments/if_unchanged").removeprefix("CYPHER 5 ").replace("this", "w").encode()
_PLANNING = b"\x89workspace\x80"  # Queries that are planned ahead run in no workspace.
_POLL = query("workspaces/head").encode()
# The server runs these on a timer, or only when something is slow.
_UPKEEP = [
    query(name).encode()
    for name in (
        *("receipts/sweep", "parts/sweep", "exports/dead", "withdrawals/overdue"),
        *("workspaces/unfinished", "workspaces/last_large", "locks/beat", "locks/transactions"),
    )
]


@dataclass(frozen=True)
class Cut:
    kind: str
    lands: bool | str | None
    stays_down: bool


class Held:
    def __init__(self, client):
        self._client, self.is_due, self.is_over = client, threading.Event(), threading.Event()

    def hang_up(self):
        _hang_up(self._client)

    def deliver(self):
        """Returns once Neo4j has answered it."""
        self.is_due.set()
        assert self.is_over.wait(60)


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, uri):
        super().__init__(("127.0.0.1", 0), _Connection)
        target = urlsplit(uri)
        self.target = (target.hostname, target.port)
        self.uri = f"bolt://127.0.0.1:{self.server_address[1]}"
        self.is_up = True
        self.cue = None
        self.held = queue.Queue()  # A `Held` for each commit that was cut as LATE.
        self.clients = set()
        self.round_trips = 0  # Queries and commits.
        self.answered_bytes = 0
        self.polls = 0  # Those of the round trips that ask where a log ends.
        self.flowing = threading.Event()
        self.flowing.set()

    def go_down(self):
        self.is_up = False
        for client in list(self.clients):
            _hang_up(client)

    def hang(self):
        """Connections stay open, and nothing that is sent on them arrives."""
        self.flowing.clear()

    def come_back(self):
        self.is_up = True
        self.flowing.set()

    def cut_next_commit(self, kind, *, lands, stays_down=False):
        """The caller never hears how it went. If it `lands`, Neo4j has committed by then.

        With None, the commit is sent on and both ends are cut at once, so it may do either.
        """
        self.cue = Cut(kind, lands, stays_down)


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        self.cut = self.held = None
        self.is_in_transaction = False
        proxy.clients.add(client)
        with suppress(OSError), socket.create_connection(proxy.target) as neo4j:
            for end in (client, neo4j):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            answers = threading.Thread(target=self._pass_answers, args=[neo4j], daemon=True)
            answers.start()
            self._pass_requests(neo4j)
            _hang_up(neo4j)
            answers.join()
        proxy.clients.discard(client)

    def _pass_requests(self, neo4j):
        proxy = self.server
        with suppress(OSError):
            while proxy.is_up and (data := self.request.recv(2**20)):
                proxy.flowing.wait()
                if not any(statement in data for statement in (*_UPKEEP, _PLANNING)):
                    proxy.round_trips += data.count(b"CYPHER 5 ") + (data[2:4] == _COMMIT)
                proxy.polls += data.count(_POLL)
                kind, cue = self._commit_in(data), proxy.cue
                if cue and cue.kind == kind:
                    self.cut, proxy.cue = cue, None
                if self.cut and self.cut.lands is LATE:
                    self.held = Held(self.request)
                    proxy.held.put(self.held)
                    self.held.is_due.wait(60)
                    neo4j.sendall(data)
                    self.held.is_over.wait(60)
                    return
                if not self.cut or self.cut.lands is not False:
                    neo4j.sendall(data)
                if self.cut and not self.cut.lands:
                    return

    def _commit_in(self, data):
        message = data[2:4]
        if message in (_BEGIN, _COMMIT, _ROLLBACK, _RESET):
            self.is_in_transaction = message == _BEGIN
        if message == _COMMIT:
            return TRANSACTION
        is_save = _SAVE in data and _PLANNING not in data
        return STATEMENT if is_save and not self.is_in_transaction else None

    def _pass_answers(self, neo4j):
        with suppress(OSError):
            while data := neo4j.recv(65_536):
                self.server.answered_bytes += len(data)
                if not self.cut:
                    self.request.sendall(data)
                elif any(outcome in data for outcome in _OUTCOMES):
                    break
        if self.held:
            self.held.is_over.set()
        if self.cut and self.cut.stays_down:
            self.server.go_down()
        _hang_up(self.request)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxying(uri):
    with Proxy(uri) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.go_down()
            proxy.flowing.set()
            proxy.shutdown()
