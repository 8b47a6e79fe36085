"""What people and agents type out of habit, and what they expect to be told."""

from datetime import UTC, datetime, timedelta

import pytest
from support.stories import plan

PLAN = b'- {title: "Release {{version}}", links: ["rel-{{ version }}"], summary: "${{ kept }}"}'


@pytest.mark.parametrize("text", ["- ran the tests", "--force was needed", "-1 from me\n- why"])
def test_a_text_may_begin_with_a_dash(workseal, owner, text):
    plan(owner, "a")

    workseal("note", "a", text, "--key", "result")
    workseal("comment", "a", text)

    assert [(note.key, note.body) for note in owner.notes("a")] == [("result", text), (None, text)]


def test_so_may_a_title_but_a_mistyped_option_is_no_text(workseal, owner, graph_state):
    assert workseal("add", "-v prints nothing", "--json").json["title"] == "-v prints nothing"
    before = graph_state()

    assert "No such option" in workseal("note", "w-1", "--kye", status=2).err
    assert graph_state() == before


@pytest.mark.parametrize("line", ["show epic", "why epic", "blocked", "show part"])
def test_an_answer_says_why_work_is_paused(workseal, owner, line):
    owner.create_item("Epic", id="epic")
    owner.create_item("Part", id="part", parent_id="epic")
    owner.advance("epic", "BLOCK", summary="Waiting for legal")

    assert "> | Waiting for legal" in workseal(*line.split()).out


def test_and_why_it_is_not_ready(workseal, owner):
    plan(owner, "a")
    owner.claim_item("a")

    assert "Not ready" in workseal("add", "Later", "--blocked-by", "a").out
    assert "1 waiting for something, 1 claimed" in workseal("ready").err


def test_show_says_why_an_item_was_cancelled(workseal, owner):
    plan(owner, "a")
    owner.advance("a", "CANCEL", summary="Nobody wants it")

    assert "> | Nobody wants it" in workseal("show", "a").out
    assert owner.reasons(["a"])["a"].last_move.detail["trigger"] == "CANCEL"


def test_show_gives_the_latest_notes_and_says_how_to_see_the_rest(workseal, owner):
    plan(owner, "a")
    owner.write_note("a", "The plan", key="plan")
    for number in range(13):
        last = owner.write_note("a", f"Note {number}. " + "x" * 9_000)

    shown = workseal("show", "a").out

    assert len(shown) < 45_000
    assert [n for n in range(13) if f"Note {n}. " in shown] == list(range(3, 13))
    assert "The plan" in shown
    assert "3 earlier notes left out: see them with --all-notes" in shown
    assert f"workseal notes --id {last.id}" in shown
    assert last.body in workseal("notes", "--id", last.id).out
    assert workseal("show", "a", "--all-notes").out.count("x" * 9_000) == 13


def test_relative_times_work_in_both_directions(workseal, owner):
    workseal("add", "Later", "--id", "a", "--not-before", "12h")
    workseal("plan", "create", "-", stdin=b"- {id: b, title: Later, notBefore: 12h}")

    for item in owner.items():
        assert abs(item.not_before - datetime.now(UTC) - timedelta(hours=12)) < timedelta(hours=1)
    assert "item.created" in workseal("log", "--since", "12h").out
    assert "item.created" not in workseal("log", "--since", "in 12h").out
    assert "not a time such as" in workseal("log", "--since", "lately", status=2).err


def test_links_are_kept_shown_and_found(workseal, owner):
    pull = "https://example.com/shop/pull/7"
    workseal("add", "Fix", "--id", "a", "--link", pull, "--link", "SHOP-41")

    assert pull in workseal("show", "a").out
    assert workseal("search", "SHOP-41", "--json").json["nodes"][0]["item"]["id"] == "a"
    workseal("edit", "a", "--remove-link", pull, "--link", "gh-9")
    assert owner.item("a").links == ("SHOP-41", "gh-9")


def test_a_plan_is_repeated_with_other_values(workseal, owner):
    for version in ("1.4", "2:{beta}#"):
        workseal("plan", "create", "-", "--var", f"version={version}", stdin=PLAN)

    assert [(item.title, item.links, item.summary) for item in owner.items()] == [
        ("Release 1.4", ("rel-1.4",), "${{ kept }}"),
        ("Release 2:{beta}#", ("rel-2:{beta}#",), "${{ kept }}"),
    ]


def test_a_misspelt_variable_creates_nothing(workseal, graph_state):
    before = graph_state()

    refusal = workseal("plan", "create", "-", "--var", "verison=1", stdin=PLAN, status=1).err

    assert "version has no value" in refusal
    assert "nothing in it uses {{verison}}" in refusal
    assert graph_state() == before
