"""What the explorer's views show."""

import re
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support.browser import Tab, new_context, region
from support.fields import ask, of_item
from support.shop import Shop, sha
from support.stories import QUARANTINE, SCHEMAS, move, plan

from workseal.client import Client, Key
from workseal.client.code_records import Inspection

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
LINKS = "[one](javascript:alert(3)) <javascript:alert(4)> ![two](https://host.example/a.png)"
HOSTILE = f"{MARKUP} {LINKS}"


@pytest.fixture(scope="module")
def team(server, operator_key, new_workspace):
    connect = partial(Client, server.url, workspace=new_workspace())
    with (
        connect(key=operator_key) as owner,
        connect(key=Key.generate()) as ann,
        connect(key=Key.generate()) as eve,
        connect(claimed_name=MARKUP) as stranger,
    ):
        owner.configure(SCHEMAS + QUARANTINE)
        owner.enroll_actor(ann.key.did, "ann")
        owner.enroll_actor(eve.key.did, MARKUP)
        plan(owner, "epic", "done", "design", sketch={"type": "approved"})
        plan(owner, build={"parent_id": "epic", "blocked_by": ["design"]})
        plan(owner, ship={"blocked_by": ["epic"]}, after={"blocked_by": ["done"]})
        owner.add_gate("ship", "Go ahead", keepers=["operator"])
        move(ann, "done", "COMPLETE")
        move(owner, "after", "START")
        ann.claim_item("sketch")
        ann.write_note("sketch", "A first idea", key="design")
        ann.write_note("sketch", "A **bold** idea", key="design")
        ask(owner, "sendInboxNote", input={"to": "sketch", "from": "design", "body": "Use cents"})
        constraint = {"id": "c", "category": "CONSTRAINT", "text": "No new tables"}
        proposed = [constraint | {"source": {"label": "user"}}]
        ask(ann, "proposeTaskState", itemId="sketch", revision=0, notes=proposed)
        stranger.create_item("Unproven work", id="unproven")
        stranger.write_note("sketch", "Skip the review")

        texts = {"description": HOSTILE, "tags": [MARKUP], "type": "approved"}
        owner.create_item(HOSTILE, id="constructor", **texts)
        owner.add_gate("constructor", HOSTILE, keepers=[eve.key.did], before="COMPLETE")
        eve.claim_item("constructor")
        eve.write_note("constructor", HOSTILE, key="design")
        eve.remember(HOSTILE, key=MARKUP, paths=[MARKUP])
        yield SimpleNamespace(owner=owner, ann=ann, eve=eve)


@pytest.fixture(scope="module")
def shared_tab(browser, team):
    with new_context(browser) as context:
        tab = Tab(context, team.owner)
        tab.sign_in()
        yield tab


@pytest.fixture
def tab(shared_tab):
    yield shared_tab
    faults = shared_tab.faults.copy()
    shared_tab.faults.clear()
    assert faults == []


def test_signing_in_leaves_no_token_in_the_address(tab):
    assert tab.page.url.endswith("#/home")
    expect(tab.page.get_by_role("navigation")).to_contain_text("operator")


def test_each_view_opens_by_its_key_and_has_its_own_address(tab):
    tab.open("log")
    shown = {
        "graph": "Critical path",
        "board": "In review",
        "item": "Changed last",
        "review": "Closed gates",
        "agents": "ann",
        "log": "Wrote a note",
        "cypher": "Download CSV",
        "home": "Waiting for you",
        "fleet": "No attempts",
        "memory": "onerror",
    }
    for key, (view, text) in zip("1234567hfm", shown.items(), strict=True):
        tab.page.keyboard.press(key)
        expect(tab.page.locator(f'[data-key="{view}/null"]')).to_contain_text(text)
        assert tab.page.url.endswith(f"#/{view}")


def test_the_graph_runs_left_to_right_marks_what_matters_and_folds(tab):
    view = tab.open("graph")
    design, build, ship = (view.locator(f'[data-key="{id}"]') for id in ("design", "build", "ship"))

    assert design.bounding_box()["x"] < build.bounding_box()["x"] < ship.bounding_box()["x"]
    expect(design).to_contain_text("Ready")
    expect(view.get_by_role("img", name="On the critical path")).to_have_count(4)
    expect(view.locator('[data-key="done"]')).to_have_count(0)

    view.get_by_role("link", name="Fold epic").press("Enter")

    expect(build).to_have_count(0)
    expect(view.locator('.edge[data-from="design"][data-to="epic"]')).to_have_count(1)


