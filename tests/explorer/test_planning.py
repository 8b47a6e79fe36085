"""A person plans the work: items, dependencies, notes and moves, by pointer or by keyboard."""

from datetime import datetime

import pytest
from playwright.sync_api import expect
from support.browser import button, region
from support.shop import CONFIG
from support.stories import QUARANTINE, move, plan

from workseal.client import Client


def blockers(owner, item_id):
    return [edge.from_id for edge in owner.dependencies(item_id, "IN")]


def test_items_are_created_one_after_another_by_keyboard(tab, owner):
    plan(owner, "epic", first={"title": "Round prices to cents"})
    tab.page.keyboard.type("cRounding prices to a cent")
    expect(tab.dialog).to_contain_text("It may be a duplicate of:first")
    for label, text in {
        "Title": "Tax",
        "Parent": "epic",
        "Waits for": "first",
        "Tags": "a, b",
    }.items():
        tab.dialog.get_by_label(label).fill(text)
    tab.dialog.get_by_label("Priority").select_option("0")
    button(tab.dialog, "Create, and add another").click()
    expect(tab.dialog.get_by_label("Title")).to_be_focused()
    tab.page.keyboard.type("Receipt\n")
    expect(tab.dialog).to_have_count(0)

    tax, receipt = owner.children("epic")
    assert (tax.title, tax.priority, tax.tags) == ("Tax", 0, ("a", "b"))
    assert (receipt.title, receipt.priority, receipt.tags) == ("Receipt", 2, ())
    assert blockers(owner, tax.id) == ["first"]


def test_a_refused_item_keeps_what_was_typed(tab, graph_state):
    before = graph_state()
    tab.page.keyboard.type("cA long title")
    tab.dialog.get_by_label("Description").fill("And a long description")
    tab.page.keyboard.press("Escape")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("Escape again")
    tab.dialog.get_by_label("Parent").fill("nowhere")

    button(tab.dialog, "Create").click()

    expect(tab.dialog.get_by_role("alert")).to_contain_text("nowhere")
    expect(tab.dialog.get_by_label("Title")).to_have_value("A long title")
    assert graph_state() == before


def test_an_edit_that_lost_a_race_says_so_and_overwrites_nothing(tab, owner, graph_state):
    plan(owner, "epic", cart={"description": "One\r\nTwo", "tags": ["x, y"]})
    tab.open("item/cart")
    tab.page.keyboard.press("e")
    tab.dialog.get_by_label("Title").fill("Mine")
    tab.dialog.get_by_label("Parent").fill("epic")
    owner.update_item("cart", title="Theirs", priority=4)
    before = graph_state()

    button(tab.dialog, "Save").click()

    expect(tab.dialog.get_by_role("alert")).to_contain_text("nothing was written")
    expect(tab.dialog).to_contain_text("Title is nowTheirs")
    expect(tab.dialog.get_by_label("Title")).to_have_value("Mine")
    assert graph_state() == before
    button(tab.dialog, "Save").click()
    expect(tab.main.get_by_role("heading", name="Mine")).to_be_visible()
    cart = owner.item("cart")
    assert (cart.parent_id, cart.priority) == ("epic", 4)
    assert (cart.description, cart.tags) == ("One\r\nTwo", ("x, y",))


def test_an_items_page_changes_its_priority_children_blockers_and_holder(tab, owner, worker):
    plan(owner, "cart", design={"title": "Sketch the pages"})
    worker.claim_item("cart")
    view = tab.open("item/cart")

    button(view, "P0").click()
    expect(button(view, "P0")).to_have_attribute("aria-pressed", "true")
    button(view, "Release").click()
    expect(button(view, "Release")).to_have_count(0)
    tab.page.keyboard.type("aA part\n")
    expect(region(view, "Children")).to_contain_text("A part")
    tab.page.keyboard.type("bpages sketch")
    expect(tab.dialog.get_by_role("option", name="Sketch the pages")).to_be_visible()
    tab.page.keyboard.type("\n\n")
    expect(region(view, "Comes from")).to_contain_text("Blocks this")
    assert blockers(owner, "cart") == ["design"]
    button(view, "Remove: design blocks cart").click()
    expect(region(view, "Comes from")).to_have_count(0)

    cart = owner.item("cart")
    assert (cart.priority, list(owner.live_claims()), blockers(owner, "cart")) == (0, [], [])


