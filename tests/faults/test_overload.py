"""Too much at once: rates, reads, sockets, a full disk, and a shutdown in the middle of it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest
from support.locks import is_blocked, locked
from support.proxy import proxying
from support.refusals import refused
from support.servers import fronts_of, only, serving, using
from support.sockets import opened, signed_in
from support.stories import attempt, eventually, plan, refusals, successes
from support.wire import Wire, document, error_of, outcome

from workseal.client import Key, Unreachable
from workseal.graph.write.writer import Writer
from workseal.refusals import Refusal
from workseal.server import supervision
from workseal.server.overload import Allowance

LIMITS = {
    "actor_rate": 3,
    "unverified_rate": 2,
    "unverified_burst": 3,
    "max_reads": 4,
    "max_sockets": 2,
}


@pytest.fixture(scope="module")
def small(server, database):
    with (
        proxying(database.uri) as proxy,
        serving(
            server.home, metrics_token="sesame", **LIMITS, **using(replace(database, uri=proxy.uri))
        ) as running,
    ):
        running.proxy = proxy
        yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def limited(small, enrol, connect):
    """Makes a client for a new actor, on the server with the low limits."""
    return lambda name, **options: connect(small.url, key=enrol(name).key, **options)


@pytest.fixture
def gauge(small, http):
    def read(name):
        text = http.get(f"{small.url}/metrics", headers={"authorization": "Bearer sesame"}).text
        [value] = [line.split()[1] for line in text.splitlines() if line.startswith(name)]
        return float(value)

    return read


def until_refused(call):
    """The outcomes up to the first refusal."""
    outcomes = []
    eventually(lambda: outcomes.extend(attempt(call) for _ in range(5)) or refusals(outcomes))
    return outcomes


def test_an_allowance_has_a_burst_and_then_a_rate():
    allowance = Allowance(rate=20, burst=200)

    assert [allowance.spend(now=1000) for _ in range(202)] == [0] * 200 + [0.05] * 2
    assert [allowance.spend(now=1001) for _ in range(21)] == [0] * 20 + [0.05]
    assert [allowance.spend(now=9000) for _ in range(201)] == [0] * 200 + [0.05]


def test_a_runaway_actor_is_slowed_and_nobody_else(limited, owner, gauge):
    runaway, calm = limited("runaway"), limited("calm")

    outcomes = until_refused(lambda: runaway.create_item("More"))

    assert calm.viewer().name == "calm"
    assert {(r.code, 0 < r.retry_after_ms <= 334) for r in refusals(outcomes)} == {
        ("UNAVAILABLE", True)
    }
    assert owner.items(count_total=True).total_count == len(successes(outcomes)) >= 3
    assert gauge('workseal_overloads_total{limit="RATE"}') >= len(refusals(outcomes))


def test_the_refusal_is_429_and_says_how_long_to_wait(limited, http):
    client = limited("runaway")
    wire = Wire(http, client.address.url, client.key)

    answer = next(a for _ in range(500) if (a := wire.post(document("{ __typename }"))).is_error)

    assert outcome(answer) == (429, "UNAVAILABLE")
    assert (error_of(answer)["limit"], answer.headers["retry-after"]) == ("RATE", "1")


def test_strangers_share_one_allowance_whatever_keys_they_mint(small, stranger, connect, limited):
    member = limited("member")

    outcomes = until_refused(lambda: connect(small.url, key=Key.generate()).create_item("Spam"))

    assert "Unverified callers are together over" in str(refusals(outcomes)[0])
    assert member.create_item("Real work")


def test_a_client_waits_and_even_an_anonymous_write_is_made_once(small, stranger, connect, owner):
    patient = connect(small.url, retry_seconds=30)

    for _ in range(5):
        patient.create_item("From outside")

    assert len(owner.items(trust="ANY").nodes) == 5


def test_operations_on_a_socket_count_too_and_leave_it_open(limited):
    with signed_in(limited("runaway")) as socket:
        for n in range(20):
            socket.send("subscribe", id=str(n), payload={"query": "{ __typename }"})
        frames = []
        while sum(frame["type"] != "next" for frame in frames) < 20:
            frames.append(socket.receive())

        errors = [frame["payload"][0] for frame in frames if frame["type"] == "error"]
        assert "RATE" in {error["extensions"]["limit"] for error in errors}
        socket.send("ping")
        assert socket.receive() == {"type": "pong"}


def test_one_socket_too_many_is_told_to_try_again(limited, gauge):
    client = limited("listener")
    eventually(lambda: gauge("workseal_sockets_open") == 0)

    with signed_in(client), signed_in(client), opened(client.address.url) as third:
        assert third.close_code() == 1013
        with pytest.raises(Unreachable, match=r"from \S+ Too many sockets are open\.$"):
            next(client.follow_events(after_seq=0, retry_seconds=0))

    eventually(lambda: gauge("workseal_sockets_open") == 0)


def test_reads_that_pile_up_are_bounded_for_each_and_for_all(small, limited, gauge, connect):
    *readers, late = clients = [limited(f"reader-{n}") for n in range(5)]
    # A process must have met a caller, or it looks that one up before it counts the read.
    for front in fronts_of(small) or [None]:
        with only(small, front):
            for client in clients:
                connect(small.url, key=client.key).viewer()

    with ThreadPoolExecutor() as pool, ExitStack() as stack:
        small.proxy.hang()
        stack.callback(small.proxy.come_back)
        reads = [pool.submit(readers[0].viewer)]
        eventually(lambda: gauge("workseal_reads_in_flight") == 1)
        eventually(lambda: "Too many reads" in str(attempt(readers[0].viewer)))
        reads += [pool.submit(reader.viewer) for reader in readers[1:]]
        eventually(lambda: gauge("workseal_reads_in_flight") == 4)
        with refused("UNAVAILABLE", saying="Too many reads"):
            late.viewer()

    assert all(read.result() for read in reads)
    assert connect(small.url, key=late.key, retry_seconds=30).viewer()


def test_with_a_token_set_the_metrics_need_it(small, http):
    for headers in ({}, {"authorization": "Bearer sesam"}, {"authorization": b"Bearer \xff"}):
        assert outcome(http.get(f"{small.url}/metrics", headers=headers)) == (401, "UNVERIFIED")


def test_a_queue_of_4096_writes_refuses_the_next():
    async def story():
        writer = Writer(None, None, (), None)
        writes = [writer.write("shop", None) for _ in range(4096)]
        for write in writes:
            write.send(None)  # As far as its place in the queue, before the first batch is taken.
        with pytest.raises(Refusal, match="Too many writes"):
            await writer.write("shop", None)
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        return writer.count_waiting()

    assert asyncio.run(story()) == 4096


def test_writes_are_refused_while_the_disk_is_nearly_full(tmp_path, monkeypatch):
    async def story():
        writer = Writer(None, None, (), None)
        monkeypatch.setattr(supervision, "LEAST_FREE_MIB", 2**40)
        watcher = asyncio.create_task(supervision.watch_disk(tmp_path, writer))
        await asyncio.sleep(0)
        with pytest.raises(Refusal, match="disk is full"):
            await writer.write("shop", None)
        monkeypatch.setattr(supervision, "LEAST_FREE_MIB", 0)
        await asyncio.to_thread(eventually, lambda: writer.refusal_cause is None)
        watcher.cancel()

    asyncio.run(story())


def test_shutdown_closes_the_sockets_and_finishes_the_writes(
    server, database, workspace, owner, connect, http, bolt
):
    plan(owner, "a")

    with serving(server.home, **using(database)) as leaving, ThreadPoolExecutor() as pool:
        client = connect(leaving.url, key=owner.key)
        with signed_in(client) as socket, locked(database, workspace):
            writes = [pool.submit(client.write_note, "a", "0")]
            eventually(lambda: is_blocked(bolt, workspace))
            writes += [pool.submit(client.write_note, "a", body) for body in "123"]
            eventually(lambda: "writes_waiting 3.0" in http.get(f"{leaving.url}/metrics").text)

            leaving.process.terminate()

            assert socket.close_code() == 1012
        assert [write.result().body for write in writes] == list("0123")
        assert leaving.process.wait(60) == 0
    assert len(owner.notes("a").nodes) == 4
