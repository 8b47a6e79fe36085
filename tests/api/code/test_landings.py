"""The record of each move of the target, and what it means for parents."""

import pytest
from support.fields import head
from support.shop import sha
from support.stories import move, plan, roles


def test_a_stack_lands_together_and_finishing_twice_does_nothing(shop, owner):
    plan(owner, "a", "b")
    shop.prepare("a")
    shop.prepare("b")

    landing = shop.land("a", "b", flaky_tests=["cart::test_clock"])
    last_event = head(owner)

    assert shop.host.finish_landing(landing.id) == landing
    assert head(owner) == last_event
    assert roles(owner, "a", "b") == ["TERMINAL"] * 2
    assert [shop.submission(each).merge_commit for each in "ab"] == list(landing.merge_commits)


def test_nothing_lands_that_lacks_anything(shop, owner, refuses):
    plan(owner, "ready", "unchecked", "unapproved", "blocker")
    shop.prepare("ready")
    shop.submit("unchecked")
    shop.approve("unchecked")
    shop.submit("unapproved")
    shop.check("unapproved")

    with refuses("CHECKS_MISSING", "APPROVAL_MISSING"):
        shop.begin("ready", "unchecked", "unapproved")
    owner.add_dependency("blocker", "ready")
    with refuses("BLOCKED"):
        shop.begin("ready")


def test_the_tip_itself_must_have_passed(shop, owner, refuses):
    plan(owner, "cart")
    shop.prepare("cart")
    merges = shop.merges("cart")

    for code, envelopes in {
        "CHECKS_MISSING": [],
        "CHECKS_FAILED": [shop.envelope(merges[0][1], passed=False)],
        "STALE_COMMIT": [shop.envelope(sha("cart"))],
    }.items():
        with refuses(code):
            shop.host.begin_landing(sha("base"), merges, envelopes)


def test_an_earlier_submission_of_the_same_commit_cannot_land(shop, owner, refuses):
    plan(owner, "cart")
    shop.prepare("cart")
    merges = shop.merges("cart")
    move(shop.author, "cart", "RETURN")
    shop.prepare("cart")

    with refuses("STALE_COMMIT"):
        shop.host.begin_landing(sha("base"), merges, [shop.envelope(merges[0][1])])


def test_work_built_on_another_items_commit_lands_after_it(shop, owner, refuses):
    plan(owner, "high", low={"traits": ["grave"]})
    shop.submit("high")
    shop.prepare("low")
    shop.check("high", includes=[sha("low")])
    shop.approve("high")
    with refuses("NOT_LANDED", saying=sha("low")[:12]):
        shop.begin("high")

    shop.approve("low", by=owner)
    shop.land("low")
    shop.land("high")

    assert roles(owner, "low", "high") == ["TERMINAL"] * 2


def test_two_items_with_one_commit_do_not_wait_for_each_other(shop, owner):
    plan(owner, "first", "second")
    for item_id in ("first", "second"):
        shop.submit(item_id, "shared")
    for item_id in ("first", "second"):
        shop.check(item_id)
        shop.approve(item_id)

    assert [len(each.obstacles) for each in owner.merge_queue()] == [0, 1]


def test_one_lander_works_at_a_time(shop, owner, enrol, refuses):
    plan(owner, "a", "b")
    shop.prepare("a")
    shop.prepare("b")
    begun, rival = shop.begin("a"), enrol("rival", kind="HOST")

    with refuses("CONFLICT", ids=[begun.id]):
        shop.begin("b")
    with refuses("CONFLICT", ids=[begun.id]):
        rival.abandon_landing(begun.id)
    with refuses("FORBIDDEN"):
        shop.author.finish_landing(begun.id)
    assert shop.host.abandon_landing(begun.id).state == "ABANDONED"
    assert roles(owner, "a") == ["REVIEW"]
    finished = shop.land("a", "b")
    with refuses("CONFLICT"):
        shop.host.abandon_landing(finished.id)


def test_a_merge_is_recorded_even_if_its_item_was_returned_meanwhile(shop, owner):
    plan(owner, "cart")
    shop.prepare("cart")
    landing = shop.begin("cart")
    owner.review_item("cart", "REQUEST_CHANGES", "Wait!", commit=sha("cart"))

    shop.host.finish_landing(landing.id)

    assert shop.submission("cart").merge_commit == landing.tip
    assert shop.lacks("cart") == ["COMMIT_REQUIRED", "NOT_LANDED"]


def test_a_conflict_returns_the_item_and_names_the_files(shop, owner, refuses):
    plan(owner, "cart")
    shop.prepare("cart")
    submission_id = shop.submission("cart").id
    with refuses("INVALID", saying="must have a failure"):
        shop.host.return_submission(submission_id, "FAILED_ON_TARGET")

    shop.host.return_submission(submission_id, "CONFLICT", files=["-a b.py", "two\nlines"])

    assert owner.orchestration("cart").merge_status == "CONFLICT"
    assert "> | -a b.py\n> | 'two\\nlines'" in shop.author.briefing("cart").text


def test_only_a_person_endorses_a_commit(shop, owner, maintainer, refuses):
    with refuses("FORBIDDEN"):
        maintainer.endorse_commit(sha("push"), reason="Mine")

    assert owner.endorse_commit(sha("push"), reason="Mine").kind == "commit.endorsed"


def test_a_parent_is_done_once_the_children_that_another_planned_have_landed(shop, owner):
    plan(owner, "epic", story={"parent_id": "epic"}, task={"parent_id": "story"})

    shop.finish("task")

    assert [owner.item(each).outcome for each in ("story", "epic")] == ["DONE"] * 2


@pytest.mark.parametrize("trigger", ["COMPLETE", "CANCEL"])
def test_a_child_with_no_code_does_not_stand_in_for_a_commit(shop, owner, trigger):
    plan(owner, "cart")
    plan(shop.author, sham={"parent_id": "cart", "type": "chore"})

    move(shop.author, "sham", trigger)

    assert shop.lacks("cart") == ["COMMIT_REQUIRED", "NOT_LANDED"]


def test_a_parent_that_its_own_worker_split_still_needs_its_review(shop, owner, refuses):
    plan(owner, "epic", cart={"parent_id": "epic"})
    plan(shop.author, trifle={"parent_id": "cart"})

    shop.finish("trifle")

    assert (roles(owner, "cart"), shop.lacks("cart")) == (["REVIEW"], ["APPROVAL_MISSING"])
    with refuses("FORBIDDEN"):
        shop.approve("cart", by=shop.author)
    shop.approve("cart")
    assert [owner.item(each).outcome for each in ("cart", "epic")] == ["DONE"] * 2


def test_a_child_that_a_bystander_added_does_not_finish_its_parent_unreviewed(shop, owner, enrol):
    plan(owner, "cart")
    plan(enrol("bystander"), typo={"parent_id": "cart"})

    shop.finish("typo")

    assert shop.lacks("cart") == ["APPROVAL_MISSING"]


def test_landing_its_child_does_not_keep_a_host_from_checking_the_parent(shop, owner):
    plan(owner, "cart")
    plan(shop.author, part={"parent_id": "cart"})
    shop.finish("part")
    shop.reviewer.review_item("cart", "REQUEST_CHANGES", "The total is missing.")

    shop.finish("cart")

    assert owner.item("cart").outcome == "DONE"


def test_a_reopened_parent_is_not_done_again_on_its_old_landings(shop, owner):
    plan(owner, "epic", task={"parent_id": "epic"})
    shop.finish("task")

    move(owner, "epic", "REOPEN")

    assert shop.lacks("epic") == ["REVIEW_REQUIRED"]
