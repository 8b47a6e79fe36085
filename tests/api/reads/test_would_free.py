"""What finishing an item would make ready."""

import random

import pytest
from support.fields import ask, of_item, rows
from support.graphs import random_backlog
from support.stories import SCHEMAS, ids, move, plan
from support.trust import update_actor


def freed(client, item_id):
    found = of_item(client, item_id, "wouldFree(first: 99) { totalCount nodes { id } }")
    assert found["totalCount"] == len(found["nodes"])
    return [item["id"] for item in found["nodes"]]


def test_it_follows_the_cascade_and_writes_nothing(owner, schemas, graph_state):
    plan(
        owner,
        "other",
        epic={"type": "automatic"},
        last={"parent_id": "epic", "type": "evidenced"},
        next={"blocked_by": ["epic"]},
        step={"parent_id": "next"},
        direct={"blocked_by": ["last"]},
        both={"blocked_by": ["last", "other"]},
    )
    before = graph_state()

    assert freed(owner, "last") == ["step", "direct"]
    assert graph_state() == before


def test_a_parent_that_fails_its_own_gates_frees_nothing(owner, schemas):
    plan(owner, epic={"type": "evidenced"}, last={"parent_id": "epic"}, b={"blocked_by": ["epic"]})

    assert freed(owner, "last") == ["epic"]


def test_an_epic_finishes_with_all_that_is_below_it(owner):
    plan(owner, "epic", a={"parent_id": "epic"}, b={"parent_id": "epic", "blocked_by": ["a"]})
    plan(owner, after_a={"blocked_by": ["a"]}, after_epic={"blocked_by": ["epic"]})

    assert freed(owner, "epic") == ["after_a", "after_epic"]
    owner.finish_tree("epic")
    assert freed(owner, "epic") == []


def test_each_item_of_a_list_is_asked_about_by_itself(owner):
    plan(owner, "a", "b", both={"blocked_by": ["a", "b"]}, one={"blocked_by": ["b"]})
    move(owner, "a", "BLOCK")

    found = rows(owner, "items", "wouldFree { nodes { id } }")

    assert [each["wouldFree"]["nodes"] for each in found] == [[], [{"id": "one"}], [], []]


def test_any_reader_may_ask_and_sees_only_its_own_part(owner, worker, connect):
    owner.configure(f"{SCHEMAS}public_reads: true\nunverified_writes: quarantine\n")
    plan(owner, "e", a={"parent_id": "e"}, b={"parent_id": "e", "blocked_by": ["a"]})
    plan(owner, far={"blocked_by": ["a"]})
    plan(connect(), q={"parent_id": "e"})
    owner.add_dependency("a", "q")
    update_actor(owner, "worker", scope="e")

    assert freed(connect(), "a") == ["b", "far"]
    assert freed(worker, "a") == ["b"]


@pytest.mark.parametrize("seed", range(3))
def test_it_is_what_completing_the_item_then_frees(owner, schemas, seed):
    rng = random.Random(seed)
    random_backlog(owner, rng, links=30, types=("automatic", "automatic", None, "evidenced"))
    total = 0

    while ready := list(owner.ready()):
        item = rng.choice(ready)
        foretold = freed(owner, item.id)
        owner.write_note(item.id, "It ran.", key="evidence")
        made = ask(owner, "advanceItem", "unblocked { id }", id=item.id, trigger="COMPLETE")

        assert set(foretold) == set(ids(owner.ready())) - set(ids(ready))
        assert set(foretold) == {each["id"] for each in made["unblocked"]}
        total += len(foretold)

    assert total > 10
