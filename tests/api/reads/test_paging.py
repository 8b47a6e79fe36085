"""Every list pages by cursor, and loses or repeats no row."""

import json
from functools import partial

import pytest
from graphql import get_named_type
from support.clients import clients_of
from support.fields import ask
from support.refusals import refused
from support.shop import Shop
from support.stories import ids, plan
from support.team import acknowledge, channel_of, send
from support.wire import base64url

from workseal.client import Client, Key, RunnerProblem
from workseal.resolvers.api import SCHEMA

ORDERS = ("OLDEST", "NEWEST", "PRIORITY", "RECENTLY_UPDATED")

# For each paged field: its arguments, and what tells its rows apart. An Item's are asked of `hub`.
LISTS = [
    *(("Query.items", f"order: {order}", "id") for order in ORDERS),
    *(("Query.items", f'order: {order}, filter: {{under: "hub"}}', "id") for order in ORDERS),
    ("Query.ready", "", "id"),
    ("Query.search", 'text: "spoke"', "item { id } note { id }"),
    ("Query.similar", 'text: "a spoke of a wheel"', "item { id }"),
    ("Query.actors", "", "id"),
    ("Query.events", "", "seq"),
    ("Query.events", 'itemId: "hub"', "seq"),
    ("Query.events", 'actorId: "operator", kinds: ["item.created"], afterSeq: 9', "seq"),
    ("Query.events", 'under: "hub", order: NEWEST', "seq"),
    ("Query.notes", "order: NEWEST", "id"),
    ("Actor.notes", "", "id"),
    ("Item.children", "", "id"),
    ("Item.rootCauses", "", "id"),
    ("Item.claims", "", "claimedAt"),
    ("Item.dependencies", "direction: IN", "fromId"),
    ("Item.dependencies", "direction: OUT", "toId"),
    ("Item.traverse", "along: DESCENDANTS", "id"),
    ("Item.notes", "", "id"),
    ("Item.history", "", "seq"),
    ("ItemSnapshot.notes", "", "id"),
    *((f"Query.{name}", "", "id") for name in ("agents", "availableWorkers")),
    *(("Item.inbox", f"unreadOnly: {unread}", "id") for unread in ("true", "false")),
    *(("Channel.messages", f"unreadOnly: {unread}", "id") for unread in ("true", "false")),
]
# These are asked of a workspace where work is under way.
BUSY_LISTS = [
    ("Item.wouldFree", "", "id"),
    *((f"Query.{name}", "", "id") for name in ("blocked", "stalled", "reviewQueue")),
    *((f"Query.{name}", "", "resource") for name in ("leases", "leaseHistory")),
    *((f"Impact.{name}", "", "id") for name in ("notes", "affected", "downstream", "altered")),
    ("Insight.criticalPath", "", "id"),
    ("Query.gated", "", "id"),
    *((name, "", "id") for name in ("Query.memories", "Impact.memories")),
    ("Query.liveClaims", "", "itemId"),
]
CODE_LISTS = [
    ("Query.mergeQueue", "", "id"),
    *(("Query.landings", state, "id") for state in ("", "state: ABANDONED")),
]
RUN_LISTS = [
    *(("Query.attempts", given, "id") for given in ("", 'since: "2020-01-01T00:00:00Z"')),
    ("Item.attempts", "", "id"),
    ("Query.needs", "", "key"),
    ("Query.briefedAttempts", 'noteId: "m-8"', "id"),
    ("Impact.briefed", "", "id"),
]
LISTS += BUSY_LISTS + CODE_LISTS + RUN_LISTS
BUSY = """
work_item_schemas:
  job: {notes: [{key: design, role: work, required: true, approval: true}]}
traits:
""" + "".join(f"  t{n}: {{resources: [r{n}]}}\n" for n in range(5))
WAYS_IN = {
    "Actor": 'actor(id: "operator") { %s }',
    "Query": "%s",
    "Item": 'item(id: "hub") { %s }',
    "ItemSnapshot": 'item(id: "hub") { asOf { %s } }',
    "Channel": 'agent(id: "agent-4") { channel { %s } }',
    "Insight": "insight { %s }",
    "Impact": 'impact(actorId: "mover", sinceSeq: 1) { %s }',
}
every_list = pytest.mark.parametrize("listed", LISTS, ids=lambda row: f"{row[0]}({row[1]})")


