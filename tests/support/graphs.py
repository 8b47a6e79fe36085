"""Seeded random backlogs, and the same graphs in NetworkX to compare answers with."""

import networkx as nx

from support.fields import ask
from support.stories import attempt

KINDS = ["BLOCKS"] * 5 + ["RELATES_TO", "DISCOVERED_FROM", "DUPLICATES", "SUPERSEDES"]
# The kind of edge that each way follows, and whether forwards, backwards or both.
WAYS = {
    "BLOCKERS": ("BLOCKS", [-1]),
    "DEPENDENTS": ("BLOCKS", [1]),
    "ANCESTORS": ("CHILD_OF", [1]),
    "DESCENDANTS": ("CHILD_OF", [-1]),
    "RELATED": ("RELATES_TO", [1, -1]),
    "DISCOVERED_FROM": ("DISCOVERED_FROM", [1]),
    "DISCOVERIES": ("DISCOVERED_FROM", [-1]),
    "DUPLICATE_OF": ("DUPLICATES", [1]),
    "DUPLICATES": ("DUPLICATES", [-1]),
    "SUPERSEDED": ("SUPERSEDES", [1]),
    "SUPERSEDED_BY": ("SUPERSEDES", [-1]),
}
DRAWING = "nodes { depth item { id } } edges { fromId toId kind }"


def random_backlog(client, rng, size=30, links=45, types=(None,)):
    """Gives the ids, and the edges that the server accepted."""
    names = [f"t{n}" for n in range(size)]
    parents = {
        name: rng.choice(names[:n]) for n, name in enumerate(names) if n and rng.random() < 0.6
    }
    client.create_items(
        {"id": name, "title": name, "parent_id": parents.get(name), "type": rng.choice(types)}
        for name in names
    )
    edges = {(child, parent, "CHILD_OF") for child, parent in parents.items()}
    for _ in range(links):
        (a, b), kind = rng.sample(names, 2), rng.choice(KINDS)
        if not isinstance(attempt(lambda: client.add_dependency(a, b, kind=kind)), Exception):  # noqa: B023
            edges.add((a, b, kind))
    return names, edges


def of_kind(names, edges, kind):
    graph = nx.DiGraph([(a, b) for a, b, each in edges if each == kind])
    graph.add_nodes_from(names)
    return graph


def steps(names, edges, ways):
    """The graph in which each edge is one step along one of the ways."""
    graph, tree = of_kind(names, (), ""), of_kind(names, edges, "CHILD_OF")
    for way in ways:
        kind, directions = WAYS[way]
        for a, b in of_kind(names, edges, kind).edges:
            heirs = {b, *nx.ancestors(tree, b)} if kind == "BLOCKS" else {b}
            graph.add_edges_from((a, heir)[::turn] for heir in heirs for turn in directions)
    return graph


def drawn(client, starts, ways, **arguments):
    """A subgraph's depths by id, and its edges."""
    found = ask(client, "subgraph", DRAWING, **{"from": starts}, along=ways, **arguments)
    depths = {node["item"]["id"]: node["depth"] for node in found["nodes"]}
    edges = {(edge["fromId"], edge["toId"], edge["kind"]) for edge in found["edges"]}
    assert (len(depths), len(edges)) == (len(found["nodes"]), len(found["edges"]))
    return depths, edges


def path(client, source, to, **arguments):
    found = ask(client, "path", "id", **{"from": source}, to=to, **arguments)
    return found and [item["id"] for item in found]
