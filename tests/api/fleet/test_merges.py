"""The merge gate, test results, and the stewards who are told of them."""

from functools import partial

import pytest
from support.fields import ask, listed
from support.refusals import refused
from support.stories import SCHEMAS, at_once, move, plan, refusals, roles
from support.team import assign, merge, messages, orchestrate, orchestration, verified
from support.trust import review

REVIEWS = {"roles": ["REVIEW"]}
STEPS = {
    "PENDING": {"TESTING", "MERGING", "NOT_APPLICABLE"},
    "TESTING": {"TEST_FAILED", "MERGING", "AWAITING_APPROVAL", "PENDING"},
    "MERGING": {"MERGED", "CONFLICT", "FAILED", "NOT_APPLICABLE"},
    "AWAITING_APPROVAL": {"MERGED", "FAILED"},
    "TEST_FAILED": {"PENDING"},
    "CONFLICT": {"PENDING"},
    "FAILED": {"PENDING"},
}
WAY_TO = {
    "PENDING": [],
    "TESTING": ["TESTING"],
    "MERGING": ["MERGING"],
    "AWAITING_APPROVAL": ["TESTING", "AWAITING_APPROVAL"],
    "TEST_FAILED": ["TESTING", "TEST_FAILED"],
    "CONFLICT": ["MERGING", "CONFLICT"],
    "FAILED": ["MERGING", "FAILED"],
}


@pytest.fixture
def steward(register, schemas):
    return register("steward", "Steward", triggers=["task_completed", "tests_passed"])


def test_work_is_reviewed_then_merged_and_only_then_done(owner, steward, worker, other, refuses):
    plan(owner, a={"type": "merged"}, b={"blocked_by": ["a"]})
    assert listed(owner, "items", filter={"mergeStatuses": ["PENDING"]}) == ["a"]
    move(worker, "a", "START")
    with refuses("REVIEW_REQUIRED"):
        merge(steward, "a", "MERGING")
    move(worker, "a", "SUBMIT")
    with refuses("NOTES_MISSING"):
        merge(steward, "a", "MERGING")
    assert (messages(steward, "steward"), listed(other, "ready", filter=REVIEWS)) == ([], ["a"])

    other.claim_item("a")
    other.write_note("a", "Sound", key="verdict")
    other.write_note("a", "Still sound", key="verdict")
    assert messages(steward, "steward") == [("task_completed", "a")]
    with refuses("NOT_MERGED"):
        other.advance("a", "COMPLETE")
    merge(other, "a", "MERGING")
    with refuses("FORBIDDEN"):
        merge(other, "a", "MERGED")

    assert merge(steward, "a", "MERGED") == "TERMINAL"
    assert all(orchestration(owner, "a", "startedAt completedAt mergedAt").values())
    assert (listed(owner, "ready"), owner.claims_of("other")) == (["b"], [])
    assert verified(owner).records["orchestration"] == 1


def test_a_submitted_branch_cannot_be_swapped_for_another(owner, steward, worker, other, refuses):
    plan(owner, a={"type": "merged"})
    move(worker, "a", "START")
    orchestrate(worker, "a", branch="reviewed")
    move(worker, "a", "SUBMIT")
    owner.write_note("a", "Sound", key="verdict")
    other.claim_item("a")

    for patch in ({"branch": "unseen"}, {"branch": None}, {"worktree": "unseen"}):
        with refuses("FORBIDDEN", saying="under review"):
            orchestrate(other, "a", **patch)
    orchestrate(other, "a", branch="reviewed", mergeStatus="TESTING")
    orchestrate(steward, "a", branch="rebased")

    assert orchestration(owner, "a", "branch") == {"branch": "rebased"}


def test_reviewed_work_leaves_the_reviewers_queue(owner, steward, worker, other):
    plan(owner, a={"type": "merged"})
    move(worker, "a", "START", "SUBMIT")
    other.write_note("a", "Sound", key="verdict")
    assert listed(other, "ready", filter=REVIEWS) == []
    assert ask(other, "claimNext", filter=REVIEWS) is None
    assert listed(steward, "items", filter=REVIEWS | {"mergeStatuses": ["PENDING"]}) == ["a"]