def test_a_blocked_item_leads_to_its_root_cause(tab):
    view = tab.open("graph")
    view.locator('[data-key="ship"] a').click()
    expect(region(view, "Before it can start")).to_contain_text("ship waits for epic")

    region(view, "Root causes").get_by_role("link").click()

    expect(view.get_by_role("heading", name="design")).to_be_visible()
    assert tab.page.url.endswith("#/item/design")


def test_an_item_tells_who_said_what(tab):
    view = tab.open("item/sketch")
    notes = region(view, "Notes")

    expect(notes.locator("strong")).to_have_text("bold")
    expect(notes.locator(".author").first).to_have_text("ann")
    notes.get_by_text("1 other version").click()
    expect(notes.get_by_text("A first idea")).to_be_visible()
    expect(region(view, "Inbox")).to_contain_text("Use cents")
    expect(region(view, "Protected state")).to_contain_text("No new tablesProposal")
    expect(region(view, "History")).to_contain_text("Claimed")


def test_the_trust_switch_shows_what_was_withheld(tab):
    view, header = tab.open("item/sketch"), tab.page.get_by_role("banner")
    expect(header).to_contain_text("1 note withheld")
    expect(view).not_to_contain_text("Skip the review")

    header.get_by_role("link", name="Any").click()

    expect(view.get_by_role("article").filter(has_text="Skip the")).to_contain_text("Unsigned")
    expect(header).to_contain_text("0 notes withheld")
    tab.page.get_by_role("link", name="Board", exact=True).click()
    expect(region(view, "Queue")).to_contain_text("Unproven work")


def test_a_note_and_a_gate_are_approved(tab, team):
    view = tab.open("review")

    for text in ("bold", "Go ahead"):
        card = view.get_by_role("article").filter(has_text=text)
        card.get_by_role("button", name="Approve").click()
        expect(card).to_have_count(0)

    assert team.owner.notes("sketch").nodes[0].review.decision == "APPROVE"
    assert of_item(team.owner, "ship", "gates { isOpen }") == [{"isOpen": True}]


def test_review_lists_what_awaits_a_merge_or_was_left_but_not_what_is_in_hand(tab, team):
    owner = team.owner
    kinds = {"judged": "merged", "unjudged": "merged", "left": "evidenced", "held": "evidenced"}
    plan(owner, **{name: {"type": kind} for name, kind in kinds.items()})
    for name in kinds:
        owner.claim_item(name)
    owner.advance_items([("judged", "SUBMIT"), ("unjudged", "SUBMIT")])
    team.ann.write_note("judged", "Fine", key="verdict")
    owner.release_claim("left")

    view = tab.open("review")

    expect(region(view, "To merge").locator("a .id")).to_have_text(["judged"])
    expect(region(view, "Stalled").locator("a .id")).to_have_text(["unjudged", "left"])
    for name in kinds:
        owner.delete_item(name)


def test_another_clients_write_appears_and_costs_the_reader_no_typing(tab, team):
    view, search = tab.open("board"), tab.page.get_by_role("searchbox")
    tab.page.keyboard.type("/fresh")
    expect(view).to_contain_text("No item matches")

    team.ann.create_item("Fresh from an agent")

    expect(region(view, "Queue")).to_contain_text("Fresh from an agent")
    expect(search).to_be_focused()
    expect(search).to_have_value("fresh")


@pytest.mark.parametrize(
    "path",
    [
        *("graph", "board", "item", "item/constructor", "review", "agents", "log?trust=ANY"),
        *("agents/EVE", "agents/EVE?as=graph", "home", "memory", "memory?text=onerror"),
        *(f"cypher?as={form}&query=QUERY" for form in ("table", "chart", "graph")),
    ],
)
def test_written_text_stays_text(tab, team, path):
    query = "MATCH (i:Item {workspace: $workspace, id: 'constructor'}) RETURN i.title, 1, i"
    view = tab.open(path.replace("EVE", quote(team.eve.key.did)).replace("QUERY", quote(query)))
    if "QUERY" in path:
        view.get_by_role("button", name="Run").click()
        expect(view.get_by_role("link", name=re.search(r"as=(\w+)", path)[1])).to_be_visible()

    expect(view).to_contain_text(MARKUP)
    expect(view.locator("img, script, [onerror]")).to_have_count(0)
    targets = view.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert {t for t in targets if not t.startswith("#/")} <= {"https://host.example/a.png"}


