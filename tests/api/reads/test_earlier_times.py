"""The graph as it was."""

import random

import pytest
from support.fields import ask, of_item, rows
from support.graphs import KINDS, WAYS, drawn, random_backlog
from support.refusals import refused
from support.stories import attempt, move, plan
from support.trust import next_event, revoke, update_actor

FIELDS = """id title summary description type priority tags traits complexity metadata role
    statusLabel outcome notBefore createdAt updatedAt finishedAt parentId"""
WHOLE = f"""nodes {{ depth item {{ {FIELDS} origin attribution {{ seq }} }} }}
    edges {{ fromId toId kind }}"""


def now(client):
    """The time of the newest event."""
    return rows(client, "events", "attribution { at }", order="NEWEST")[0]["attribution"]["at"]


def whole(client, starts, ways, **arguments):
    found = ask(client, "subgraph", WHOLE, **{"from": starts}, along=ways, **arguments)
    return found["nodes"], sorted(tuple(edge.values()) for edge in found["edges"])


def meddle(client, rng, names, edges):
    a, b = rng.sample(names, 2)
    old = rng.choice(sorted(edge for edge in edges if edge[2] != "CHILD_OF"))
    patch = {"title": f"{a} for {b}", "tags": [b], "metadata": {"for": b}, "summary": b}
    change = rng.choice(
        [
            lambda: client.advance(
                a, rng.choice(["START", "COMPLETE", "CANCEL", "BLOCK", "REOPEN"])
            ),
            lambda: ask(client, "updateItem", id=a, patch=patch),
            lambda: ask(client, "updateItem", id=a, patch={"parentId": rng.choice([b, None])}),
            lambda: client.add_dependency(a, b, kind=rng.choice(KINDS)),
            lambda: client.remove_dependency(old[0], old[1], kind=old[2]),
            lambda: client.create_item(f"Below {a}", parent_id=a, blocked_by=[b]),
            lambda: ask(client, "deleteItems", ids=[a]),
            lambda: [attempt(lambda n=n: ask(client, "undeleteItem", id=n)) for n in names[::3]],
        ]
    )
    attempt(change)


@pytest.mark.parametrize("seed", range(2))
def test_a_subgraph_of_then_is_what_the_same_question_gave_then(owner, seed):
    rng = random.Random(seed)
    names, edges = random_backlog(owner, rng, size=16, links=24)
    asked = []
    for _ in range(8):
        for _ in range(6):
            meddle(owner, rng, names, edges)
        there = [item.id for item in owner.items()]
        for ways in ([*WAYS], rng.sample([*WAYS], 3), rng.sample([*WAYS][:4], 1)):
            question, depth = (rng.sample(there, 2), ways), rng.choice([None, 2])
            asked.append((question, depth, now(owner), whole(owner, *question, depth=depth)))

    for question, depth, time, answer in asked:
        assert whole(owner, *question, depth=depth, asOf=time) == answer


def test_an_item_as_of_then_is_whole(owner, worker):
    plan(owner, "epic", a={"parent_id": "epic", "tags": ["ui"], "metadata": {"points": 3}})
    move(worker, "a", "START", "COMPLETE")
    time, then = now(owner), ask(owner, "item", FIELDS, id="a")
    move(owner, "a", "REOPEN")
    ask(owner, "updateItem", id="a", patch={"parentId": None, "tags": [], "metadata": None})

    assert of_item(owner, "a", f'asOf(time: "{time}") {{ {FIELDS} }}') == then
    assert (then["parentId"], then["tags"], then["outcome"]) == ("epic", ["ui"], "DONE")


def test_what_the_log_cannot_tell_is_refused_and_the_rest_is_under_as_of(owner, worker):
    plan(owner, "a")
    worker.claim_item("a")
    given = {"from": ["a"], "along": [], "asOf": now(owner)}
    worker.release_claim("a")

    for present in ("isReady", "... on Item { children { totalCount } }"):
        with refused("INVALID", saying="can't tell what"):
            ask(owner, "subgraph", f"nodes {{ item {{ id {present} }} }}", **given)
    [node] = ask(owner, "subgraph", "nodes { item { asOf { holder { name } } } }", **given)["nodes"]
    assert node["item"]["asOf"] == {"holder": {"name": "worker"}}
    with refused("NOT_FOUND"):
        drawn(owner, ["nothing"], [], asOf=given["asOf"])


