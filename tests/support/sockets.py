"""A WebSocket client that speaks graphql-transport-ws by hand."""

import json
from contextlib import contextmanager
from socket import MSG_PEEK, create_connection

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.uri import parse_uri

from support.wire import Wire


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, type, **more):
        self.connection.send(json.dumps({"type": type, **more}))

    def receive(self):
        return json.loads(self.connection.recv(timeout=30))

    def subscribe(self, selection, id="1"):
        self.send("subscribe", id=id, payload={"query": f"subscription {{ {selection} }}"})

    def take(self, count=1):
        """The values of the next messages' one field."""
        frames = [self.receive() for _ in range(count)]
        assert all(
            frame["type"] == "next" and "errors" not in frame["payload"] for frame in frames
        ), frames
        return [value for frame in frames for value in frame["payload"]["data"].values()]

    def close_code(self):
        """Reads on until the server closes."""
        with pytest.raises(ConnectionClosed) as caught:  # noqa: PT012
            while True:
                self.receive()
        return caught.value.rcvd and caught.value.rcvd.code


@contextmanager
def opened(url, **options):
    # With messages left unread, a close never sees its answer, and waits out its timeout.
    usual = {"subprotocols": ["graphql-transport-ws"], "proxy": None, "close_timeout": 0.5}
    options = usual | options
    with connect(url.replace("http", "ws", 1), **options) as connection:
        yield Socket(connection)


@contextmanager
def signed_in(client, **claims):
    with opened(client.address.url) as socket:
        token = Wire(None, client.address.url, client.key).token(**claims)
        socket.send("connection_init", payload={"token": token})
        assert socket.receive() == {"type": "connection_ack"}
        yield socket


@contextmanager
def never_reading(client, selection):
    """Subscribes, and gives the connection's port once events have begun to arrive on it."""
    uri = parse_uri(client.address.url.replace("http", "ws", 1))
    protocol = ClientProtocol(uri, subprotocols=["graphql-transport-ws"])
    token = Wire(None, client.address.url, client.key).token()
    with create_connection((uri.host, uri.port), timeout=30) as connection:
        protocol.send_request(protocol.connect())
        for frame in (
            {"type": "connection_init", "payload": {"token": token}},
            {"type": "subscribe", "id": "1", "payload": {"query": f"subscription {{{selection}}}"}},
        ):
            connection.sendall(b"".join(protocol.data_to_send()))
            while not protocol.events_received():
                protocol.receive_data(connection.recv(4096))
            protocol.send_text(json.dumps(frame).encode())
        connection.sendall(b"".join(protocol.data_to_send()))
        assert b'"next"' in connection.recv(4096, MSG_PEEK)
        yield connection.getsockname()[1]
