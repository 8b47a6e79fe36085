"""Live events over a WebSocket."""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support.fields import ask, head
from support.servers import serving, using
from support.sockets import opened, signed_in
from support.stories import eventually, plan
from support.team import acknowledge, channel_of, send
from support.trust import revoke, update_actor
from support.wire import document, outcome
from websockets.exceptions import ConnectionClosed, InvalidStatus

IMPATIENT = """
from workseal.cli.main import main
from workseal.server import sockets
sockets.PATIENCE_SECONDS = 1
main()
"""


def test_a_subscriber_that_keeps_reconnecting_sees_each_event_of_two_servers_once(
    owner, connect, operator_key, replica
):
    clients = [owner, connect(replica.url, key=operator_key)]
    writers = [connect(url, key=operator_key) for url in (replica.url, owner.address.server) * 2]
    chance, seen = random.Random(1), []
    last = head(owner) + len(writers) * 20 * 3

    def write(writer):
        for _ in range(20):
            writer.create_items([{"title": "Task"}] * 3)

    with ThreadPoolExecutor() as pool:
        writing = [pool.submit(write, writer) for writer in writers]
        while len(seen) < last:
            with signed_in(chance.choice(clients)) as socket:
                socket.subscribe(f"events(afterSeq: {len(seen)}) {{ seq }}")
                count = min(chance.randint(1, 30), last - len(seen))
                seen += [event["seq"] for event in socket.take(count)]
    assert [job.result() for job in writing] == [None] * 4
    assert seen == list(range(1, head(owner) + 1))


def test_events_are_filtered_by_kind_tree_trust_and_scope(owner, stranger, worker):
    plan(owner, "top", "apart", below={"parent_id": "top"})
    update_actor(owner, "worker", scope="below")
    stranger.write_note("below", "Unproven")
    for item_id in ("apart", "top", "below"):
        owner.write_note(item_id, "Text")

    for client, arguments, expected in [
        (owner, "", ["apart", "top", "below"]),
        (owner, 'under: "top"', ["top", "below"]),
        (owner, "trust: ANY", ["below", "apart"]),
        (worker, "", ["below"]),
    ]:
        with signed_in(client) as socket:
            socket.subscribe(
                f'events(afterSeq: 0, kinds: ["note.written"] {arguments}) {{ itemId }}'
            )
            assert [event["itemId"] for event in socket.take(len(expected))] == expected


def test_mail_that_is_unread_comes_first_and_then_the_new(owner, register, other):
    plan(owner, "a", "b")
    agent = register("w")
    agent.claim_item("b")
    acknowledge(agent, "b", send(owner, "a", "b", "read")["note"]["id"])
    send(owner, "a", "b", "waiting")
    channel = channel_of(owner, "w")
    with signed_in(agent) as socket:
        socket.subscribe('inbox(itemId: "b") { body attribution { actor { name } } }')
        assert socket.take() == [
            {"body": "waiting", "attribution": {"actor": {"name": "operator"}}}
        ]
        send(owner, "b", "a", "elsewhere")
        send(other, "a", "b", "new")
        assert socket.take() == [{"body": "new", "attribution": {"actor": {"name": "other"}}}]
        socket.send("complete", id="1")
        socket.subscribe(f'messages(channelId: "{channel}") {{ body }}')
        send(other, "a", "b", "unwatched")
        ask(owner, "sendMessage", channelId=channel, body="Hello")
        assert socket.take() == [{"body": "Hello"}]


@pytest.mark.parametrize(
    ("selection", "code"),
    [
        ('inbox(itemId: "gone") { id }', "NOT_FOUND"),
        ('events(under: "gone") { seq }', "NOT_FOUND"),
        ('messages(channelId: "CHANNEL") { body }', "FORBIDDEN"),
        ("nonsense", "INVALID"),
    ],
)
def test_a_refused_subscription_leaves_the_socket_open(owner, register, other, selection, code):
    register("w")
    with signed_in(other) as socket:
        socket.subscribe(selection.replace("CHANNEL", channel_of(owner, "w")))
        frame = socket.receive()
        assert (frame["type"], frame["payload"][0]["extensions"]["code"]) == ("error", code)
        socket.send(
            "subscribe",
            id="1",
            payload={"query": 'mutation { createItem(input: {title: "A"}) { title } }'},
        )
        assert (socket.take(), socket.receive()["type"]) == ([{"title": "A"}], "complete")


def test_revocation_closes_the_socket_before_any_more_is_sent(owner, worker):
    with signed_in(worker) as idle, signed_in(worker) as listening:
        listening.subscribe(f"events(afterSeq: {head(owner) - 1}) {{ seq }}")
        listening.take()
        revoke(owner, "worker")
        with pytest.raises(ConnectionClosed, match="4403"):
            listening.receive()
        assert idle.close_code() == 4403


def test_a_reader_that_takes_nothing_is_dropped_rather_than_buffered(
    owner, connect, server, database, http
):
    owner.create_items([{"title": "Long", "description": "x" * 20_000}] * 100)
    copies = " ".join(f"copy{n}: detail" for n in range(50))  # 100 MB, more than any buffers hold.
    program = (sys.executable, "-c", IMPATIENT)

    with (
        serving(server.home, program=program, processes=1, **using(database)) as impatient,
        signed_in(connect(impatient.url, key=owner.key)) as socket,
    ):
        socket.subscribe(f"events(afterSeq: 0) {{ seq {copies} }}")
        eventually(lambda: "sockets_open 0" in http.get(f"{impatient.url}/metrics").text)

        seen = []
        with suppress(ConnectionClosed):
            while True:
                seen += [event["seq"] for event in socket.take()]

    assert seen == list(range(1, len(seen) + 1))
    assert 0 < len(seen) < head(owner)


def test_the_socket_closes_when_its_token_expires(owner):
    start = int(time.time()) - 120  # With the allowance for clocks, it has two seconds left.
    with signed_in(owner, iat=start, exp=start + 62) as socket:
        assert socket.close_code() == 4403


def test_a_socket_that_breaks_the_protocol_is_closed_with_its_code(owner, wire):
    url = owner.address.url
    for frames, code in [
        ([{"type": "connection_init"}], 4403),
        ([{"type": "connection_init", "payload": {"token": "nonsense"}}], 4403),
        ([{"type": "subscribe", "id": "1", "payload": {"query": "{ viewer { id } }"}}], 4401),
        (
            [{"type": "connection_init", "payload": {"Authorization": f"Bearer {wire.token()}"}}]
            * 2,
            4429,
        ),
    ]:
        with opened(url) as socket:
            for frame in frames:
                socket.send(**frame)
            assert socket.close_code() == code
    with signed_in(owner) as socket:
        socket.send("ping")
        assert socket.receive() == {"type": "pong"}
        socket.connection.send("{")
        assert socket.close_code() == 4400
    with signed_in(owner) as socket:
        socket.subscribe("events { seq }")
        socket.subscribe("events { seq }")
        assert socket.close_code() == 4409
    with pytest.raises(InvalidStatus, match="403"), opened(url, origin="https://example.com"):
        pass
    assert outcome(wire.post(document("subscription { events { seq } }"))) == (400, "INVALID")
