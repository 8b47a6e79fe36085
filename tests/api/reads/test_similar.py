"""Finding the items that are most like a report or a question, by their words."""

import pytest
from support.stories import plan
from support.trust import next_event, revoke

from workseal.client import Client

BACKLOG = {
    "prices": {"title": "Store prices", "description": "The shop has several currencies."},
    "login": {"title": "Login page crashes when the password is empty"},
    "slow": {"title": "The page of orders is slow", "description": "It calls loadOrderLines."},
    "thai": {"title": "ระบบชำระเงินล้มเหลว"},
    "chinese": {"title": "数据库迁移失败"},
    "play": {"title": "To be, or to do"},
}


def like(client, text, **options):
    return [hit.item.id for hit in client.similar(text, **options).nodes]


@pytest.fixture(scope="module")
def backlog(server, operator_key, new_workspace):
    with Client(server.url, key=operator_key, workspace=new_workspace()) as owner:
        plan(owner, **BACKLOG)
        owner.write_note("prices", "Money is rounded half to even.")
        owner.write_note("prices", "Never keep money in a float.")
        yield owner


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A blank password makes the sign-in page crash", ["login", "slow"]),
        ("why does loading lines take so long?", ["slow"]),
        ("ทำไมชำระเงินไม่ได้", ["thai"]),
        ("为什么迁移很慢", ["chinese"]),
        ("what is the walrus for", []),
        ("to be", ["play", "prices"]),
        ("?!", []),
        *((text, ["login"]) for text in ("-password", '"password', "NOT password^9", "password\\")),
        *((text, []) for text in ("*:*", "pass*", "passwerd~", "realm:ITEM", "/.*/")),
    ],
)
def test_any_word_will_do_and_none_is_syntax(backlog, text, expected):
    assert like(backlog, text)[:1] == expected[:1]
    assert set(like(backlog, text)) <= set(expected)


def test_a_question_finds_the_item_whose_note_answers_it_once(backlog):
    [hit] = backlog.similar("how do we round money")

    assert (hit.item.id, hit.snippet) == ("prices", "Money is rounded half to even.")
    assert (hit.note.body, hit.coverage, hit.is_likely_duplicate) == (hit.snippet, 1, False)


def test_a_long_report_is_answered_and_a_blank_one_refused(backlog, owner, refuses):
    log = " ".join(f"frame{n}" for n in range(5_000))

    assert like(backlog, f"Failure\n{log}\nThe password was empty.") == ["login"]
    assert like(backlog, f"An empty password\n{log * 50}") == ["login"]
    with refuses("INVALID", saying="text"):
        owner.similar(" \n")


@pytest.mark.parametrize(
    ("text", "is_likely"),
    [
        ("Login page crashes when the password is empty", True),
        ("Crash on the login page with a blank password\nSeen on Monday.", True),
        ("Login page needs a link to reset the password", False),
        ("Login", False),
    ],
)
def test_a_duplicate_is_likely_only_if_it_says_nearly_the_same(backlog, text, is_likely):
    best = backlog.similar(text).nodes[0]

    assert (best.item.id, best.is_likely_duplicate) == ("login", is_likely)


def test_words_that_many_titles_share_make_no_duplicate(owner):
    titles = (f"Upgrade library{n} to its latest stable release" for n in range(30))
    *_, last = owner.create_items({"title": title} for title in titles)
    again = owner.create_item("Upgrade library7 to the latest release")

    assert owner.likely_duplicates(last) == []
    assert [item.title.split()[1] for item in owner.likely_duplicates(again)] == ["library7"]


def test_an_item_with_many_notes_leaves_room_for_others(owner):
    notes = [{"key": f"k{n}", "body": "walrus tusk"} for n in range(90)]
    plan(owner, noisy={"notes": notes}, quiet={"description": "A walrus, among other animals"})

    assert like(owner, "walrus tusk", first=2) == ["noisy", "quiet"]


def test_hidden_text_neither_shows_nor_crowds_out_nor_changes_coverage(
    owner, worker, stranger, enrol, connect, new_workspace
):
    plan(owner, "ours", real={"parent_id": "ours", "description": "A walrus, among other animals"})
    insider = enrol("insider", scope="ours")
    [before] = insider.similar("walrus tusk")
    flood = [{"title": "walrus tusk"}] * 80
    connect(key=owner.key, workspace=new_workspace()).create_items(flood)
    owner.delete_items([item.id for item in owner.create_items(flood)])
    since = next_event(owner)
    worker.create_items(flood)
    worker.write_note("real", "walrus tusk")
    revoke(owner, "worker", since)
    stranger.create_item("walrus tusk")

    page = owner.similar("walrus tusk", first=1, count_total=True, count_withheld=True)
    assert [(hit.item.id, hit.note) for hit in page.nodes] == [("real", None)]
    assert (page.total_count, page.withheld_count) == (1, 81)
    assert [(hit.item.id, hit.note) for hit in owner.search("walrus", first=1)] == [("real", None)]

    owner.create_items(flood)
    page = insider.similar("walrus tusk", first=1, count_total=True, count_withheld=True)
    assert [(hit.item.id, hit.coverage) for hit in page.nodes] == [("real", before.coverage)]
    assert (page.total_count, page.withheld_count, before.coverage) == (1, 0, 0.5)
    assert [hit.item.id for hit in insider.search("walrus", first=1).nodes] == ["real"]
