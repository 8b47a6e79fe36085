"""Retries, through a proxy on loopback that loses answers on the way back from a real server."""

import asyncio
import json
import socket
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from workseal.client import AsyncClient, Client, Refused, Unavailable, Unreachable, retries

BUSY = {"message": "Busy.", "extensions": {"code": "UNAVAILABLE", "retryAfterMs": 4000}}
FAULTS = {
    "busy": (503, json.dumps({"errors": [BUSY]}).encode()),
    "bad gateway": (502, b"<h1>Bad Gateway</h1>"),
    "web page": (200, b"<h1>Welcome</h1>"),
}


class Relay(BaseHTTPRequestHandler):
    """Passes each request on, but for the faults that its server has lined up."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        proxy.requests.append(self.headers)
        proxy.connections.add(self.client_address)
        fault = proxy.faults.pop(0) if proxy.faults else None
        status, content = FAULTS.get(fault) or self.forward(body)
        self.close_connection = fault in ("drop", "hang up")
        if fault != "drop":
            self.send_response_only(status)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

    def forward(self, body):
        with closing(HTTPConnection(self.server.upstream)) as upstream:
            upstream.request("POST", self.path, body, dict(self.headers))
            response = upstream.getresponse()
            return response.status, response.read()


class Proxy(ThreadingHTTPServer):
    def __init__(self, address):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream = urlsplit(address.server).netloc
        self.url = f"http://127.0.0.1:{self.server_port}/graphql/{address.workspace}"
        self.faults, self.requests, self.connections = [], [], set()
        self.hung_up = threading.Event()

    def close_request(self, request):
        super().close_request(request)
        self.hung_up.set()

    def sent(self, header):
        return {headers[header] for headers in self.requests}


class Clock:
    """Stands in for `time`, so that waiting takes none."""

    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(retries, "time", Clock())
    return retries.time


@pytest.fixture
def proxy(owner):
    with Proxy(owner.address) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def behind_proxy(owner, proxy):
    with Client(proxy.url, key=owner.key, retry_seconds=10) as relayed:
        yield relayed


def test_a_write_whose_answer_is_lost_is_written_once(owner, proxy, behind_proxy):
    proxy.faults += ["drop", "bad gateway", "drop"]

    item = behind_proxy.create_item("Once")

    assert list(owner.items()) == [item]
    assert len(proxy.sent("Idempotency-Key")) == 1
    assert len(proxy.sent("Authorization")) == 4


def test_a_lost_claim_is_found_again_rather_than_doubled(owner, proxy, behind_proxy):
    first, second = owner.create_items([{"title": "First"}, {"title": "Second"}])
    proxy.faults += ["drop"]

    assert behind_proxy.claim_next().item_id == first.id
    assert list(owner.ready()) == [second]


def test_equal_writes_are_separate_and_share_a_connection(owner, proxy, behind_proxy):
    behind_proxy.create_item("Twin")
    behind_proxy.create_item("Twin")

    assert len(owner.items().nodes) == 2
    assert len(proxy.connections) == 1


def test_a_busy_server_gets_the_pause_that_it_asks_for(owner, proxy, behind_proxy, clock):
    proxy.faults += ["busy"]

    item = behind_proxy.create_item("Patient")

    assert clock.now >= 4
    assert list(owner.items()) == [item]


def test_retries_end_within_their_bound(owner, proxy, behind_proxy, clock):
    proxy.faults += ["busy"] * 10

    with pytest.raises(Unavailable):
        behind_proxy.create_item("Never")

    assert len(proxy.requests) == 3
    assert clock.now <= 10
    assert not owner.items()


def test_a_write_that_was_given_up_on_can_be_settled_later(owner, proxy):
    query = 'mutation { createItem(input: {title: "Unsure"}) { id } }'
    proxy.faults += ["drop"]

    with (
        Client(proxy.url, key=owner.key, retry_seconds=0) as hasty,
        pytest.raises(Unreachable) as lost,
    ):
        hasty.execute(query)
    settled = owner.execute(query, idempotency_key=lost.value.idempotency_key)

    assert [item.id for item in owner.items()] == [settled["createItem"]["id"]]


def test_a_refusal_is_not_retried(proxy, behind_proxy):
    with pytest.raises(Refused):
        behind_proxy.claim_item("nothing")

    assert len(proxy.requests) == 1


def test_an_anonymous_write_is_never_sent_twice(owner, proxy):
    owner.configure("unverified_writes: quarantine")
    proxy.faults += ["drop"]

    with Client(proxy.url) as anonymous, pytest.raises(Unreachable):
        anonymous.create_item("The server keeps no key for me")

    assert len(owner.items(trust="ANY").nodes) == 1


def test_a_connection_closed_while_idle_costs_no_retry(owner, proxy):
    proxy.faults += ["hang up"]

    with Client(proxy.url, key=owner.key, retry_seconds=0) as hasty:
        hasty.viewer()
        assert proxy.hung_up.wait(300)

        assert hasty.viewer() == owner.viewer()


def test_something_that_is_not_workseal_is_named_at_once(proxy, behind_proxy):
    proxy.faults += ["web page"]

    with pytest.raises(Unreachable, match="HTTP 200, and not in GraphQL"):
        behind_proxy.viewer()

    assert len(proxy.requests) == 1


def test_a_server_that_is_down_is_unreachable(clock):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # Never listening, so connections are refused.

        with pytest.raises(Unreachable, match="refused"):
            Client(f"http://127.0.0.1:{reserved.getsockname()[1]}").viewer()

    assert 20 < clock.now <= 30


def test_the_asynchronous_client_repeats_a_write_with_the_same_key(owner, proxy):
    proxy.faults += ["drop", "bad gateway"]

    async def write():
        async with AsyncClient(proxy.url, key=owner.key) as client:
            return await client.create_item("Once")

    assert [asyncio.run(write())] == list(owner.items())
    assert len(proxy.sent("Idempotency-Key")) == 1
    assert len(proxy.sent("Authorization")) == 3


def test_it_keeps_its_connection_and_never_repeats_an_anonymous_write(owner, proxy):
    owner.configure("unverified_writes: quarantine")
    proxy.faults += [None, "drop"]

    async def write():
        async with AsyncClient(proxy.url) as anonymous:
            await anonymous.create_item("Answered")
            await anonymous.create_item("The server keeps no key for me")

    with pytest.raises(Unreachable):
        asyncio.run(write())

    assert len(owner.items(trust="ANY").nodes) == 2
    assert len(proxy.connections) == 1


def test_it_says_why_a_server_is_unreachable():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        client = AsyncClient(f"http://127.0.0.1:{reserved.getsockname()[1]}", retry_seconds=0)

        with pytest.raises(Unreachable, match="refused"):
            asyncio.run(client.viewer())
