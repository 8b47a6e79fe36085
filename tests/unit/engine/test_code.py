"""The commands that submit, check, review and land a commit."""

import pytest
from support.seeded import CODE_KINDS, Seeded
from support.shop import CONFIG, sha

from workseal.engine.code.checking import RecordChecks, ReportCheck
from workseal.engine.code.envelopes import Reported
from workseal.engine.code.landing import (
    AbandonLanding,
    BeginLanding,
    EndorseCommit,
    FinishLanding,
    Merge,
    ReturnSubmission,
)
from workseal.engine.code.reviewing import ReviewItem
from workseal.engine.code.submitting import SubmitItem, WaiveCode
from workseal.engine.trust.actors import EnrollActor
from workseal.engine.work.claims import ClaimItem
from workseal.engine.work.deletion import DeleteItems, UndeleteItem
from workseal.engine.work.moves import AdvanceItem
from workseal.evidence.junit import Report
from workseal.evidence.statements import CheckResult
from workseal.identity.envelopes import signed_envelope
from workseal.records.kinds import LANDINGS, ORCHESTRATIONS, SUBMISSIONS
from workseal.refusals import Refusal, require
from workseal.rules.code.decisions import ReviewVerdict
from workseal.rules.code.landings import PATIENCE
from workseal.rules.code.submissions import Inspection, ReturnReason
from workseal.rules.config.reader import read_config
from workseal.rules.trust.actors import Access, ActorKind
from workseal.rules.work.roles import Trigger

BASE, TIP = sha("base"), sha("tip")
DIGESTS = {name: check.digest for name, check in read_config(CONFIG).code.checks.items()}


@pytest.fixture
def shop():
    """`ann` has submitted `a`. The hosts are `ci` and `spare`."""
    seeded = Seeded(CONFIG)
    for name in ("ci", "spare"):
        seeded.run(EnrollActor(f"did:{name}", name, kind=ActorKind.HOST, granted=Access.WORK))
    seeded.add("a", "b")
    submit(seeded, "a")
    return seeded


def submit(shop, item_id, commit=None, by="ann"):
    shop.run(ClaimItem(item_id), by)
    shop.run(SubmitItem(item_id, commit or sha(item_id)), by)


def reported(commit, name="tests", **changes):
    fields = {"definition": DIGESTS[name], "passed": True, "total": 1} | changes
    result = CheckResult(name=name, commit=commit, **fields)
    return Reported(signed_envelope(result, None), result)


def checking(item_id, *reports, **found):
    reports = reports or [reported(sha(item_id))]
    inspection = Inspection(BASE, sha("tree"), ["cart.py"], 1, **found)
    return RecordChecks(item_id, sha(item_id), inspection=inspection, reports=reports)


def approval(item_id):
    return ReviewItem(item_id, ReviewVerdict.APPROVE, "Sound", sha(item_id))


def prepare(shop, item_id, **found):
    shop.run(checking(item_id, **found), "ci")
    shop.run(approval(item_id), "bob")


def submission(shop, item_id):
    own = [each for each in shop.state.table(SUBMISSIONS).peek_all() if each.item_id == item_id]
    return max(own, key=lambda each: each.attribution.seq)


def landing(shop, item_id, *reports):
    merges = [Merge(submission(shop, item_id).id, TIP)]
    return BeginLanding(BASE, merges, [], reports=reports or [reported(TIP)])


def lacks(shop, item_id):
    return shop.refused(AdvanceItem(item_id, Trigger.COMPLETE))


def test_each_step_removes_one_obstacle_and_moves_the_merge_status(shop):
    def stage():
        return lacks(shop, "a"), shop.state.table(ORCHESTRATIONS)["a"].merge_status

    assert stage() == (["CHECKS_MISSING", "APPROVAL_MISSING", "NOT_LANDED"], "TESTING")
    shop.run(checking("a"), "ci")
    assert stage() == (["APPROVAL_MISSING", "NOT_LANDED"], "AWAITING_APPROVAL")
    shop.run(approval("a"), "bob")
    landing_id = shop.run(landing(shop, "a"), "ci")
    assert stage() == (["NOT_LANDED"], "MERGING")

    shop.run(FinishLanding(landing_id), "ci")

    assert (shop.item("a").is_done, shop.item("a").workers) == (True, ("did:ann",))
    assert shop.state.table(ORCHESTRATIONS)["a"].merge_status == "MERGED"