def test_a_note_survives_a_repaint_and_replaces_only_what_was_seen(tab, owner, worker):
    plan(owner, "cart")
    notes = region(tab.open("item/cart"), "Notes")
    notes.get_by_label("Key").fill("plan")
    notes.get_by_label("Write a note").press_sequentially("Mine, ")
    tab.page.evaluate("document.querySelector('#new-note').setSelectionRange(0, 4)")

    worker.write_note("cart", "Theirs", key="plan")
    expect(notes).to_contain_text("Theirs")
    tab.page.keyboard.type("Ours")
    tab.page.keyboard.press("Control+Enter")

    expect(notes.get_by_role("alert")).to_contain_text("was written under this key meanwhile")
    assert [note.body for note in owner.notes("cart")] == ["Theirs"]

    held = []

    def hold_the_write(route):
        return held.append(route) if "writeNote" in route.request.post_data else route.fallback()

    tab.page.route("**/graphql/*", hold_the_write)
    tab.page.keyboard.press("End")
    tab.page.keyboard.type("\nin two lines")
    tab.page.keyboard.press("Control+Enter")
    tab.page.keyboard.type("The next")  # While the first is on its way.
    while not held:
        tab.page.wait_for_timeout(20)
    held[0].continue_()
    expect(notes.get_by_label("Write a note")).to_have_value("The next")
    expect(notes).to_contain_text("1 other version")
    assert [note.body for note in owner.notes("cart")] == ["Ours, \nin two lines"]


def test_a_dependency_is_dragged_into_being_refused_as_a_cycle_and_removed(tab, owner):
    plan(owner, "a", "b")
    view = tab.open("graph")

    def drag(start, end):
        button(view, f"Make an item wait for {start}").drag_to(view.locator(f'[data-key="{end}"]'))

    drag("a", "b")
    expect(view.locator('.edge[data-from="a"][data-to="b"]')).to_have_count(1)
    drag("b", "a")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("wait for itself")
    tab.page.keyboard.press("Escape")
    assert (blockers(owner, "a"), blockers(owner, "b")) == ([], ["a"])

    box = view.locator(".hit").bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    button(tab.dialog, "Remove").click()
    expect(view.locator(".edge")).to_have_count(0)
    assert blockers(owner, "b") == []


def test_a_move_shows_the_gates_reasons_before_it_is_tried(tab, owner, schemas, graph_state):
    plan(owner, cart={"type": "evidenced"})
    view, before = tab.open("board"), graph_state()

    view.get_by_role("link", name="cart").drag_to(region(view, "Finished"))

    expect(tab.dialog.locator('[data-key="COMPLETE"]')).to_contain_text("lacks required notes")
    expect(button(tab.dialog, "Complete")).to_be_disabled()
    expect(button(tab.dialog, "Complete")).to_be_focused()
    tab.page.keyboard.press("Enter")
    assert graph_state() == before
    button(tab.dialog, "Start").click()
    expect(region(view, "In work")).to_contain_text("cart")


def test_every_move_can_be_made_by_keyboard(tab, owner):
    plan(owner, "cart", "other")
    view = tab.open("board")
    tab.page.keyboard.press("j")
    for name, column in {
        "Start": "In work",
        "Submit for review": "In review",
        "Return to work": "In work",
        "Pause": "Paused",
        "Resume": "In work",
        "Cancel the item": "Finished",
        "Reopen": "Queue",
        "Complete": "Finished",
    }.items():
        tab.page.keyboard.press("s")
        button(tab.dialog, name).press("Enter")
        expect(region(view, column)).to_contain_text("cart")
        expect(view.get_by_role("link", name="cart")).to_be_focused()
    tab.page.keyboard.press("ArrowLeft")

    expect(view.get_by_role("link", name="other")).to_be_focused()
    assert owner.item("cart").outcome == "DONE"


@pytest.mark.parametrize("control", ["New item", "Edit", "Add a blocker", "P0"])
def test_a_control_that_the_viewer_may_not_use_says_why(control, tab_of, owner, enrol):
    plan(owner, "cart")
    tab = tab_of(enrol("reader", access="READ"))
    tab.open("item/cart")

    button(tab.page, control).press("Enter")

    expect(tab.page.get_by_role("alert")).to_have_text(
        "This needs WORK access, and reader has READ."
    )
    expect(tab.dialog).to_have_count(0)


