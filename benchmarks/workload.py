"""The seeded graph that every benchmark of the drain uses."""

import random

from workseal.client import Client

Graph = dict[str, list[str]]  # Each item's blockers.

_AT_ONCE = 2_000
_CREATE = "mutation ($items: [ItemInput!]!) { createItems(items: $items) { id } }"


def make_graph(size: int, seed: int = 1) -> Graph:
    """With probability 0.7, an item has one or two blockers among the 50 before it."""
    chance = random.Random(seed)
    graph = {}
    for n in range(size):
        earlier = range(max(0, n - 50), n)
        count = min(len(earlier), chance.choice((1, 2))) if chance.random() < 0.7 else 0
        graph[f"t{n}"] = [f"t{blocker}" for blocker in chance.sample(earlier, count)]
    return graph


def load(client: Client, graph: Graph) -> None:
    items = [
        {"id": item_id, "title": f"Task {n}", "priority": n % 3, "blockedBy": blockers}
        for n, (item_id, blockers) in enumerate(graph.items())
    ]
    for start in range(0, len(items), _AT_ONCE):
        client.execute(_CREATE, {"items": items[start : start + _AT_ONCE]})
