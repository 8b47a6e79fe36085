"""Single requests on shapes that are large in one direction."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from benchmarks.locks import lock_waits
from benchmarks.stopwatch import stopwatch
from workseal.client import Client, NewItem
from workseal.local_neo4j.server import Address

WIDE = 10_000
DEEP = 1_000
COPIES = 5

Requests = dict[str, Callable[[], object]]


@dataclass
class Times:
    """In seconds, one for each copy of the shape."""

    answered: list[float] = field(default_factory=list)
    locked: list[float] = field(default_factory=list)


def request_times(owner: Client, database: Address) -> Iterator[tuple[str, Times]]:
    """Time each request on each shape. A small copy goes first, so that Neo4j plans the queries."""
    shapes = {
        f"{WIDE:,} notes": (_notes, WIDE),
        f"{WIDE:,} children": (_children, WIDE),
        f"{WIDE:,} dependents": (_dependents, WIDE),
        f"{DEEP:,} deep": (_tree, DEEP),
    }
    for shape, (build, size) in shapes.items():
        for call in build(owner, f"small{build.__name__}", 3).values():
            call()
        found: dict[str, Times] = defaultdict(Times)
        for copy in range(COPIES):
            for request, call in build(owner, f"large{copy}{build.__name__}", size).items():
                times = found[f"{shape}, {request}"]
                with lock_waits(database, owner.address.workspace) as waits:
                    with stopwatch() as elapsed:
                        call()
                    times.answered.append(elapsed.seconds)
                times.locked.append(max(waits, default=0))
        yield from found.items()


def _create(owner: Client, items: Iterator[NewItem]) -> None:
    while some := list(islice(items, 2_000)):
        owner.create_items(some)


def _common_requests(owner: Client, item_id: str) -> Requests:
    return {
        "read": lambda: owner.execute(_READ, {"id": item_id}),
        "claim": lambda: owner.claim_item(item_id),
        "note": lambda: owner.write_note(item_id, "Done", key="result"),
        "complete": lambda: owner.execute(_COMPLETE, {"id": item_id}),
    }


_READ = """query ($id: ID!) { item(id: $id) {
  notes { nodes { body } } children { nodes { id } } dependencies(direction: OUT) { nodes { toId } }
} }"""
_COMPLETE = "mutation ($id: ID!) { advanceItem(id: $id, trigger: COMPLETE) { event { seq } } }"


def _notes(owner: Client, name: str, size: int) -> Requests:
    notes = [{"body": f"Note {n}"} for n in range(size)]
    item = {"where": "", "id": name, "title": "Much discussed", "notes": notes}
    owner.import_items({"origin": "benchmark", "items": [item]})
    return _common_requests(owner, name)


def _children(owner: Client, name: str, size: int) -> Requests:
    owner.create_item("Wide", id=name)
    _create(owner, (NewItem(id=f"{name}{n}", title="Child", parent_id=name) for n in range(size)))
    return _common_requests(owner, f"{name}0") | {
        "read": lambda: owner.execute(_READ, {"id": name}),
        "add a child": lambda: owner.create_item("Child", parent_id=name),
        "pause them all": lambda: owner.advance(name, "BLOCK"),
    }


def _dependents(owner: Client, name: str, size: int) -> Requests:
    owner.create_item("Awaited", id=name)
    _create(owner, (NewItem(title="Waiting", blocked_by=[name]) for _ in range(size)))
    return {"add one": lambda: owner.create_item("Late", blocked_by=[name])} | _common_requests(
        owner, name
    )


def _tree(owner: Client, name: str, size: int) -> Requests:
    owner.create_item("Top", id=f"{name}0")
    levels = range(1, size)
    _create(
        owner, (NewItem(id=f"{name}{n}", title="Level", parent_id=f"{name}{n - 1}") for n in levels)
    )
    return _common_requests(owner, f"{name}{size - 1}")
