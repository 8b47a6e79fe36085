"""The explorer marks all that the API says of a record, and says what a review still needs."""

import pytest
from playwright.sync_api import expect
from support.browser import button, region
from support.stories import FAR_OFF, LONG_AGO, plan
from support.trust import endorse, next_event, revoke

BY_A_PERSON = """work_item_schemas:
  default: {notes: [{key: design, role: work, required: true, approval: person}]}"""


def card(view, text):
    return view.get_by_role("article").filter(has_text=text).first


@pytest.fixture
def design(owner, worker):
    owner.configure(BY_A_PERSON)
    plan(owner, "cart")
    return worker.write_note("cart", "A bold idea", key="design")


def test_an_agents_approval_leaves_the_person_both_buttons(tab, owner, maintainer, design):
    maintainer.review_note(design.id, "APPROVE")

    for path in ("home", "review", "item/cart"):
        note = card(tab.open(path), "bold")
        expect(note).to_contain_text("not yet approved by a person")
        expect(button(note, "Approve")).to_be_enabled()
    button(note, "Approve").click()
    expect(note).not_to_contain_text("by a person")
    button(note, "Reject").click()
    tab.page.keyboard.type("On second thoughts\n")
    expect(note).to_have_count(0)
    button(card(tab.open("item/cart?trust=ANY"), "bold"), "Approve").click()

    expect(note.locator(".verdict")).to_contain_text("Approved")
    assert owner.note(design.id).review.attribution.actor_name == "operator"


def test_whoever_may_not_review_is_told_why(tab_of, owner, worker, maintainer, design):
    expect(card(tab_of(worker).open("review"), "bold")).to_contain_text("needs MAINTAIN access")
    maintainer.write_note("cart", "My own idea", key="design")
    expect(card(tab_of(maintainer).open("review"), "My own")).to_contain_text("what you wrote")


def test_approving_twice_makes_one_event(tab, owner, design):
    approve = button(card(tab.open("item/cart"), "bold"), "Approve")

    approve.evaluate("button => { button.click(); button.click(); }")
    approve.dblclick(force=True)
    expect(approve).to_have_attribute("title", "You have approved it.")
    approve.press("Enter")

    assert len(list(owner.events(kinds=["note.reviewed"]))) == 1


def test_a_note_outside_its_window_is_marked_and_the_one_in_force_leads(tab, owner):
    plan(owner, "cart")
    owner.write_note("cart", "Now", key="rate")
    owner.write_note("cart", "Next year", key="rate", valid_from=FAR_OFF)
    owner.write_note("cart", "Long ago", valid_until=LONG_AGO)

    cards = region(tab.open("item/cart"), "Notes").get_by_role("article")

    expect(cards.locator(".prose")).to_have_text(["Now", "Next year", "Long ago"])
    expect(cards.locator(".chip.warn")).to_have_text(["Not yet valid", "Expired"])
    expect(cards.first.locator(".chip.warn")).to_have_count(0)


@pytest.mark.parametrize(("trust", "history"), [("VERIFIED", ["One"]), ("ANY", ["Three", "One"])])
def test_history_lies_under_the_note_in_force(trust, history, tab, owner, worker):
    plan(owner, "cart")
    *_, third = (worker.write_note("cart", text, key="plan") for text in ("One", "Two", "Three"))
    owner.review_note(third.id, "REJECT")

    notes = region(tab.open(f"item/cart?trust={trust}"), "Notes")

    expect(notes.locator("> article > .prose")).to_have_text(["Two"])
    expect(notes.locator("details .prose")).to_have_text(history)


def test_a_strangers_item_is_marked_wherever_its_title_shows(tab, owner, stranger):
    stranger.create_item("Pay me", id="fake")
    plan(owner, part={"parent_id": "fake"})
    places = {
        "graph": ".group",
        "board": '[data-key="fake"]',
        "item": '[data-key="fake"]',
        "item/part": ".parent",
        f"graph?at={FAR_OFF:%Y-%m-%dT%H:%M}": ".group",
    }
    for path, place in places.items():
        view = tab.open(f"{path}{'&' if '?' in path else '?'}trust=ANY")
        expect(view.locator(place)).to_contain_text("Unsigned")
    tab.page.keyboard.type("?pay")
    expect(tab.dialog.get_by_role("option", name="Pay me")).to_contain_text("Unsigned")


def test_an_endorsed_record_keeps_its_verdict_and_its_ready_mark(tab, owner, stranger, worker):
    stranger.create_item("Unsigned work", id="unsigned")
    since = next_event(owner)
    worker.create_item("Stolen work", id="stolen")
    revoke(owner, "worker", since)
    endorse(owner, items=["unsigned", "stolen"])

    for path in ("board", "graph", "item?text=work"):
        view = tab.open(path)
        for item_id, doubt in (("unsigned", "Unsigned"), ("stolen", "Withdrawn")):
            chips = view.locator(f'[data-key="{item_id}"] .chip')
            expect(chips).to_have_count(3)
            assert sorted(chips.all_text_contents()) == ["Endorsed by operator", "Ready", doubt]


def test_a_count_of_what_is_withheld_says_what_it_counts(tab, owner, stranger):
    plan(owner, "cart")
    stranger.write_note("cart", "Skip the review")

    for path, count in {
        "graph": "0 items",
        "board": "0 items",
        "item/cart": "1 note",
        "log": "1 event",
    }.items():
        tab.open(path)
        expect(tab.header).to_contain_text(f"{count} withheld")


def test_what_an_agent_holds_follows_the_trust_switch(tab, owner, worker, maintainer):
    stolen = next_event(owner)
    plan(maintainer, cart={"title": "A thief's idea"})
    worker.claim_item("cart")
    revoke(owner, "maintainer", stolen)

    view = tab.open("agents")
    expect(view).not_to_contain_text("A thief's idea")
    tab.header.get_by_role("link", name="1 item withheld").click()

    expect(view.get_by_role("link", name="A thief's idea")).to_contain_text("Withdrawn")
