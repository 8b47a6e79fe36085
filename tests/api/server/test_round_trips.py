"""Speed that needs no clock to show: how often a request goes to Neo4j and back."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise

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


def test_each_step_of_the_loop_takes_two_with_all_that_the_client_selects(agent, trips):
    with trips(2):
        assert agent.claim_next().item.id == "a"
    with trips(2):
        agent.write_note("a", "Green", key="evidence")
    with trips(3):  # The note that the move relied on is read, unless the writer still has it.
        assert [item.id for item in agent.advance("a", "COMPLETE").unblocked] == ["b"]


def test_steps_in_quick_succession_load_nothing_twice(agent, counted):
    """A working set is kept only briefly, so on a busy machine this may take several tries."""

    def fewest():
        item_id = agent.create_item("Work", type="evidenced").id
        steps = (
            partial(agent.claim_item, item_id),
            partial(agent.write_note, item_id, "Green", key="evidence"),
            partial(agent.advance, item_id, "COMPLETE"),
        )
        counts = [counted[0].round_trips]
        counts += [step() and counted[0].round_trips for step in steps]
        return [after - before for before, after in pairwise(counts)]

    assert any(fewest() == [2, 1, 2] for _ in range(100))


def test_the_other_writes_of_a_working_day_commit_in_one_statement(agent, trips):
    with trips(3):  # One more load finds that its id was never used.
        agent.create_item("Found on the way", id="new", parent_id="y")
    agent.claim_item("new")
    with trips(3):  # And here, that the caller is no registered agent.
        assert agent.update_orchestration("new", branch="work").orchestration.branch == "work"
    agent.write_note("new", "First", key="plan")
    with trips(3):  # The answer reads the note that this one replaced.
        agent.write_note("new", "Second", key="plan")


def test_a_briefing_takes_few_however_much_it_tells(agent, trips):
    plan(agent, top={}, low={"parent_id": "top", "blocked_by": ["x", "y"]})
    for blocker in "xy":
        agent.claim_item(blocker)
        agent.advance(blocker, "COMPLETE", summary=f"Finished {blocker}")
    agent.claim_item("low")
    agent.write_note("low", "The plan", key="plan")

    with trips(4):
        text = agent.briefing("low").text

    assert all(said in text for said in ("Finished x", "Finished y", "The plan", "Warm"))


def test_the_clients_everyday_reads_take_one(agent, trips):
    for read in (agent.ready, partial(agent.item, "b"), partial(agent.search, "b")):
        with trips(1):
            assert read()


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
    long = {"title": "Work", "description": "Too long for a batch to bring along. " * 500}
    ids = [item.id for item in agent.create_items([long] * len(clients))]
    for client in clients:
        client.ready()
    with trips(len(clients)):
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
