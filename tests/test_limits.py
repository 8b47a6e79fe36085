"""Each limit, just under and just over."""

import json

import pytest
from graphql import get_introspection_query
from support.refusals import refused
from support.stories import plan
from support.wire import document, outcome

from workseal.client import Key

KIB, MIB = 2**10, 2**20
NESTED_LISTS = "{ items(first: 500) { nodes { children(first: $n) { nodes { id } } } } }"


def nested(depth):
    return json.loads("[" * depth + "1" + "]" * depth)


def utf8(size):
    """Text of this many bytes, and far fewer characters."""
    return "🙂" * (size // 4) + "x" * (size % 4)


def edit(field, make):
    return lambda client, size: client.update_item("a", **{field: make(size)})


def create(field, make):
    return lambda client, size: client.create_item(**{"title": "New", field: make(size)})


def query(make):
    return lambda client, size: client.execute(make(size))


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
    "cost": (397, query(lambda n: NESTED_LISTS.replace("$n", str(n)))),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit(owner, refuses, name):
    most, use = LIMITS[name]
    plan(owner, "a")

    with refuses("TOO_LARGE"):
        use(owner, most + 1)

    assert use(owner, most)


def test_priority_and_ttl_have_a_range(owner, refuses):
    for priority in (-1, 5):
        with refuses("INVALID", saying="priority"):
            owner.create_item("x", priority=priority)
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
