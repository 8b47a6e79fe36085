"""An item that is code completes only when one commit has been checked, approved and landed."""

import pytest
from support.shop import CONFIG, sha
from support.stories import codes, ids, move, plan, roles

from workseal.client import Key


def test_a_commit_is_checked_approved_and_landed_and_only_then_done(shop, owner):
    plan(owner, "cart", pay={"blocked_by": ["cart"]})

    def state():
        return shop.lacks("cart"), owner.orchestration("cart").merge_status

    shop.submit("cart")
    assert state() == (["CHECKS_MISSING", "APPROVAL_MISSING", "NOT_LANDED"], "TESTING")
    shop.check("cart")
    assert state() == (["APPROVAL_MISSING", "NOT_LANDED"], "AWAITING_APPROVAL")
    shop.approve("cart")
    assert state() == (["NOT_LANDED"], "MERGING")
    assert [each.obstacles for each in owner.merge_queue()] == [()]

    landing = shop.land("cart")

    assert (owner.item("cart").outcome, state()[1]) == ("DONE", "MERGED")
    assert (ids(owner.ready()), list(owner.merge_queue())) == (["pay"], [])
    for commit in (sha("cart"), landing.tip):
        assert [each.state for each in owner.submissions(commit)] == ["LANDED"]


@pytest.mark.parametrize("moves", [("BLOCK", "RESUME"), ("START",)])
def test_nobody_completes_code_by_saying_so(shop, owner, refuses, moves):
    plan(owner, "cart")
    move(owner, "cart", *moves)

    with refuses("COMMIT_REQUIRED", "NOT_LANDED"):
        owner.advance("cart", "COMPLETE")
    with refuses("COMMIT_REQUIRED", "NOT_LANDED"):
        owner.finish_tree("cart")


def test_code_is_not_submitted_without_a_whole_commit(shop, owner, refuses):
    plan(owner, "cart")
    shop.author.claim_item("cart")

    with refuses("COMMIT_REQUIRED"):
        shop.author.submit("cart")
    with refuses("INVALID", saying="full hash"):
        shop.author.submit("cart", sha("cart")[:12])
    with refuses("NOT_HOLDER"):
        shop.reviewer.submit("cart", sha("cart"))


def test_a_commit_in_review_cannot_be_swapped(shop, owner, refuses):
    plan(owner, "cart")
    shop.prepare("cart")

    with refuses("INVALID_TRANSITION"):
        shop.author.submit("cart", sha("other"))


def test_tested_and_merged_open_no_gate(shop, owner, refuses):
    plan(owner, "cart")
    shop.submit("cart")
    owner.record_test_result("cart", passed=True)

    for status in ("MERGING", "MERGED", "NOT_APPLICABLE", None):
        with refuses("NOT_LANDED"):
            owner.update_orchestration("cart", merge_status=status)
    assert shop.lacks("cart") == ["CHECKS_MISSING", "APPROVAL_MISSING", "NOT_LANDED"]


def test_a_failure_returns_the_item_and_its_briefing_says_why(shop, owner, refuses):
    plan(owner, "cart")
    shop.submit("cart")
    shop.reviewer.claim_item("cart")

    returned = shop.check("cart", passed=False)

    assert (returned.state, returned.return_reason) == ("RETURNED", "CHECKS_FAILED")
    assert ids(owner.ready()) == ["cart"]
    assert owner.orchestration("cart").merge_status == "TEST_FAILED"
    text = shop.author.briefing("cart").text
    assert "> | cart::test_total" in text
    assert "> | assert 2 == 3" in text
    with refuses("COMMIT_REQUIRED", "CHECKS_FAILED", "NOT_LANDED"):
        shop.author.advance("cart", "COMPLETE")