@pytest.fixture(scope="module")
def reader(server, operator_key, new_workspace):
    with Client(server.url, key=operator_key, workspace=new_workspace()) as owner:
        plan(owner, "hub", "sender")
        sent = [send(owner, "sender", "hub")["note"]["id"] for _ in range(6)]
        owner.delete_item("sender")
        for n in range(5):
            key = Key.generate()
            given = {"id": key.did, "name": f"agent-{n}"}
            ask(owner, "registerWorker", agent=given, workerMode="EPHEMERAL")
            owner.claim_item("hub")
            acknowledge(owner, "hub", sent[2])
            owner.release_claim("hub")
            owner.write_note("hub", f"spoke {n}")
        spoke = {"parent_id": "hub", "description": "spoke"}
        plan(owner, **{f"s{n}": spoke | {"priority": n % 2} for n in range(6)})
        plan(owner, deep={"parent_id": "s0"})
        for n in range(5):
            owner.add_dependency("hub", f"s{n}", "RELATES_TO")
            owner.add_dependency(f"s{n}", "hub", "DISCOVERED_FROM")
        with Client(server.url, key=key, workspace=owner.address.workspace) as agent:
            channel = channel_of(owner, "agent-4")
            told = [ask(agent, "sendMessage", "id", channelId=channel, body="Hi") for _ in range(6)]
        ask(owner, "acknowledgeMessages", channelId=channel, messageIds=[told[2]["id"]])
        owner.update_item("s2", title="Edited")
        yield owner


@pytest.fixture(scope="module")
def busy(server, operator_key, new_workspace):
    connect = partial(Client, server.url, workspace=new_workspace())
    with connect(key=operator_key) as owner, connect(key=Key.generate()) as mover:
        owner.configure(BUSY)
        owner.enroll_actor(mover.key.did, "mover", kind="PERSON")
        plan(owner, "hub", **{f"after{n}": {"blocked_by": ["hub"]} for n in range(5)})
        for n in range(5):
            job, later = f"job{n}", f"later{n}"
            waits = {f"waits{n}": {"blocked_by": [job]}}
            plan(owner, later, **{job: {"type": "job", "traits": [f"t{n}"]}}, **waits)
            owner.add_dependency(job, later, unblock_at="WORK")
            mover.write_note(job, "Text", key="design")
            mover.remember(f"Lesson {n}")
            mover.claim_item(job)
            mover.create_item(f"Found in {job}")
            owner.claim_item(later)
            owner.add_gate(f"waits{n}", "Go", keepers=["operator"])
            plan(owner, **{f"link{n}": {"blocked_by": [f"link{n - 1}"] if n else []}})
        yield owner


@pytest.fixture(scope="module")
def landing(server, operator_key, new_workspace):
    with clients_of(server.url, new_workspace(), operator_key) as (owner, enrol, connect):
        shop = Shop(owner, enrol, connect)
        for item in plan(owner, *"abcdef"):
            shop.prepare(item.id)
            shop.host.abandon_landing(shop.begin(item.id).id)
            if item.id == "c":
                shop.land(item.id)
        yield owner


@pytest.fixture(scope="module")
def running(server, operator_key, new_workspace):
    with clients_of(server.url, new_workspace(), operator_key) as (owner, enrol, _):
        runner = enrol("runner", kind="HOST", access="MAINTAIN")
        owner.register_worker(Key.generate().did, "ada")
        plan(owner, "hub")
        lesson = enrol("mover").remember("A lesson")
        assert lesson.id == "m-8"
        for _ in range(5):
            attempt = runner.begin_attempt("hub", "ada", "WORKER", attempts=5)
            runner.update_attempt(attempt.id, briefed_with=[lesson.id])
            runner.end_attempt(attempt.id, "FAILED")
        runner.stop_attempts("hub", "Five failed.")
        runner.report_runner([RunnerProblem("PROGRAM", name, "Install it.") for name in "abcd"])
        yield owner


@pytest.fixture
def client(request, listed):
    if listed in RUN_LISTS:
        return request.getfixturevalue("running")
    if listed in CODE_LISTS:
        return request.getfixturevalue("landing")
    return request.getfixturevalue("busy" if listed in BUSY_LISTS else "reader")


