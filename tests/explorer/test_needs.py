"""A person deals with all that waits for them, from the first page."""

import pytest
from playwright.sync_api import expect
from support.browser import PHONE, button, region
from support.shop import Shop, sha
from support.stories import plan

from workseal.client import Key, RunnerProblem
from workseal.client.code_records import Inspection

DIFF = """diff --git a/tests/test_cart.py b/tests/test_cart.py
deleted file mode 100644
--- a/tests/test_cart.py
+++ /dev/null
@@ -1 +0,0 @@
-assert total == 3
"""
CONCERN = "It deletes tests/test_cart.py, which is protected."


@pytest.fixture
def shop(owner, enrol, connect):
    return Shop(owner, enrol, connect)


@pytest.fixture
def runner(owner, enrol):
    owner.register_worker(Key.generate().did, "ada")
    return enrol("runner", kind="HOST", access="MAINTAIN")


def need(tab, words):
    return tab.main.get_by_role("group", name=words)


def weaken(shop, item_id, word=None):
    commit = shop.submit(item_id, word)
    found = Inspection(sha("base"), sha("tree"), ["tests/test_cart.py"], 1, DIFF, [CONCERN])
    shop.host.record_checks(item_id, commit, [shop.envelope(commit)], inspection=found)
    return commit


@pytest.mark.parametrize("device", [{}, PHONE], ids=["wide", "phone"])
def test_each_need_is_dealt_with_in_its_row(device, tab_of, owner, shop, runner):
    plan(owner, "asks", "spent", "weak")
    shop.author.claim_item("asks")
    shop.author.ask("asks", "Half up, or half to even?")
    runner.stop_attempts("spent", "Three attempts failed.")
    commit = weaken(shop, "weak")
    tab = tab_of(owner, **device)

    for words, text, action in (
        ("question about asks", "Half to even.", "Answer"),
        ("spent is out of attempts", "Try the other library.", "Advise and resume"),
        ("weak waits for a person", "That test was wrong.", "Approve"),
    ):
        row = need(tab, words)
        row.get_by_role("textbox").fill(text)
        box = button(row, action).bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < tab.page.viewport_size["width"]
        button(row, action).click()
        expect(row).to_have_count(0)
        expect(tab.main.locator(":focus")).to_have_count(1)

    assert list(owner.needs()) == []
    assert "> | Half to even." in owner.briefing("asks").text
    assert "> | Try the other library." in owner.briefing("spent").text
    [decision] = shop.submission("weak").decisions
    assert (decision.commit, decision.message) == (commit, "That test was wrong.")
    expect(region(tab.main, "In review")).to_contain_text("Awaits its landing")


def test_a_change_is_read_beside_its_buttons_and_sent_back(tab, owner, shop):
    plan(owner, "weak")
    weaken(shop, "weak")

    button(tab.main, "Review weak").click()
    for text in (
        CONCERN,
        "tests/test_cart.py +0 \N{MINUS SIGN}1",
        "-assert total == 3",
        "Passedtests",
    ):
        expect(tab.dialog).to_contain_text(text)
    tab.dialog.get_by_role("textbox").fill("Keep that test.")
    tab.page.keyboard.press("Control+Enter")  # An objection must not be sent as an approval.
    expect(button(tab.dialog, "Request changes")).to_be_focused()
    button(tab.dialog, "Approve").dispatch_event("click", {"detail": 2})  # Meant for another row.
    button(tab.dialog, "Request changes").click()

    expect(region(tab.main, "Came back")).to_contain_text("Keep that test.")
    assert shop.submission("weak").return_reason == "CHANGES_REQUESTED"


def test_an_approval_is_for_the_commit_that_was_read(tab, owner, shop):
    plan(owner, "weak")
    weaken(shop, "weak")
    button(tab.main, "Review weak").click()
    expect(tab.dialog).to_contain_text(CONCERN)
    owner.advance("weak", "RETURN")
    weaken(shop, "weak", "other")

    button(tab.dialog, "Approve").click()

    expect(tab.dialog.get_by_role("alert")).to_contain_text(sha("other")[:12])
    assert shop.submission("weak").decisions == ()


def test_a_change_that_is_open_in_its_row_follows_its_reviews(tab, owner, shop):
    plan(owner, "weak")
    commit = weaken(shop, "weak")
    row = need(tab, "weak waits for a person")
    row.get_by_text("Read the change").click()
    expect(row).to_contain_text("-assert total == 3")

    shop.reviewer.review_item("weak", "APPROVE", "Fine by me.", commit=commit)

    expect(row).to_contain_text("Fine by me.")


