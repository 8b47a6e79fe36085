"""Working below an item, at any depth, is working on it."""

import pytest
from support.fields import listed
from support.stories import move, plan
from support.team import verified
from support.workflow import add_gate, batch, open_gates, pass_gate


@pytest.fixture(autouse=True)
def epic(schemas, owner):
    plan(owner, epic={"type": "reviewed"}, first={"parent_id": "epic"})
    plan(owner, middle={"parent_id": "epic", "type": "automatic"}, deep={"parent_id": "middle"})


@pytest.mark.parametrize("bobs_moves", [["START", "COMPLETE"], ["COMPLETE"]])
def test_whoever_did_one_child_cannot_review_the_epic(owner, enrol, refuses, bobs_moves):
    ann, bob, cat = map(enrol, ("ann", "bob", "cat"))
    move(ann, "first", "START")
    move(bob, "deep", *bobs_moves)
    move(ann, "first", "COMPLETE")
    assert owner.item("epic").role == "REVIEW"

    assert listed(bob, "ready", filter={"roles": ["REVIEW"]}) == []
    with refuses("FORBIDDEN", saying="worked on epic"):
        bob.claim_item("epic")
    bob.write_note("epic", "Fine", key="verdict")
    with refuses("NOTES_MISSING", saying="worked on the item"):
        bob.advance("epic", "COMPLETE")

    cat.write_note("epic", "Fine", key="verdict")
    assert move(cat, "epic", "COMPLETE").outcome == "DONE"
    verified(owner)


def test_a_keeper_who_works_below_the_item_stops_counting(owner, worker, other, refuses):
    early = add_gate(owner, "epic", "other", before="COMPLETE")
    late = add_gate(owner, "epic", "other", before="COMPLETE")
    pass_gate(other, early)

    move(other, "deep", "START")

    assert open_gates(owner, "epic") == []
    with refuses("FORBIDDEN", saying="worked on epic"):
        pass_gate(other, late)


def test_work_earlier_in_the_same_call_counts(owner, other):
    pass_gate(other, add_gate(owner, "middle", "other", before="COMPLETE"))

    assert batch(other, "deep COMPLETE") == [["middle GATE_CLOSED"]]
