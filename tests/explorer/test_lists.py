"""Filters reach everything, counts are true, and a list that is cut can be read to its end."""

from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect
from support.browser import PHONE, button, region
from support.stories import plan
from support.trust import next_event


def many(client, count, prefix, **fields):
    ids = [f"{prefix}{n}" for n in range(count)]
    client.create_items([{"id": each, "title": each} | fields for each in ids])
    return ids


def cypher(tab, query, more=""):
    view = tab.open(f"cypher?query={quote(query)}{more}")
    button(view, "Run").click()
    return view


def test_the_logs_filters_reach_the_whole_log(tab, owner, worker):
    plan(owner, "cart", "cart-2")
    worker.write_note("cart", "Early")
    worker.write_note("cart-2", "Elsewhere")
    many(owner, 300, "later")
    view = tab.open("log")

    tab.header.get_by_label("Any actor").select_option("worker")
    tab.header.get_by_role("searchbox").fill("cart")

    expect(view.locator(".event .title")).to_have_text(["Wrote a note"])
    expect(tab.header).to_contain_text("1 event")
    tab.header.get_by_role("searchbox").fill("car")
    expect(view.get_by_role("alert")).to_contain_text("car")
    expect(tab.open("log?kind=note.written").locator(".event")).to_have_count(2)
    tab.open("log").get_by_role("link", name="Show more").click()
    expect(view.locator(".event")).to_have_count(200)


def test_the_board_finds_an_id_and_offers_the_values_that_exist(tab, owner):
    plan(owner, **{"w-17": {"title": "Crash", "type": "bug", "tags": ["api"]}})
    plan(owner, "other")
    view = tab.open("board?type=Bgu")
    expect(view).to_contain_text("No item matches")

    tab.header.get_by_label("Any type").select_option(label="bug (1)")
    expect(view.locator(".card")).to_contain_text(["Crash"])
    expect(tab.header.get_by_label("Any tag")).to_contain_text("api (1)")
    expect(tab.open("board?text=w-17").locator(".card")).to_contain_text(["Crash"])


def test_a_search_counts_items_however_many_hits_each_has(tab, owner, stranger):
    ids = many(owner, 35, "a", description="walrus")
    for item_id in ids[:12]:
        stranger.write_note(item_id, "walrus")
    stranger.create_item("walrus")

    for trust, count in (("VERIFIED", "35"), ("ANY", "36")):
        queue = region(tab.open(f"board?text=walrus&trust={trust}"), "Queue")
        expect(queue.locator(".count")).to_have_text(count)
        expect(
            region(tab.open(f"item?text=walrus&trust={trust}"), "Best matches").locator(".count")
        ).to_have_text(count)


def test_showing_finished_work_keeps_the_unfinished(tab, owner):
    done = many(owner, 330, "done", priority=0)
    for start in range(0, 330, 110):
        owner.advance_items([(each, "COMPLETE") for each in done[start : start + 110]])
    many(owner, 20, "open", priority=4)
    view = tab.open("graph")

    tab.header.get_by_label("Show finished").check()

    expect(tab.header).to_contain_text("300 of 350 items: all that is unfinished")
    expect(view.locator(".node.queue")).to_have_count(20)


def test_ready_and_blocked_are_counted_filtered_and_marked_on_folded_parents(tab, owner):
    plan(owner, "epic", "alone")
    many(owner, 18, "ready", parent_id="epic")
    many(owner, 31, "waits", parent_id="epic", blocked_by=["alone"])

    view = tab.open("graph")
    expect(view.locator('[data-key="epic"]')).to_contain_text("18 ready31 blocked")
    region(view, "Unfinished").get_by_role("link", name="Blocked 31").click()
    expect(view.locator(".node")).to_have_count(31)

    tab.open("board")
    tab.header.get_by_role("link", name="Ready 19").click()
    expect(view.locator(".card")).to_have_count(19)
    tab.header.get_by_role("link", name="Blocked 31").click()
    expect(region(view, "Queue").locator(".count")).to_have_text("31")


def test_a_revocations_preview_has_everything_from_an_event_that_exists(tab, owner, worker):
    worker.create_item("Before", id="before")
    since = next_event(owner)
    many(worker, 110, "a")
    worker.write_note("a0", "A stolen note")
    worker.remember("A stolen lesson")
    view = tab.open(f"agents/worker?since=0{since}")

    expect(region(view, "Notes")).to_contain_text("A stolen note")
    expect(region(view, "Memories")).to_contain_text("A stolen lesson")
    view.get_by_role("link", name="Show more").click()
    expect(region(view, "Altered").locator(".row")).to_have_count(110)

    for bad in ("5x", "0", "99999"):
        tab.header.get_by_label("Event", exact=True).fill(bad)
        tab.page.wait_for_url(lambda url, bad=bad: f"since={bad}" in url)
        expect(view.get_by_role("alert")).to_contain_text("Give a whole number from 1 to")
        expect(view.get_by_role("button")).to_have_count(0)
    button(tab.header, "Pick an event").click()
    tab.dialog.get_by_role("link", name="Created a108").click()
    expect(region(view, "Altered").locator(".id")).to_have_text(["a108", "a109"])


def test_an_agent_can_be_revoked_from_a_phone(tab_of, owner, worker):
    plan(owner, cart={"title": "A title that is far too long to fit across a small screen"})
    worker.claim_item("cart")
    tab = tab_of(owner, **PHONE)

    link = tab.open("agents").get_by_role("link", name="Revoke… worker")
    expect(link).to_be_in_viewport(ratio=1)
    link.tap()
    button(tab.main, "Revoke").tap()
    tab.page.keyboard.type("Lost\n")

    expect(tab.main.get_by_text("Revoked")).to_be_visible()


def test_a_file_has_all_the_rows_that_the_api_gives_or_says_so(tab):
    for count, name in ((1_500, "result.csv"), (10_001, "result-first-10000-rows.csv")):
        view = cypher(tab, f"UNWIND range(1, {count}) AS n RETURN n, 'é' AS letter")
        with tab.page.expect_download() as download:
            button(view, "Download CSV").click()
        lines = Path(download.value.path()).read_bytes().splitlines()

        assert download.value.suggested_filename == name
        assert (lines[0], len(lines) - 1) == (b'\xef\xbb\xbf"n","letter"', min(count, 10_000))
    expect(tab.page.get_by_text("only the first 10,000 rows")).to_be_visible()


def test_old_numbers_show_their_age(tab, owner):
    plan(owner, "cart")
    expect(tab.open("cypher")).to_contain_text("Ran just now")
    expect(tab.main).not_to_contain_text("Changed since")
    tab.open("board")
    plan(owner, "till")

    expect(tab.open("cypher")).to_contain_text("Changed since")
    button(tab.main, "Run").click()
    expect(tab.main.locator("td.number")).to_contain_text(["2"])
    expect(tab.main).not_to_contain_text("Changed since")


def test_a_chart_has_a_choice_of_column_and_true_numbers(tab):
    view = cypher(tab, "RETURN 'QUEUE' AS role, 3 AS priority, 0.0004 AS share", "&as=chart")

    expect(view.locator(".chart")).to_contain_text("QUEUE · 30.0004")
    view.get_by_label("Last column").select_option("priority")
    expect(view.locator(".track")).to_have_text("3")