def day(number):
    return f"2020-01-{number:02}T00:00:00+00:00"


def test_an_imported_item_exists_from_its_own_creation(owner):
    notes = [{"body": "Found it", "createdAt": day(6)}]
    items = [
        {"id": "epic", "createdAt": day(1)},
        {
            "id": "done",
            "createdAt": day(2),
            "role": "TERMINAL",
            "finishedAt": day(8),
            "notes": notes,
        },
        {"id": "late", "createdAt": day(5)},
    ]
    moved = {"at": day(4), "to_role": "work"}
    owner.import_items(
        {
            "origin": "file",
            "items": [
                {"where": "", "title": "Old", "parentId": "epic" if n else None} | item
                for n, item in enumerate(items)
            ],
            "dependencies": [{"where": "", "from": "late", "to": "done"}],
            "events": [{"where": "", "kind": "transition", "itemId": "done", "detail": moved}],
        }
    )

    def then(number):
        fields = "role outcome blockerIds notes { totalCount }"
        found = of_item(owner, "done", f'asOf(time: "{day(number)}") {{ {fields} }}')
        return found and (*list(found.values())[:3], found["notes"]["totalCount"])

    assert [then(n) for n in (1, 3, 4, 7, 9)] == [
        None,
        ("QUEUE", None, [], 0),
        ("WORK", None, [], 0),
        ("WORK", None, ["late"], 1),
        ("TERMINAL", "DONE", ["late"], 1),
    ]
    assert drawn(owner, ["epic"], ["DESCENDANTS"], asOf=day(3))[0] == {"epic": 0, "done": 1}
    assert drawn(owner, ["late"], ["DEPENDENTS"], asOf=day(3)) == ({}, set())
    assert drawn(owner, ["late"], ["DEPENDENTS"], asOf=day(5))[1] == {("late", "done", "BLOCKS")}


def test_what_has_since_been_withdrawn_is_hidden_in_the_past_too(owner, maintainer):
    plan(owner, "epic", "other")
    since = next_event(owner)
    plan(maintainer, stolen={"parent_id": "epic"})
    maintainer.add_dependency("other", "epic")
    ask(maintainer, "updateItem", id="epic", patch={"title": "Stolen"})
    time = now(owner)
    revoke(owner, "maintainer", since)

    nodes, edges = whole(owner, ["epic"], [*WAYS], asOf=time)

    assert ([node["item"]["title"] for node in nodes], edges) == (["epic"], [])
    assert len(whole(owner, ["epic"], [*WAYS], asOf=time, trust="ANY")[0]) == 3


def test_the_past_holds_only_what_is_in_the_callers_scope_now(owner, worker):
    plan(owner, "e", "far", left={"parent_id": "e"}, gone={"parent_id": "e"})
    plan(owner, came={"parent_id": "far", "blocked_by": ["left"]})
    time = now(owner)
    ask(owner, "updateItem", id="left", patch={"parentId": "far"})
    ask(owner, "updateItem", id="came", patch={"parentId": "e"})
    ask(owner, "deleteItems", ids=["gone"])
    update_actor(owner, "worker", scope="e")

    nodes, edges = whole(worker, ["e", "came"], [*WAYS], asOf=time)

    assert [(n["item"]["id"], n["item"]["parentId"]) for n in nodes] == [
        ("e", None),
        ("came", None),
    ]
    assert edges == []
    assert of_item(worker, "came", f'asOf(time: "{time}") {{ parentId }}') == {"parentId": None}


def test_an_edge_has_the_role_that_meets_it_now_and_then_even_once_brought_back(owner):
    plan(owner, "design", "build")
    owner.add_dependency("design", "build", unblock_at="REVIEW")
    ask(owner, "deleteItems", ids=["design"])
    owner.undelete_item("design")

    for when in ({}, {"asOf": now(owner)}):
        given = {"from": ["build"], "along": ["BLOCKERS"]} | when
        found = ask(owner, "subgraph", "edges { unblockAt }", **given)
        assert found["edges"] == [{"unblockAt": "REVIEW"}]
