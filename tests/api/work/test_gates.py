"""What holds a forward move back. Each refusal is also what `Item.obstacles` foretold."""

from datetime import UTC, datetime, timedelta

import pytest
from support.stories import FAR_OFF, LONG_AGO, eventually, ids, move, plan

pytestmark = pytest.mark.usefixtures("schemas")


@pytest.fixture
def stopped(refuses):
    def check(client, item_id, trigger, *codes, **expected):
        foretold = client.obstacles(item_id, trigger)
        with refuses(*codes, **expected) as caught:
            client.advance(item_id, trigger)
        assert list(caught.value.obstacles) == foretold

    return check


def test_a_blocker_stops_every_forward_move_and_no_other(owner, stopped):
    plan(owner, "blocker", "queued", "working", "submitted")
    move(owner, "working", "START")
    move(owner, "submitted", "START", "SUBMIT")
    for item_id in ("queued", "working", "submitted"):
        owner.add_dependency("blocker", item_id)
        stopped(owner, item_id, "COMPLETE", "BLOCKED", ids=["blocker"])

    stopped(owner, "queued", "START", "BLOCKED", ids=["blocker"])
    stopped(owner, "working", "SUBMIT", "BLOCKED", ids=["blocker"])
    assert move(owner, "submitted", "RETURN", "BLOCK", "RESUME", "CANCEL", "REOPEN").role == "QUEUE"


def test_a_blocker_stops_each_field_of_a_batch(owner, refuses):
    plan(owner, "a", b={"blocked_by": ["a"]})

    with refuses("BLOCKED", ids=["a"]):
        owner.execute("""mutation {
            first: advanceItem(id: "b", trigger: COMPLETE) { __typename }
            again: advanceItem(id: "b", trigger: COMPLETE) { __typename }
        }""")


def test_a_grandchild_waits_for_its_grandparents_blocker(owner, worker, stopped, refuses):
    plan(owner, "e1", e2={"blocked_by": ["e1"]}, c={"parent_id": "e2"}, g={"parent_id": "c"})

    assert ids(worker.ready()) == ["e1"]
    stopped(worker, "g", "START", "BLOCKED", ids=["e1"], saying="e1")
    with refuses("BLOCKED", ids=["e1"]):
        worker.claim_item("g")

    move(owner, "e1", "COMPLETE")
    assert move(worker, "g", "START").role == "WORK"


def test_pausing_an_ancestor_pauses_all_below_it(owner, stopped):
    plan(owner, "top", mid={"parent_id": "top"}, leaf={"parent_id": "mid"})
    move(owner, "top", "BLOCK")

    stopped(owner, "leaf", "START", "PAUSED", ids=["top"])
    assert not owner.ready()

    assert ids(owner.advance("top", "RESUME").unblocked) == ["leaf"]


def test_a_deferral_holds_the_item_and_all_below_it(owner, stopped):
    plan(owner, own={"not_before": FAR_OFF}, epic={"not_before": FAR_OFF})
    plan(owner, child={"parent_id": "epic", "not_before": LONG_AGO}, due={"not_before": LONG_AGO})

    stopped(owner, "own", "COMPLETE", "DEFERRED", ids=["own"], saying="2201-01-01")
    stopped(owner, "child", "START", "DEFERRED", ids=["epic"])
    assert ids(owner.ready()) == ["due"]

    owner.update_item("epic", not_before=None)
    assert ids(owner.ready()) == ["child", "due"]


def test_a_deferral_ends_by_the_clock_with_no_write(owner, graph_state):
    soon = datetime.now(UTC) + timedelta(seconds=0.5)
    plan(owner, epic={"not_before": soon}, child={"parent_id": "epic"})
    before = graph_state()

    assert ids(eventually(owner.ready)) == ["child"]

    assert graph_state() == before
    assert owner.claim_next().claimed_at >= soon


