"""A loopback proxy in front of the tests' Neo4j, that can lose connections on cue."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # Bolt's message, as one chunk.


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, uri):
        super().__init__(("127.0.0.1", 0), _Connection)
        target = urlsplit(uri)
        self.target = (target.hostname, target.port)
        self.uri = f"bolt://127.0.0.1:{self.server_address[1]}"
        self.is_up = True
        self.cue = None
        self.clients = set()

    def go_down(self):
        self.is_up = False
        for client in list(self.clients):
            _hang_up(client)

    def come_back(self):
        self.is_up = True

    def cut_next_commit(self, *, lands, stays_down=False):
        """The caller never hears how it went. If it `lands`, Neo4j has committed by then."""
        self.cue = (lands, stays_down)


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        self.cut = None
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
            while proxy.is_up and (data := self.request.recv(65_536)):
                if proxy.cue and data.endswith(COMMIT):
                    self.cut, proxy.cue = proxy.cue, None
                    lands, _ = self.cut
                    if not lands:
                        return
                neo4j.sendall(data)

    def _pass_answers(self, neo4j):
        with suppress(OSError):
            while (data := neo4j.recv(65_536)) and not self.cut:
                self.request.sendall(data)
        if self.cut and self.cut[1]:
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
            proxy.shutdown()
