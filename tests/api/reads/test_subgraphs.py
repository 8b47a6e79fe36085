"""Everything around some items, ready to draw."""

import random

import networkx as nx
import pytest
from support.fields import ask, of_item
from support.graphs import WAYS, drawn, of_kind, random_backlog, steps
from support.refusals import refused
from support.stories import line, plan
from support.trust import update_actor


def test_an_inherited_blocker_comes_with_the_parents_that_pass_it_down(owner):
    line(owner, "year", "epic", "story", "task")
    plan(owner, "design", sibling={"parent_id": "story"})
    owner.add_dependency("design", "epic")
    owner.add_dependency("task", "design", kind="RELATES_TO")

    assert drawn(owner, ["task"], ["BLOCKERS"]) == (
        {"task": 0, "epic": 1, "story": 1, "design": 1},
        {
            ("task", "story", "CHILD_OF"),
            ("story", "epic", "CHILD_OF"),
            ("design", "epic", "BLOCKS"),
            ("task", "design", "RELATES_TO"),
        },
    )
    assert drawn(owner, ["task"], ["BLOCKERS"], depth=0) == ({"task": 0}, set())
    assert drawn(owner, [], ["BLOCKERS"]) == ({}, set())


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_networkx(owner, seed):
    rng = random.Random(seed)
    names, edges = random_backlog(owner, rng)
    tree, blocks = of_kind(names, edges, "CHILD_OF"), of_kind(names, edges, "BLOCKS")

    for _ in range(25):
        starts, ways = rng.sample(names, rng.randint(1, 3)), rng.sample([*WAYS], rng.randint(1, 4))
        depth = rng.choice([None, None, 1, 2, 5])
        reached = nx.multi_source_dijkstra_path_length(steps(names, edges, ways), starts, depth)
        carriers = {}
        for name, at in sorted(reached.items(), key=lambda pair: -pair[1]):
            if "BLOCKERS" in ways and at != depth:
                for above in filter(blocks.in_degree, nx.descendants(tree, name)):
                    carriers |= dict.fromkeys(nx.shortest_path(tree, name, above)[1:], at + 1)
        nodes = carriers | reached

        assert drawn(owner, starts, ways, depth=depth) == (
            nodes,
            {edge for edge in edges if edge[0] in nodes and edge[1] in nodes},
        ), (starts, ways, depth)

    for way in WAYS:
        graph = steps(names, edges, [way])
        start = max(names, key=lambda name: len(nx.descendants(graph, name)))
        depths = nx.single_source_shortest_path_length(graph, start)
        found = of_item(owner, start, f"traverse(along: {way}, first: 99) {{ nodes {{ id }} }}")
        expected = sorted(depths, key=lambda name: (depths[name], names.index(name)))[1:]
        assert [item["id"] for item in found["nodes"]] == expected


def test_an_item_with_very_many_edges_is_drawn_whole_or_passed_by(owner):
    crowd = {f"t{n}": {"blocked_by": ["hub"], "parent_id": "epic"} for n in range(150)}
    plan(owner, "hub", "epic", **crowd)

    assert len(drawn(owner, ["hub"], ["DEPENDENTS"])[1]) == 150
    assert len(drawn(owner, ["t1"], ["ANCESTORS", "DESCENDANTS"])[0]) == 151
    assert drawn(owner, ["t1"], ["BLOCKERS"]) == ({"t1": 0, "hub": 1}, {("hub", "t1", "BLOCKS")})


def test_a_scope_ends_the_walk(owner, worker):
    plan(owner, "outer", "far", e={"parent_id": "outer"}, a={"parent_id": "e"})
    plan(owner, b={"parent_id": "e", "blocked_by": ["far"]})
    owner.add_dependency("a", "far")
    update_actor(owner, "worker", scope="e")

    assert drawn(worker, ["a"], ["DEPENDENTS", "ANCESTORS"]) == (
        {"a": 0, "e": 1},
        {("a", "e", "CHILD_OF")},
    )
    with refused("NOT_FOUND"):
        drawn(worker, ["far"], ["BLOCKERS"])


def test_an_unknown_or_withheld_start_is_refused(owner, stranger):
    plan(owner, "a")
    plan(stranger, "q")

    with refused("NOT_FOUND", saying="nothing"):
        drawn(owner, ["a", "nothing"], ["BLOCKERS"])
    with refused("WITHHELD"):
        drawn(owner, ["q"], ["BLOCKERS"])
    with refused("INVALID", saying="depth"):
        drawn(owner, ["a"], ["BLOCKERS"], depth=-1)
    assert drawn(owner, ["q"], ["BLOCKERS"], trust="ANY") == ({"q": 0}, set())


def test_a_walk_that_is_too_large_is_refused_with_the_limit(owner):
    plan(owner, "epic", "other")
    owner.create_items({"title": "Task", "parent_id": "epic"} for _ in range(4_999))
    assert len(drawn(owner, ["epic"], ["DESCENDANTS"])[0]) == 5_000

    plan(owner, "one-more", last={"parent_id": "epic"}, beyond={"parent_id": "epic"})
    for time in (None, "2201-01-01T00:00:00Z"):
        with refused("TOO_LARGE", saying="5,000 items"):
            drawn(owner, ["epic"], ["DESCENDANTS"], asOf=time)
    with refused("TOO_LARGE", saying="5,000 items"):
        of_item(owner, "epic", "wouldFree { totalCount }")
    assert drawn(owner, ["epic"], ["DEPENDENTS", "BLOCKERS"])[0] == {"epic": 0}


def test_what_is_asked_of_each_node_is_priced(owner):
    nested = "nodes { item { children(first: 500) { nodes { id } } } }"

    with refused("TOO_LARGE", saying="cost"):
        ask(owner, "subgraph", nested, **{"from": []}, along=[])
