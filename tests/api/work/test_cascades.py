"""A move carries up the tree, through each ancestor's own gates."""

import pytest
from support.fields import of_item, rows
from support.stories import SCHEMAS, ids, line, move, plan, roles
from support.workflow import add_gate, cascades, leases, open_gates, pass_gate

pytestmark = pytest.mark.usefixtures("schemas")


def test_a_start_carries_each_queued_ancestor_with_no_claim_and_no_lease(owner, worker):
    plan(owner, top={"type": "staged"}, mid={"parent_id": "top"}, leaf={"parent_id": "mid"})

    worker.claim_next()

    assert roles(owner, "top", "mid", "leaf") == ["WORK"] * 3
    assert [claim.item_id for claim in owner.claims_of("worker")] == ["leaf"]
    assert leases(owner) == []


def test_a_cascade_is_logged_under_its_actor_at_the_time_of_its_move(owner, worker):
    line(owner, "parent", "child")
    move(worker, "child", "START")

    selection = "itemId detail attribution { at actor { name } }"
    own, carried = rows(owner, "events", selection, kinds=["item.advanced"])
    assert (carried["itemId"], carried["detail"]["causedBy"]) == ("parent", "child")
    assert carried["attribution"] == own["attribution"]
    assert carried["attribution"]["actor"] == {"name": "worker"}


def test_an_ancestor_that_cannot_start_is_named_with_what_it_lacks(owner):
    plan(owner, "top", mid={"type": "specified", "parent_id": "top"}, leaf={"parent_id": "mid"})
    before = owner.item("mid")

    assert cascades(owner, "leaf", "START") == ["mid NOTES_MISSING", "top"]
    assert owner.item("mid") == before


def test_a_start_leaves_a_parent_that_another_holds(worker, other):
    plan(other, "parent")
    other.claim_item("parent", start=False)
    plan(other, child={"parent_id": "parent"})

    assert cascades(worker, "child", "START") == ["parent NOT_HOLDER"]
    assert roles(worker, "parent") == ["QUEUE"]


def test_only_the_last_child_completes_its_parent_and_frees_what_waited(owner):
    under = {"parent_id": "p"}
    plan(owner, p={"type": "automatic"}, a=under, b=under, later={"blocked_by": ["p"]})

    assert cascades(owner, "a", "COMPLETE") == []
    assert ids(owner.advance("b", "CANCEL").unblocked) == ["later"]
    assert owner.item("p").outcome == "DONE"


@pytest.mark.parametrize("moves", [["COMPLETE"], ["START", "COMPLETE"]])
def test_a_parent_with_review_notes_goes_to_review(worker, other, refuses, moves):
    plan(worker, p={"type": "reviewed"}, child={"parent_id": "p"})

    move(worker, "child", *moves)

    assert roles(worker, "p") == ["REVIEW"]
    worker.write_note("p", "Fine by me", key="verdict")
    with refuses("NOTES_MISSING"):
        worker.advance("p", "COMPLETE")
    other.write_note("p", "Checked", key="verdict")
    assert move(other, "p", "COMPLETE").outcome == "DONE"


def test_a_parent_whose_children_were_all_cancelled_is_left_and_becomes_ready(owner):
    line(owner, "parent", "child", type="automatic")

    assert cascades(owner, "child", "CANCEL") == ["parent CHILDREN_CANCELLED"]
    assert ids(owner.ready()) == ["parent"]


def test_a_cascade_passes_no_blocker_pause_or_closed_gate(owner, worker):
    plan(owner, "blocker")
    for name in ("blocked", "paused", "gated"):
        under = {"parent_id": name}
        plan(owner, **{name: {"type": "automatic"}, f"{name}-1": under, f"{name}-2": under})
        move(owner, f"{name}-1", "COMPLETE")
    owner.add_dependency("blocker", "blocked")
    move(owner, "paused", "BLOCK")
    add_gate(owner, "gated", "worker", before="COMPLETE")

    assert cascades(owner, "blocked-2", "CANCEL") == ["blocked BLOCKED"]
    assert cascades(owner, "paused-2", "CANCEL") == ["paused INVALID_TRANSITION"]
    assert cascades(owner, "gated-2", "COMPLETE") == ["gated GATE_CLOSED"]
    assert roles(owner, "blocked", "paused", "gated") == ["QUEUE", "BLOCKED", "QUEUE"]


