"""Each limit: just under, just over, and far over with the server's memory and time capped."""

import json
from contextlib import contextmanager, nullcontext, suppress
from functools import partial

import psutil
import pytest
from graphql import get_introspection_query
from support import team
from support.fields import ask
from support.refusals import refused
from support.sockets import signed_in
from support.stories import plan
from support.wire import document, outcome
from support.workflow import add_gate, pass_gate, stash
from websockets.exceptions import ConnectionClosed

from workseal.client import Key

KIB, MIB = 2**10, 2**20
NESTED_LISTS = "{ items(first: 500) { nodes { children(first: $n) { nodes { id } } } } }"


def nested(depth):
    return json.loads("[" * depth + "1" + "]" * depth)


def names(count):
    return [f"n{i}" for i in range(count)]


def utf8(size):
    """Text of this many bytes, and far fewer characters."""
    return "🙂" * (size // 4) + "x" * (size % 4)


def edit(field, make):
    return lambda client, size: client.update_item("a", **{field: make(size)})


def create(field, make):
    return lambda client, size: client.create_item(**{"title": "New", field: make(size)})


def query(make):
    return lambda client, size: client.execute(make(size))


def fields(count):
    groups = "".join(f'a{n}: item(id: "a") {{ {"id " * 19}}} ' for n in range(count // 20))
    return f"{{ {groups} {'__typename ' * (count % 20)}}}"


def steward(client, **more):
    agent = {"id": Key.generate().did, "name": "steward"}
    return ask(client, "registerSteward", agent=agent, focus="MERGE", **more)


def failed_run(client, size):
    result = {"passed": False, "errorMessage": "🙂" * size}
    return ask(client, "recordTestResult", itemId="a", result=result)


FIELDS = {
    "title": (500, lambda n: "🙂" * n),
    "description": (256 * KIB, utf8),
    "type": (200, lambda n: "🙂" * n),
    "tags": (100, lambda n: [f"t{i}" for i in range(n)]),
    "metadata": (64 * KIB, lambda n: {"k": utf8(n - len('{"k":""}'))}),
}
LIMITS = {
    **{f"new {name}": (most, create(name, make)) for name, (most, make) in FIELDS.items()},
    **{f"edited {name}": (most, edit(name, make)) for name, (most, make) in FIELDS.items()},
    "edited summary": (2_000, edit("summary", lambda n: "🙂" * n)),
    "tag": (200, create("tags", lambda n: ["t" * n])),
    "nesting of metadata": (64, create("metadata", nested)),
    "note": (256 * KIB, lambda client, n: client.write_note("a", utf8(n))),
    "key": (200, lambda client, n: client.write_note("a", "text", key="🙂" * n)),
    "summary": (256 * KIB, lambda client, n: client.advance("a", "START", summary=utf8(n))),
    "actor's name": (100, lambda client, n: client.enroll_actor(Key.generate().did, "n" * n)),
    "page": (500, lambda client, n: client.items(first=n).end_cursor),
    "search words": (64, lambda client, n: client.search("a " * n)),
    "idempotency key": (
        255,
        lambda client, n: client.execute("mutation { claimNext { end } }", idempotency_key="k" * n),
    ),
    "depth": (20, query(lambda n: '{ item(id: "a") ' + "{ parent " * (n - 2) + "{ id" + "}" * n)),
    "aliases": (200, query(lambda n: f"{{ {' '.join(f'a{i}: __typename' for i in range(n))} }}")),
    "fields": (2_000, query(fields)),
    "repeats of a field": (50, query(lambda n: f"{{ {'__typename ' * n}}}")),
    "configuration": (128 * KIB, lambda client, n: client.configure("{} #".ljust(n, "x"))),
    "stashed plan": (256 * KIB, lambda client, n: stash(client, "plan", utf8(n))),
    "gate's label": (200, lambda client, n: add_gate(client, "a", "operator", label="🙂" * n)),
    "gate's evidence": (256 * KIB, lambda client, n, gate: pass_gate(client, gate, utf8(n))),
    "inbox note": (8 * KIB, lambda client, n: team.send(client, "b", "a", utf8(n))),
    "playbook": (16_000, lambda client, n: steward(client, playbook="🙂" * n)),
    "test's error": (4_000, failed_run),
    "merge's failure": (
        4_000,
        lambda client, n: team.orchestrate(client, "a", mergeFailureReason="🙂" * n),
    ),
    "cost": (397, query(lambda n: NESTED_LISTS.replace("$n", str(n)))),
}


# Reaching these would take thousands of records, or an actor for each.
ONLY_OVER = {
    "traits": (100, create("traits", names)),
    "trait": (200, create("traits", lambda n: ["t" * n])),
    "keepers": (100, lambda client, n: add_gate(client, "a", *names(n))),
    "acknowledgement": (500, lambda client, n: team.acknowledge(client, "a", *names(n))),
    "plan": (5_000, lambda client, n: ask(client, "createItems", items=[{"title": "x"}] * n)),
    "moves": (
        5_000,
        lambda client, n: ask(client, "advanceItems", moves=[{"id": "a", "trigger": "START"}] * n),
    ),
    "endorsements": (5_000, lambda client, n: ask(client, "endorse", reason="x", itemIds=names(n))),
}
# Beyond these, the client itself could not encode it, or a request could not hold it.
FARTHEST = {"nesting of metadata": 500, "idempotency key": 20_000}


@pytest.fixture
def capped(server):
    """Gives the server 512 MiB more than it holds, and 10 s of CPU."""

    @contextmanager
    def cap():
        process = psutil.Process(server.process.pid)
        limits, before = process.rlimit(psutil.RLIMIT_DATA), sum(process.cpu_times()[:2])
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 512 * MIB, limits[1]))
        try:
            yield
        finally:
            process.rlimit(psutil.RLIMIT_DATA, limits)
        assert sum(process.cpu_times()[:2]) - before < 10

    return cap if hasattr(psutil, "RLIMIT_DATA") else nullcontext


@pytest.mark.parametrize("name", LIMITS | ONLY_OVER)
def test_a_limit(owner, refuses, capped, name):
    most, use = (LIMITS | ONLY_OVER)[name]
    plan(owner, "a", "b")
    if name == "gate's evidence":
        gate = add_gate(owner, "a", "operator", kind="EXTERNAL")
        use = partial(use, gate=gate)

    with refuses("TOO_LARGE"):
        use(owner, most + 1)
    with refuses("TOO_LARGE"), capped():
        use(owner, FARTHEST.get(name, min(most * (1000 if name in LIMITS else 20), 900_000)))

    assert name in ONLY_OVER or use(owner, most)


def test_a_request_of_a_gibibyte_is_not_kept(wire, capped):
    def spaces():
        yield from (b" " * MIB for _ in range(1024))

    with capped():
        answer = wire.http.post(
            wire.url, content=spaces(), headers={"content-type": "application/json"}
        )

    assert outcome(answer) == (413, "TOO_LARGE")


def test_a_socket_holds_32_operations_and_messages_of_4_mib(owner):
    with signed_in(owner) as socket:
        for n in range(32):
            socket.subscribe("events { seq }", id=str(n))
        socket.send("ping", padding="x" * (4 * MIB - 100))
        assert socket.receive() == {"type": "pong"}

        socket.subscribe("events { seq }", id="more")
        frame = socket.receive()
        assert (frame["id"], frame["payload"][0]["extensions"]["code"]) == ("more", "TOO_LARGE")
        with suppress(ConnectionClosed):
            socket.send("ping", padding="x" * 4 * MIB)
        assert socket.close_code() in (1009, None)  # None where the reset overtakes the close.


def test_priority_dispatch_and_ttl_have_a_range(owner, refuses):
    for priority in (-1, 5):
        with refuses("INVALID", saying="priority"):
            owner.create_item("x", priority=priority)
    with refuses("INVALID", saying="limit"):
        ask(owner, "dispatch", limit=501)
    plan(owner, a={"priority": 0}, b={"priority": 4})

    for ttl in (0, 86_401):
        with refuses("INVALID", saying="ttlSeconds"):
            owner.claim_item("a", ttl_seconds=ttl)
        with refuses("INVALID", saying="ttlSeconds"):
            owner.claim_next(ttl_seconds=ttl)
    claims = [owner.claim_next(ttl_seconds=ttl) for ttl in (86_400, 1)]
    assert [(c.expires_at - c.claimed_at).total_seconds() for c in claims] == [86_400, 1]


def test_a_plan_holds_5000_items(owner, refuses):
    create_all = "mutation($items: [ItemInput!]!) { createItems(items: $items) { id } }"
    with refuses("TOO_LARGE"):
        owner.execute(create_all, {"items": [{"title": "x"}] * 5001})

    made = owner.execute(create_all, {"items": [{"title": "x"}] * 5000})

    assert made["createItems"][-1] == {"id": "w-5000"}
    assert owner.items(count_total=True).total_count == 5000


def test_a_request_holds_4_mib(wire):
    body = document("{ viewer { id } }")

    assert outcome(wire.post(body.ljust(4 * MIB))) == (200, None)
    assert outcome(wire.post(body.ljust(4 * MIB + 1))) == (413, "TOO_LARGE")
    assert outcome(wire.post(body.ljust(4 * MIB + 1), authorization=None)) == (413, "TOO_LARGE")


def test_an_import_holds_64_mib(wire):
    body = document('mutation { importItems(input: {origin: "file", items: []}) { items } }')

    assert outcome(wire.post(body.ljust(64 * MIB))) == (200, None)
    assert outcome(wire.post(body.ljust(64 * MIB + 1))) == (413, "TOO_LARGE")


def test_variables_and_fragments_hide_no_cost(owner):
    lists = "{ items(first: $n) { nodes { ...Below } } } fragment Below on Item"
    lists += " { children(first: $n) { nodes { id } } }"
    doubling = "".join(f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(18))

    for text, variables in (
        (f"query($n: Int) {lists}", {"n": 500}),
        (f"query($n: Int = 500) {lists}", {}),
        (f"{{ ...F0 }} {doubling} fragment F18 on Query {{ __typename }}", {}),
        ("{ " + "... { " * 30 + "__typename" + "}" * 31, {}),
    ):
        with refused("TOO_LARGE"):
            owner.execute(text, variables)


def test_the_fullest_introspection_is_within_the_limits(owner):
    everything = get_introspection_query(True, True, True, True, True)

    assert owner.execute(everything)["__schema"]["queryType"]["name"] == "Query"


@pytest.mark.parametrize("text", ["a\0b", "a\ud800b"], ids=["NUL", "lone surrogate"])
def test_text_that_cannot_be_stored_is_invalid_wherever_it_is(owner, refuses, text):
    plan(owner, "a")

    for use in (
        lambda: owner.create_item(text),
        lambda: owner.create_item("x", tags=[text]),
        lambda: owner.create_item("x", metadata={text: 1}),
        lambda: owner.update_item("a", description=text),
        lambda: owner.write_note("a", text),
        lambda: owner.advance("a", "START", summary=text),
        lambda: owner.configure(f"# {text}"),
        lambda: owner.search(text),
        lambda: owner.item(text),
    ):
        with refuses("INVALID"):
            use()


def test_values_written_in_the_query_itself_are_checked_too(owner, refuses):
    for field in (r'type: "\u0000"', "metadata: 1e999", f"metadata: {2**64}", 'notBefore: "2030"'):
        with refuses("INVALID"):
            owner.execute(f'mutation {{ createItem(input: {{title: "x", {field}}}) {{ id }} }}')


def test_metadata_written_in_the_query_may_hold_variables(owner):
    text = """mutation($given: Int, $absent: Int) {
        createItem(input: {title: "x", metadata: {a: $given, b: [$absent]}}) { metadata }
    }"""

    assert owner.execute(text, {"given": 1})["createItem"]["metadata"] == {"a": 1, "b": [None]}