def test_the_status_follows_its_table(owner, schemas):
    for old, allowed in STEPS.items():
        plan(owner, old)
        merge(owner, old, "PENDING", *WAY_TO[old])
        for new in {*STEPS, "MERGED", "NOT_APPLICABLE"} - allowed - {old}:
            with refused("INVALID_TRANSITION"):
                merge(owner, old, new)
        for new in sorted(allowed):
            plan(owner, f"{old}-{new}")
            role = merge(owner, f"{old}-{new}", "PENDING", *WAY_TO[old], new)
            assert (role == "TERMINAL") == (new in ("MERGED", "NOT_APPLICABLE"))
        assert orchestration(owner, old, "mergeStatus") == {"mergeStatus": old}


def test_only_a_maintainer_clears_the_status(owner, steward, register, refuses):
    owner.configure(SCHEMAS + "  landed: {merge: required}\n")
    plan(owner, a={"traits": ["landed"]})
    agent, docs = register("w"), register("docs", "Steward", focus="DOCS")
    assign(owner, "a", "w")
    for client in (agent, steward):
        with refuses("FORBIDDEN"):
            merge(client, "a", None)
    with refuses("FORBIDDEN"):
        merge(docs, "a", "NOT_APPLICABLE")
    with refuses("NOT_MERGED"):
        ask(agent, "finishTree", rootId="a")
    merge(owner, "a", None)
    move(agent, "a", "COMPLETE")
    assert roles(owner, "a") == ["TERMINAL"]


def test_a_new_rule_binds_the_items_that_were_there_and_their_cascades(owner, refuses):
    plan(owner, "top", child={"parent_id": "top", "type": "plain"})
    owner.configure("work_item_schemas: {default: {merge: required}, plain: {}}")
    move(owner, "child", "COMPLETE")
    assert orchestration(owner, "top", "mergeStatus") == {"mergeStatus": "PENDING"}
    with refuses("NOT_MERGED"):
        move(owner, "top", "COMPLETE")


def test_of_two_stewards_one_gets_the_merge(owner, steward, refuses):
    plan(owner, a={"type": "merged"})
    patch = {"itemId": "a", "patch": {"mergeStatus": "TESTING"}, "ifMergeStatus": "PENDING"}
    ask(steward, "updateOrchestration", **patch)
    with refuses("CONFLICT"):
        ask(owner, "updateOrchestration", **patch)


def test_work_that_comes_back_needs_a_new_merge(owner, steward, worker, other, refuses):
    plan(owner, a={"type": "merged"})
    for round_ in range(2):
        worker.claim_item("a")
        move(worker, "a", "SUBMIT")
        other.write_note("a", f"Round {round_}", key="verdict")
        merge(steward, "a", "MERGING")
        orchestrate(steward, "a", mergeStatus="CONFLICT", mergeFailureReason="cart.py")
        move(steward, "a", "RETURN")
        assert orchestration(owner, "a", "mergeStatus mergeFailureReason completedAt") == {
            "mergeStatus": "PENDING",
            "mergeFailureReason": "cart.py",
            "completedAt": None,
        }
    assert messages(steward, "steward") == [("task_completed", "a")] * 2


def test_an_approval_can_be_what_meets_the_review(owner, steward, worker, other):
    rule = "{key: verdict, role: review, required: true, approval: true}"
    owner.configure(f"work_item_schemas: {{default: {{notes: [{rule}]}}}}")
    plan(owner, "a")
    move(worker, "a", "START", "SUBMIT")
    note = other.write_note("a", "Sound", key="verdict")
    assert messages(steward, "steward") == []
    review(owner, note, "APPROVE")
    assert messages(steward, "steward") == [("task_completed", "a")]


def test_each_passing_run_tells_the_steward(owner, steward, worker, other, refuses):
    plan(owner, "a")
    worker.claim_item("a")
    passing = {"passed": True, "totalTests": 3, "completedAt": "2026-01-01T00:00:00Z"}
    failing = {"passed": False, "errorMessage": "Red", "completedAt": "2025-12-31T00:00:00Z"}
    for result in (failing, passing, passing):
        ask(worker, "recordTestResult", itemId="a", result=result)
    assert orchestration(owner, "a", "testRunCount lastTestResult { totalTests errorMessage }") == {
        "testRunCount": 3,
        "lastTestResult": {"totalTests": 3, "errorMessage": None},
    }
    assert messages(steward, "steward") == [("tests_passed", "a")] * 2
    with refuses("FORBIDDEN"):
        ask(other, "recordTestResult", itemId="a", result=passing)
    with refuses("INVALID"):
        ask(worker, "recordTestResult", itemId="a", result={"passed": True, "durationMs": -1})
    assert verified(owner).records["orchestration"] == 1


