"""A server with two fronts before its writer behaves as one server, and ends as one."""

import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families
from support.locks import is_blocked, locked
from support.servers import WORKSEAL, environment, free_port, fronts_of, only, serving, using
from support.sockets import opened, signed_in
from support.stories import eventually, plan
from support.wire import Wire, document, error_of, outcome

LIMITS = {"unverified_rate": 1, "unverified_burst": 6, "max_sockets": 2}
NOTE = 'mutation { writeNote(input: {itemId: "a", body: "Kept"}) { body } }'

# A server whose fronts never look for other servers' writes, and which says that it is starting, or
# that its disk is full, while its home has a file of that name.
STAGED = """
import os, pathlib, time
from workseal.cli.main import main
from workseal.client import Home
from workseal.server import fronts, running, supervision

home, save_url = pathlib.Path(os.environ["WORKSEAL_HOME"]), Home.save_url
*python, front = fronts._PROGRAM
fronts._PROGRAM = (*python, "import workseal.graph.waiting as w; w._POLL_SECONDS = 3600; " + front)
supervision.free_mib = lambda _: 0 if (home / "full").exists() else 2**20

def held(*arguments):
    while (home / "starting").exists():
        time.sleep(0.05)
    save_url(*arguments)

def watching(store):
    return supervision.watch_disk(home, store.writer)

Home.save_url, running._sweep = held, watching
main()
"""


@pytest.fixture(scope="module")
def staged(server, database, tmp_path_factory, operator_key, http):
    """`first_health` is what /healthz said before the start was allowed to finish."""
    home, port = tmp_path_factory.mktemp("home"), free_port()
    (home / "starting").touch()

    def first_health():
        try:
            return eventually(lambda: health_of(http, f"http://127.0.0.1:{port}"))
        finally:
            (home / "starting").unlink()

    settings = using(database) | LIMITS | {"operators": operator_key.did}
    program = (sys.executable, "-c", STAGED)
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(first_health)
        with serving(home, "--processes", "2", port=port, program=program, **settings) as running:
            running.first_health = asked.result()
            yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


def health_of(http, url):
    with suppress(httpx.TransportError):
        answer = http.get(f"{url}/healthz")
        return answer.status_code, answer.json()


@pytest.fixture
def wires_to(owner, workspace):
    """Gives a `Wire` for each front of a server, on a connection that this front has accepted."""

    def connected(server, front):
        http = httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits(keepalive_expiry=None))
        stack.enter_context(http)
        with only(server, front):
            http.get(f"{server.url}/healthz")
        return Wire(http, f"{server.url}/graphql/{workspace}", owner.key)

    with ExitStack() as stack:
        yield lambda server: [connected(server, front) for front in fronts_of(server)]


@pytest.fixture
def wires(wires_to, staged):
    return wires_to(staged)


def data(wire, query, **variables):
    answer = wire.post(document(query, **variables)).json()
    assert "errors" not in answer, answer
    return answer["data"]


