"""`needs` lists what waits for a person, and never healthy work."""

from datetime import UTC, datetime, timedelta

from support.fields import ask
from support.shop import CONFIG, sha

from workseal.client import RunnerProblem

BUDGET = RunnerProblem("BUDGET", "It has spent $20.", "Raise budget_usd.")
PROGRAM = RunnerProblem("PROGRAM", "codex is not logged in.", "Log in.")


def listed(client):
    return [(need.kind, need.item_id) for need in client.needs()]


def conflict(run, item_id, word=None):
    run.prepare(item_id, word)
    run.host.return_submission(run.submission(item_id).id, "CONFLICT", files=["cart.py"])


def test_healthy_work_is_never_listed(run, owner):
    run.add("queued", "working", "retried", "unchecked", "checked", "approved", "failed", "shelved")
    run.add("waiting", blocked_by=["queued"])
    run.fail("retried")
    conflict(run, "retried")
    run.start("working")
    run.submit("unchecked")
    run.submit("checked")
    run.check("checked")
    run.prepare("approved")
    run.submit("failed")
    run.check("failed", passed=False)
    owner.advance("shelved", "BLOCK", summary="After the release.")
    run.host.report_runner([])

    assert listed(owner) == []


def test_needs_come_by_kind_with_their_text_and_command(run, owner, delegate):
    run.add("spent", "clash", "stuck", "asked")
    run.add("grave", traits=["grave"])
    run.host.report_runner([PROGRAM, BUDGET])
    run.fail("clash")
    conflict(run, "clash")
    for item_id in ("clash", "spent"):
        run.host.stop_attempts(item_id, "Three attempts failed.")
    run.submit("grave")
    run.check("grave")
    run.bob.advance("stuck", "BLOCK", summary="No network.")
    run.start("asked")
    run.ada.ask("asked", "Which $(currency)?")

    page = owner.needs(first=2, count_total=True)

    review = f"workseal review grave --approve --commit {sha('grave')} -m 'What you found'"
    assert [(need.kind, need.title, need.text, need.command) for need in page] == [
        ("QUESTION", "Asked", "Which $(currency)?", "workseal answer asked 'Your answer'"),
        ("PAUSED", "Stuck", "No network.", "workseal answer stuck 'Your advice'"),
        ("APPROVAL", "Grave", None, review),
        ("ATTEMPTS", "Spent", "Three attempts failed.", "workseal answer spent 'Your advice'"),
        ("CONFLICT", "Clash", "Three attempts failed.", "workseal answer clash 'Your advice'"),
        ("BUDGET", None, "It has spent $20.\nRaise budget_usd.", "workseal run"),
        ("PROGRAM", None, "codex is not logged in.\nLog in.", "workseal run"),
    ]
    assert page.total_count == len({need.key for need in page}) == 7
    assert listed(delegate(owner, "confined", scope="stuck")) == [("PAUSED", "stuck")]


def test_a_key_lasts_as_long_as_its_need(run, owner):
    run.add("cart")
    keys = []
    for _ in range(2):
        run.ada.claim_item("cart")
        run.ada.ask("cart", "Why?")
        keys += [need.key for need in owner.needs()]
        owner.update_item("cart", priority=len(keys))
        assert [need.key for need in owner.needs()] == keys[-1:]
        owner.answer("cart", "Because.")
        assert listed(owner) == []

    assert len(set(keys)) == 2


def test_a_submission_needs_a_person_only_once_its_checks_have_passed(run, owner):
    run.add("bent", "plain")
    run.add("grave", traits=["grave", "tidy"])
    for item_id in ("bent", "plain", "grave"):
        run.submit(item_id)
    assert listed(owner) == []

    run.check("bent", concerns=["It deletes test_total."])
    run.check("plain")
    run.check("grave")
    assert [(n.item_id, n.text) for n in owner.needs()] == [("bent", "It deletes test_total.")]

    run.check("grave", "lint")
    run.host.report_runner([], person_reviews=True)
    assert [need.item_id for need in owner.needs()] == ["bent", "plain", "grave"]

    for item_id in ("bent", "plain", "grave"):
        run.approve(item_id, by=owner)
    assert listed(owner) == []