def test_a_conflict_and_a_runners_problem_are_listed(tab, owner, shop, runner):
    plan(owner, "clash")
    shop.submit("clash")
    shop.host.return_submission(shop.submission("clash").id, "CONFLICT", files=["cart.py"])
    runner.report_runner([RunnerProblem("PROGRAM", "codex is not logged in.", "Log in.")])

    expect(need(tab, "can't use an agent's program")).to_contain_text("codex is not logged in.")
    expect(need(tab, "clash conflicts")).to_contain_text("cart.py")
    button(need(tab, "clash conflicts"), "Move…").click()
    button(tab.dialog, "Cancel the item").click()

    expect(need(tab, "clash conflicts")).to_have_count(0)
    assert owner.item("clash").outcome == "CANCELLED"


def test_an_answer_that_is_refused_or_overtaken_keeps_its_text(tab, owner, worker, graph_state):
    plan(owner, "asks")
    worker.claim_item("asks")
    worker.ask("asks", "Which?")
    row = need(tab, "question about asks")
    row.get_by_role("textbox").fill("This one.")
    owner.update_item("asks", title="Changed meanwhile")
    expect(row).to_contain_text("Changed meanwhile")
    before = graph_state()

    button(row, "Answer").click()

    expect(row.get_by_role("alert")).to_contain_text("is at version")
    expect(row.get_by_role("textbox")).to_have_value("This one.")
    assert graph_state() == before
    button(row, "Answer").click()
    expect(row).to_have_count(0)

    worker.claim_item("asks")
    worker.ask("asks", "And then?")
    row.get_by_role("textbox").fill("Half an ans")
    owner.advance("asks", "CANCEL")
    expect(tab.dialog).to_contain_text("was not sent")
    tab.page.keyboard.type("wer")
    expect(tab.dialog.get_by_role("textbox")).to_have_value("Half an answer")


def test_the_digest_begins_at_the_last_visit(tab, owner, shop, workspace):
    plan(owner, "early", "late")
    shop.finish("early")
    landed = region(tab.main, "Landed")
    expect(landed).to_contain_text("early")

    visit = (
        "key => localStorage.setItem(key, JSON.stringify({ended: Date.now(), seen: Date.now()}))"
    )
    tab.page.evaluate(visit, f"workseal.visit.{workspace}")
    shop.finish("late")

    expect(landed.locator(".id")).to_have_text(["late"])
    tab.main.get_by_label("Last visit").select_option("24")
    expect(landed.locator(".id")).to_have_text(["late", "early"])


def test_the_fleet_shows_attempts_as_they_happen_against_the_budget(tab, owner, runner):
    plan(owner, "cart")
    view = tab.open("fleet")
    attempt = runner.begin_attempt("cart", "ada", "WORKER", attempts=3, budget_usd=20)
    lane = view.get_by_role("group", name="ada")
    expect(lane.get_by_role("link", name="cart: Running")).to_be_visible()

    runner.end_attempt(attempt.id, "TIMED_OUT", detail="Over 30 minutes.", cost_usd=1.5)

    expect(lane.get_by_role("link", name="cart: Timed out")).to_be_visible()
    expect(region(view, "Spent in 24 hours")).to_contain_text("$1.50 of $20.00")
    expect(region(tab.open("item/cart"), "Attempts")).to_contain_text("Over 30 minutes.")


def test_memories_are_approved_kept_found_pinned_and_retired(tab, owner, worker):
    owner.configure("memory: {approval: true}")
    plan(owner, "cart")
    theirs = worker.remember("Money is rounded half to even.")
    button(need(tab, f"memory {theirs.id} waits"), "Approve").click()
    expect(region(tab.main, "Waiting for you")).to_contain_text("Nothing.")

    view = tab.open("memory")
    tab.page.keyboard.press("r")
    tab.page.keyboard.type("Deploy on Mondays.")
    tab.page.keyboard.press("Control+Enter")
    expect(view.get_by_role("article")).to_have_count(2)
    tab.page.keyboard.type("/how do we round")
    expect(view.get_by_role("article")).to_have_count(1)
    button(view, "Pin").click()
    expect(view).to_contain_text("Pinned")
    view.get_by_text("Who was briefed with it").click()
    expect(view).to_contain_text("No attempt yet.")
    assert owner.memory(theirs.id).review.decision == "APPROVE"
    button(view, "Retire").click()
    tab.page.keyboard.type("Wrong\n")

    expect(view).to_contain_text("No memory or note")
    assert [memory.body for memory in owner.memories()] == ["Deploy on Mondays."]
