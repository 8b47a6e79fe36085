"""An item waits for its ancestors' blockers, so whatever walks blockers follows those too."""

import random

import pytest
from support.fields import ask
from support.stories import attempt, ids, move, plan
from support.team import briefing
from support.trust import next_event, revoke, update_actor


@pytest.fixture
def epic(owner, schemas):
    plan(
        owner,
        "z",
        a={"blocked_by": ["z"]},
        e={"blocked_by": ["a"]},
        k={"parent_id": "e"},
        leaf={"parent_id": "k"},
        after={"blocked_by": ["k"]},
    )


def walk(client, item_id, way, **options):
    return ids(client.traverse(item_id, way, **options))


def test_an_inherited_blocker_is_one_step_away(owner, epic):
    assert walk(owner, "leaf", "BLOCKERS", depth=1) == ["a"]
    assert walk(owner, "after", "BLOCKERS", first=1) == ["k", "a", "z"]
    assert walk(owner, "a", "DEPENDENTS", depth=1) == ["e", "k", "leaf"]
    assert walk(owner, "z", "DEPENDENTS", first=2) == ["a", "e", "k", "leaf", "after"]
    assert walk(owner, "e", "DEPENDENTS") == []


def test_a_finished_one_is_still_followed_and_briefed(owner, epic):
    move(owner, "z", "COMPLETE")
    owner.advance("a", "COMPLETE", summary="Use one table")

    assert walk(owner, "leaf", "BLOCKERS") == ["a", "z"]
    assert "> | Use one table" in briefing(owner, "leaf")["text"]


def test_show_names_it(workseal, epic):
    assert "a blocks an ancestor of leaf" in workseal("show", "leaf").out


def test_a_scope_hides_what_lies_outside_it(owner, worker, epic):
    plan(owner, inner={"parent_id": "e"})
    owner.add_dependency("inner", "k")
    update_actor(owner, "worker", scope="e")

    found = worker.traverse("leaf", "BLOCKERS", count_total=True, count_withheld=True)

    assert (ids(found), found.total_count, found.withheld_count) == (["inner"], 1, 0)
    assert walk(worker, "inner", "DEPENDENTS") == ["k", "leaf"]


def test_blockers_are_inherited_through_a_withheld_item_but_not_from_it(owner, epic, stranger):
    plan(stranger, q={"parent_id": "e"})
    owner.add_dependency("z", "q")
    plan(owner, below={"parent_id": "q"})

    assert walk(owner, "below", "BLOCKERS", depth=1) == ["a"]
    assert walk(owner, "below", "BLOCKERS", depth=1, trust="ANY") == ["z", "a"]
    found = owner.traverse("a", "DEPENDENTS", depth=1, count_withheld=True)
    assert (ids(found), found.withheld_count) == (["e", "k", "leaf", "below"], 1)


def test_a_withdrawn_dependency_is_followed_only_at_trust_any(owner, maintainer, epic):
    plan(owner, "x", y={"blocked_by": ["x"]})
    since = next_event(owner)
    maintainer.add_dependency("y", "z")
    revoke(owner, "maintainer", since)

    found = owner.traverse("leaf", "BLOCKERS", count_withheld=True)

    assert (ids(found), found.withheld_count) == (["a", "z"], 2)
    assert walk(owner, "leaf", "BLOCKERS", trust="ANY") == ["a", "z", "y", "x"]


@pytest.mark.parametrize("seed", range(4))
def test_on_a_random_graph_traversal_obstacles_and_the_ready_list_agree(owner, schemas, seed):
    chance, names = random.Random(seed), [f"t{n}" for n in range(18)]
    parents = {name: chance.choice([None, None, *names[:n]]) for n, name in enumerate(names)}
    plan(owner, **{name: {"parent_id": parent} for name, parent in parents.items()})
    for blocker, waiting in (chance.sample(names, 2) for _ in range(16)):
        attempt(lambda b=blocker, w=waiting: owner.add_dependency(b, w))  # It may close a cycle.
    for item in owner.ready().nodes[:2]:
        move(owner, item.id, "COMPLETE")

    selection = """nodes {
        id role obstacles { code ids } children { nodes { role } }
        near: traverse(along: BLOCKERS, depth: 1) { nodes { id role } }
        all: traverse(along: BLOCKERS) { nodes { id } }
        waiting: traverse(along: DEPENDENTS) { nodes { id } }
    }"""
    items = {item["id"]: item for item in ask(owner, "items", selection)["nodes"]}
    ready = ids(owner.ready())

    def of(name, field, *, unfinished=False):
        nodes = items[name][field]["nodes"]
        return {node.get("id") for node in nodes if not (unfinished and node["role"] == "TERMINAL")}

    assert any(of(name, "near") for name in names)
    for name, item in items.items():
        near = of(name, "near")
        assert of(name, "all") == near.union(*(of(blocker, "all") for blocker in near))
        assert of(name, "waiting") == {other for other in names if name in of(other, "all")}
        if item["role"] == "QUEUE":
            named = {i for o in item["obstacles"] if o["code"] == "BLOCKED" for i in o["ids"]}
            assert of(name, "near", unfinished=True) == named
            assert (name in ready) == (not named and not of(name, "children", unfinished=True))
