"""The limits on attempts and on spending hold, whatever an agent or a restart does."""

from datetime import UTC, datetime, timedelta

import pytest
from support.shop import sha

from workseal.client import Key, Spending


def test_only_a_persons_answer_resume_or_reopen_grants_more_attempts(run, owner, refuses):
    run.add("cart")
    grants = (
        lambda: (run.host.stop_attempts("cart", "Out."), owner.answer("cart", "Try a list.")),
        lambda: (run.host.stop_attempts("cart", "Out."), owner.advance("cart", "RESUME")),
        lambda: (owner.advance("cart", "CANCEL"), owner.advance("cart", "REOPEN")),
    )

    for grant in grants:
        assert [run.fail("cart", attempts=2).number for _ in range(2)] == [1, 2]
        with refuses("ATTEMPTS_EXHAUSTED", ids=["cart"]):
            run.start("cart", attempts=2)
        grant()

    assert run.start("cart", attempts=1).number == 1


def test_nothing_else_resets_the_count(run, owner, maintainer, connect, replica, refuses):
    run.add("cart")
    run.fail("cart")
    key = Key.generate()
    maintainer.enroll_actor(key.did, "made-up", kind="PERSON", access="WORK")

    run.bob.claim_item("cart")
    run.bob.release_claim("cart")
    for mover in (run.ada, run.host, maintainer, connect(key=key)):
        mover.advance("cart", "BLOCK")
        mover.advance("cart", "RESUME")
    maintainer.advance("cart", "CANCEL")
    maintainer.advance("cart", "REOPEN")
    owner.delete_item("cart")
    owner.undelete_item("cart")

    another_process = connect(replica.url, key=run.host_key)
    for host in (run.host, run.second_host, another_process):
        with refuses("ATTEMPTS_EXHAUSTED"):
            run.start("cart", "bob", by=host, attempts=1)


def test_a_withdrawn_grant_or_excuse_no_longer_counts(run, owner, enrol, refuses):
    run.add("cart", "till")
    person = enrol("pat", kind="PERSON", access="MAINTAIN")
    run.fail("cart")
    run.host.stop_attempts("cart", "Out.")
    person.answer("cart", "Go on.")
    run.second_host.excuse_attempt(run.fail("till").id, "The target is red.")

    for name in ("pat", "second-host"):
        owner.revoke_actor(name, reason="Leaked.", compromised_since=0)

    for item_id in ("cart", "till"):
        with refuses("ATTEMPTS_EXHAUSTED"):
            run.start(item_id, attempts=1)
    run.verified_export()


def test_what_is_not_the_agents_doing_spends_no_attempt(run):
    run.add("cart")
    for outcome in ("RATE_LIMITED", "OVER_BUDGET", "UNUSABLE", "STOPPED"):
        assert not run.fail("cart", outcome, attempts=1).is_counted
    failed = run.fail("cart", attempts=1, cost_usd=1.5)

    excused = run.host.excuse_attempt(failed.id, "The target is red.")

    assert (failed.is_counted, excused.is_counted) == (True, False)
    assert run.host.excuse_attempt(failed.id, "Again.") == excused
    assert run.start("cart", attempts=1).number == 1
    assert run.host.spending().cost_usd == 1.5


def test_workers_and_reviewers_count_apart(run, refuses):
    run.add("cart")
    work = run.start("cart", attempts=1)
    run.ada.submit("cart", sha("cart"))
    run.host.end_attempt(work.id, "SUBMITTED")

    review = run.start("cart", "bob", "REVIEWER", commit=sha("cart"), attempts=1)
    run.host.end_attempt(review.id, "NO_RESULT")

    with refuses("ATTEMPTS_EXHAUSTED", saying="reviewer"):
        run.start("cart", "eve", "REVIEWER", commit=sha("cart"), attempts=1)


def test_the_budget_counts_open_attempts_and_forgets_those_of_yesterday(run, owner, refuses):
    run.add("cart", "till", "shelf")
    assert owner.spending() == Spending(0, 0, 0, 0, 0)
    old = run.fail("cart", cost_usd=0.7, input_tokens=2**31, output_tokens=10)
    run.fail("cart", input_tokens=2**31)
    run.host.update_attempt(run.start("till").id, cost_usd=0.1)

    assert owner.spending() == Spending(pytest.approx(0.8), 2**32, 10, 3, 1)
    with refuses("BUDGET_SPENT", saying="cost $0.80"):
        run.start("shelf", "bob", budget_usd=0.8)
    with refuses("BUDGET_SPENT", saying="tokens"):
        run.start("shelf", "bob", budget_usd=5, budget_tokens=2**32 + 10)

    run.age(old, 24 * 3_600 + 1)

    assert owner.spending().attempts == 2
    assert owner.spending(datetime.now(UTC) - timedelta(days=2)).attempts == 3
    assert run.start("shelf", "bob", budget_usd=0.8, budget_tokens=2**32 + 10).is_held


def test_deleting_and_withdrawing_give_no_money_back(run, owner, refuses):
    run.add("cart", "till")
    attempt = run.start("cart")

    owner.delete_item("cart")
    assert not run.host.update_attempt(attempt.id, cost_usd=1.0).is_held
    run.host.end_attempt(attempt.id, "STOPPED", cost_usd=3.0)
    for name in ("ada", "host"):
        owner.revoke_actor(name, reason="Leaked.", compromised_since=0)

    with refuses("BUDGET_SPENT"):
        run.start("till", "bob", by=run.second_host, budget_usd=3)
    assert owner.spending().cost_usd == 3.0
    assert owner.attempts(count_withheld=True).withheld_count == 1
    run.verified_export()
