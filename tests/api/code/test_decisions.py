"""A review is a decision on one commit, by someone who had no hand in it."""

import pytest
from support.shop import sha
from support.stories import ids, move, plan, roles

from workseal.client import Key

IN_REVIEW = {"roles": ["REVIEW"]}


def enrolled_by(sponsor, connect, name, **options):
    sponsor.enroll_actor((key := Key.generate()).did, name, **options)
    return connect(key=key)


def test_a_review_names_the_commit_that_it_saw(shop, owner, refuses):
    plan(owner, "cart")
    shop.submit("cart")

    with refuses("COMMIT_REQUIRED"):
        shop.reviewer.review_item("cart", "APPROVE", "Sound.")
    with refuses("STALE_COMMIT"):
        shop.reviewer.review_item("cart", "APPROVE", "Sound.", commit=sha("other"))
    with refuses("INVALID"):
        shop.reviewer.review_item("cart", "APPROVE", " ", commit=sha("cart"))


def test_requesting_changes_returns_the_item_with_the_reviewers_words(shop, owner):
    plan(owner, "cart")
    shop.prepare("cart")

    owner.review_item("cart", "REQUEST_CHANGES", "REJECTED. DO NOT MERGE", commit=sha("cart"))

    assert roles(owner, "cart") == ["WORK"]
    assert shop.submission("cart").return_reason == "CHANGES_REQUESTED"
    assert "> | REJECTED. DO NOT MERGE" in shop.author.briefing("cart").text


def test_a_reviewers_briefing_has_the_commit_its_files_its_checks_and_the_commands(shop, owner):
    plan(owner, "cart")
    commit = shop.submit("cart")
    shop.check("cart", concerns=["It skips test_total."])

    text = shop.reviewer.briefing("cart").text

    for expected in (
        "> | cart.py",
        "> | It skips test_total.",
        "passed · 3 tests",
        f"git diff {sha('base')}...{commit}",
        f"workseal review cart --approve --commit {commit}",
    ):
        assert expected in text


def test_nobody_approves_their_own_work_by_any_key(
    shop, owner, maintainer, delegate, connect, refuses
):
    plan(owner, "cart")
    shop.submit("cart", by=maintainer)
    puppet = enrolled_by(maintainer, connect, "puppet")

    for key in (maintainer, delegate(maintainer, "a"), puppet, delegate(puppet, "b")):
        with refuses("FORBIDDEN", saying="worked on cart"):
            shop.approve("cart", by=key)


def test_code_cannot_be_passed_to_another_item_so_that_its_author_approves_it(shop, owner, enrol):
    plan(owner, "first", "second")
    shop.submit("first", by=shop.reviewer)
    move(shop.reviewer, "first", "RETURN")
    shop.submit("second")
    shop.approve("second")

    shop.check("second", includes=[sha("first")])

    assert shop.lacks("second") == ["APPROVAL_MISSING", "NOT_LANDED"]
    shop.approve("second", by=enrol("third"))
    assert shop.lacks("second") == ["NOT_LANDED"]


def test_two_approvals_take_two_parties(shop, owner, delegate):
    plan(owner, cart={"traits": ["risky"]})
    shop.prepare("cart")
    shop.approve("cart")
    shop.approve("cart", by=delegate(shop.reviewer, "second-opinion"))
    assert shop.lacks("cart") == ["APPROVAL_MISSING", "NOT_LANDED"]

    shop.approve("cart", by=owner)
    assert shop.lacks("cart") == ["NOT_LANDED"]


@pytest.mark.parametrize(("traits", "concerns"), [(["grave"], []), ([], ["It skips a test."])])
def test_only_a_person_that_an_owner_enrolled_counts_as_one(
    shop, owner, maintainer, enrol, connect, delegate, refuses, traits, concerns
):
    plan(owner, cart={"traits": traits})
    shop.submit("cart")
    shop.check("cart", concerns=concerns)
    person = enrol("person", kind="PERSON")
    puppet = enrolled_by(maintainer, connect, "puppet", kind="PERSON")
    for pretender in (shop.reviewer, puppet, delegate(person, "assistant")):
        shop.approve("cart", by=pretender)
    with refuses("PERSON_REQUIRED"):
        shop.begin("cart")

    shop.approve("cart", by=person)

    assert shop.land("cart").state == "FINISHED"