def page(client, listed, first, after=None):
    field, arguments, row = listed
    owner, name = field.split(".")
    body = f"""list: {name}(first: $first, after: $after, {arguments}) {{
        nodes {{ {row} }} totalCount pageInfo {{ hasNextPage endCursor }}
    }}"""
    query = f"query($first: Int, $after: String) {{ {WAYS_IN[owner] % body} }}"
    data = client.execute(query, {"first": first, "after": after})
    while "list" not in data:
        [data] = data.values()
    return data["list"]


def test_every_paged_field_is_listed_here():
    paged = {
        f"{kind.name}.{name}"
        for kind in SCHEMA._schema.type_map.values()
        for name, field in getattr(kind, "fields", {}).items()
        if get_named_type(field.type).name.endswith("Connection")
    }

    assert paged == {field for field, _, _ in LISTS}


@every_list
def test_the_pages_add_up_to_the_list(client, listed):
    whole = page(client, listed, 500)
    rows = whole["nodes"]
    assert len(set(map(json.dumps, rows))) == len(rows) == whole["totalCount"] >= 5

    after = None
    for start in range(0, len(rows), size := max(2, len(rows) // 4)):
        part = page(client, listed, size, after)
        assert (part["nodes"], part["totalCount"]) == (rows[start : start + size], len(rows))
        assert part["pageInfo"]["hasNextPage"] == (start + size < len(rows))
        after = part["pageInfo"]["endCursor"]

    assert page(client, listed, 2, after)["nodes"] == []
    assert page(client, listed, 0)["pageInfo"] == {"hasNextPage": True, "endCursor": None}
    assert not page(client, listed, len(rows))["pageInfo"]["hasNextPage"]


@every_list
def test_a_bad_size_or_cursor_is_refused(client, listed):
    another = ("Query.ready" if listed[0] == "Query.actors" else "Query.actors", "", "id")
    foreign = page(client, another, 1)["pageInfo"]["endCursor"]

    with refused("INVALID", saying="first"):
        page(client, listed, -1)
    with refused("TOO_LARGE", saying="first"):
        page(client, listed, 501)
    for cursor in ("", "é", base64url(b"[]"), base64url(b"7"), foreign):
        with refused("INVALID", saying="after"):
            page(client, listed, 2, cursor)


@pytest.mark.parametrize("wanted", [None, {"under": "hub"}])
def test_each_order(reader, wanted):
    listed = {
        order: [i for i in ids(reader.items(wanted, order=order)) if i != "hub"] for order in ORDERS
    }

    assert listed == {
        "OLDEST": ["s0", "s1", "s2", "s3", "s4", "s5", "deep"],
        "NEWEST": ["deep", "s5", "s4", "s3", "s2", "s1", "s0"],
        "PRIORITY": ["s0", "s2", "s4", "s1", "s3", "s5", "deep"],
        "RECENTLY_UPDATED": ["s2", "deep", "s5", "s4", "s3", "s1", "s0"],
    }


@pytest.mark.parametrize("wanted", [None, {"under": "hub"}])
def test_a_cursor_belongs_to_its_order(reader, wanted):
    cursor = reader.items(wanted, order="OLDEST", first=1).end_cursor

    with refused("INVALID", saying="after"):
        reader.items(wanted, order="RECENTLY_UPDATED", after=cursor)


def test_a_cursor_does_not_undo_after_seq(reader):
    early = reader.events(first=1).end_cursor

    assert reader.events(after_seq=5, after=early).nodes[0].seq == 6


def test_each_row_of_a_list_gets_its_own_nested_page(reader):
    answer = reader.execute("{ items(first: 3) { nodes { children(first: 2) { nodes { id } } } } }")

    nested = [[row["id"] for row in item["children"]["nodes"]] for item in answer["items"]["nodes"]]
    assert nested == [["s0", "s1"], ["deep"], []]


def test_a_cursor_outlives_the_rows_before_it(owner):
    plan(owner, *"abcde")
    items, ready = owner.items(first=2), owner.ready(first=2)

    owner.delete_item("a")
    owner.delete_item("b")

    assert ids(items.next_page()) == ids(ready.next_page()) == ["c", "d", "e"]