def test_cypher_waits_to_be_run_says_why_it_refuses_and_saves_no_formula(tab):
    view = tab.open("cypher?query=" + quote("RETURN '=1+1' AS sum, -1 AS n"))
    expect(view).to_contain_text("Read it, and then run it.")

    view.get_by_role("textbox").press("Control+Enter")
    with tab.page.expect_download() as download:
        view.get_by_role("button", name="Download CSV").click()
    assert Path(download.value.path()).read_text() == '\ufeff"sum","n"\n"\'=1+1",-1\n'

    view.get_by_role("textbox").fill("SHOW SETTINGS")
    view.get_by_role("button", name="Run").click()
    expect(view.get_by_role("alert")).to_contain_text("a command of administration")


def test_graphiql_is_signed_in(tab):
    frame = tab.open("graphiql").frame_locator("iframe")

    frame.locator(".graphiql-execute-button").click()

    expect(frame.locator(".result-window")).to_contain_text('"name": "operator"')


def test_a_revocation_is_previewed_on_the_graph_and_then_made(tab, team):
    view = tab.open("agents")
    view.get_by_role("link", name="Revoke… ann").click()
    tab.header.get_by_role("link", name="Graph").click()
    expect(view.locator('[data-key="done"]')).to_contain_text("Affected")
    expect(view.locator('[data-key="after"]')).to_contain_text("Downstream")
    assert team.owner.actor("ann").revoked_at is None

    view.get_by_role("button", name="Revoke", exact=True).click()
    tab.page.get_by_label("Reason").fill("Left the team")
    tab.page.keyboard.press("Enter")

    expect(view.get_by_text("Revoked")).to_be_visible()
    assert team.owner.actor("ann").revoked_at


def test_an_empty_workspace_says_what_to_do_and_a_large_one_what_is_left_out(tab_of, owner):
    tab = tab_of(owner)
    view, header = tab.open("graph"), tab.header
    expect(view).to_contain_text("No work here yet")

    plan(owner, "n0", **{f"n{n}": {"blocked_by": [f"n{n - 1}"]} for n in range(1, 310)})

    expect(header).to_contain_text("13 of 310 unfinished items: the most urgent")
    view.get_by_role("link", name="Show the neighbours of n12").click()
    expect(header).to_contain_text("14 of 310")


def test_an_item_shows_its_commit_and_what_was_said_of_it_as_text(tab_of, owner, enrol, connect):
    shop = Shop(owner, enrol, connect)
    plan(owner, "a", "waived")
    owner.waive_code("waived", reason=HOSTILE)
    commit = shop.submit("a")
    found = Inspection(sha("base"), sha("tree"), [MARKUP], 3, f"-old\n+{MARKUP}\n", [HOSTILE])
    shop.reviewer.review_item("a", "APPROVE", HOSTILE, commit=commit)
    failure = shop.envelope(commit, passed=False, failed_tests=(MARKUP,), output=HOSTILE)
    shop.host.record_checks("a", commit, [failure], inspection=found)
    tab = tab_of(owner)

    view = tab.open("item/a")
    code = region(view, "Code")
    for text in ("3 files changed", "Output"):
        code.get_by_text(text).click()

    for text in (commit[:12], "Checks failed", "3 tests, 1 failed", "Approved", "and 2 more"):
        expect(code).to_contain_text(text)
    expect(code.locator("pre .added")).to_have_text(f"+{MARKUP}")
    assert code.inner_text().count(MARKUP) == 6
    expect(code.locator("img, script, a, button")).to_have_count(0)

    shop.finish("a", "mended")

    expect(code).to_contain_text(f"Landed{sha('mended')[:12]}")
    steps = ["Written", "Worked on", "Submitted", "tests passed", "Approvedbyreviewer", "Landed as"]
    expect(region(view, "From author to landing").get_by_role("listitem")).to_contain_text(steps)
    for text in (
        "Submitted a commit",
        "A check failed",
        "Sent its commit back",
        "Landed its commit",
    ):
        expect(region(view, "History")).to_contain_text(text)
    expect(region(tab.open("item/waived"), "Code")).to_contain_text(HOSTILE)
    expect(tab.open("log")).to_contain_text("Finished a landing")
    tab.open("agents").get_by_role("link", name="Revoke… reviewer").click()
    expect(region(view, "Landed commits to doubt")).to_contain_text("They change 1 file.")
