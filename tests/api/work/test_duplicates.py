"""Cancelling a duplicate doesn't free what waited for its work."""

import pytest
from support.stories import ids, move, plan
from support.team import verified
from support.trust import next_event, revoke
from support.workflow import batch


@pytest.fixture(autouse=True)
def items(owner):
    plan(owner, "real", "dup", after={"blocked_by": ["dup"]})


@pytest.mark.parametrize(
    "link",
    [("dup", "real", "DUPLICATES"), ("real", "dup", "DUPLICATES"), ("real", "dup", "SUPERSEDES")],
)
def test_what_waited_for_it_waits_for_the_original_and_the_answer_says_so(owner, workseal, link):
    owner.add_dependency(*link[:2], kind=link[2])

    answer = workseal("advance", "dup", "cancel").out

    assert "after now waits for real, in place of dup." in answer
    assert "Now ready" not in answer
    assert ids(owner.ready()) == ["real"]
    assert ids(owner.advance("real", "COMPLETE").unblocked) == ["after"]
    verified(owner)


def test_the_order_of_the_steps_does_not_matter(owner):
    move(owner, "dup", "CANCEL")
    owner.add_dependency("dup", "real", kind="DUPLICATES")
    plan(owner, later={"blocked_by": ["dup"]})

    assert ids(owner.ready()) == ["real"]


def test_it_looks_through_a_cancelled_original(owner):
    plan(owner, "first")
    owner.add_dependency("dup", "real", kind="DUPLICATES")
    owner.add_dependency("real", "first", kind="DUPLICATES")

    move(owner, "real", "CANCEL")
    passed_on = owner.advance("dup", "CANCEL").passed_on

    assert [(edge.from_id, edge.to_id) for edge in passed_on] == [("first", "after")]


def test_a_later_move_of_the_same_call_meets_the_new_dependency(owner, refuses):
    owner.add_dependency("dup", "real", kind="DUPLICATES")

    with refuses("BLOCKED", ids=["real"]):
        batch(owner, "dup CANCEL", "after COMPLETE")


@pytest.mark.parametrize("why", ["the original is done", "the original comes after it"])
def test_it_is_freed_where_there_is_nothing_to_wait_for(owner, why):
    owner.add_dependency("dup", "real", kind="DUPLICATES")
    if why == "the original is done":
        move(owner, "real", "COMPLETE")
    else:
        owner.add_dependency("after", "real")

    made = owner.advance("dup", "CANCEL")

    assert (ids(made.unblocked), made.passed_on) == (["after"], ())


def test_withdrawing_whoever_cancelled_it_does_not_free_what_waited(owner, maintainer):
    owner.add_dependency("dup", "real", kind="DUPLICATES")
    since = next_event(owner)
    move(maintainer, "dup", "CANCEL")

    revoke(owner, "maintainer", since)

    assert ids(owner.ready()) == ["real"]
    verified(owner)


@pytest.mark.parametrize("away", ["cancelled", "deleted"])
def test_an_original_that_comes_back_takes_over_what_waited(owner, away):
    owner.add_dependency("dup", "real", kind="DUPLICATES")
    move(owner, "real", "CANCEL") if away == "cancelled" else owner.delete_item("real")
    move(owner, "dup", "CANCEL")
    assert ids(owner.ready()) == ["after"]

    move(owner, "real", "REOPEN") if away == "cancelled" else owner.undelete_item("real")

    assert ids(owner.ready()) == ["real"]
    verified(owner)