@pytest.mark.parametrize("again", ["cart", "another"])
def test_a_return_voids_checks_and_approvals_even_for_the_same_commit(shop, owner, again):
    plan(owner, "cart")
    shop.prepare("cart")

    move(shop.author, "cart", "RETURN")
    shop.submit("cart", again)

    assert shop.lacks("cart") == ["CHECKS_MISSING", "APPROVAL_MISSING", "NOT_LANDED"]
    first, second = owner.item_submissions("cart")
    assert (first.state, len(first.checks), len(first.decisions)) == ("VOID", 1, 1)
    assert (second.state, second.checks, second.decisions) == ("OPEN", (), ())


def test_a_reopened_item_must_land_again(shop, owner):
    plan(owner, "cart")
    shop.finish("cart")

    move(owner, "cart", "REOPEN")

    assert shop.lacks("cart") == ["COMMIT_REQUIRED", "NOT_LANDED"]


def test_a_pause_keeps_the_submission_but_takes_it_out_of_the_queue(shop, owner, refuses):
    plan(owner, "cart")
    shop.prepare("cart")
    move(owner, "cart", "BLOCK")

    assert list(owner.merge_queue()) == []
    with refuses("INVALID_TRANSITION"):
        shop.begin("cart")
    move(owner, "cart", "RESUME")
    shop.land("cart")
    assert owner.item("cart").outcome == "DONE"


def test_an_item_that_has_had_a_commit_cannot_go_back_to_needing_none(shop, owner):
    plan(owner, plain={"type": "chore"}, tried={"type": "chore"})
    shop.submit("tried")
    shop.check("tried", passed=False)

    assert shop.lacks("plain") == []
    assert shop.lacks("tried") == ["COMMIT_REQUIRED", "CHECKS_FAILED", "NOT_LANDED"]


def test_a_trait_adds_a_check(shop, owner, refuses):
    plan(owner, cart={"traits": ["tidy"]})
    shop.prepare("cart")
    assert shop.submission("cart").missing_checks == ("lint",)

    shop.check("cart", "lint")
    with refuses("CHECKS_MISSING", saying="tip lacks checks: lint"):
        shop.begin("cart")
    assert shop.land("cart", checks=["tests", "lint"]).state == "FINISHED"


@pytest.mark.parametrize(
    ("old", "new"), [("./test", "./test -x"), ("reviews: 1}", "reviews: 1, protected: [a]}")]
)
def test_a_pass_counts_for_one_definition_of_the_check(shop, owner, refuses, old, new):
    plan(owner, "cart")
    shop.prepare("cart")
    outdated = shop.envelope(sha("cart"))

    owner.configure(CONFIG.replace(old, new, 1))

    assert shop.lacks("cart") == ["CHECKS_MISSING", "NOT_LANDED"]
    with refuses("CONFLICT", saying="redefined"):
        shop.host.record_checks("cart", sha("cart"), [outdated])


def test_only_a_host_that_an_owner_enrolled_reports(shop, owner, maintainer, connect, refuses):
    plan(owner, "cart")
    commit = shop.submit("cart")
    maintainer.enroll_actor((key := Key.generate()).did, "puppet", kind="HOST")

    for caller in (shop.author, shop.reviewer, owner, connect(key=key)):
        with refuses("FORBIDDEN", saying="HOST that an owner enrolled"):
            caller.report_check("cart", commit, "lint", passed=True)


def test_a_host_does_not_check_its_own_work(shop, owner, refuses):
    plan(owner, "cart")
    shop.submit("cart", by=shop.host)

    with refuses("FORBIDDEN", saying="worked on cart"):
        shop.check("cart")


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        ("STALE_COMMIT", {"commit": sha("other")}),
        ("INVALID", {"key": Key.generate()}),
        ("INVALID", {"total": 0}),
        ("INVALID", {"skipped": 3}),
        ("INVALID", {"failed": 1}),
        ("INVALID", {"exit_status": 1}),
    ],
)
def test_an_envelope_that_does_not_show_a_pass_is_refused(shop, owner, refuses, code, changes):
    plan(owner, "cart")
    envelope = shop.envelope(**{"commit": shop.submit("cart")} | changes)

    with refuses(code):
        shop.host.record_checks("cart", sha("cart"), [envelope])


