"""Each limit: just under, just over, and far over with the server's memory and time capped."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle

import pytest
from graphql import get_introspection_query
from support import team
from support.fields import ask, of_item
from support.sockets import signed_in
from support.stories import SCHEMAS, plan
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


def enrolled(client, name="someone"):
    return client.enroll_actor(Key.generate().did, name).id


def registered(client, **more):
    agent = {"id": Key.generate().did, "name": "worker", **more}
    return ask(client, "registerWorker", "id", agent=agent, workerMode="PERSISTENT")["id"]


def reason(field, **more):
    return lambda client, size, **about: ask(client, field, reason="🙂" * size, **more, **about)


def stated(make):
    def use(client, size):
        team.update_state(client, "a", notes=[team.state_note(**{"note_id": "rule"} | make(size))])
        return team.revision(client, "a")

    return use


def receipt(field):
    def use(client, size):
        team.record(client, "a", **{field: "x" * size})
        return team.state(client, "a", "actions { executionId }")["actions"]

    return use


def failed_run(client, size):
    result = {"passed": False, "errorMessage": "🙂" * size}
    return ask(client, "recordTestResult", itemId="a", result=result)


FIELDS = {
    "title": (500, lambda n: "🙂" * n),
    "description": (256 * KIB, utf8),
    "type": (200, lambda n: "🙂" * n),
    "tags": (100, lambda n: [f"t{i}" for i in range(n)]),
    "links": (100, lambda n: [f"gh-{i}" for i in range(n)]),
    "paths": (100, names),
    "metadata": (64 * KIB, lambda n: {"k": utf8(n - len('{"k":""}'))}),
}
LIMITS = {
    **{f"new {name}": (most, create(name, make)) for name, (most, make) in FIELDS.items()},
    **{f"edited {name}": (most, edit(name, make)) for name, (most, make) in FIELDS.items()},
    "edited summary": (2_000, edit("summary", lambda n: "🙂" * n)),
    "tag": (200, create("tags", lambda n: ["t" * n])),
    "link": (2_000, create("links", lambda n: ["x" * n])),
    "path": (500, create("paths", lambda n: ["🙂" * n])),
    "memory": (4_000, lambda client, n: client.remember("🙂" * n)),
    "trait": (200, create("traits", lambda n: ["t" * n])),
    "traits": (100, create("traits", names)),
    "nesting of metadata": (64, create("metadata", nested)),
    "note": (256 * KIB, lambda client, n: client.write_note("a", utf8(n))),
    "key": (200, lambda client, n: client.write_note("a", "text", key="🙂" * n)),
    "summary": (256 * KIB, lambda client, n: client.advance("a", "START", summary=utf8(n))),
    "actor's name": (100, lambda client, n: enrolled(client, "n" * n)),
    "page": (500, lambda client, n: client.items(first=n).end_cursor),
    "bottlenecks": (100, lambda client, n: client.insight(bottlenecks=n)),
    "rows of Cypher": (10_000, lambda client, n: client.cypher("RETURN 1", max_rows=n).rows),
    "search words": (64, lambda client, n: client.search("a " * n)),
    "idempotency key": (
        255,
        lambda client, n: client.execute("mutation { claimNext { end } }", idempotency_key="k" * n),
    ),
    "depth": (20, query(lambda n: '{ item(id: "a") ' + "{ parent " * (n - 2) + "{ id" + "}" * n)),
    "parts of a filter": (
        100,
        lambda client, n: client.execute(
            "query($f: ItemFilter) { items(filter: $f) { totalCount } }",
            {"f": {"or": [{"tags": ["a"]}] * (n - 1)}},
        ),
    ),
    "aliases": (200, query(lambda n: f"{{ {' '.join(f'a{i}: __typename' for i in range(n))} }}")),
    "fields": (2_000, query(fields)),
    "repeats of a field": (50, query(lambda n: f"{{ {'__typename ' * n}}}")),
    "configuration": (128 * KIB, lambda client, n: client.configure("{} #".ljust(n, "x"))),
    "stashed plan": (256 * KIB, lambda client, n: stash(client, "plan", utf8(n))),
    "gate's label": (200, lambda client, n: add_gate(client, "a", "operator", label="🙂" * n)),
    "gate's evidence": (256 * KIB, lambda client, n, gate: pass_gate(client, gate, utf8(n))),
    "inbox note": (8 * KIB, lambda client, n: team.send(client, "b", "a", utf8(n))),
    "message": (16_000, lambda client, n, **to: ask(client, "sendMessage", body="🙂" * n, **to)),
    "playbook": (16_000, lambda client, n: steward(client, playbook="🙂" * n)),
    "test's error": (4_000, failed_run),
    "merge's failure": (
        4_000,
        lambda client, n: team.orchestrate(client, "a", mergeFailureReason="🙂" * n),
    ),
    "review's reason": (2_000, reason("reviewNote", decision="APPROVE")),
    "endorsement's reason": (2_000, reason("endorse", itemIds=["a"])),
    "redaction's reason": (2_000, reason("redactNote")),
    "revocation's reason": (2_000, reason("revokeActor")),
    "release's reason": (2_000, reason("forceReleaseLease", resource="db")),
    "state note's id": (128, stated(lambda n: {"note_id": "x" * n})),
    "state note's text": (2_000, stated(lambda n: {"text": "🙂" * n})),
    "state note's doubt": (400, stated(lambda n: {"uncertainty": "🙂" * n})),
    "state note's source": (400, stated(lambda n: {"source": {"label": "🙂" * n}})),
    "state note's evidence": (
        2_000,
        stated(lambda n: {"source": {"label": "User", "evidence": "🙂" * n}}),
    ),
    "action's id": (256, receipt("executionId")),
    "action's evidence": (2_000, receipt("evidence")),
    "cost": (397, query(lambda n: NESTED_LISTS.replace("$n", str(n)))),
}


def with_traits(owner, traits):
    owner.configure(json.dumps({"traits": {name: {"resources": ["db"]} for name in traits}}))


def with_lease(owner):
    owner.configure(SCHEMAS)
    plan(owner, staged={"type": "staged"})
    owner.advance("staged", "START")


def with_note(owner):
    return {"id": imported_notes(owner, 1)[0]}


def imported_notes(owner, count):
    notes = [{"body": name, "claimedName": "someone"} for name in names(count)]
    item = {"where": "line 1", "id": "old", "title": "Old", "notes": notes}
    owner.import_items({"origin": "file", "items": [item]})
    return [note.id for note in owner.notes("old", first=500, trust="ANY")]


# What must be there first. Each may give more arguments for the limit's use.
NEEDS = {
    "trait": lambda owner: with_traits(owner, ["t" * 200]),
    "traits": lambda owner: with_traits(owner, names(100)),
    "gate's evidence": lambda owner: {"gate": add_gate(owner, "a", "operator", kind="EXTERNAL")},
    "message": lambda owner: {"channelId": team.channel_of(owner, registered(owner))},
    "review's reason": with_note,
    "redaction's reason": with_note,
    "revocation's reason": lambda owner: {"id": enrolled(owner)},
    "release's reason": with_lease,
}
# Beyond these, the client itself could not encode it, or a request could not hold it.
FARTHEST = {"nesting of metadata": 500, "idempotency key": 20_000}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit(owner, refuses, capped, name):
    most, use = LIMITS[name]
    plan(owner, "a", "b")
    if name in NEEDS:
        use = partial(use, **NEEDS[name](owner) or {})

    with refuses("TOO_LARGE"):
        use(owner, most + 1)
    with refuses("TOO_LARGE"), capped():
        use(owner, FARTHEST.get(name, min(most * 1000, 900_000)))

    assert use(owner, most)


def each_of(call, values):
    """Several at a time, so that the server batches them."""
    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(call, values))


def new_items(owner, item_ids):
    items = [{"id": item_id, "title": "x"} for item_id in item_ids]
    return [item["id"] for item in ask(owner, "createItems", "id", items=items)]


def sent_notes(owner, count):
    owner.claim_item("a")
    sent = each_of(partial(team.send, owner, "b", "a"), names(count))
    return [delivery["note"]["id"] for delivery in sent]


def dispatched(owner, count):
    """Gives the messages that tell the worker of its items."""
    new_items(owner, names(count))
    assert len(ask(owner, "dispatch", limit=count)) == count
    wanted = f"messages(first: {count}) {{ nodes {{ id }} }}"
    posted = ask(owner, "channel", wanted, id=team.channel_of(owner, "worker"))["messages"]
    return [message["id"] for message in posted["nodes"]]


def acknowledge_messages(owner, message_ids):
    channel = team.channel_of(owner, "worker")
    return ask(owner, "acknowledgeMessages", channelId=channel, messageIds=message_ids)


def keep_gate(owner, keepers):
    add_gate(owner, "a", *keepers)
    return of_item(owner, "a", "gates { keepers { id } }")[0]["keepers"]


def pause_and_resume(owner, item_ids):
    triggers = zip(item_ids, cycle(["BLOCK", "RESUME"]))
    return ask(owner, "advanceItems", moves=[{"id": i, "trigger": t} for i, t in triggers])


def endorse_all(owner, note_ids):
    return ask(owner, "endorse", "detail", reason="Read", noteIds=note_ids)["detail"]["notes"]


# The most ids in one call; what makes so many records; and the call, which gives those it took.
LISTS = {
    "keepers": (100, lambda owner, n: each_of(partial(enrolled, owner), names(n)), keep_gate),
    "inbox notes": (500, sent_notes, lambda owner, ids: team.acknowledge(owner, "a", *ids)),
    "messages": (500, dispatched, acknowledge_messages),
    "moves": (5_000, lambda _, n: ["a"] * n, pause_and_resume),
    "plan": (5_000, lambda _, n: names(n), new_items),
    "endorsements": (5_000, imported_notes, endorse_all),
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_of_ids(owner, refuses, capped, name):
    most, make, use = LISTS[name]
    plan(owner, "a", "b")
    registered(owner, maxConcurrentTasks=most)

    with refuses("TOO_LARGE", saying=f"{most:,}"):
        use(owner, names(most + 1))
    with refuses("TOO_LARGE", saying=f"{most:,}"), capped():
        use(owner, names(100_000))

    assert len(use(owner, make(owner, most))) == most


def test_an_item_holds_100_gates(owner, refuses):
    plan(owner, "a")
    gates = each_of(lambda label: add_gate(owner, "a", "operator", label=label), names(100))

    with refuses("TOO_LARGE", saying="100 gates"):
        add_gate(owner, "a", "operator")

    assert {gate["id"] for gate in of_item(owner, "a", "gates { id }")} == set(gates)


def delegate_for(client, seconds):
    given = {"id": Key.generate().did, "name": f"for-{seconds}", "ttlSeconds": seconds}
    ends = datetime.fromisoformat(ask(client, "delegate", "expiresAt", **given)["expiresAt"])
    return abs(ends - datetime.now(UTC) - timedelta(seconds=seconds)) < timedelta(minutes=5)


def claim_for(claim):
    def use(client, seconds):
        made = claim(client, ttl_seconds=seconds)
        if seconds > 1:  # Or it may have lapsed.
            client.release_claim(made.item_id)
        return made.expires_at - made.claimed_at == timedelta(seconds=seconds)

    return use


def rated(field):
    return lambda client, n: getattr(client.create_item("x", **{field: n}), field) == n


# The least and the most, by the argument's name. Each use says whether the value held.
RANGES = {
    "priority": (0, 4, rated("priority")),
    "complexity": (1, 10, rated("complexity")),
    "ttlSeconds of claimNext": (1, 86_400, claim_for(lambda c, **ttl: c.claim_next(**ttl))),
    "ttlSeconds of claimItem": (1, 86_400, claim_for(lambda c, **ttl: c.claim_item("a", **ttl))),
    "ttlSeconds of delegate": (1, 30 * 86_400, delegate_for),
    "limit of dispatch": (0, 500, lambda client, n: ask(client, "dispatch", limit=n) == []),
}


@pytest.mark.parametrize("name", RANGES)
def test_a_range(owner, refuses, name):
    least, most, use = RANGES[name]
    plan(owner, "a")

    for outside in (least - 1, most + 1, 2**31 - 1):
        with refuses("INVALID", saying=name.split()[0]):
            use(owner, outside)

    assert use(owner, most)
    assert use(owner, least)


def test_metadata_holds_integers_of_64_bits(owner, refuses):
    for outside in (2**63, -(2**63) - 1, 10**400):
        with refuses("INVALID"):
            owner.create_item("x", metadata={"n": outside})

    ends = {"least": -(2**63), "most": 2**63 - 1}
    assert owner.item(owner.create_item("x", metadata=ends).id).metadata == ends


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


def test_a_request_holds_4_mib(wire):
    body = document("{ viewer { id } }")

    assert outcome(wire.post(body.ljust(4 * MIB))) == (200, None)
    assert outcome(wire.post(body.ljust(4 * MIB + 1))) == (413, "TOO_LARGE")
    assert outcome(wire.post(body.ljust(4 * MIB + 1), authorization=None)) == (413, "TOO_LARGE")


def test_an_import_holds_64_mib(wire):
    body = document('mutation { importItems(input: {origin: "file", items: []}) { items } }')

    assert outcome(wire.post(body.ljust(64 * MIB))) == (200, None)
    assert outcome(wire.post(body.ljust(64 * MIB + 1))) == (413, "TOO_LARGE")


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
        lambda: owner.similar(text),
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