def samples(http, server):
    families = text_string_to_metric_families(http.get(f"{server.url}/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def is_listening(server):
    with (
        suppress(ConnectionError),
        socket.create_connection(("127.0.0.1", urlsplit(server.url).port)),
    ):
        return True
    return False


def test_by_default_the_server_is_one_process(server):
    if "WORKSEAL_PROCESSES" in environment():
        pytest.skip("WORKSEAL_PROCESSES is set")
    assert fronts_of(server) == []


def test_a_write_through_one_front_is_read_at_once_through_the_other(wires):
    one, other = wires

    for title in ("First", "Second"):
        made = data(one, "mutation($t: String!) { createItem(input: {title: $t}) { id } }", t=title)
        read = data(other, "query($id: ID!) { item(id: $id) { title } }", **made["createItem"])
        assert read == {"item": {"title": title}}
        one, other = other, one


def test_a_gate_holds_in_every_front_and_its_refusal_arrives_whole(wires, wire, owner):
    config = "work_item_schemas: {bug: {notes: [{key: fix, role: work, required: true}]}}"
    create = 'mutation { createItem(input: {title: "B", type: "bug"}) { expectedNotes { key } } }'
    complete = document('mutation { advanceItem(id: "a", trigger: COMPLETE) { event { seq } } }')
    for each in wires:
        assert data(each, create) == {"createItem": {"expectedNotes": []}}

    data(wires[0], "mutation($yaml: String!) { configure(yaml: $yaml) { seq } }", yaml=config)

    plan(owner, a={"type": "bug"})
    owner.advance("a", "START")
    for each in wires:
        assert data(each, create) == {"createItem": {"expectedNotes": [{"key": "fix"}]}}
        assert outcome(each.post(complete)) == (200, "NOTES_MISSING")
        assert each.post(complete).json() == wire.post(complete).json()


@pytest.mark.parametrize("query", ["{ viewer { name } }", NOTE])
def test_a_proof_is_good_once_whichever_front_gets_it(wires_to, replica, owner, query):
    plan(owner, "a")
    one, other = wires_to(replica)
    body = document(query)
    proof = one.proof(body)

    assert outcome(one.post(body, authorization=proof)) == (200, None)

    for each in (other, one):
        again = each.post(body, authorization=proof)
        assert outcome(again) == (401, "UNVERIFIED")
        assert "already used" in again.text


def test_a_rate_that_is_spent_in_one_front_is_spent_in_the_other(wires):
    """With an allowance of its own, the second front would admit a whole burst."""
    one, other = wires

    def is_refused(wire):
        answer = wire.post(document("{ __typename }"), authorization=None)
        return answer.status_code == 429 and error_of(answer)["limit"] == "RATE"

    eventually(lambda: is_refused(one))

    # The allowance refills by one a second, so an unlucky request may still get through.
    assert any(is_refused(one) and is_refused(other) for _ in range(LIMITS["unverified_burst"]))


def test_the_metrics_are_the_whole_servers_whichever_front_answers(wires, staged, owner):
    plan(owner, "a")
    series = [
        ("workseal_request_seconds_count", "mutation", "200"),
        ("workseal_command_seconds_count", "writeNote"),
    ]
    before = samples(wires[0].http, staged)

    for wire in (*wires, wires[0]):
        data(wire, NOTE)

    for wire in wires:
        after = samples(wire.http, staged)
        assert [after[name] - before.get(name, 0) for name in series] == [3, 3]


def test_every_front_knows_of_the_start_and_of_a_full_disk(wires, staged, owner):
    plan(owner, "a")
    assert staged.first_health == (503, {"status": "starting"})

    (staged.home / "full").touch()
    try:
        eventually(lambda: health_of(wires[0].http, staged.url)[0] == 503)
        for wire in wires:
            assert "disk is full" in health_of(wire.http, staged.url)[1]["reason"]
            assert outcome(wire.post(document(NOTE))) == (503, "UNAVAILABLE")
            assert data(wire, '{ item(id: "a") { id } }')
    finally:
        (staged.home / "full").unlink()

    eventually(lambda: health_of(wires[1].http, staged.url) == (200, {"status": "ok"}))


def test_a_write_through_one_front_wakes_those_who_wait_in_the_other(wires, staged, owner, connect):
    one, other = wires
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        with only(staged, fronts_of(staged)[0]):
            listener = stack.enter_context(signed_in(connect(staged.url, key=owner.key)))
        listener.subscribe(f"events(afterSeq: {owner.workspace().seq}) {{ kind }}")
        claim = pool.submit(data, one, "mutation { claimNext(waitSeconds: 300) { itemId } }")
        eventually(lambda: samples(other.http, staged)["workseal_claims_waiting",] == 1)

        data(other, 'mutation { createItem(input: {id: "a", title: "A"}) { id } }')

        assert claim.result() == {"claimNext": {"itemId": "a"}}
        assert listener.take() == [{"kind": "item.created"}]


def test_an_analysts_query_is_answered_through_a_front(wires):
    assert data(wires[0], '{ cypher(query: "RETURN 7") { rows } }') == {"cypher": {"rows": [[7]]}}


def test_caps_are_shared_and_a_dead_front_is_replaced_and_loses_nothing(
    wires, staged, owner, connect, http
):
    plan(owner, "a")
    client, (doomed, other) = connect(staged.url, key=owner.key), fronts_of(staged)
    counted = ("workseal_request_seconds_count", "mutation", "200")
    eventually(lambda: samples(http, staged)["workseal_sockets_open",] == 0)
    with ExitStack() as stack:
        with only(staged, doomed):
            sockets = [stack.enter_context(signed_in(client)) for _ in range(2)]
        with only(staged, other), opened(client.address.url) as third:
            assert third.close_code() == 1013
        data(wires[0], NOTE)
        before = samples(wires[1].http, staged)

        doomed.kill()

        assert [socket.close_code() for socket in sockets] == [None, None]
    [new] = eventually(lambda: set(fronts_of(staged)) - {doomed, other})
    with only(staged, new), signed_in(client), signed_in(client):
        assert [note.body for note in client.notes("a")] == ["Kept"]
    after = samples(wires[1].http, staged)
    assert (after[counted], after["workseal_front_restarts_total",]) == (before[counted], 1)
    [line] = [line for line in staged.log.read_text().splitlines() if "a front has ended" in line]
    assert json.loads(line)["cause"] == "signal 9"


@pytest.mark.parametrize(
    ("stop", "answer"), [(signal.SIGTERM, (200, None)), (signal.SIGKILL, (503, "UNAVAILABLE"))]
)
def test_the_fronts_end_with_the_main_process_and_answer_first(
    stop, answer, server, database, workspace, owner, wires_to, bolt, http
):
    plan(owner, "a")
    with (
        serving(server.home, processes=2, **using(database)) as leaving,
        ThreadPoolExecutor() as pool,
    ):
        fronts, wires = fronts_of(leaving), wires_to(leaving)
        with locked(database, workspace):
            writes = [pool.submit(wires[0].post, document(NOTE))]
            eventually(lambda: is_blocked(bolt, workspace))
            writes += [pool.submit(wires[1].post, document(NOTE))]
            eventually(lambda: samples(http, leaving)["workseal_writes_waiting",] == 1)

            leaving.process.send_signal(stop)

            eventually(lambda: not is_listening(leaving))
        assert [outcome(write.result()) for write in writes] == [answer] * 2
        assert leaving.process.wait(60) == (0 if stop == signal.SIGTERM else -stop)
        eventually(lambda: all(map(has_ended, fronts)))
    assert len(owner.notes("a").nodes) == (2 if stop == signal.SIGTERM else 0)


@pytest.mark.parametrize(
    ("arguments", "settings", "said"),
    [
        ([], {"processes": "0"}, "WORKSEAL_PROCESSES: Input should be greater than or equal to 1"),
        (["--processes", "many"], {}, "'many' is not a valid integer"),
    ],
)
def test_a_bad_number_of_processes_is_explained(tmp_path, arguments, settings, said):
    command, variables = [WORKSEAL, "serve", *arguments], environment(home=tmp_path, **settings)

    ended = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)

    assert ended.returncode != 0
    assert said in ended.stderr
    assert "Traceback" not in ended.stderr
