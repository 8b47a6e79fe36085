"""Two server processes on one database."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle

import neo4j
import pytest
from support.stories import SCHEMAS, at_once, codes, eventually, ids, plan, refusals, successes

from workseal.graph.queries import query


@pytest.fixture
def owners(owner, connect, replica):
    return [owner, connect(replica.url, key=owner.key)]


@pytest.fixture
def fleet(enrol, connect, server, replica):
    """Eight agents, four on each server."""
    urls = zip(range(8), cycle([server.url, replica.url]))
    return [connect(url, key=enrol(f"agent-{n}").key) for n, url in urls]


def test_one_claim_wins_each_round_and_the_rest_learn_whose(owner, fleet):
    plan(owner, "a")

    for _ in range(50):
        outcomes = at_once(partial(agent.claim_item, "a") for agent in fleet)

        [winner] = successes(outcomes)
        told = {(lost.code, lost.obstacles[0].ids) for lost in refusals(outcomes)}
        assert told == {("ALREADY_CLAIMED", ("a", winner.actor.id))}
        owner.release_claim("a")

    assert owner.claims_on("a", count_total=True).total_count == 50


def test_claim_next_hands_each_item_out_once(owner, fleet, connect, replica):
    fleet[1] = connect(replica.url, key=fleet[0].key)  # One identity, on both servers.

    for turn in range(5):
        ready = ids(plan(owner, *(f"{name}{turn}" for name in "abc")))
        outcomes = at_once(agent.claim_next for agent in fleet)

        claims = list(filter(None, successes(outcomes)))
        assert sorted(claim.item_id for claim in claims) == ready
        assert len({claim.actor.id for claim in claims}) == 3
        assert codes(refusals(outcomes)) in ([], ["AT_CAPACITY"])
        for item_id in ready:
            owner.delete_item(item_id)


def test_of_two_edges_that_together_close_a_cycle_one_is_refused(owners):
    here, there = owners

    for n in range(25):
        a, b, c, d = (f"{name}{n}" for name in "abcd")
        plan(here, a, c, **{b: {"blocked_by": [a]}, d: {"blocked_by": [c]}})

        # The two share no item, so locking the ends of each would not be enough.
        outcomes = at_once(
            [partial(here.add_dependency, b, c), partial(there.add_dependency, d, a)]
        )

        assert codes(refusals(outcomes)) == ["CYCLE"]


def test_of_two_moves_that_together_form_a_ring_one_is_refused(owners):
    for n in range(10):
        pair = ids(plan(owners[0], f"a{n}", f"b{n}"))
        moves = zip(owners, pair, reversed(pair), strict=True)

        outcomes = at_once(partial(o.update_item, child, parent_id=to) for o, child, to in moves)

        assert codes(refusals(outcomes)) == ["CYCLE"]


def test_two_servers_make_distinct_ids_and_one_log(owners):
    def fifty(client):
        return [client.create_item("x").id for _ in range(50)]

    here, there = at_once(partial(fifty, client) for client in owners)

    assert sorted(here + there) == sorted(f"w-{n}" for n in range(1, 101))
    events = list(owners[0].events(first=500))
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert [event.previous_hash for event in events[1:]] == [event.hash for event in events[:-1]]


def test_a_configuration_holds_on_every_server_at_once(owners, refuses):
    here, there = owners
    plan(there, a={"type": "specified"})

    here.configure(SCHEMAS)

    with refuses("NOTES_MISSING"):
        there.advance("a", "START")
    here.configure("default_trust: verified", drop=["specified"])
    assert there.obstacles("a") == []


def test_a_server_that_thinks_itself_alone_still_loses_a_race(owner, fleet):
    """After two writes in a row, a server reads without the lock and saves in one statement."""
    plan(owner, "a")

    for n in range(20):
        for _ in range(2):
            owner.write_note("a", "Mine was the last write.")
        outcomes = at_once(partial(agent.claim_item, "a") for agent in fleet[n % 2 :][:2])

        assert codes(refusals(outcomes)) == ["ALREADY_CLAIMED"]
        owner.release_claim("a")


def test_one_statement_that_waited_for_the_lock_sees_that_it_was_overtaken(owner, database, bolt):
    """With no event of its own to collide, the stamp is all that can stop it."""
    plan(owner, "a")
    name = owner.workspace().name
    [[seq, stamp]] = bolt("MATCH (w:Workspace {name: $name}) RETURN w.seq, w.stamp", name=name)
    given = {"workspace": name, "found": {"seq": seq, "stamp": stamp}, "left": {"stamp": "late"}}
    waiting = "SHOW TRANSACTIONS YIELD status, parameters WHERE status STARTS WITH 'Blocked'"
    waiting += " AND parameters.p.workspace = $name RETURN 1"

    with (
        ThreadPoolExecutor() as pool,
        neo4j.GraphDatabase.driver(database.uri, auth=(database.user, database.password)) as driver,
        driver.session() as session,
        session.begin_transaction() as first,
    ):
        first.run("MATCH (w:Workspace {name: $name}) SET w.stamp = 'first'", name=name).consume()
        late = pool.submit(bolt, query("write/save"), p=given)
        eventually(lambda: bolt(waiting, name=name))
        first.commit()

    assert late.result() == []
