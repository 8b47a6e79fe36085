"""Speed that needs no clock to show: how often a request goes to Neo4j and back."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import pytest
from support.fields import ask
from support.proxy import proxying
from support.refusals import refused
from support.servers import serving, using
from support.stories import SCHEMAS, at_once, line, plan
from support.trust import revoke, update_actor


@pytest.fixture(scope="module")
def counted(server, database):
    with (
        proxying(database.uri) as proxy,
        serving(server.home, **using(replace(database, uri=proxy.uri))) as running,
    ):
        yield proxy, running.url


@pytest.fixture
def trips(counted):
    @contextmanager
    def check(most):
        proxy = counted[0]
        before = proxy.round_trips
        yield
        assert 0 < proxy.round_trips - before <= most

    return check


@pytest.fixture
def agent(counted, owner, enrol, connect):
    """Its server has made the workspace's last two writes, and so expects to make the next."""
    owner.configure(SCHEMAS)
    client = connect(counted[1], key=enrol("agent", max_concurrent_tasks=50).key)
    plan(client, *"xyz", a={"type": "evidenced", "priority": 0}, b={"blocked_by": ["a"]})
    client.write_note("x", "Warm")
    return client


def test_each_step_of_the_loop_takes_two(agent, trips):
    with trips(2):
        assert ask(agent, "claimNext", "itemId") == {"itemId": "a"}
    with trips(2):
        ask(agent, "writeNote", "id", input={"itemId": "a", "key": "evidence", "body": "Green"})
    with trips(2):
        ask(agent, "advanceItem", "unblocked { id title }", id="a", trigger="COMPLETE")


def test_an_everyday_read_takes_one(agent, trips):
    with trips(1):
        assert len(ask(agent, "ready", "nodes { id title }")["nodes"]) == 4
    with trips(1):
        assert ask(agent, "search", "nodes { item { id } }", text="b")["nodes"]
    with trips(1):
        found = ask(agent, "item", "dependencies { nodes { from { id } } }", id="b")
        assert found == {"dependencies": {"nodes": [{"from": {"id": "a"}}]}}


def test_any_other_read_takes_one_for_each_level(agent, trips):
    with trips(2):
        assert ask(agent, "item", "dependencies(direction: OUT) { nodes { to { title } } }", id="a")


def test_a_cascade_takes_no_more_for_being_deep(agent, trips):
    line(agent, *(f"level-{n}" for n in range(30)), type="automatic")
    with trips(4):
        ask(agent, "claimItem", "itemId", id="level-29")
    with trips(3):
        ask(agent, "advanceItem", "event { seq }", id="level-29", trigger="COMPLETE")


def test_writes_that_wait_together_share_theirs(agent, connect, counted, trips):
    clients = [connect(counted[1], key=agent.key) for _ in range(24)]
    for client in clients:
        client.ready()
    note = {"itemId": "x", "body": "Text"}
    with trips(len(clients)):
        at_once(lambda c=client: ask(c, "writeNote", "id", input=note) for client in clients)


def test_the_answers_to_those_share_their_reads_too(agent, connect, counted, trips):
    clients = [connect(counted[1], key=agent.key) for _ in range(24)]
    ids = [item.id for item in agent.create_items([{"title": "Work"}] * len(clients))]
    for client in clients:
        client.ready()
    with trips(len(clients)):  # The client selects each item's text, which its batch didn't load.
        at_once(partial(c.claim_item, i) for c, i in zip(clients, ids, strict=True))


def test_a_write_from_another_server_is_never_missed(agent, owner):
    owner.claim_item("a")
    with refused("ALREADY_CLAIMED"):
        agent.claim_item("a")
    agent.write_note("x", "Warm")
    revoke(owner, "agent")
    with refused("UNVERIFIED"):
        agent.write_note("x", "Too late")


def test_a_read_never_rests_on_a_standing_that_has_changed(agent, owner):
    assert len(agent.ready().nodes) == 4
    update_actor(owner, "agent", scope="x")
    assert [item.id for item in agent.ready()] == ["x"]
    assert agent.item("a") is None
    revoke(owner, "agent")
    with refused("UNVERIFIED"):
        agent.item("x")
