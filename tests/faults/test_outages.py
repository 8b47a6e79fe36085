"""Neo4j going away and coming back."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import pytest
from support.proxy import LATE, STATEMENT, TRANSACTION, proxying
from support.refusals import refused
from support.servers import serving, using
from support.stories import at_once, plan
from support.wire import Wire, document, error_of, outcome

CREATE = 'mutation { createItem(input: {title: "Once"}) { id } }'
NOTE = 'mutation { writeNote(input: {itemId: "a", body: "Once"}) { body } }'


@pytest.fixture(scope="module")
def behind_a_proxy(server, database):
    with (
        proxying(database.uri) as proxy,
        serving(server.home, **using(replace(database, uri=proxy.uri))) as running,
    ):
        yield proxy, running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def proxy(behind_a_proxy):
    yield behind_a_proxy[0]
    behind_a_proxy[0].come_back()


@pytest.fixture
def client(behind_a_proxy, owner, connect):
    """The owner, on the server that can lose its database. It never retries."""
    return connect(behind_a_proxy[1].url, key=owner.key)


def test_an_outage_is_unavailable_and_ends_with_no_restart(proxy, client, http, graph_state):
    plan(client, "a")
    wire, health = Wire(http, client.address.url, client.key), f"{client.address.server}/healthz"
    before = graph_state()

    proxy.go_down()

    for query in ("{ ready { nodes { id } } }", "mutation { claimNext { itemId } }", CREATE):
        answer = wire.post(document(query))
        assert outcome(answer) == (503, "UNAVAILABLE")
        assert error_of(answer)["retryAfterMs"] > 0 < int(answer.headers["retry-after"])
        assert "Neo4j" in answer.text
    assert http.get(health).status_code == 503
    assert graph_state() == before

    proxy.come_back()

    assert http.get(health).status_code == 200
    assert client.claim_next().item_id == "a"


@pytest.mark.parametrize("first_call", ["items", "claim_next"])
def test_a_pool_of_dead_connections_goes_unnoticed(proxy, client, first_call):
    plan(client, "a")
    at_once([client.items] * 12)

    proxy.go_down()
    proxy.come_back()

    assert getattr(client, first_call)()


def test_a_database_that_hangs_is_unhealthy(proxy, client, http):
    health = f"{client.address.server}/healthz"

    proxy.hang()

    answer = http.get(health)
    assert answer.status_code == 503
    assert "did not answer" in answer.json()["reason"]
    proxy.come_back()
    assert http.get(health).status_code == 200


@pytest.fixture(params=[TRANSACTION, STATEMENT])
def cut_next_commit(request, proxy, client, owner):
    """A server commits in one statement only once it has made the last two writes."""
    for name in "ab":
        plan(client if request.param == STATEMENT else owner, name)
    return partial(proxy.cut_next_commit, request.param)


def bodies(client):
    return sorted(note.body for note in client.notes("a"))


@pytest.mark.parametrize("lands", [True, False, None])
def test_a_write_whose_commit_is_cut_is_made_exactly_once(
    proxy, cut_next_commit, client, owner, http, lands
):
    """By token and with no idempotency key, so that no receipt can be what saves it."""
    wire = Wire(http, client.address.url, client.key)
    cut_next_commit(lands=lands)

    answer = wire.post(document(NOTE), authorization=f"Bearer {wire.token()}")

    assert proxy.cue is None
    assert answer.json() == {"data": {"writeNote": {"body": "Once"}}}
    assert bodies(owner) == ["Once"]


@pytest.mark.parametrize("lands", [True, False])
def test_so_is_each_of_many_at_once(proxy, cut_next_commit, client, owner, lands):
    cut_next_commit(lands=lands)

    made = at_once(partial(client.write_note, "a", str(n)) for n in range(8))

    assert proxy.cue is None
    assert [note.body for note in made] == bodies(owner) == list("01234567")


@pytest.mark.parametrize("lands", [True, False])
def test_the_key_settles_a_commit_that_the_server_could_not_check(
    proxy, cut_next_commit, client, owner, lands
):
    cut_next_commit(lands=lands, stays_down=True)
    with refused("UNAVAILABLE"):
        client.execute(NOTE, idempotency_key="k")
    assert bool(bodies(owner)) == lands

    proxy.come_back()

    assert client.execute(NOTE, idempotency_key="k") == {"writeNote": {"body": "Once"}}
    assert bodies(owner) == ["Once"]


def test_a_save_that_arrives_after_its_write_was_refused_writes_nothing(
    proxy, client, http, graph_state
):
    """By token, so that the refusal has no proof to spend, and so nothing of its own to save."""
    for name in "ab":
        plan(client, name)
    client.write_note("b", "So that no query of the next is planned first.", key="plan")
    wire, end = Wire(http, client.address.url, client.key), time.time() + 4
    note = {"itemId": "a", "key": "plan", "body": "Late"}
    note["validUntil"] = datetime.fromtimestamp(end, UTC).isoformat()
    request = document("mutation ($note: NoteInput!) { writeNote(input: $note) { id } }", note=note)
    before = graph_state()
    proxy.cut_next_commit(STATEMENT, lands=LATE)

    with ThreadPoolExecutor() as pool:
        answer = pool.submit(wire.post, request, authorization=f"Bearer {wire.token()}")
        save = proxy.held.get(timeout=30)
        time.sleep(max(0, end - time.time()))
        save.hang_up()
        assert outcome(answer.result()) == (200, "INVALID")
    save.deliver()

    assert graph_state() == before