def test_a_lost_answer_is_sent_again_and_writes_once(tab, owner):
    def lose_the_answer(route):
        if "createItem" not in route.request.post_data:
            return route.fallback()
        route.fetch()
        return route.abort()

    tab.may_lose_requests = True
    tab.page.route("**/graphql/*", lose_the_answer)
    tab.page.keyboard.type("cOnce\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("can't be reached")
    tab.page.unroute_all(behavior="wait")

    button(tab.dialog, "Create").click()

    expect(tab.dialog).to_have_count(0)
    assert [item.title for item in owner.items()] == ["Once"]


def test_the_palette_runs_commands_and_takes_the_keys_that_follow_a_slash(tab, owner):
    plan(owner, "x1", "x2")
    tab.open("graph")

    tab.page.keyboard.type("/x1")
    expect(tab.dialog.get_by_role("combobox")).to_have_value("x1")
    tab.page.keyboard.press("Enter")
    expect(tab.header).to_contain_text("around x1")

    tab.page.keyboard.press("Control+k")
    tab.page.keyboard.type("go board\n")
    expect(region(tab.main, "Queue")).to_contain_text("x2")


def test_the_graph_is_asked_why_what_if_and_as_it_was(tab, owner):
    plan(owner, "design", "epic", build={"blocked_by": ["design"], "parent_id": "epic"})
    plan(owner, ship={"blocked_by": ["epic"]})
    expect(region(tab.open("item/design"), "Finishing it would free")).to_contain_text("build")
    tab.open("item/ship")
    tab.page.keyboard.type("ydesign\n")
    steps = ["design", "is blocked by design", "waits for its child build", "is blocked by epic"]
    expect(tab.dialog.get_by_role("link")).to_contain_text(steps)
    tab.page.keyboard.press("Escape")

    then = datetime.now().astimezone().replace(tzinfo=None).isoformat(timespec="milliseconds")
    move(owner, "design", "COMPLETE")
    owner.update_item("build", title="Renamed")
    owner.remove_dependency("design", "build")
    plan(owner, "later")
    view = tab.open(f"graph?at={then}")

    expect(view.locator(".node .id, .group .id")).to_have_text(["design", "epic", "build", "ship"])
    expect(view.locator('.edge[data-from="design"][data-to="build"]')).to_have_count(1)
    expect(view).not_to_contain_text("Renamed")


def test_an_earlier_graph_shows_a_blocker_as_met_once_it_had_got_far_enough(tab, owner):
    plan(owner, "design", "sketch", "build")
    owner.add_dependency("design", "sketch", unblock_at="WORK")
    owner.add_dependency("design", "build")
    move(owner, "design", "START")

    then = datetime.now().astimezone().replace(tzinfo=None).isoformat(timespec="milliseconds")
    view = tab.open(f"graph?at={then}")

    expect(view.locator('.edge.met[data-to="sketch"]')).to_have_count(1)
    expect(view.locator('.edge:not(.met)[data-to="build"]')).to_have_count(1)


def test_the_switch_leads_to_another_workspace(
    tab_of, owner, connect, new_workspace, home, workseal
):
    ann = connect(key=home.ensure_key(f"ann-{owner.address.workspace}"))
    owner.enroll_actor(ann.key.did, "ann")
    with Client(owner.address.server, key=owner.key, workspace=new_workspace()) as elsewhere:
        elsewhere.enroll_actor(ann.key.did, "ann")
        plan(elsewhere, "far-away")
    tab = tab_of(ann, signed_in=False)
    as_ann = ("--as", f"ann-{owner.address.workspace}")
    tab.page.goto(workseal("open", "--print", "--all-workspaces", *as_ann).out.strip())
    expect(tab.status).to_have_text("Live")

    tab.page.keyboard.press("w")
    tab.dialog.get_by_role("link", name=elsewhere.address.workspace).click()

    expect(tab.page.get_by_role("navigation")).to_contain_text(elsewhere.address.workspace)
    expect(tab.status).to_have_text("Live")
    tab.page.keyboard.press("2")
    expect(tab.main).to_contain_text("far-away")


def test_a_commit_is_waived_and_a_strangers_item_endorsed(tab, owner, connect):
    owner.configure(CONFIG + QUARANTINE)
    connect(claimed_name="stranger").create_item("Unproven", id="cart")
    view = tab.open("item/cart?trust=ANY")

    button(view, "Endorse").click()
    tab.page.keyboard.type("I read it\n")
    expect(view).to_contain_text("Endorsed by operator")
    button(view, "Waive its commit").click()
    tab.page.keyboard.type("Only words\n")

    expect(region(view, "Code")).to_contain_text("Only words")
