"""`graph --format graphml` and `--format json`, as NetworkX reads them."""

import json
from datetime import UTC, datetime

import networkx
import pytest
from support.stories import move, plan

from workseal.client import NewDependency

FORMATS = ["graphml", "json"]


def parse(text, format):
    if format == "json":
        return networkx.node_link_graph(json.loads(text))
    return networkx.parse_graphml(text, force_multigraph=True)


@pytest.fixture(params=FORMATS)
def export(request, workseal):
    def exported(*arguments):
        done = workseal("graph", "--format", request.param, *arguments)
        graph = parse(done.out, request.param)
        graph.text, graph.err = done.out, done.err
        return graph

    exported.format = request.param
    return exported


def edges(graph):
    assert graph.is_directed()
    return sorted(f"{start} {kind} {end}" for start, end, kind in graph.edges(data="kind"))


def test_every_item_and_every_kind_of_edge_is_there(owner, export):
    plan(owner, "top", "c", "d", a={"parent_id": "top"}, b={"blocked_by": ["a"]})
    owner.add_dependency("a", "b", "DISCOVERED_FROM")
    owner.add_dependency("a", "top", "RELATES_TO")
    owner.add_dependency("c", "b", "DUPLICATES")
    owner.add_dependency("b", "d", "SUPERSEDES")
    move(owner, "d", "CANCEL")

    graph = export()

    assert list(graph) == ["top", "c", "d", "a", "b"]
    assert edges(graph) == [
        "a BLOCKS b",
        "a CHILD_OF top",
        "a DISCOVERED_FROM b",
        "a RELATES_TO top",
        "b SUPERSEDES d",
        "c DUPLICATES b",
    ]
    assert edges(export("top")) == ["a CHILD_OF top", "a RELATES_TO top"]
    assert dict(export("--around", "c").nodes(data="depth")) == {"c": 0, "b": 1}
    assert (list(first := export("-n", 2)), edges(first)) == (["top", "c"], [])
    assert "2 of 5 items" in first.err


def test_attributes_have_their_types(owner, export):
    fields = {"priority": 0, "complexity": 3, "tags": ["api", "ui"], "metadata": {"size": [1]}}
    item = owner.create_item("007", id="1", **fields)

    node = export().nodes["1"]

    assert (node["label"], node["name"], node["role"]) == ("007", "007", "QUEUE")
    assert (node["priority"], node["complexity"]) == (0, 3)
    assert node["isReady"] is True
    assert datetime.fromisoformat(node["createdAt"]) == item.created_at
    assert "outcome" not in node
    assert (node["tags"], node["metadata"]) == {
        "json": (["api", "ui"], {"size": [1]}),
        "graphml": ("api,ui", '{"size": [1]}'),
    }[export.format]


def test_hostile_text_stays_text(owner, export):
    markup = '"\'</data></node><node id="x"/> &amp; ]]> <!-- é漢🙂\u202e\x7f\x85'
    owner.create_item(markup, id="a", description=" one\r\n\ttwo\x1b[2J\x01\uffff ")

    graph = export()

    assert dict(graph.nodes(data="label")) == {"a": markup}
    assert (
        graph.nodes["a"]["description"]
        == {
            "json": " one\r\n\ttwo\x1b[2J\x01\uffff ",
            "graphml": " one\r\n\ttwo\\x1b[2J\\x01\\uffff ",  # XML can't hold these at all.
        }[export.format]
    )
    assert graph.text.isascii()


def test_an_empty_workspace_is_an_empty_graph(export):
    assert list(export()) == []


def test_neither_items_nor_an_items_edges_stop_at_a_page(owner, workseal):
    names = [f"i{n}" for n in range(620)]
    owner.create_items(
        ({"id": name, "title": name} for name in names),
        (NewDependency("i0", name, "RELATES_TO") for name in names[1:]),
    )

    graph = parse(workseal("graph", "--format", "graphml").out, "graphml")

    assert list(graph) == names
    assert edges(graph) == sorted(f"i0 RELATES_TO {name}" for name in names[1:])


@pytest.mark.parametrize(
    "chosen", [(), ("mine",), ("--around", "mine", "--depth", 5), ("mine", "--as-of", "2999-01-01")]
)
def test_nothing_unverified_or_out_of_scope_is_in_it(
    owner, stranger, worker, workseal, export, chosen
):
    plan(owner, "secret-top", "secret-other", mine={"parent_id": "secret-top"})
    plan(owner, a={"parent_id": "mine", "blocked_by": ["secret-other"]}, b={"parent_id": "mine"})
    owner.add_dependency("b", "secret-other", "RELATES_TO")
    unproven = stranger.create_item("secret words", parent_id="mine", description="secret").id
    owner.add_dependency("b", unproven, "RELATES_TO")
    since = owner.workspace().seq + 1
    worker.add_dependency("a", "b", "RELATES_TO")
    worker.create_item("secret withdrawn", id="secret-item", parent_id="mine")
    owner.revoke_actor("worker", reason="Leaked", compromised_since=since)
    workseal("actor", "add", "insider", "--scope", "mine")

    graph = export("--as", "insider", *chosen)
    everything = export("--trust", "any")

    assert sorted(graph) == ["a", "b", "mine"]
    assert edges(graph) == ["a CHILD_OF mine", "b CHILD_OF mine"]
    assert "secret" not in graph.text
    assert unproven not in graph.text
    assert {"a RELATES_TO b", f"b RELATES_TO {unproven}"} < set(edges(everything))
    assert everything.nodes[unproven]["verdict"] == "ABSENT"
    assert everything.nodes["secret-item"]["withdrawn"] is True


def test_a_withheld_parent_is_counted_and_not_named(owner, stranger, export):
    unproven = stranger.create_item("Unproven").id
    plan(owner, child={"parent_id": unproven})

    graph = export()

    assert list(graph) == ["child"]
    assert unproven not in graph.text
    assert "1 item withheld" in graph.err


def test_an_empty_graph_of_an_earlier_time_is_explained(owner, workseal):
    plan(owner, "top")

    assert "may not have existed yet" in workseal("graph", "top", "--as-of", "2020-01-01").err
    assert workseal("graph", "top", "--as-of", "2999-01-01").err == ""


def test_a_plan_is_exported_as_it_was(owner, export):
    plan(owner, "top", a={"parent_id": "top"}, b={"parent_id": "top", "blocked_by": ["a"]})
    then = owner.update_item("a", title="Then").updated_at.astimezone(UTC)
    owner.update_item("a", title="Now")
    owner.delete_item("b")

    graph = export("top", "--as-of", then.isoformat())

    assert dict(graph.nodes(data="label")) == {"top": "top", "a": "Then", "b": "b"}
    assert edges(graph) == ["a BLOCKS b", "a CHILD_OF top", "b CHILD_OF top"]
