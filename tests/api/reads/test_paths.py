"""Why one item waits for another."""

import random
from itertools import pairwise, permutations

import networkx as nx
import pytest
from support.fields import of_item
from support.graphs import path, random_backlog
from support.refusals import refused
from support.stories import FAR_OFF, attempt, ids, line, move, plan
from support.trust import update_actor


def test_a_chain_goes_through_parents_and_children(owner, schemas):
    plan(owner, "api", "ui", schema={"parent_id": "api"}, form={"parent_id": "ui"})
    owner.add_dependency("api", "ui")

    assert path(owner, "schema", "form") == ["schema", "api", "ui", "form"]
    assert path(owner, "form", "ui") == ["form", "ui"]
    assert path(owner, "form", "schema") is None
    assert path(owner, "ui", "form") is None
    assert path(owner, "ui", "ui") is None


def test_only_what_holds_work_back_now_counts(owner):
    plan(owner, "a", "early", b={"blocked_by": ["a"]}, c={"blocked_by": ["b"]})
    owner.add_dependency("early", "c", unblock_at="WORK")
    assert path(owner, "early", "c") == ["early", "c"]

    move(owner, "early", "START")
    move(owner, "b", "CANCEL")

    assert [path(owner, name, "c") for name in ("early", "a", "b")] == [None] * 3


def test_what_lies_below_a_stopped_item_waits_for_it(owner):
    line(owner, "paused", "story", "task")
    plan(owner, later={"not_before": FAR_OFF}, below={"parent_id": "later"})
    move(owner, "paused", "BLOCK")

    assert path(owner, "paused", "task") == ["paused", "story", "task"]
    assert path(owner, "later", "below") == ["later", "below"]


def waits(names, edges):
    """The moments of the unfinished items. An edge costs 1 where it leads to another item."""
    graph = nx.DiGraph()
    graph.add_edges_from((((name, "in"), (name, "out")) for name in names), weight=0)
    for a, b, kind in edges:
        if kind == "BLOCKS" and {a, b} <= names:
            graph.add_edge((a, "out"), (b, "in"), weight=1)
        elif kind == "CHILD_OF" and {a, b} <= names:
            graph.add_edges_from([((b, "in"), (a, "in")), ((a, "out"), (b, "out"))], weight=1)
    return graph


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_networkx(owner, seed):
    rng = random.Random(seed)
    names, edges = random_backlog(owner, rng)
    for name in rng.sample(names, 8):
        attempt(lambda: owner.advance(name, "COMPLETE"))  # noqa: B023
    unfinished = set(ids(owner.items({"roles": ["QUEUE", "WORK"]})))
    graph = waits(unfinished, edges)
    lengths = dict(nx.all_pairs_dijkstra_path_length(graph))
    expected = {
        (a, b): lengths.get((a, "out"), {}).get((b, "out")) for a, b in permutations(names, 2)
    }
    longest = sorted(expected, key=lambda pair: -(expected[pair] or 0))[:25]
    assert expected[longest[0]] > 2

    for a, b in longest + rng.sample([*expected], 25):
        found = path(owner, a, b)
        assert (found and len(found) - 1) == expected[a, b], (a, b, found)
        if found:
            on_the_way = {*pairwise(found), *zip(found, found, strict=True)}
            along = graph.edge_subgraph(e for e in graph.edges if (e[0][0], e[1][0]) in on_the_way)
            assert nx.has_path(along, (a, "out"), (b, "out"))

    for name in rng.sample(names, 5):
        for cause in of_item(owner, name, "rootCauses { nodes { id } }")["nodes"]:
            assert path(owner, cause["id"], name)


def test_it_is_found_between_two_large_epics_and_along_a_long_chain(owner):
    crowd = {f"{epic}{n}": {"parent_id": epic} for epic in "ab" for n in range(150)}
    chain = {f"c{n}": {"blocked_by": [f"c{n - 1}" if n else "b"]} for n in range(300)}
    plan(owner, "a", b={"blocked_by": ["a"]}, **crowd, **chain)

    assert path(owner, "a7", "b9") == ["a7", "a", "b", "b9"]
    assert path(owner, "a", "b") == ["a", "b"]
    assert path(owner, "a7", "c299") == ["a7", "a", "b", *chain]
    assert path(owner, "b9", "a7") is None


def test_it_leaves_out_a_withheld_parent_and_never_leaves_a_scope(owner, worker, stranger):
    plan(owner, "a", "far", e={"blocked_by": ["a"]}, x={"parent_id": "e"})
    plan(stranger, q={"parent_id": "e"})
    plan(owner, task={"parent_id": "q", "blocked_by": ["far"]})
    owner.add_dependency("x", "far")
    update_actor(owner, "worker", scope="e")

    assert path(owner, "a", "task") == ["a", "e", "task"]
    assert path(owner, "a", "task", trust="ANY") == ["a", "e", "q", "task"]
    assert path(owner, "x", "task") == ["x", "far", "task"]
    assert path(worker, "x", "task") is None
    for source, code in (("far", "NOT_FOUND"), ("nothing", "NOT_FOUND"), ("q", "WITHHELD")):
        with refused(code):
            path(worker, source, "task")