def test_reopening_returns_each_finished_ancestor_to_work_and_voids_its_approvals(owner, other):
    line(owner, "top", "mid", "leaf", type="automatic")
    plan(owner, later={"blocked_by": ["top"]})
    pass_gate(other, add_gate(owner, "top", "other", before="COMPLETE"))
    move(owner, "leaf", "COMPLETE")

    assert cascades(owner, "leaf", "REOPEN") == ["mid", "top"]
    assert roles(owner, "top", "mid") == ["WORK", "WORK"]
    assert open_gates(owner, "top") == []
    assert ids(owner.ready()) == ["leaf"]


@pytest.mark.parametrize("lifecycle", ["manual", "permanent"])
def test_a_lifecycle_turns_off_only_the_finish(owner, lifecycle):
    owner.configure(SCHEMAS.replace("lifecycle: manual", f"lifecycle: {lifecycle}"))
    line(owner, "parent", "child")

    assert cascades(owner, "child", "START") == ["parent"]
    assert cascades(owner, "child", "COMPLETE") == []
    assert ids(owner.ready()) == ["parent"]
    move(owner, "parent", "COMPLETE")
    assert cascades(owner, "child", "REOPEN") == ["parent"]


def test_a_new_child_reopens_a_parent_only_under_auto_reopen(owner, worker, refuses):
    plan(owner, "moved", closed={"type": "automatic"}, inbox={"type": "reopening"})
    move(owner, "closed", "COMPLETE")
    move(owner, "inbox", "COMPLETE")

    with refuses("INVALID", saying="finished"):
        plan(worker, a={"parent_id": "closed"})
    plan(worker, a={"parent_id": "inbox"})
    assert roles(owner, "inbox") == ["WORK"]
    assert cascades(worker, "a", "COMPLETE") == ["inbox"]
    owner.update_item("moved", parent_id="inbox")
    assert roles(owner, "inbox") == ["WORK"]


@pytest.mark.parametrize("cancelled", ["inbox", "top"])
def test_a_new_child_never_reopens_what_was_cancelled(owner, worker, refuses, cancelled):
    plan(owner, "loose", top={"type": "specified"}, inbox={"type": "reopening", "parent_id": "top"})
    if cancelled == "top":
        move(owner, "inbox", "COMPLETE")
    move(owner, cancelled, "CANCEL")

    with refuses("INVALID", saying="finished"):
        plan(worker, a={"parent_id": "inbox"})
    with refuses("INVALID", saying="finished"):
        owner.update_item("loose", parent_id="inbox")


def test_a_strangers_item_causes_no_cascade(owner, stranger, refuses):
    plan(owner, open={"type": "automatic"}, inbox={"type": "reopening"})
    move(owner, "inbox", "COMPLETE")
    plan(stranger, q={"parent_id": "open"})

    assert cascades(owner, "q", "COMPLETE") == []
    assert roles(owner, "open") == ["QUEUE"]
    with refuses("INVALID", saying="finished"):
        plan(stranger, r={"parent_id": "inbox"})


def test_progress_counts_the_descendants_that_are_shown(owner, stranger):
    line(owner, "top", "mid", "leaf")
    plan(owner, a={"parent_id": "top"}, b={"parent_id": "mid"})
    plan(stranger, q={"parent_id": "top"})
    move(owner, "leaf", "START", "COMPLETE")

    def progress(item_id, **options):
        tallies = of_item(owner, item_id, "progress { role count }", **options)
        return {tally["role"]: tally["count"] for tally in tallies}

    assert progress("top") == {"QUEUE": 2, "WORK": 1, "TERMINAL": 1}
    assert progress("top", trust="ANY")["QUEUE"] == 3
    assert progress("leaf") == {}
