"""The seeded graph that every tracker is given."""

import random

from workseal.client import Client

Graph = dict[str, list[str]]  # Each item's blockers.

# So that every completion passes a gate. Task Orchestrator reads it too.
CONFIG = "work_item_schemas: {default: {notes: [{key: result, role: work, required: true}]}}"
WITH_BLOCKERS = """query ($id: ID!) {
  item(id: $id) { id title role dependencies { nodes { from { id title role } } } }
}"""
BODY = "The change is made and its tests pass. ".ljust(200, "x")

_SYLLABLES = [consonant + vowel for consonant in "bkmrt" for vowel in "aiou"]
_BATCH_SIZE = 2_000
_CREATE = "mutation ($items: [ItemInput!]!) { createItems(items: $items) { id } }"


def title(n: int) -> str:
    """Each word of the vocabulary is in about 25 titles of 10,000."""
    return f"Task {n} about {word(n)}"


def word(n: int) -> str:
    return f"{_SYLLABLES[n % 20]}{_SYLLABLES[n // 20 % 20]}lon"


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
        {"id": item_id, "title": title(n), "priority": n % 3, "blockedBy": blockers}
        for n, (item_id, blockers) in enumerate(graph.items())
    ]
    for start in range(0, len(items), _BATCH_SIZE):
        client.execute(_CREATE, {"items": items[start : start + _BATCH_SIZE]})