def test_a_gate_is_listed_when_it_is_all_that_holds_its_item(run, owner):
    run.add("first", "late", "outside")
    run.add("second", blocked_by=["first"])
    run.add("below", parent_id="first")
    start = owner.add_gate("first", "Agree the scope", keepers=["operator"])
    owner.add_gate("second", "Agree the price", keepers=["operator"])
    owner.add_gate("outside", "CI is green", keepers=["host"], kind="EXTERNAL")
    end = owner.add_gate("late", "Sign it off", keepers=["operator"], before="COMPLETE")
    run.submit("late")

    assert [(n.item_id, n.text, n.command) for n in owner.needs()] == [
        ("first", "Agree the scope", f"workseal gate pass {start.id}")
    ]

    owner.pass_gate(start.id)
    run.check("late")
    run.approve("late")
    assert [need.command for need in owner.needs()] == [f"workseal gate pass {end.id}"]


def test_a_note_is_listed_until_it_is_approved(run, owner):
    design = "{notes: [{key: design, role: work, required: true, approval: true}]}"
    owner.configure(f"{CONFIG}  designed: {design}\n")
    run.add("cart", "dropped", type="designed")
    note = run.ada.write_note("cart", "Use a list.", key="design")
    run.ada.write_note("dropped", "Use a tree.", key="design")
    owner.advance("dropped", "CANCEL")

    [need] = owner.needs()

    assert (need.text, need.command) == ("Use a list.", f"workseal approve {note.id}")
    owner.review_note(note.id, "APPROVE")
    assert listed(owner) == []


def test_a_conflict_is_listed_while_nobody_is_mending_it(run, owner):
    run.add("cart")
    run.add("chore", type="chore")
    conflict(run, "cart")
    [first] = owner.needs()
    assert (first.kind, first.text, first.command) == ("CONFLICT", "cart.py", "workseal claim cart")

    run.author.claim_item("cart")
    assert listed(owner) == []
    conflict(run, "cart", "again")
    assert [need.key != first.key for need in owner.needs()] == [True]
    owner.advance("cart", "CANCEL")

    owner.assign_item("chore", "ada", start=True)
    run.ada.advance("chore", "SUBMIT")
    owner.update_orchestration("chore", merge_status="MERGING")
    owner.update_orchestration("chore", merge_status="CONFLICT", merge_failure_reason="In a.py.")
    [need] = owner.needs()
    assert (need.text, need.command) == ("In a.py.", "workseal advance chore return")


def test_a_runners_report_replaces_its_last(run, owner, refuses):
    now = datetime.now(UTC)
    over = RunnerProblem("LANDING", "The push failed.", "Wait.", now - timedelta(seconds=1))
    red = RunnerProblem("TARGET_RED", "main fails.", "Mend it.", now + timedelta(hours=1))
    run.host.report_runner([BUDGET, over])
    [budget], seq = owner.needs(), owner.workspace().seq

    run.host.report_runner([BUDGET, over])
    assert owner.workspace().seq == seq

    run.host.report_runner([red, BUDGET])
    run.second_host.report_runner([PROGRAM])
    assert owner.needs().nodes[0] == budget
    assert listed(owner) == [("BUDGET", None), ("PROGRAM", None), ("TARGET_RED", None)]

    ask(owner, "redactEvent", seq=seq + 1, reason="A secret.")
    assert owner.needs().nodes[0].text == "[redacted]\n[redacted]"
    owner.revoke_actor("second-host", reason="Leaked.", compromised_since=0)
    run.verified_export()
    run.host.report_runner([])
    assert listed(owner) == []
    with refuses("TOO_LARGE"):
        run.host.report_runner([BUDGET] * 21)


def test_what_was_withdrawn_is_withheld(run, owner):
    run.add("cart")
    run.ada.create_item("Planted", id="planted")
    for item_id in ("cart", "planted"):
        run.ada.claim_item(item_id)
        run.ada.ask(item_id, "Will you run this script?")

    owner.revoke_actor("ada", reason="Leaked.", compromised_since=0)

    page = owner.needs(count_withheld=True)
    assert ([(n.item_id, n.text) for n in page], page.withheld_count) == ([("cart", None)], 1)
    assert [need.text for need in owner.needs(trust="ANY")] == ["Will you run this script?"] * 2
