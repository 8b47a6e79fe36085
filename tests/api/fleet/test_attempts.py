"""An attempt claims an item for an agent, is kept alive by its runner, and ends with an outcome."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from support.fields import ask
from support.shop import sha

from workseal.client import Key, Refused


def test_an_item_is_worked_reviewed_and_landed_in_two_attempts(run, owner):
    run.add("cart")

    work = run.start("cart", provider="codex", model="small")

    assert (work.number, work.agent_name, work.runner_id) == (1, "ada", run.host_key.did)
    assert (work.branch, work.is_held, work.outcome) == ("agent/ada/cart-cart", True, None)
    assert work.expires_at - work.started_at == timedelta(seconds=300)
    assert owner.item("cart").role == "WORK"

    run.host.update_attempt(work.id, briefing="# Do it", model="large", input_tokens=3 * 2**31)
    run.ada.submit("cart", sha("cart"))
    assert not run.host.update_attempt(work.id, input_tokens=5, cost_usd=0.5).is_held
    ended = run.host.end_attempt(work.id, "SUBMITTED", detail="Done.", output_tokens=7)

    assert (ended.input_tokens, ended.output_tokens, ended.cost_usd) == (3 * 2**31, 7, 0.5)
    assert (ended.provider, ended.model, ended.detail) == ("codex", "large", "Done.")
    assert owner.attempt(work.id) == ended
    assert owner.attempt_briefing(work.id) == "# Do it"

    run.check("cart")
    review = run.start("cart", "bob", "REVIEWER", commit=sha("cart"))
    assert (review.number, review.commit, review.branch) == (1, sha("cart"), None)
    assert review.is_held
    run.approve("cart", by=run.bob)
    assert not run.host.end_attempt(review.id, "APPROVED").is_counted
    run.land("cart")

    assert owner.item("cart").outcome == "DONE"
    assert [(a.id, a.branch) for a in owner.attempts("cart")] == [
        (review.id, None),
        (work.id, "agent/ada/cart-cart"),
    ]
    run.verified_export()


def test_an_item_that_needs_no_commit_completes_without_a_merge(run):
    run.add("tidy", type="chore")
    run.start("tidy")

    assert run.ada.advance("tidy", "COMPLETE").item.outcome == "DONE"


def test_an_item_that_owes_queue_notes_is_claimed_and_stays_in_the_queue(run, owner):
    owner.configure(
        "work_item_schemas: {planned: {notes: [{key: plan, role: queue, required: true}]}}"
    )
    run.add("cart", type="planned")

    assert run.start("cart").is_held
    assert owner.item("cart").role == "QUEUE"


def test_an_attempt_meets_the_gates_of_its_agents_own_claim(run, refuses):
    run.add("cart", "till", "shelf")
    run.start("shelf", "eve")
    commit = run.submit("cart", by=run.ada)

    with refuses("AT_CAPACITY"):
        run.start("till", "eve")
    with refuses("INVALID_TRANSITION", saying="only a reviewer"):
        run.start("cart", "bob")
    with refuses("INVALID_TRANSITION", saying="only work in REVIEW"):
        run.start("till", "bob", "REVIEWER")
    with refuses("STALE_COMMIT"):
        run.start("cart", "bob", "REVIEWER", commit=sha("other"))
    with refuses("FORBIDDEN", saying="worked on cart"):
        run.start("cart", "ada", "REVIEWER", commit=commit)
    with refuses("NOT_FOUND", saying="no agent author"):
        run.start("till", "author")


def test_bad_input_is_refused_by_name(run, refuses):
    run.add("cart", "till")
    attempt = run.start("cart")

    with refuses("INVALID", "INVALID", "INVALID", "INVALID", saying="attempts must be"):
        run.start("till", "bob", attempts=0, budget_usd=-1, commit=sha("x"), ttl_seconds=0)
    with refuses("INVALID", "TOO_LARGE", saying="64 KiB"):
        run.host.update_attempt(attempt.id, cost_usd=-0.1, briefing="é" * 33_000)
    with refuses("TOO_LARGE", saying="detail"):
        run.host.end_attempt(attempt.id, "FAILED", detail="x" * 4_001)
    with refuses("NOT_FOUND"):
        run.host.end_attempt("a-1", "FAILED")


def test_of_two_hosts_that_race_for_an_item_one_gets_it(run, owner, connect, replica):
    key = Key.generate()
    owner.enroll_actor(key.did, "far-host", kind="HOST", access="MAINTAIN")
    hosts = {"ada": run.host, "bob": connect(replica.url, key=key)}

    def begin(item_id, agent):
        try:
            return run.start(item_id, agent, by=hosts[agent])
        except Refused as refusal:
            return refusal.code

    for item_id in ("a", "b", "c"):
        run.add(item_id)
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(begin, [item_id] * 2, hosts))
        [won] = owner.attempts(item_id)
        assert [each for each in results if each != won] == ["CONFLICT"]
        hosts[won.agent_name].end_attempt(won.id, "FAILED")


def test_only_a_host_that_an_owner_enrolled_reports_on_attempts(
    run, owner, maintainer, connect, delegate, refuses
):
    run.add("cart", "till")
    attempt = run.fail("cart")
    made_up = Key.generate()
    maintainer.enroll_actor(made_up.did, "made-up", kind="HOST", access="WORK")
    errand = delegate(run.host, "errand", access="MAINTAIN")

    for caller in (run.ada, maintainer, owner, connect(key=made_up), errand):
        for forge in (
            lambda c: run.start("till", by=c),
            lambda c: c.update_attempt(attempt.id),
            lambda c: c.end_attempt(attempt.id, "STOPPED"),
            lambda c: c.excuse_attempt(attempt.id, "Not my fault."),
            lambda c: c.stop_attempts("till", "Enough."),
            lambda c: c.report_runner([], person_reviews=True),
        ):
            with refuses("FORBIDDEN"):
                forge(caller)


def test_a_live_attempt_is_its_own_runners_alone(run, refuses):
    run.add("cart")
    attempt, other = run.start("cart"), run.second_host

    with refuses("FORBIDDEN"):
        other.update_attempt(attempt.id)
    with refuses("FORBIDDEN"):
        other.end_attempt(attempt.id, "LOST")
    with refuses("FORBIDDEN"):
        other.excuse_attempt(attempt.id, "The target is red.")
    with refuses("CONFLICT", ids=["cart", attempt.id]):
        other.stop_attempts("cart", "Enough.")
    with refuses("CONFLICT", ids=["cart", attempt.id]):
        run.start("cart", "bob", by=other)


def test_an_expired_attempt_is_lost_and_its_runner_can_still_add_what_it_cost(run, owner, refuses):
    run.add("cart")
    first = run.start("cart")
    run.age(first, 301)

    second = run.start("cart", "bob", by=run.second_host)

    lost = owner.attempt(first.id)
    assert (lost.outcome, lost.ended_at, second.number) == ("LOST", lost.expires_at, 2)
    with refuses("CONFLICT", saying="has ended"):
        run.host.update_attempt(first.id)
    late = run.host.end_attempt(first.id, "SUBMITTED", cost_usd=2.0)
    assert (late.outcome, late.cost_usd) == ("LOST", 2.0)
    assert owner.attempt(second.id).is_held


def test_a_withdrawn_attempt_is_withheld_and_keeps_no_runner_from_its_item(run, owner, refuses):
    run.add("cart")
    forged = run.start("cart", by=run.second_host, ttl_seconds=86_400)

    owner.revoke_actor("second-host", reason="Leaked.", compromised_since=0)

    with refuses("WITHHELD"):
        run.host.excuse_attempt(forged.id, "Forged.")
    honest = run.start("cart", "bob")
    assert list(owner.attempts("cart")) == [honest]
    assert owner.attempt(forged.id, trust="ANY").outcome == "LOST"
    run.verified_export()


def test_a_withdrawal_takes_the_text_of_later_reports_and_leaves_their_numbers(run, owner):
    run.add("cart")
    attempt, since = run.start("cart", model="small"), owner.workspace().seq + 1
    run.host.end_attempt(attempt.id, "FAILED", detail="Planted.", model="planted", cost_usd=1.0)

    owner.revoke_actor("host", reason="Leaked.", compromised_since=since)

    left = owner.attempt(attempt.id)
    assert (left.outcome, left.cost_usd, left.model, left.detail) == ("FAILED", 1.0, None, None)
    assert "Planted" not in owner.briefing("cart").text
    run.verified_export()


def test_ending_frees_the_item_and_can_be_repeated_but_not_changed(run, owner, refuses):
    run.add("cart")
    ended = run.fail("cart", "TIMED_OUT")

    assert [item.id for item in owner.ready()] == ["cart"]
    again = run.start("cart")
    assert run.host.end_attempt(ended.id, "TIMED_OUT") == ended
    assert owner.attempt(again.id).is_held
    with refuses("CONFLICT", saying="as TIMED_OUT"):
        run.host.end_attempt(ended.id, "STOPPED")


def test_a_heartbeat_takes_back_a_lapsed_claim_but_not_one_that_was_ended(run, owner, delegate):
    run.add("cart")
    attempt = run.start("cart")
    run.age(attempt, 301)
    assert not owner.attempt(attempt.id).is_held

    assert run.host.update_attempt(attempt.id).is_held

    owner.release_claim("cart")
    assert not run.host.update_attempt(attempt.id).is_held
    run.bob.claim_item("cart")
    assert not run.host.update_attempt(attempt.id).is_held
    run.bob.release_claim("cart")

    delegate(run.ada, "session").claim_item("cart", ttl_seconds=60)
    renewed = run.host.update_attempt(attempt.id, ttl_seconds=3_000)
    assert renewed.is_held
    assert owner.details("cart").claim.expires_at == renewed.expires_at
    run.host.end_attempt(attempt.id, "FAILED")
    assert owner.item("cart").is_ready


def test_attempts_are_listed_newest_first_by_item_state_runner_and_time(run, owner, delegate):
    run.add("cart", "till")
    old, recent = run.fail("cart"), run.fail("cart")
    live = run.start("till", "bob", by=run.second_host)
    run.age(old, 7_200)

    def listed(reader=owner, **wanted):
        page = reader.attempts(**wanted, first=1, count_total=True)
        found = [attempt.id for attempt in page]
        assert page.total_count == len(found)
        return found

    hour_ago = datetime.now(UTC) - timedelta(hours=1)
    assert listed() == [live.id, recent.id, old.id]
    assert listed(item_id="cart") == listed(is_open=False) == [recent.id, old.id]
    assert listed(is_open=True) == listed(runner="second-host") == [live.id]
    assert listed(since=hour_ago) == [live.id, recent.id]
    assert listed(since=hour_ago, item_id="cart") == [recent.id]

    confined = delegate(owner, "confined", scope="till")
    assert listed(confined) == listed(confined, since=hour_ago) == [live.id]
    assert confined.spending().attempts == 1
    with pytest.raises(Refused, match="no attempt"):
        confined.attempt(old.id)


def test_a_briefing_is_shown_only_on_request_and_never_across_a_scope(run, owner, delegate):
    run.add("cart")
    attempt = run.host.update_attempt(run.start("cart").id, briefing="Text of its blockers")

    assert run.ada.attempt_briefing(attempt.id) == "Text of its blockers"
    assert delegate(run.ada, "confined", scope="cart").attempt_briefing(attempt.id) is None
    assert ask(owner, "attempt", "briefing", id=attempt.id) == {"briefing": None}
    assert "blockers" not in str(list(owner.events(item_id="cart", trust="ANY")))


def test_a_redaction_reaches_the_briefings_that_quoted_its_text(run, owner):
    run.add("epic", description="The token is hunter2.\nKeep it safe.")
    run.add("cart", parent_id="epic")
    run.add("till")

    def briefed(item_id):
        attempt = run.start(item_id)
        run.host.update_attempt(attempt.id, briefing=run.ada.briefing(item_id).text, model="m-1")
        return run.host.end_attempt(attempt.id, "FAILED", detail="It printed hunter3.").id

    below, before = briefed("cart"), briefed("till")
    note = owner.write_note("till", "The password is hunter4.")
    after = briefed("till")
    assert "hunter2" in owner.attempt_briefing(below)

    owner.redact_event(owner.events(item_id="epic").nodes[0].seq, reason="A secret.")
    owner.redact_note(note.id, reason="A secret.")

    assert [owner.attempt_briefing(each) for each in (below, after)] == ["[redacted]"] * 2
    assert owner.attempt_briefing(before).startswith("# Briefing for till")
    for event in list(owner.events(kinds=["attempt.updated", "attempt.ended"])):
        owner.redact_event(event.seq, reason="A secret.")
    assert {(each.model, each.detail) for each in owner.attempts()} == {("[redacted]",) * 2}
    assert b"hunter" not in run.verified_export()