def test_an_event_kind_is_a_trigger_and_a_firing_fires_nothing(owner, register, stranger):
    docs = register("docs", "Steward", focus="DOCS", triggers=["item.created", "message.sent"])
    plan(owner, "a", "b")
    stranger.create_item("Unproven")
    assert messages(docs, "docs") == [("item.created", "a"), ("item.created", "b")]


@pytest.fixture
def reviewed(owner, steward, worker, other):
    plan(owner, a={"type": "merged"})
    move(worker, "a", "START", "SUBMIT")
    other.write_note("a", "Fine", key="verdict")


def record_run(client, passed):
    ask(client, "recordTestResult", itemId="a", result={"passed": passed})


def test_nothing_is_merged_after_a_failed_last_run(reviewed, steward, refuses):
    record_run(steward, passed=False)
    for status in ("MERGING", "NOT_APPLICABLE"):
        with refuses("TESTS_FAILED"):
            merge(steward, "a", status)

    record_run(steward, passed=True)
    merge(steward, "a", "MERGING")
    record_run(steward, passed=False)
    with refuses("TESTS_FAILED"):
        merge(steward, "a", "MERGED")

    record_run(steward, passed=True)
    assert merge(steward, "a", "MERGED") == "TERMINAL"


@pytest.mark.parametrize("status", ["TESTING", "MERGING"])
def test_of_two_stewards_at_once_one_wins(reviewed, steward, register, status):
    rival = register("rival", "Steward")

    outcomes = at_once(partial(merge, each, "a", status) for each in (steward, rival))

    assert [refusal.code for refusal in refusals(outcomes)] == ["CONFLICT"]


def test_a_merge_is_ended_by_the_steward_who_began_it_or_by_a_maintainer(
    reviewed, steward, register, maintainer, refuses
):
    rival = register("rival", "Steward")
    merge(steward, "a", "MERGING", "MERGING")

    for status in ("MERGED", "FAILED"):
        with refuses("CONFLICT", saying="steward has already set a to MERGING"):
            merge(rival, "a", status)

    merge(maintainer, "a", "FAILED")
    assert merge(rival, "a", "PENDING", "MERGING", "MERGED") == "TERMINAL"


@pytest.mark.parametrize("name", ["steward", "maintainer"])
def test_nobody_merges_their_own_work(owner, steward, maintainer, other, refuses, name):
    author = {"steward": steward, "maintainer": maintainer}[name]
    plan(owner, a={"type": "merged"})
    move(author, "a", "START", "SUBMIT")
    other.write_note("a", "Fine", key="verdict")

    for status in ("MERGING", "NOT_APPLICABLE"):
        with refuses("FORBIDDEN", saying="can't merge it"):
            merge(author, "a", status)

    assert merge(owner, "a", "MERGING", "MERGED") == "TERMINAL"


def test_clearing_the_status_is_no_way_to_finish_ones_own_or_failing_work(
    owner, maintainer, schemas, refuses
):
    plan(owner, a={"type": "merged"})
    move(maintainer, "a", "START")
    ask(maintainer, "recordTestResult", itemId="a", result={"passed": False})

    with refuses("FORBIDDEN", "TESTS_FAILED"):
        orchestrate(maintainer, "a", mergeStatus=None)
    with refuses("TESTS_FAILED"):
        orchestrate(owner, "a", mergeStatus=None)


def test_a_pass_that_is_older_than_a_failure_or_has_failures_is_refused(owner, refuses):
    plan(owner, "a")
    ask(owner, "recordTestResult", itemId="a", result={"passed": False})

    with refuses("CONFLICT", saying="later run"):
        older = {"passed": True, "completedAt": "2020-01-01T00:00:00Z"}
        ask(owner, "recordTestResult", itemId="a", result=older)
    with refuses("INVALID", saying="failedTests"):
        ask(owner, "recordTestResult", itemId="a", result={"passed": True, "failedTests": 4})


def test_a_second_steward_does_not_merge_what_the_first_is_testing(
    owner, steward, register, refuses
):
    plan(owner, "a")
    merge(steward, "a", "PENDING", "TESTING")
    second = register("second", "Steward")

    with refuses("CONFLICT", saying="already set"):
        merge(second, "a", "MERGING")
