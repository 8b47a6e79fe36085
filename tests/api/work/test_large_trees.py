"""A write that frees or holds back a tree too large for one transaction."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.backlogs import large_backlog
from support.servers import serving, using
from support.stories import eventually
from support.team import verified

# A server for which 100 items are too many.
NARROW = """
from workseal.cli.main import main
from workseal.engine.derived import readiness

readiness._MOST_BELOW = 100
main()
"""


@pytest.fixture(scope="module")
def narrow(server, database):
    with serving(server.home, program=(sys.executable, "-c", NARROW), **using(database)) as running:
        yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def client(narrow, owner, connect):
    """Its workspace has a tree, `top`, in which three items are ready."""
    owner.import_items(large_backlog(151, with_notes=False))
    return connect(narrow.url, key=owner.key, retry_seconds=60)


@pytest.fixture
def last_large_id(bolt, workspace):
    query = "MATCH (w:Workspace {name: $name}) RETURN w.last_large_id"
    return lambda: bolt(query, name=workspace)[0][0]


def ready(client):
    return sorted(item.id for item in client.ready())


def test_the_tree_follows_by_the_time_of_the_answer(client, last_large_id):
    free, ids = ready(client), [last_large_id()]
    assert len(free) == 3

    for write, expected in (
        (lambda: client.advance("top", "BLOCK"), []),
        (lambda: client.advance("top", "RESUME"), free),
        (lambda: client.add_dependency(client.create_item("A", id="a").id, "top"), ["a"]),
        (lambda: client.advance("a", "COMPLETE"), free),
    ):
        write()
        assert ready(client) == expected
        ids.append(last_large_id())

    assert len(set(ids)) == len(ids)
    assert verified(client)


def test_a_small_tree_within_it_takes_one_transaction(client, last_large_id):
    before = last_large_id()

    client.advance("i-1", "BLOCK")

    assert [item.id for item in client.advance("i-1", "RESUME").unblocked] == ["i-2"]
    assert last_large_id() == before


def test_a_waiting_claim_gets_work_from_it(client, connect, enrol, narrow, http):
    client.advance("top", "BLOCK")
    waiter = connect(narrow.url, key=enrol("waiter").key)

    with ThreadPoolExecutor() as pool:
        claiming = pool.submit(waiter.claim_next, wait_seconds=60)
        eventually(lambda: "workseal_claims_waiting 1" in http.get(f"{narrow.url}/metrics").text)
        client.advance("top", "RESUME")

    assert claiming.result().item_id == "i-2"


def test_withdrawing_what_held_it_back_frees_it(client, enrol, last_large_id):
    free, thief = ready(client), enrol("thief")
    since, before = client.workspace().seq + 1, last_large_id()
    thief.create_item("Planted", id="planted")
    thief.add_dependency("planted", "top")

    client.revoke_actor("thief", reason="Stolen", compromised_since=since)

    assert ready(client) == free
    assert last_large_id() != before
    assert verified(client)
