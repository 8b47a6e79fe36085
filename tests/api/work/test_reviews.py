"""A review is of the latest submission, and comes from someone who didn't do the work."""

import pytest
from support.stories import ids, move, plan

IN_REVIEW = {"roles": ["REVIEW"]}


@pytest.fixture(autouse=True)
def submitted(schemas, worker):
    plan(worker, a={"type": "reviewed"})
    move(worker, "a", "START", "SUBMIT")


def test_the_workers_own_review_does_not_count(worker, other, refuses):
    worker.write_note("a", "Looks good to me", key="verdict")
    with refuses("NOTES_MISSING", ids=["verdict"]):
        other.advance("a", "COMPLETE")

    other.write_note("a", "Checked", key="verdict")
    assert move(worker, "a", "COMPLETE").outcome == "DONE"


@pytest.mark.parametrize("name", ["worker", "other", "owner"])
def test_neither_an_earlier_holder_nor_the_submitter_is_independent(
    owner, worker, other, refuses, name
):
    move(other, "a", "RETURN")
    other.claim_item("a")
    other.release_claim("a")
    move(owner, "a", "SUBMIT")

    party = {"worker": worker, "other": other, "owner": owner}[name]
    party.write_note("a", "Checked", key="verdict")
    with refuses("NOTES_MISSING"):
        party.advance("a", "COMPLETE")


def test_returning_an_item_or_holding_its_review_is_not_working_on_it(worker, other):
    other.claim_item("a")
    move(other, "a", "RETURN")
    move(worker, "a", "SUBMIT")

    other.claim_item("a")
    other.write_note("a", "Fixed now", key="verdict")

    assert move(other, "a", "COMPLETE").outcome == "DONE"


@pytest.mark.parametrize("again", [("RETURN", "SUBMIT"), ("COMPLETE", "REOPEN", "START", "SUBMIT")])
def test_a_review_of_an_earlier_round_does_not_count(owner, other, refuses, again):
    other.write_note("a", "Checked", key="verdict")

    move(owner, "a", *again)

    with refuses("NOTES_MISSING", ids=["verdict"]):
        owner.advance("a", "COMPLETE")


def test_a_pause_does_not_begin_a_new_round(other):
    other.write_note("a", "Checked", key="verdict")

    assert move(other, "a", "BLOCK", "RESUME", "COMPLETE").outcome == "DONE"


def test_a_seniors_review_stands_for_its_round_alone(worker, other, maintainer, refuses):
    maintainer.write_note("a", "Not yet", key="verdict")
    with refuses("FORBIDDEN"):
        other.write_note("a", "Fine", key="verdict")

    move(worker, "a", "RETURN", "SUBMIT")

    assert other.write_note("a", "Fine", key="verdict").supersedes_id is not None


def test_a_schema_may_allow_reviewing_ones_own_work(worker):
    plan(worker, b={"type": "self-reviewed"})
    move(worker, "b", "START", "SUBMIT")

    assert worker.claim_next(IN_REVIEW).item_id == "b"
    worker.write_note("b", "Read it again", key="verdict")
    assert move(worker, "b", "COMPLETE").outcome == "DONE"


def test_reviews_are_offered_to_those_who_could_give_them(worker, other, refuses):
    assert not other.ready()
    assert not worker.ready(IN_REVIEW)
    assert worker.claim_next(IN_REVIEW) is None
    with refuses("FORBIDDEN", ids=["a"]):
        worker.claim_item("a")

    assert ids(other.ready(IN_REVIEW)) == ["a"]
    assert other.claim_next(IN_REVIEW).item.role == "REVIEW"
    assert not other.ready(IN_REVIEW)


def test_who_could_give_a_review_follows_the_configuration(owner, worker, refuses):
    schema = "work_item_schemas: {reviewed: {notes: [{key: verdict, role: review, %s}]}}"

    owner.configure(schema % "required: true, independent: false")
    assert ids(worker.ready(IN_REVIEW)) == ["a"]

    move(worker, "a", "RETURN", "SUBMIT")
    owner.configure(schema % "required: true")
    assert not worker.ready(IN_REVIEW)
    with refuses("FORBIDDEN"):
        worker.claim_item("a")


def test_who_could_give_a_review_follows_the_items_type(owner, worker):
    owner.update_item("a", type="self-reviewed")
    assert ids(worker.ready(IN_REVIEW)) == ["a"]

    owner.update_item("a", type="reviewed", tags=["other", "self-reviewed"])
    assert not worker.ready(IN_REVIEW)

    owner.update_item("a", type=None)
    assert worker.claim_next(IN_REVIEW).item_id == "a"