def test_a_refused_submission_pins_nothing(shop):
    shop.run(ClaimItem("b"), "ann")

    assert shop.refused(SubmitItem("b"), "ann") == ["COMMIT_REQUIRED"]
    assert shop.refused(SubmitItem("b", sha("b")), "bob") == ["NOT_HOLDER"]


def test_a_failure_returns_the_item_even_from_a_reviewer_who_holds_it(shop):
    shop.run(ClaimItem("a"), "bob")

    shop.run(checking("a", reported(sha("a"), passed=False)), "ci")

    assert (shop.item("a").role, shop.item("a").claim) == ("WORK", None)
    assert submission(shop, "a").return_reason == "CHECKS_FAILED"
    assert "CHECKS_FAILED" in lacks(shop, "a")


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("STALE_COMMIT", reported(sha("another"))),
        ("CONFLICT", reported(sha("a"), definition="0" * 64)),
        ("INVALID", reported(sha("a"), failed=1)),
        ("INVALID", reported(sha("a"), exit_status=1)),
        ("INVALID", reported(sha("a"), skipped=1)),
    ],
)
def test_a_result_must_fit_the_commit_the_definition_and_its_own_counts(shop, code, report):
    assert shop.refused(checking("a", report), "ci") == [code]


@pytest.mark.parametrize(
    ("report", "role"),
    [(Report(passed=("t",)), "REVIEW"), (Report(failed=("t",)), "WORK"), (None, "WORK")],
)
def test_outside_cis_report_outweighs_its_word(shop, report, role):
    shop.run(ReportCheck("a", sha("a"), "tests", passed=True, report=report), "ci")

    assert shop.item("a").role == role


def test_a_check_needs_a_host_that_an_owner_enrolled(shop):
    shop.run(EnrollActor("did:own", "own", kind=ActorKind.HOST, granted=Access.WORK), "max")

    for actor in ("ann", "bob", "max", "operator", "own"):
        assert set(shop.refused(checking("a"), actor)) == {"FORBIDDEN"}


def test_whoever_wrote_a_commit_that_it_includes_cannot_judge_it(shop):
    submit(shop, "b", by="bob")
    shop.run(checking("b", includes=[sha("a")]), "ci")

    assert shop.refused(approval("b"), "ann") == ["FORBIDDEN"]
    assert shop.run(approval("b"), "max")


def test_a_review_is_of_anothers_work_at_the_commit_in_review(shop):
    def review(commit):
        return ReviewItem("a", ReviewVerdict.APPROVE, "Sound", commit)

    assert shop.refused(approval("a"), "ann") == ["FORBIDDEN"]
    assert shop.refused(review(None), "bob") == ["COMMIT_REQUIRED"]
    assert shop.refused(review(sha("another")), "bob") == ["STALE_COMMIT"]


def test_requesting_changes_voids_what_the_commit_had(shop):
    prepare(shop, "a")

    shop.run(ReviewItem("a", ReviewVerdict.REQUEST_CHANGES, "No", sha("a")), "max")
    submit(shop, "a")

    assert lacks(shop, "a") == ["CHECKS_MISSING", "APPROVAL_MISSING", "NOT_LANDED"]


def test_a_concern_needs_a_person(shop):
    prepare(shop, "a", concerns=["It deletes a test."])
    assert shop.refused(landing(shop, "a"), "ci") == ["PERSON_REQUIRED"]

    shop.run(approval("a"))

    assert shop.run(landing(shop, "a"), "ci")


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("CHECKS_FAILED", reported(TIP, passed=False)),
        ("CHECKS_MISSING", reported(TIP, "lint")),
        ("STALE_COMMIT", reported(sha("a"))),
    ],
)
def test_the_tip_must_pass_what_its_submissions_need(shop, code, report):
    prepare(shop, "a")

    assert shop.refused(landing(shop, "a", report), "ci") == [code]


