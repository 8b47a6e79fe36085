"""A claim that waits for work."""

import re
import socket
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from support.fields import ask, head, of_item
from support.refusals import refused
from support.servers import serving, using
from support.stories import eventually, move, plan
from support.wire import document, outcome

CLAIM = "mutation($wait: Int) { claimNext(waitSeconds: $wait) { itemId } }"


def claim(client, seconds=50, **arguments):
    found = ask(client, "claimNext", "itemId", waitSeconds=seconds, **arguments)
    return found and found["itemId"]


@pytest.fixture
def metric(http, server):
    def read(name, url=server.url):
        found = re.search(rf"^{re.escape(name)} (\S+)", http.get(f"{url}/metrics").text, re.M)
        return float(found[1])

    return read


@pytest.fixture
def begin(metric, server):
    """Starts a claim, and gives its future once the server has it waiting."""
    with ThreadPoolExecutor(16) as pool:

        def start(client, url=server.url, **arguments):
            before = metric("workseal_claims_waiting", url)
            future = pool.submit(claim, client, **arguments)
            eventually(lambda: future.done() or metric("workseal_claims_waiting", url) > before)
            return future

        yield start


def test_work_that_is_there_is_claimed_at_once_and_an_empty_wait_logs_nothing(owner, worker, other):
    plan(owner, "a")
    assert claim(worker) == "a"
    before = head(owner)

    assert claim(other, 1) is None
    assert head(owner) == before


def test_the_waits_of_one_request_do_not_add_up(worker):
    """If they did, it would outlast the client's timeout."""
    fields = " ".join(f"c{n}: claimNext(waitSeconds: 2) {{ itemId }}" for n in range(40))

    assert list(worker.execute(f"mutation {{ {fields} }}").values()) == [None] * 40


def test_each_new_item_goes_to_one_waiter_in_turn_and_the_rest_do_nothing(
    owner, enrol, begin, graph_state, metric
):
    plan(
        owner,
        "first",
        **{f"t{n}": {"blocked_by": [f"t{n - 1}" if n else "first"]} for n in range(4)},
    )
    owner.claim_item("first")
    agents = [enrol(f"agent-{n}") for n in range(4)]
    waits = [begin(agent) for agent in agents]
    tries = 'workseal_command_seconds_count{command="claimNext"}'
    tried, before = metric(tries), graph_state()

    assert not wait(waits, timeout=1).done
    assert graph_state() == before

    move(owner, "first", "COMPLETE")
    for n, (agent, waiting) in enumerate(zip(agents, waits, strict=True)):
        assert waiting.result() == f"t{n}"
        assert not any(later.done() for later in waits[n + 1 :])
        if n == 0:
            assert metric(tries) == tried + 1
        move(agent, f"t{n}", "COMPLETE")


def test_waiters_on_two_replicas_share_new_items(owner, enrol, connect, replica, begin):
    keys = [enrol(f"agent-{n}").key for n in range(2)]
    waits = [begin(connect(key=keys[0])), begin(connect(replica.url, key=keys[1]), replica.url)]

    plan(owner, "a")
    [first], [second] = wait(waits, return_when=FIRST_COMPLETED)
    plan(owner, "b")

    assert (first.result(), second.result()) == ("a", "b")


def test_a_lapsed_claim_a_lapsed_lease_and_an_ended_deferral_wake_it(owner, enrol, schemas, begin):
    plan(owner, "held", leased={"traits": ["brief"]}, busy={"traits": ["brief"]})
    agents = {name: enrol(name) for name in ("held", "busy", "later")}
    owner.claim_item("held", ttl_seconds=2)
    owner.claim_item("leased")
    owner.release_claim("leased")
    plan(owner, later={"not_before": datetime.now(UTC) + timedelta(seconds=3)})
    began = datetime.now(UTC)

    waits = {name: begin(agent, filter={"ids": [name]}) for name, agent in agents.items()}

    assert {name: each.result() for name, each in waits.items()} == {name: name for name in agents}
    assert datetime.now(UTC) - began < timedelta(seconds=50), (
        "It was the last try, at the deadline."
    )


def test_work_that_the_first_waiter_may_not_have_goes_to_the_next(
    owner, worker, other, schemas, begin
):
    plan(owner, a={"type": "reviewed"})
    author = begin(worker, filter={"roles": ["REVIEW"]})
    reviewer = begin(other, filter={"roles": ["REVIEW"]})

    move(worker, "a", "START", "SUBMIT")

    assert reviewer.result() == "a"
    assert not author.done()
    ask(owner, "revokeActor", id="worker", reason="Done")
    other.release_claim("a")
    with refused("UNVERIFIED"):
        author.result()


def test_a_caller_that_hangs_up_is_given_nothing(owner, worker, wire, begin, metric):
    address, body = urlsplit(wire.url), document(CLAIM, wait=50)
    headers = f"Host: {address.netloc}\r\nAuthorization: {wire.proof(body)}\r\n"
    headers += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(f"POST {address.path} HTTP/1.1\r\n{headers}\r\n".encode() + body)
        eventually(lambda: metric("workseal_claims_waiting") == 1)
        second = begin(worker)
    eventually(lambda: metric("workseal_claims_waiting") == 1, seconds=40)

    plan(owner, "a")

    assert second.result() == "a"


def test_an_empty_wait_spends_its_proof_and_its_key(owner, worker, wire):
    body = document(CLAIM, wait=1)
    proof = wire.proof(body)
    assert wire.post(body, authorization=proof).json() == {"data": {"claimNext": None}}
    assert worker.execute(CLAIM, {"wait": 1}, idempotency_key="once") == {"claimNext": None}
    plan(owner, "a")

    assert outcome(wire.post(body, authorization=proof))[1] == "UNVERIFIED"
    assert worker.execute(CLAIM, {"wait": 1}, idempotency_key="once") == {"claimNext": None}
    assert of_item(owner, "a", "isReady")


def test_a_request_that_is_sent_twice_while_it_waits_claims_once(owner, enrol, metric):
    agent = enrol("agent", max_concurrent_tasks=5)
    with ThreadPoolExecutor() as pool:
        twice = [pool.submit(agent.execute, CLAIM, {"wait": 50}, idempotency_key="k") for _ in "ab"]
        eventually(lambda: metric("workseal_claims_waiting") == 2)
        plan(owner, "a", "b")

    assert [each.result()["claimNext"]["itemId"] for each in twice] == ["a", "a"]
    assert of_item(owner, "b", "isReady")


def test_a_bad_wait_and_a_full_agent_are_refused_at_once(owner, worker, refuses):
    plan(owner, "a")
    with refuses("TOO_LARGE", saying="300 seconds"):
        claim(worker, 301)
    with refuses("INVALID", saying="waitSeconds"):
        claim(worker, -1)

    worker.claim_item("a")
    with refuses("AT_CAPACITY"):
        claim(worker)


def test_a_server_that_stops_answers_its_waiters(server, database, worker, connect, begin):
    with serving(server.home, **using(database)) as stopping:
        waiting = begin(connect(stopping.url, key=worker.key), stopping.url)
        stopping.process.terminate()

        assert waiting.result() is None
