"""Approval and external gates, which only their keepers open."""

from functools import partial

import pytest
from support.fields import ask, of_item, rows
from support.stories import ids, line, move, plan
from support.workflow import add_gate, batch, cascades, finish_tree, open_gates, pass_gate


@pytest.fixture(autouse=True)
def item(schemas, worker, other):
    plan(worker, "a")


@pytest.mark.parametrize(
    ("before", "free"), [("START", []), ("SUBMIT", ["START"]), ("COMPLETE", ["START", "SUBMIT"])]
)
def test_a_gate_stops_its_move_and_any_that_would_skip_it(
    owner, worker, other, refuses, before, free
):
    gate = add_gate(owner, "a", "other", before=before)

    with refuses("GATE_CLOSED", ids=[gate]):
        worker.advance("a", "COMPLETE")
    for trigger in free:
        worker.advance("a", trigger)
    for attempt in (
        partial(worker.advance, "a", before),
        partial(batch, worker, f"a {before}"),
        partial(finish_tree, worker, "a"),
    ):
        with refuses("GATE_CLOSED", ids=[gate]):
            attempt()

    assert pass_gate(other, gate)
    assert worker.advance("a", before).event.detail["trigger"] == before


def test_a_gate_added_late_stops_the_moves_that_remain(owner, worker, refuses):
    move(worker, "a", "START")
    gate = add_gate(owner, "a", "other", before="START")

    for trigger in ("SUBMIT", "COMPLETE"):
        with refuses("GATE_CLOSED", ids=[gate]):
            worker.advance("a", trigger)


def test_only_a_gate_before_start_keeps_a_branch_from_being_ready(owner, worker, other, refuses):
    line(owner, "top", "mid", "leaf")
    add_gate(owner, "a", "other", before="SUBMIT")
    add_gate(owner, "mid", "other", before="COMPLETE")
    gate = add_gate(owner, "top", "other")

    assert ids(owner.ready()) == ["a"]
    assert worker.claim_next({"under": "top"}) is None
    with refuses("GATE_CLOSED", ids=[gate]):
        worker.claim_item("leaf")
    with refuses("GATE_CLOSED", ids=[gate]):
        worker.advance("leaf", "COMPLETE")

    pass_gate(other, gate)
    assert ids(owner.ready()) == ["a", "leaf"]


def test_cancelling_is_no_way_round_a_gate(owner, worker, maintainer, refuses):
    add_gate(owner, "a", "other", before="COMPLETE")

    with refuses("FORBIDDEN", saying="closed gate"):
        worker.advance("a", "CANCEL")
    assert move(maintainer, "a", "CANCEL").outcome == "CANCELLED"


def test_only_its_keepers_pass_it_and_by_default_all_must(
    owner, worker, other, maintainer, refuses
):
    gate = add_gate(owner, "a", "other", maintainer.key.did)

    for outsider in (owner, worker):
        with refuses("FORBIDDEN", ids=[gate]):
            pass_gate(outsider, gate)
    assert not pass_gate(other, gate)
    assert not pass_gate(other, gate)
    assert pass_gate(maintainer, gate)

    [passed] = of_item(owner, "a", "gates { needed passes { actor { name } } }")
    assert passed["needed"] == 2
    assert [given["actor"]["name"] for given in passed["passes"]] == ["other", "maintainer"]
    assert len(rows(owner, "events", "seq", kinds=["gate.passed"])) == 2


def test_needed_can_ask_for_fewer(owner, other, maintainer):
    assert pass_gate(other, add_gate(owner, "a", "other", "maintainer", needed=1))


def test_a_gate_that_could_never_work_is_refused(owner, enrol, refuses):
    enrol("reader", access="READ")

    for keepers, options in (
        ([], {}),
        (["reader"], {}),
        (["other"], {"needed": 0}),
        (["other", "other"], {"needed": 2}),
        (["other"], {"before": "CANCEL"}),
        (["other"], {"label": " "}),
    ):
        with refuses("INVALID"):
            add_gate(owner, "a", *keepers, **options)
    with refuses("NOT_FOUND"):
        add_gate(owner, "a", "other", "nobody")


def test_nobody_approves_an_item_that_it_holds_or_worked_on(owner, worker, refuses):
    gate = add_gate(owner, "a", "worker", before="COMPLETE")
    worker.claim_item("a", start=False)
    with refuses("FORBIDDEN", saying="worked on"):
        pass_gate(worker, gate)

    move(worker, "a", "START")
    worker.release_claim("a")
    with refuses("FORBIDDEN", saying="worked on"):
        pass_gate(worker, gate)


def test_approving_first_and_working_afterwards_is_no_better(owner, worker, refuses):
    start, finish = (add_gate(owner, "a", "worker", before=b) for b in ("START", "COMPLETE"))
    pass_gate(worker, start)
    pass_gate(worker, finish)

    move(worker, "a", "START")

    with refuses("GATE_CLOSED", ids=[finish]):
        worker.advance("a", "COMPLETE")


def test_nobody_submits_on_its_own_approval(owner, worker, other, refuses):
    plan(owner, parent={"type": "reviewed"}, child={"parent_id": "parent"})
    gates = [add_gate(owner, name, "other", before="SUBMIT") for name in ("a", "parent")]
    worker.claim_item("a")
    worker.release_claim("a")
    assert all(pass_gate(other, gate) for gate in gates)

    with refuses("GATE_CLOSED", ids=gates[:1]):
        other.advance("a", "SUBMIT")
    assert cascades(other, "child", "COMPLETE") == ["parent GATE_CLOSED"]


def test_an_external_gate_needs_evidence_and_may_be_passed_by_the_worker(owner, worker, refuses):
    gate = add_gate(owner, "a", "worker", kind="EXTERNAL", before="COMPLETE")
    move(worker, "a", "START")

    for evidence in (None, " "):
        with refuses("INVALID", saying="evidence"):
            pass_gate(worker, gate, evidence)
    assert pass_gate(worker, gate, "Build 7 is green")

    [event] = rows(owner, "events", "detail", kinds=["gate.passed"])
    assert event["detail"] == {"gateId": gate, "evidence": "Build 7 is green"}


@pytest.mark.parametrize("back", [["RETURN"], ["COMPLETE", "REOPEN"]])
def test_going_back_voids_approvals_and_outside_reports(owner, other, refuses, back):
    approval = add_gate(owner, "a", "other", before="COMPLETE")
    report = add_gate(owner, "a", "other", kind="EXTERNAL", before="COMPLETE")
    pass_gate(other, approval)
    pass_gate(other, report, "Green")
    move(owner, "a", "START", "SUBMIT", "BLOCK", "RESUME")
    assert open_gates(owner, "a") == [approval, report]

    move(owner, "a", *back)

    with refuses("GATE_CLOSED", ids=[approval, report]):
        owner.advance("a", "COMPLETE")
    assert pass_gate(other, approval)
    assert pass_gate(other, report, "Green again")
    assert move(owner, "a", "COMPLETE").outcome == "DONE"


def test_removing_a_gate_or_its_item_ends_it(owner, other, refuses):
    plan(owner, "b")
    removed, orphaned = (add_gate(owner, name, "other") for name in "ab")

    assert ask(owner, "removeGate", "kind", id=removed) == {"kind": "gate.removed"}
    owner.delete_item("b")

    assert ids(owner.ready()) == ["a"]
    for gate in (removed, orphaned):
        with refuses("NOT_FOUND"):
            pass_gate(other, gate)