def test_a_parent_finishes_after_its_children(owner, stopped):
    plan(owner, "epic")
    move(owner, "epic", "START")
    plan(owner, a={"parent_id": "epic"}, b={"parent_id": "epic"}, c={"parent_id": "epic"})
    move(owner, "a", "COMPLETE")
    move(owner, "b", "BLOCK")

    for trigger in ("SUBMIT", "COMPLETE", "CANCEL"):
        stopped(owner, "epic", trigger, "CHILDREN_OPEN", ids=["b", "c"])

    move(owner, "b", "CANCEL")
    move(owner, "c", "COMPLETE")
    assert move(owner, "epic", "COMPLETE").outcome == "DONE"


def test_a_parent_with_open_children_takes_no_new_claim(owner, stopped, refuses):
    plan(owner, "epic", child={"parent_id": "epic"})

    stopped(owner, "epic", "START", "CHILDREN_OPEN", ids=["child"])
    with refuses("CHILDREN_OPEN", ids=["child"]):
        owner.claim_item("epic")


def test_a_required_note_must_be_there_and_not_blank(worker, stopped):
    plan(worker, a={"type": "evidenced"})
    move(worker, "a", "START")
    worker.write_note("a", "Under no key")
    worker.write_note("a", "Under a near key", key="Evidence")
    stopped(worker, "a", "COMPLETE", "NOTES_MISSING", ids=["evidence"])

    worker.write_note("a", "It passes", key="evidence")
    worker.write_note("a", " \n\t\u00a0\u3000", key="evidence")
    stopped(worker, "a", "SUBMIT", "NOTES_MISSING", ids=["evidence"], saying="blank")

    note = worker.write_note("a", "It passes", key="evidence")
    assert worker.advance("a", "COMPLETE").event.detail["reliedOn"] == [note.id]


def test_skipping_a_role_still_owes_its_notes(owner, stopped):
    plan(owner, a={"type": "specified"}, b={"type": "evidenced"})

    stopped(owner, "a", "START", "NOTES_MISSING", ids=["spec"])
    stopped(owner, "a", "COMPLETE", "NOTES_MISSING", ids=["spec"])
    stopped(owner, "b", "COMPLETE", "NOTES_MISSING", ids=["evidence"])
    assert move(owner, "a", "CANCEL").outcome == "CANCELLED"


def test_starting_a_child_does_not_carry_its_parent_past_a_gate(owner):
    plan(owner, p={"type": "specified"}, child={"parent_id": "p"})

    move(owner, "child", "START")

    assert owner.item("p").role == "QUEUE"


def test_review_cannot_be_skipped(worker, other, stopped):
    plan(worker, a={"type": "reviewed"})
    other.write_note("a", "Fine by me", key="verdict")

    stopped(worker, "a", "COMPLETE", "NOTES_MISSING", "REVIEW_REQUIRED")
    move(worker, "a", "START")
    stopped(worker, "a", "COMPLETE", "NOTES_MISSING", "REVIEW_REQUIRED")


def test_only_the_holder_moves_a_claimed_item(owner, worker, other, stopped):
    plan(other, "a")
    worker.claim_item("a")

    for trigger in ("SUBMIT", "COMPLETE", "BLOCK", "CANCEL"):
        stopped(other, "a", trigger, "NOT_HOLDER", ids=["a", worker.key.did])
    for trigger in ("SUBMIT", "COMPLETE"):
        stopped(owner, "a", trigger, "NOT_HOLDER")


@pytest.mark.parametrize("trigger", ["BLOCK", "CANCEL"])
def test_a_maintainer_may_stop_anothers_work(worker, maintainer, trigger):
    plan(worker, "a")
    worker.claim_item("a")

    maintainer.advance("a", trigger)

    assert [claim.end for claim in worker.claims_on("a")] == ["FORCED"]


def test_a_refusal_lists_every_reason(owner, worker, stopped):
    plan(owner, "blocker", "top", a={"type": "reviewed", "parent_id": "top"})
    owner.claim_item("a")
    owner.add_dependency("blocker", "a")
    owner.update_item("a", not_before=FAR_OFF)
    plan(owner, child={"parent_id": "a"})
    move(owner, "top", "BLOCK")

    held_back = ("BLOCKED", "PAUSED", "DEFERRED", "CHILDREN_OPEN")
    stopped(worker, "a", "COMPLETE", *held_back, "NOTES_MISSING", "REVIEW_REQUIRED", "NOT_HOLDER")
