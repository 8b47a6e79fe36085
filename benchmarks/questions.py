"""Times each question of the graph, asked of a small workspace and of a large one in turns."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from statistics import median
from typing import Any

from benchmarks import workload
from benchmarks.service import Service
from benchmarks.stopwatch import stopwatch
from workseal.client import Client, Key

_EPIC_SIZE = 20
_ROUNDS = 10
_CREATE = "mutation ($items: [ItemInput!]!) { createItems(items: $items) { id } }"


def _subgraph(arguments: str) -> str:
    drawing = "nodes { depth item { id title role } } edges { fromId toId kind }"
    return f"subgraph({arguments}) {{ {drawing} }}"


# Both workspaces begin with the same items, so these have the same answer in each.
SMALL_ANSWERS = {
    "`subgraph`, 3 steps": _subgraph('from: ["t5000"], along: [BLOCKERS, DEPENDENTS], depth: 3'),
    "`subgraph` of an epic": _subgraph('from: ["e250"], along: [DESCENDANTS]'),
    "`subgraph` up to the root": _subgraph('from: ["t5000"], along: [ANCESTORS]'),
    "`subgraph(asOf:)` of an epic": _subgraph('from: ["e250"], along: [DESCENDANTS], asOf: "NOW"'),
    "`traverse`, a page": 'item(id: "gate") { traverse(along: DEPENDENTS) { nodes { id } } }',
    "`path` along 50 blockers": 'path(from: "gate", to: "link49") { id }',
    "`path` through the root": 'path(from: "t5000", to: "release") { id }',
    "`wouldFree`": 'item(id: "gate") { wouldFree { nodes { id } } }',
    "`notes` of an actor": 'notes(filter: {actorId: "author"}) { totalCount nodes { body } }',
    "`notes` below an epic": 'notes(filter: {under: "e250"}) { totalCount nodes { body } }',
    "`workers` below an epic": 'item(id: "e250") { workers(includeDescendants: true) { name } }',
    "`events` below an epic": 'events(under: "e250", order: NEWEST) { totalCount nodes { seq } }',
}
WHOLE_WORKSPACE = {
    "A combined filter, counted": """items(filter: {not: {roles: [TERMINAL]},
        or: [{metadata: {key: "team", equals: 3}}, {workedBy: "author"}]}) { totalCount }""",
    "`itemCounts`": "itemCounts(by: [TYPE, ROLE]) { keys count }",
}


def load(service: Service, size: int) -> Client:
    """The usual graph, in epics that all lie below one root. Every tenth item has a note."""
    owner, items = service.new_workspace(), _items(size)
    while some := list(islice(items, 2_000)):
        owner.execute(_CREATE, {"items": some})
    key = Key.generate()
    owner.enroll_actor(key.did, "author")
    with Client(owner.address.url, key=key) as author:
        author.create_item("Worked on", id="own", parent_id="e250")
        author.claim_item("own")
        for n in range(10):
            author.write_note("own", f"Step {n}")
    return owner


def _items(size: int) -> Iterator[dict[str, Any]]:
    yield {"id": "root", "title": "Everything"}
    yield {"id": "release", "title": "Release", "blockedBy": ["root"]}
    yield {"id": "gate", "title": "First of a chain"}
    for n in range(50):
        yield {"id": f"link{n}", "title": "Link", "blockedBy": [f"link{n - 1}" if n else "gate"]}
    for n, (item_id, blockers) in enumerate(workload.make_graph(size).items()):
        epic = f"e{n // _EPIC_SIZE}"
        if n % _EPIC_SIZE == 0:
            yield {"id": epic, "title": "Epic", "type": "epic", "parentId": "root"}
        yield {
            "id": item_id,
            "title": workload.title(n),
            "type": ("task", "bug")[n % 2],
            "parentId": epic,
            "blockedBy": blockers,
            "metadata": {"team": n % 7},
            "notes": [] if n % 10 else [{"key": "plan", "body": workload.BODY}],
        }


def times(owners: Sequence[Client], question: str, seconds: float) -> list[float]:
    """The median time in each workspace, after a warm-up that is as long as the measurement."""
    query = f"{{ answer: {question.replace('NOW', datetime.now(UTC).isoformat())} }}"
    answers = [owner.execute(query)["answer"] for owner in owners]
    if not all(answers):
        raise SystemExit(f"{question} has no answer, so its time would mean nothing.")
    for _ in ("warm-up", "measured"):
        found: list[list[float]] = [[] for _ in owners]
        for owner, its_times in [*zip(owners, found, strict=True)] * _ROUNDS:
            spent = 0.0
            while spent < seconds / _ROUNDS:
                with stopwatch() as elapsed:
                    owner.execute(query)
                its_times.append(elapsed.seconds)
                spent += elapsed.seconds
    return [median(each) for each in found]