def test_a_forged_or_malformed_envelope_is_refused(shop, owner, refuses):
    plan(owner, "cart")
    commit = shop.submit("cart")
    failure, success = shop.envelope(commit, passed=False), shop.envelope(commit)
    forged = success[: success.index('"signatures"')] + failure[failure.index('"signatures"') :]

    for envelope in (forged, "{}", "not JSON"):
        with refuses("INVALID", saying="envelopes[0]"):
            shop.host.record_checks("cart", commit, [envelope])


def test_a_late_pass_for_an_earlier_commit_is_refused(shop, owner, refuses):
    plan(owner, "cart")
    first = shop.submit("cart")
    move(shop.author, "cart", "RETURN")
    shop.submit("cart", "second")

    with refuses("STALE_COMMIT"):
        shop.host.record_checks("cart", first, [shop.envelope(first)])


@pytest.mark.parametrize(
    ("junit", "role"),
    [
        ('<testsuite><testcase name="a"/></testsuite>', "REVIEW"),
        ('<testsuite><testcase name="a"><failure/></testcase></testsuite>', "WORK"),
        ('<testsuite><testcase name="a"><skipped/></testcase></testsuite>', "WORK"),
        ("<testsuite/>", "WORK"),
        (None, "WORK"),
    ],
)
def test_outside_ci_passes_only_if_its_report_shows_it(shop, owner, junit, role):
    plan(owner, "cart")

    shop.host.report_check("cart", shop.submit("cart"), "tests", passed=True, junit=junit)

    assert roles(owner, "cart") == [role]


def test_a_pass_from_outside_still_needs_an_inspection(shop, owner, refuses):
    plan(owner, "cart")
    commit, junit = shop.submit("cart"), '<testsuite><testcase name="a"/></testsuite>'
    with refuses("INVALID", saying="junit"):
        shop.host.report_check("cart", commit, "tests", passed=True, junit="<testsuite")
    with refuses("INVALID", saying="not in the configuration"):
        shop.host.report_check("cart", commit, "test", passed=True)

    submission = shop.host.report_check("cart", commit, "tests", passed=True, junit=junit)

    assert codes(submission.obstacles) == ["CHECKS_MISSING", "APPROVAL_MISSING"]
    assert (submission.missing_checks, submission.is_inspected) == ((), False)


def test_a_maintainer_waives_the_commit_until_the_item_is_reopened(shop, owner, refuses):
    plan(owner, "cart")
    with refuses("FORBIDDEN"):
        shop.author.waive_code("cart", reason="Trust me")

    owner.waive_code("cart", reason="It was a setting")

    assert move(shop.author, "cart", "START", "COMPLETE").outcome == "DONE"
    move(owner, "cart", "REOPEN")
    assert shop.lacks("cart") == ["COMMIT_REQUIRED", "NOT_LANDED"]


def test_a_waiver_is_no_way_round_ones_own_work_or_a_submission(shop, owner, maintainer, refuses):
    plan(owner, "own", "submitted")
    maintainer.claim_item("own")
    shop.submit("submitted")

    with refuses("FORBIDDEN", saying="worked on own"):
        maintainer.waive_code("own", reason="Too hard")
    with refuses("CONFLICT"):
        maintainer.waive_code("submitted", reason="Too slow")


def test_the_code_section_is_not_dropped_quietly(shop, owner, refuses):
    plain = "traits: {tidy: {}, risky: {}, grave: {}, shown: {}}\nwork_item_schemas: {default: {}}"
    plan(owner, "cart")
    shop.submit("cart")

    with refuses("CONFLICT", saying="section code"):
        owner.configure(plain)
    owner.configure(plain, drop=["code"])
    assert owner.code_settings() is None


def test_a_workspace_with_no_code_section_takes_no_commit(owner, refuses):
    plan(owner, "cart")
    move(owner, "cart", "START")

    with refuses("INVALID", saying="no `code:` section"):
        owner.submit("cart", sha("cart"))
    assert owner.submit("cart").item.role == "REVIEW"
