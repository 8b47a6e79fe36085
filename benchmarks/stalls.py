"""What a busy resource, a filter, a scope, idle subscribers and long notes add to a request.

Each figure is the median time of a request, and its ratio to a plain one in the same run.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from statistics import median
from typing import Any

import psutil
from websockets.sync.client import connect
from websockets.typing import Subprotocol

from benchmarks.service import Service
from benchmarks.stopwatch import stopwatch
from workseal.client import Client, Key
from workseal.identity.proofs import sign_token

HEADER = ("Request", "Median", "Times the plain one")

_CONFIG = "traits: {db: {resources: [db]}}"
_AT_ONCE = 1_000
_RARE = 20  # A page of items, at the back of the queue.
_RARE_IDS = [f"rare-{n}" for n in range(_RARE)]
_FILTERS: dict[str, dict[str, Any]] = {
    "under": {"under": "rare"},
    "parent": {"parentId": "rare"},
    "ids": {"ids": _RARE_IDS},
    "tags": {"tags": ["rare"]},
    "type": {"types": ["rare"]},
    "priority": {"priorities": [3]},
}
_READY = "query ($filter: ItemFilter) { ready(filter: $filter) { nodes { id title } } }"
_CLAIM = "mutation ($filter: ItemFilter) { claimNext(filter: $filter) { itemId } }"
_RELEASE = "mutation ($id: ID!) { releaseClaim(itemId: $id) { itemId } }"
_EVENTS = "{ events { nodes { seq kind } } }"

Timed = Callable[[], float]


def queues(service: Service, size: int, rounds: int) -> Iterator[list[str]]:
    """The first `size` items of the queue all need one resource."""
    with service.new_workspace(_CONFIG) as owner:
        for start in range(0, size, _AT_ONCE):
            owner.create_items([{"title": "Task", "traits": ["db"]}] * min(_AT_ONCE, size - start))
        rare: Any = {"title": "Rare", "parent_id": "rare", "type": "rare", "tags": ["rare"]}
        owner.create_item("Rare", id="rare")
        owner.create_items([rare | {"id": name, "priority": 3} for name in _RARE_IDS])
        worker, scoped = _enrol(service, owner, "worker"), _enrol(service, owner, "scoped")
        owner.execute('mutation { updateActor(id: "scoped", patch: {scope: "rare"}) { id } }')

        def each_filter(timed: Callable[[Client, Any], float]) -> dict[str, Timed]:
            filtered = {f"by {name}": partial(timed, worker, f) for name, f in _FILTERS.items()}
            return filtered | {"with a scope": partial(timed, scoped, None)}

        yield from _compared("`ready`", partial(_ready, worker, None), each_filter(_ready), rounds)
        events = {"with a scope": partial(_time, scoped, _EVENTS)}
        yield from _compared("`events`", partial(_time, worker, _EVENTS), events, rounds)

        # The resource is now busy. The plain claim gets an item from the front of the queue.
        owner.claim_next()
        owner.create_item("Urgent", id="urgent", priority=0)
        plain = partial(_claim, worker, None)
        yield from _compared("`claimNext`", plain, each_filter(_claim), rounds)
        owner.delete_item("rare", recursive=True)

        def empty() -> float:
            owner.claim_item("urgent")
            seconds = _claim(worker, None, finds=False)
            owner.execute(_RELEASE, {"id": "urgent"})
            return seconds

        yield from _compared("`claimNext`", plain, {"empty, all busy": empty}, rounds)


def subscribers(service: Service, count: int, rounds: int) -> Iterator[list[str]]:
    """Two workspaces are written in turn, and only the second has subscribers."""
    with service.new_workspace() as alone, service.new_workspace() as heard, ExitStack() as stack:
        for owner in (alone, heard):
            owner.create_items({"id": name, "title": name} for name in ("quiet", "busy"))
        for n in range(count):
            key = Key.generate()
            heard.enroll_actor(key.did, f"listener-{n}")
            token = sign_token(key, heard.address.url)
            url, protocol = heard.address.url.replace("http", "ws", 1), "graphql-transport-ws"
            socket = connect(url, subprotocols=[Subprotocol(protocol)], proxy=None)
            stack.enter_context(socket)
            socket.send(json.dumps({"type": "connection_init", "payload": {"token": token}}))
            socket.recv()
            query = {"query": 'subscription { events(under: "quiet") { seq } }'}
            socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": query}))

        def writes(owner: Client) -> float:
            """Enough of them to span several looks at the log."""
            with stopwatch() as elapsed:
                for _ in range(50):
                    owner.write_note("busy", "Text")
            return elapsed.seconds / 50

        others = {f"with {count} idle subscribers": partial(writes, heard)}
        yield from _compared("A write", partial(writes, alone), others, max(1, rounds // 5))


def memory(service: Service, notes: int) -> str:
    """Describe the service's memory before and after 32 readers list long notes."""
    process = psutil.Process(service.pid)
    with service.new_workspace() as owner, ThreadPoolExecutor(32) as pool:
        owner.create_item("Long", id="long")
        for _ in range(notes):
            owner.write_note("long", "x" * 256 * 1024)
        sizes = [f"{process.memory_info().rss / 1e6:,.0f} MB"]
        for field in ("id", "body"):
            query = f"{{ notes(first: {notes}) {{ nodes {{ {field} }} }} }}"
            readers = [_enrol(service, owner, f"{field}-{n}") for n in range(32)]
            list(pool.map(partial(_time, query=query), readers))
            sizes.append(f"{process.memory_info().rss / 1e6:,.0f} MB after each `{field}`")
    return f"The service, with 32 readers of {notes} long notes: {', '.join(sizes)}"


def _compared(
    name: str, plain: Timed, others: Mapping[str, Timed], rounds: int
) -> Iterator[list[str]]:
    """They take turns, so that a machine whose speed drifts slows them all alike."""
    timed = {"plain": plain, **others}
    for _ in ("warm-up", "measured"):
        times = [[each() for each in timed.values()] for _ in range(rounds)]
    medians = [median(column) for column in zip(*times, strict=True)]
    for case, seconds in zip(timed, medians, strict=True):
        yield [f"{name}, {case}", f"{seconds * 1e3:.1f} ms", f"{seconds / medians[0]:.1f}"]


def _enrol(service: Service, owner: Client, name: str) -> Client:
    key = Key.generate()
    owner.enroll_actor(key.did, name)
    return Client(service.url, key=key, workspace=owner.address.workspace, timeout=600)


def _time(client: Client, query: str) -> float:
    with stopwatch() as elapsed:
        client.execute(query)
    return elapsed.seconds


def _ready(client: Client, wanted: Any) -> float:
    with stopwatch() as elapsed:
        found = client.execute(_READY, {"filter": wanted})["ready"]["nodes"]
    if len(found) != _RARE:
        raise SystemExit(f"`ready` gave {len(found)} items for {wanted}.")
    return elapsed.seconds


def _claim(client: Client, wanted: Any, *, finds: bool = True) -> float:
    with stopwatch() as elapsed:
        claim = client.execute(_CLAIM, {"filter": wanted})["claimNext"]
    if bool(claim) != finds:
        raise SystemExit(f"`claimNext` gave {claim} for {wanted}.")
    if claim:
        client.execute(_RELEASE, {"id": claim["itemId"]})
    return elapsed.seconds
