"""A repeated request is carried out once."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial

from support.refusals import refused
from support.stories import at_once, ids, move, plan

CREATE = 'mutation { createItem(input: {title: "Once"}) { id title } }'


def test_a_repeat_answers_with_the_same_record_read_afresh(owner, graph_state):
    owner.execute(CREATE, idempotency_key="k")
    owner.update_item("w-1", title="Edited")
    before = graph_state()

    again = owner.execute(CREATE, idempotency_key="k")

    assert again["createItem"] == {"id": "w-1", "title": "Edited"}
    assert graph_state() == before


def test_no_field_runs_twice(owner, graph_state):
    plan(owner, "a", "b", "c", "d", "e", f={"blocked_by": ["c"]})
    fields = [
        "claimNext { itemId claimedAt }",
        'claimItem(id: "b") { claimedAt }',
        'releaseClaim(itemId: "b") { end }',
        'advanceItem(id: "c", trigger: COMPLETE) { event { seq } unblocked { id } }',
        'addDependency(input: {from: "a", to: "d"}) { attribution { seq } }',
        'removeDependency(from: "c", to: "f") { seq }',
        'writeNote(input: {itemId: "a", body: "text"}) { id body }',
        'updateItem(id: "d", patch: {priority: 0}, ifVersion: 1) { version }',
        'deleteItem(id: "e")',
        'one: createItems(items: [{title: "x"}, {title: "y"}]) { id }',
        'two: createItems(items: [{title: "x"}, {title: "y"}]) { id }',
    ]
    send = partial(owner.execute, f"mutation {{ {' '.join(fields)} }}", idempotency_key="k")
    first = send()
    before = graph_state()

    assert send() == first
    assert graph_state() == before
    assert first["one"] != first["two"]


def test_the_same_key_with_another_request_is_a_mismatch(owner, refuses):
    query = "mutation($title: String!) { createItem(input: {title: $title}) { id } }"
    owner.execute(query, {"title": "a"}, idempotency_key="k")

    with refuses("IDEMPOTENCY_MISMATCH"):
        owner.execute(query, {"title": "b"}, idempotency_key="k")
    with refuses("IDEMPOTENCY_MISMATCH"):
        owner.execute(CREATE, idempotency_key="k")


def test_the_spacing_of_the_json_does_not_matter(wire):
    bodies = [json.dumps({"query": CREATE}, indent=indent).encode() for indent in (None, 2)]

    first, again = (wire.post(body, idempotency_key="k").json() for body in bodies)

    assert first == again == {"data": {"createItem": {"id": "w-1", "title": "Once"}}}


def test_a_key_belongs_to_its_actor_and_does_nothing_for_a_stranger(owner, worker, stranger):
    callers = (owner, worker, stranger, stranger)

    made = [caller.execute(CREATE, idempotency_key="k")["createItem"]["id"] for caller in callers]

    assert made == ["w-1", "w-2", "w-3", "w-4"]


def test_a_refused_field_runs_again_and_one_that_succeeded_does_not(owner):
    plan(owner, "a", b={"blocked_by": ["a"]})
    both = """mutation {
        writeNote(input: {itemId: "b", body: "Finishing"}) { id }
        advanceItem(id: "b", trigger: COMPLETE) { item { outcome } }
    }"""
    with refused("BLOCKED"):
        owner.execute(both, idempotency_key="k")
    [note] = owner.notes("b")
    move(owner, "a", "COMPLETE")

    answer = owner.execute(both, idempotency_key="k")

    assert answer["advanceItem"]["item"]["outcome"] == "DONE"
    assert ids(owner.notes("b")) == [answer["writeNote"]["id"]] == [note.id]


def test_a_repeat_does_not_bring_back_what_was_deleted(owner, refuses):
    owner.execute(CREATE, idempotency_key="k")
    owner.delete_item("w-1")

    with refuses("NOT_FOUND"):
        owner.execute(CREATE, idempotency_key="k")


def test_repeats_that_race_across_servers_write_once(owner, connect, replica):
    clients = [owner, connect(replica.url, key=owner.key)] * 4

    answers = at_once(partial(client.execute, CREATE, idempotency_key="k") for client in clients)

    assert answers == [{"createItem": {"id": "w-1", "title": "Once"}}] * 8
    assert ids(owner.items()) == ["w-1"]


def test_a_key_is_kept_for_a_day(owner, connect, wire, bolt, workspace):
    connect(token=wire.token()).execute(CREATE, idempotency_key="k")

    [[expiry]] = bolt(
        "MATCH (r:Receipt {workspace: $name}) RETURN max(r.expires_at)", name=workspace
    )

    assert expiry.to_native() > datetime.now(UTC) + timedelta(hours=24)
