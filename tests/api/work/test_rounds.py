"""A work note counts for one round, is its holder's to write, and is what a review is of."""

import pytest
from support.stories import move, plan
from support.team import briefing, messages, verified
from support.trust import bodies, next_event, review, revoke
from support.workflow import add_gate, open_gates, pass_gate

CONFIG = """
work_item_schemas:
  task:
    notes:
      - {key: spec, role: queue, required: true}
      - {key: evidence, role: work, required: true}
      - {key: aside, role: work}
  change:
    notes:
      - {key: evidence, role: work, required: true}
      - {key: verdict, role: review, required: true}
  tried:
    notes: [{key: trial, role: work, required: true, independent: true}]
"""


@pytest.fixture(autouse=True)
def items(owner, worker):
    owner.configure(CONFIG)
    plan(worker, task={"type": "task", "notes": [{"key": "spec", "body": "Add it"}]})
    plan(worker, a={"type": "change"})


@pytest.fixture
def submitted(worker):
    move(worker, "a", "START")
    worker.write_note("a", "12 tests pass", key="evidence")
    move(worker, "a", "SUBMIT")


def test_reopened_work_needs_new_work_notes_and_keeps_its_queue_notes(owner, worker, refuses):
    owner.write_note("task", "12 tests pass", key="evidence")
    move(owner, "task", "COMPLETE", "REOPEN")

    with refuses("NOTES_MISSING", ids=["evidence"], saying="returned or reopened"):
        worker.advance("task", "COMPLETE")

    worker.write_note("task", "13 tests pass", key="evidence")  # The owner's is outdated.
    assert move(worker, "task", "COMPLETE").outcome == "DONE"
    verified(owner)


def test_a_parent_that_its_child_reopens_needs_new_work_notes_too(owner, refuses):
    plan(owner, child={"parent_id": "task"})
    owner.write_note("task", "12 tests pass", key="evidence")
    move(owner, "child", "COMPLETE", "REOPEN", "COMPLETE")

    with refuses("NOTES_MISSING", ids=["evidence"]):
        owner.advance("task", "COMPLETE")


def test_returned_work_needs_new_work_notes(submitted, worker, other, refuses):
    move(other, "a", "RETURN")

    with refuses("NOTES_MISSING", ids=["evidence"]):
        worker.advance("a", "SUBMIT")


def test_only_the_holders_party_or_a_maintainer_writes_its_work_notes(
    worker, other, maintainer, delegate, refuses
):
    worker.claim_item("task")

    with refuses("NOT_HOLDER", saying="held by worker"):
        other.write_note("task", "It works", key="evidence")
    worker.write_note("task", "9 of 12 tests pass", key="evidence")
    with refuses("NOT_HOLDER"):
        other.write_note("task", "All tests pass", key="evidence")

    other.write_note("task", "Anyone may add this", key="aside")
    delegate(worker, "helper").write_note("task", "11 of 12 tests pass", key="evidence")
    maintainer.write_note("task", "12 tests pass", key="evidence")
    assert bodies(worker, "task", key="evidence") == ["12 tests pass"]


def test_an_independent_work_note_is_anothers_to_write_and_not_the_holders_to_replace(
    worker, other, refuses
):
    plan(worker, b={"type": "tried"})
    worker.claim_item("b")
    other.write_note("b", "It fails on a phone", key="trial")

    with refuses("FORBIDDEN", saying="independent note"):
        worker.write_note("b", "It is fine", key="trial")


def test_rewriting_the_evidence_after_its_review_voids_the_review(
    submitted, owner, worker, other, register, refuses
):
    steward = register("steward", "Steward", triggers=["task_completed"])
    approval = add_gate(owner, "a", "other", before="COMPLETE")
    report = add_gate(owner, "a", "other", kind="EXTERNAL", before="COMPLETE")
    other.write_note("a", "Fine", key="verdict")
    pass_gate(other, approval)
    pass_gate(other, report, "Green")

    worker.write_note("a", "Two tests fail, in fact", key="evidence")

    assert open_gates(owner, "a") == [report]
    with refuses("NOTES_MISSING", "GATE_CLOSED", saying="before evidence was rewritten"):
        worker.advance("a", "COMPLETE")
    other.write_note("a", "Still fine", key="verdict")
    pass_gate(other, approval)
    assert messages(steward, "steward") == [("task_completed", "a")] * 2
    assert move(worker, "a", "COMPLETE").outcome == "DONE"
    verified(owner)


@pytest.mark.parametrize("how", ["blanked", "rejected", "withdrawn"])
def test_submitted_work_whose_evidence_no_longer_counts_does_not_complete(
    owner, worker, other, refuses, how
):
    move(worker, "a", "START")
    since = next_event(owner)
    note = worker.write_note("a", "12 tests pass", key="evidence")
    move(worker, "a", "SUBMIT")

    if how == "blanked":
        worker.write_note("a", " ", key="evidence")
    elif how == "rejected":
        review(owner, note, "REJECT")
    else:
        revoke(owner, "worker", since)
    other.write_note("a", "Fine", key="verdict")

    with refuses("NOTES_MISSING", ids=["evidence"]):
        other.advance("a", "COMPLETE")


@pytest.mark.parametrize("is_returned", [False, True])
def test_the_author_cannot_supersede_the_reviewers_objection(
    submitted, worker, other, delegate, refuses, is_returned
):
    helper = delegate(worker, "helper")
    other.write_note("a", "Do not ship", key="verdict")
    if is_returned:
        move(other, "a", "RETURN")

    for author in (worker, helper):
        with refuses("FORBIDDEN", saying="independent note"):
            author.write_note("a", "All addressed", key="verdict")

    assert "Do not ship" in briefing(worker, "a")["text"]


def test_an_author_who_is_a_maintainer_cannot_reject_it_either(maintainer, other, refuses):
    move(maintainer, "a", "START")
    objection = other.write_note("a", "Do not ship", key="verdict")

    with refuses("FORBIDDEN", saying="independent note"):
        review(maintainer, objection, "REJECT")


def test_a_reviewer_who_rewrites_the_evidence_can_not_also_give_the_review(
    submitted, other, refuses
):
    other.write_note("a", "All pass", key="evidence")
    other.write_note("a", "Ship it", key="verdict")

    with refuses("NOTES_MISSING", saying="rewrote evidence"):
        move(other, "a", "COMPLETE")
