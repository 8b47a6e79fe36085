"""What idle subscribers and long texts cost, and that closed sockets leave nothing behind."""

import sys
import threading
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest
from support.clients import clients_of
from support.fields import ask, head
from support.proxy import proxying
from support.refusals import refused
from support.servers import serving, using
from support.sockets import never_reading, signed_in
from support.stories import eventually, ids, plan
from support.trust import revoke, update_actor
from websockets.exceptions import ConnectionClosed

# Limits that a test can reach in little time.
SMALL = """
from workseal.cli.main import main
from workseal.graph.read import long_text
from workseal.server import sockets
sockets.PATIENCE_SECONDS = 1
long_text.PAGE, long_text.READ, long_text.ANSWER = 100_000, 400_000, 2**20
main()
"""
LONG = "needle " + "x" * 40_000  # Two fit in a page.
# Each event is 8 MB, which is more than a connection's buffers hold.
COPIES = " ".join(f"copy{n}: detail" for n in range(200))
FLOOD = f'events(afterSeq: 0, kinds: ["item.created"]) {{ {COPIES} }}'


@pytest.fixture(scope="module")
def counted(server, database):
    with proxying(database.uri) as proxy:
        settings = using(replace(database, uri=proxy.uri)) | {"processes": 1}
        with serving(server.home, program=(sys.executable, "-c", SMALL), **settings) as running:
            yield proxy, running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture(scope="module")
def wordy(counted, server, operator_key, new_workspace):
    """A reader at that server, in a workspace with seven long items and as many notes."""
    name = new_workspace()
    with clients_of(server.url, name, operator_key) as (owner, _, _):
        plan(owner, **{f"i{n}": {"description": LONG} for n in range(7)})
        for _ in range(7):
            owner.write_note("i0", LONG)
        ask(owner, "stashPlan", slug="long", markdown=LONG)
    with clients_of(counted[1].url, name, operator_key) as (reader, _, _):
        yield reader


def test_a_write_at_another_server_wakes_only_those_whom_it_concerns(
    counted, owner, enrol, worker, connect
):
    proxy, running = counted
    plan(owner, "quiet", "busy")
    confined = enrol("confined")
    update_actor(owner, "confined", scope="quiet")
    quiet = ['events(under: "quiet")', 'events(kinds: ["item.advanced"])', 'inbox(itemId: "busy")']

    def queries_for(write):
        before = proxy.round_trips - proxy.polls
        write()
        witness.take()
        polls = proxy.polls
        eventually(lambda: proxy.polls > polls + 1)
        return proxy.round_trips - proxy.polls - before

    with ExitStack() as stack:

        def listen(client, field):
            socket = stack.enter_context(signed_in(connect(running.url, key=client.key)))
            socket.subscribe(f"{field} {{ __typename }}")
            socket.send("subscribe", id="2", payload={"query": "{ workspace { seq } }"})
            assert [socket.receive()["id"] for _ in range(2)] == ["2", "2"]
            return socket

        idle = [listen(worker, field) for field in quiet * 5]
        scoped = [listen(confined, "events") for _ in range(5)]
        witness = listen(owner, "events")
        for _ in range(2):  # Until every subscription has made its first read.
            queries_for(lambda: owner.write_note("busy", "Text"))
        assert queries_for(lambda: owner.write_note("busy", "Text")) <= 8
        assert queries_for(lambda: enrol("newcomer")) <= 8

        update_actor(owner, "confined", scope="busy")
        owner.write_note("busy", "Now in its scope")
        assert all(socket.take() for socket in scoped)
        owner.advance("quiet", "START")
        assert idle[0].take() == idle[1].take()
        revoke(owner, "worker")
        assert {socket.close_code() for socket in idle} == {4403}


def test_sockets_that_close_during_writes_are_no_longer_counted(counted, owner, connect, http):
    running, is_done = counted[1], threading.Event()

    def write():
        while not is_done.is_set():
            owner.create_item("Task")

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for _ in range(5):
            with ExitStack() as stack:
                client = connect(running.url, key=owner.key)
                opened = [stack.enter_context(signed_in(client)) for _ in range(8)]
                for socket in opened:
                    socket.subscribe("events { seq }")
                for socket in opened:
                    socket.take()
    finally:
        is_done.set()
        writer.join()
    eventually(lambda: "sockets_open 0" in http.get(f"{running.url}/metrics").text)


def test_a_subscriber_that_never_reads_loses_its_connection(counted, wordy):
    process = psutil.Process(counted[1].process.pid)
    with never_reading(wordy, FLOOD) as port:

        def is_connected():
            return any(each.raddr and each.raddr.port == port for each in process.net_connections())

        assert is_connected()
        eventually(lambda: not is_connected(), seconds=30)


@pytest.mark.parametrize(
    "selection",
    [
        "notes { nodes { id } }",
        'item(id: "i0") { notes { nodes { key supersedes { id } } } }',
        "items { nodes { title } }",
        "events { nodes { kind } }",
        'search(text: "needle") { nodes { score note { id } } }',
        'plan(slug: "long") { slug }',
    ],
)
def test_text_that_is_not_selected_stays_in_the_database(counted, wordy, selection):
    before = counted[0].answered_bytes
    wordy.execute(f"{{ {selection} }}")
    assert counted[0].answered_bytes - before < len(LONG)


def test_a_page_of_long_texts_ends_early_and_paging_gives_them_all(counted, wordy):
    before = counted[0].answered_bytes
    notes = wordy.notes("i0")
    assert counted[0].answered_bytes - before < 4 * len(LONG)
    assert (len(notes.nodes), [note.body for note in notes]) == (2, [LONG] * 7)
    for page in (wordy.items(), wordy.ready()):
        assert (len(page.nodes), ids(page)) == (2, [f"i{n}" for n in range(7)])
        assert [item.description for item in page] == [LONG] * 7
    events = wordy.events(kinds=["item.created"])
    assert (len(events.nodes), [e.detail["description"] for e in events]) == (2, [LONG] * 7)
    hits = wordy.search("needle")
    assert len(hits.nodes) <= 2
    assert ["needle" in hit.snippet for hit in hits] == [True] * 14
    assert ask(wordy, "plan", "markdown", slug="long") == {"markdown": LONG}


def test_a_subscriber_gets_every_long_event_whole(wordy):
    with signed_in(wordy) as socket:
        socket.subscribe("events(afterSeq: 0) { seq detail }")
        events = socket.take(head(wordy))
    assert [event["seq"] for event in events] == list(range(1, head(wordy) + 1))
    assert sum(event["detail"].get("description") == LONG for event in events) == 7


@pytest.mark.parametrize("field", ['plan(slug: "long") { markdown }', None])
def test_an_answer_that_no_shorter_page_would_bound_is_refused(wordy, field):
    def query(count):
        copies = " ".join(f"copy{n}: {field or 'description'}" for n in range(count))
        return f"{{ {copies} }}" if field else f'{{ item(id: "i0") {{ {copies} }} }}'

    wordy.execute(query(26))
    with refused("TOO_LARGE"):
        wordy.execute(query(27))


def test_the_server_stops_with_a_subscriber_that_never_reads(counted, wordy):
    """It is the last test here. Had the stop waited for its grace to end, the log would say so."""
    running = counted[1]
    with signed_in(wordy) as idle, never_reading(wordy, FLOOD):
        running.process.terminate()
        with pytest.raises(ConnectionClosed, match="1012"):
            idle.receive()
        running.process.wait(60)
    assert "graceful shutdown exceeded" not in running.log.read_text()