def test_a_landing_is_left_to_its_host_for_ten_minutes(shop):
    prepare(shop, "a")
    landing_id = shop.run(landing(shop, "a"), "ci")
    shop.wait(PATIENCE.total_seconds() - 1)
    assert shop.refused(landing(shop, "a"), "spare") == ["CONFLICT"]
    assert shop.refused(AbandonLanding(landing_id), "spare") == ["CONFLICT"]

    shop.wait(1)
    shop.run(AbandonLanding(landing_id), "spare")

    assert shop.state.table(LANDINGS)[landing_id].state == "ABANDONED"
    assert submission(shop, "a").state == "OPEN"


def test_an_abandoned_landing_can_be_finished_once_and_then_stays_so(shop):
    prepare(shop, "a")
    landing_id = shop.run(landing(shop, "a"), "ci")
    shop.run(AbandonLanding(landing_id), "ci")

    shop.run(FinishLanding(landing_id), "spare")
    finished = shop.records()
    shop.run(FinishLanding(landing_id), "ci")

    assert shop.item("a").is_done
    assert shop.records() == finished
    assert shop.refused(AbandonLanding(landing_id), "ci") == ["CONFLICT"]


def test_a_lander_returns_only_the_open_submission(shop):
    conflict = ReturnSubmission(submission(shop, "a").id, ReturnReason.CONFLICT, files=["cart.py"])

    shop.run(conflict, "ci")

    assert (shop.item("a").role, submission(shop, "a").conflict_files) == ("WORK", ("cart.py",))
    submit(shop, "a")
    assert shop.refused(conflict, "ci") == ["STALE_COMMIT"]


def test_a_waiver_lasts_until_its_item_is_reopened(shop):
    assert shop.refused(WaiveCode("a", "It has one"), "max") == ["CONFLICT"]
    shop.run(WaiveCode("b", "Only words"), "max")

    shop.move("b", "COMPLETE", "REOPEN")

    assert lacks(shop, "b") == ["COMMIT_REQUIRED", "NOT_LANDED"]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (SubmitItem("a", sha("a")[:12]), "INVALID"),
        (SubmitItem("a", sha("a").upper()), "INVALID"),
        (RecordChecks("a", sha("a")), "INVALID"),
        (checking("a", includes=["HEAD"]), "INVALID"),
        (checking("a", diff="x" * 64_001), "TOO_LARGE"),
        (checking("a", concerns=["x"] * 51), "TOO_LARGE"),
        (ReviewItem("a", ReviewVerdict.APPROVE, " ", sha("a")), "INVALID"),
        (ReturnSubmission("s-1", ReturnReason.CHECKS_FAILED), "INVALID"),
        (ReturnSubmission("s-1", ReturnReason.CONFLICT, files=["é" * 2_049]), "TOO_LARGE"),
        (BeginLanding(BASE, [], []), "INVALID"),
        (BeginLanding(BASE, [Merge("s-1", TIP), Merge("s-1", BASE)], []), "INVALID"),
        (EndorseCommit("main", "Mine"), "INVALID"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_read(command, code):
    with pytest.raises(Refusal) as caught:
        require(*command.check())

    assert [obstacle.code for obstacle in caught.value.obstacles] == [code]


@pytest.mark.parametrize("kind", CODE_KINDS, ids=lambda kind: kind.name)
def test_each_record_is_the_fold_of_its_events(shop, kind):
    shop.move("a", "RETURN")
    submit(shop, "a", by="operator")
    prepare(shop, "a")
    shop.run(FinishLanding(shop.run(landing(shop, "a"), "ci")), "ci")
    shop.run(WaiveCode("b", "Only words"))
    shop.move("b", "COMPLETE", "REOPEN")
    shop.run(EndorseCommit(sha("by hand"), "A typo"))
    shop.run(DeleteItems(["a"]))
    shop.run(UndeleteItem("a"))

    by_key = kind.events_by_key(shop.events())
    folded = {
        key: kind.fold(events, lambda e: e.attribution.actor_id) for key, events in by_key.items()
    }

    assert folded
    assert folded == {kind.key_of(each): each for each in shop.state.table(kind).peek_all()}
