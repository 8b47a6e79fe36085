"""Each way round a gate, and each race, that Task Orchestrator leaves open is closed here."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from neo4j import GraphDatabase
from support.fields import of_item, rows
from support.stories import (
    SCHEMAS,
    at_once,
    attempt,
    codes,
    ids,
    line,
    move,
    plan,
    refusals,
    roles,
    successes,
)
from support.wire import document, outcome
from support.workflow import batch, cascades, finish_tree, leases

pytestmark = pytest.mark.usefixtures("schemas")


@pytest.fixture
def twin(owner, connect, replica):
    """The owner, on another server."""
    return connect(replica.url, key=owner.key)


@pytest.mark.parametrize(
    "field",
    [
        'createItem(input: {title: "x", role: TERMINAL})',
        'updateItem(id: "a", patch: {role: TERMINAL})',
        'advanceItem(id: "a", trigger: COMPLETE, force: true)',
        'finishTree(rootId: "a", force: true)',
    ],
)
def test_no_role_can_be_set_and_no_move_forced(owner, wire, graph_state, field):
    plan(owner, a={"type": "evidenced"})
    before = graph_state()

    response = wire.post(document(f"mutation {{ {field} {{ __typename }} }}"))

    assert outcome(response)[1] == "INVALID"
    assert graph_state() == before


def test_a_worker_cannot_shed_a_gate_by_type_trait_or_tag(worker, refuses):
    plan(worker, typed={"type": "reviewed"}, marked={"traits": ["audited"]})
    plan(worker, tagged={"tags": ["reviewed"]})

    for item_id, patch in (
        ("typed", {"type": None}),
        ("marked", {"traits": []}),
        ("marked", {"traits": None}),
        ("tagged", {"tags": []}),
        ("tagged", {"tags": ["automatic", "reviewed"]}),
    ):
        with refuses("FORBIDDEN", saying="MAINTAIN"):
            worker.update_item(item_id, **patch)


def test_only_an_owner_can_push_an_empty_default(maintainer, refuses):
    with refuses("FORBIDDEN", saying="OWN"):
        maintainer.configure("work_item_schemas: {default: {notes: []}}")


def test_no_way_of_completing_skips_review(worker, other, refuses):
    plan(worker, a={"type": "reviewed"})
    move(worker, "a", "START")
    other.write_note("a", "Fine", key="verdict")

    for complete in (
        partial(worker.advance, "a", "COMPLETE"),
        partial(batch, worker, "a COMPLETE"),
        partial(finish_tree, worker, "a"),
    ):
        with refuses("NOTES_MISSING", "REVIEW_REQUIRED"):
            complete()


def test_finishing_a_tree_respects_claims_and_outside_blockers(owner, worker, refuses):
    plan(owner, "outside", "root", held={"parent_id": "root"})
    plan(owner, waits={"parent_id": "root", "blocked_by": ["outside"]})
    worker.claim_item("held")

    with refuses("NOT_HOLDER", "BLOCKED"):
        finish_tree(owner, "root")


def test_finishing_a_tree_logs_its_actor_and_cascades(owner, worker):
    line(owner, "top", "root", "leaf", type="automatic")

    assert finish_tree(worker, "root") == ["leaf", "root"]

    moves = rows(owner, "events", "itemId attribution { actor { name } }", kinds=["item.advanced"])
    assert [(each["itemId"], each["attribution"]["actor"]["name"]) for each in moves] == [
        (item_id, "worker") for item_id in ("leaf", "root", "top")
    ]


def test_a_gate_and_its_move_are_one_step(owner, twin):
    for n in range(8):
        [name] = ids(plan(owner, **{f"a{n}": {"type": "evidenced"}}))
        proof = owner.write_note(name, "It passes", key="evidence")

        moved, blanked = at_once(
            [
                partial(owner.advance, name, "COMPLETE"),
                partial(twin.write_note, name, " ", key="evidence"),
            ]
        )

        if refusals([moved]):
            assert (moved.code, roles(owner, name)) == ("NOTES_MISSING", ["QUEUE"])
        else:
            assert moved.event.seq < blanked.attribution.seq
            assert moved.event.detail["reliedOn"] == [proof.id]


def test_the_last_two_children_finishing_at_once_complete_their_parent_once(owner, twin):
    for n in range(8):
        under = {"parent_id": f"p{n}"}
        plan(owner, **{f"p{n}": {"type": "automatic"}, f"a{n}": under, f"b{n}": under})

        reports = at_once(
            partial(cascades, client, f"{name}{n}", "COMPLETE")
            for client, name in ((owner, "a"), (twin, "b"))
        )

        assert sorted(reports) == [[], [f"p{n}"]]


def test_a_write_that_fails_keeps_no_lease(owner, refuses):
    plan(owner, a={"type": "staged"}, b={"type": "specified"})

    with refuses("NOTES_MISSING"):
        batch(owner, "a START", "b START")
    assert leases(owner) == []


def test_those_who_ask_at_once_for_the_next_item_each_get_one(owner, twin):
    plan(owner, *"abcdef")

    claims = successes(at_once(client.claim_next for client in [owner, twin] * 3))

    assert sorted(claim.item_id for claim in claims) == list("abcdef")


def test_a_cycle_is_refused_from_whichever_end_it_is_written(owner, refuses):
    plan(owner, "a", b={"blocked_by": ["a"]})

    with refuses("CYCLE"):
        owner.add_dependency("b", "a")
    with refuses("CYCLE"):
        plan(owner, c={"parent_id": "a", "blocked_by": ["b"]})


def test_only_blockers_order_a_tree(owner):
    plan(owner, "root", late={"parent_id": "root"}, early={"parent_id": "root"})
    owner.add_dependency("early", "late")
    owner.add_dependency("late", "early", kind="RELATES_TO")

    assert finish_tree(owner, "root") == ["early", "late", "root"]


def test_ready_work_is_found_behind_any_amount_that_cannot_be_taken(owner, worker):
    plan(owner, holder={"type": "staged"})
    move(owner, "holder", "START")
    blocked, busy = {"priority": 0, "blocked_by": ["holder"]}, {"priority": 0, "type": "staged"}
    plan(owner, **{f"x{n}": fields for n, fields in enumerate([blocked, busy] * 210)})
    plan(owner, last={"priority": 4})

    assert worker.claim_next().item_id == "last"


def test_a_keyed_write_that_waits_holds_up_no_other_workspace(
    owner, connect, new_workspace, database, workspace
):
    elsewhere = connect(key=owner.key, workspace=new_workspace())
    auth = (database.user, database.password)
    with (
        ThreadPoolExecutor(1) as pool,
        GraphDatabase.driver(database.uri, auth=auth) as driver,
        driver.session() as session,
    ):
        with session.begin_transaction() as lock:
            lock.run("MATCH (w:Workspace {name: $n}) SET w.lock = true", n=workspace).consume()
            waiting = pool.submit(owner.create_item, "Waits")

            assert [elsewhere.create_item("Goes on").id for _ in range(2)] == ["w-1", "w-2"]
            assert not waiting.done()
        assert waiting.result().id == "w-1"


@pytest.mark.parametrize(
    "broken",
    ["work_item_schemas: [", "", SCHEMAS.replace("required", "requierd"), "min_binding: noop"],
    ids=["syntax", "empty", "misspelt key", "unknown word"],
)
def test_a_bad_configuration_leaves_the_gates_up(owner, refuses, broken):
    plan(owner, a={"type": "specified"})

    refusal = attempt(partial(owner.configure, broken))

    assert set(codes(refusal.obstacles)) == {"INVALID"}
    with refuses("NOTES_MISSING"):
        owner.advance("a", "START")


def test_a_parent_that_a_cascade_puts_in_work_is_not_labelled_done(owner):
    line(owner, "parent", "child", type="automatic")
    labels = []

    for trigger in ("START", "COMPLETE", "REOPEN"):
        move(owner, "child", trigger)
        labels.append(of_item(owner, "parent", "statusLabel"))

    assert labels == ["in-progress", "done", "in-progress"]


def test_asking_whether_an_item_can_move_counts_its_dependencies(owner):
    plan(owner, "a", b={"blocked_by": ["a"]})

    assert codes(owner.obstacles("b")) == ["BLOCKED"]


def test_each_order_sorts_by_what_it_names(owner):
    for name, priority in (("medium", 2), ("high", 0), ("low", 4)):
        owner.create_item(name, id=name, priority=priority)
    owner.update_item("high", description="Edited")

    assert ids(owner.items(order="PRIORITY")) == ["high", "medium", "low"]
    assert ids(owner.items(order="NEWEST")) == ["low", "high", "medium"]
    assert ids(owner.items(order="RECENTLY_UPDATED")) == ["high", "low", "medium"]