def test_a_persons_own_submission_needs_no_second_person(shop, owner):
    plan(owner, "cart")
    shop.submit("cart", by=owner)
    shop.check("cart", concerns=["It skips a test."])

    assert shop.lacks("cart") == ["APPROVAL_MISSING", "NOT_LANDED"]


def test_a_concern_outlasts_a_second_inspection_and_a_redaction(shop, owner):
    plan(owner, "cart")
    shop.submit("cart")
    shop.check("cart", concerns=["It skips a test."])
    shop.check("cart")
    shop.approve("cart")
    first, _ = owner.events(kinds=["submission.inspected"])

    owner.redact_event(first.seq, reason="It has a secret")

    assert shop.submission("cart").concerns == ("[redacted]",)
    assert shop.lacks("cart") == ["PERSON_REQUIRED", "NOT_LANDED"]


def test_rewriting_a_work_note_voids_the_approval(shop, owner):
    plan(owner, cart={"traits": ["shown"]})
    shop.author.claim_item("cart")
    shop.author.write_note("cart", "It adds up.", key="evidence")
    shop.prepare("cart")

    shop.author.write_note("cart", ".", key="evidence")

    assert shop.lacks("cart") == ["APPROVAL_MISSING", "NOT_LANDED"]


def test_the_review_queue_offers_only_what_that_reviewer_can_decide(shop, owner):
    plan(owner, "new", "approved", "flagged", half={"traits": ["risky"]})
    shop.submit("new")
    for item_id in ("approved", "flagged", "half"):
        shop.prepare(item_id)
    shop.check("flagged", concerns=["It skips a test."])

    assert ids(shop.author.ready(IN_REVIEW)) == []
    assert ids(shop.reviewer.ready(IN_REVIEW)) == ["new"]
    assert sorted(ids(owner.ready(IN_REVIEW))) == ["flagged", "half", "new"]
    assert shop.reviewer.claim_next(IN_REVIEW).item.id == "new"
    shop.approve("new")
    assert shop.reviewer.claim_next(IN_REVIEW) is None


def test_work_with_no_code_completes_on_its_approval(owner, worker, other, refuses):
    owner.configure("work_item_schemas: {default: {reviews: 1}}")
    plan(owner, "essay")
    worker.claim_item("essay")
    with refuses("REVIEW_REQUIRED"):
        worker.advance("essay", "COMPLETE")
    worker.submit("essay")
    with refuses("APPROVAL_MISSING"):
        worker.advance("essay", "COMPLETE")

    other.review_item("essay", "REQUEST_CHANGES", "Too long.")
    assert "> | Too long." in worker.briefing("essay").text
    worker.submit("essay")
    other.review_item("essay", "APPROVE", "Better.")

    assert owner.item("essay").outcome == "DONE"


def test_a_person_answers_only_for_the_concerns_that_it_could_have_seen(shop, owner):
    plan(owner, "cart")
    shop.submit("cart")
    shop.approve("cart", by=owner)
    assert not shop.check("cart").has_persons_approval

    for concerns in (["It skips a test."], ["It skips a test.", "It drops another."]):
        shop.check("cart", concerns=concerns)
        assert shop.lacks("cart") == ["PERSON_REQUIRED", "NOT_LANDED"]
        shop.approve("cart", by=owner)
        assert shop.check("cart", concerns=concerns).has_persons_approval
        assert shop.lacks("cart") == ["NOT_LANDED"]


@pytest.mark.parametrize(("again", "about"), [("cart", " to this same commit"), ("amended", "")])
def test_the_next_reviewer_sees_what_the_last_one_asked_for(shop, owner, again, about):
    plan(owner, "cart")
    commit = shop.submit("cart")
    owner.review_item("cart", "REQUEST_CHANGES", "It has a back door.", commit=commit)

    shop.submit("cart", again)

    text = shop.reviewer.briefing("cart").text
    assert f"Changes requested earlier{about} · " in text
    assert "> | It has a back door." in text


def test_a_decision_can_name_the_version_that_it_is_for(owner, worker, other, refuses):
    owner.create_item("Cart", id="cart")
    worker.claim_item("cart")
    version = worker.advance("cart", "SUBMIT").item.version

    with refuses("CONFLICT"):
        other.review_item("cart", "REQUEST_CHANGES", "No.", if_version=version - 1)
    other.review_item("cart", "REQUEST_CHANGES", "No.", if_version=version)
    assert owner.item("cart").role == "WORK"
