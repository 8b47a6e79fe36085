"""`search`, `similar`, and the warning of a likely duplicate."""

import pytest
from support.stories import plan


@pytest.fixture(autouse=True)
def backlog(owner):
    plan(owner, prices={"title": "Round prices to cents"}, login={"title": "Fix the login page"})
    owner.write_note("prices", "Money is rounded half to even.")


def test_search_lists_an_item_once_with_each_of_its_hits(workseal):
    out = workseal("search", "round").out

    assert (out.count("prices  "), out.count("note by")) == (1, 1)
    assert "similar" not in out


def test_when_nothing_has_every_word_search_offers_what_is_similar(workseal):
    question = ("search", "how do we round money")

    label, first, _ = workseal(*question).out.splitlines()
    answer = workseal(*question, "--json").json

    assert (label, first.split()[0]) == ("Nothing has every word. These are similar:", "prices")
    assert (answer["nodes"], [hit["item"]["id"] for hit in answer["similar"]]) == ([], ["prices"])
    assert workseal(*question, "--tag", "other").out == "Nothing found.\n"


def test_similar_takes_a_report_from_standard_input(workseal):
    out = workseal("similar", "-", stdin=b"I can't get in\nThe login hangs.\n").out

    assert out.startswith("login  ")
    assert workseal("similar", "walrus").out == "Nothing is similar.\n"


@pytest.mark.parametrize("command", ["add", "create"])
def test_a_new_item_is_created_and_its_likely_duplicate_named(workseal, command):
    again = workseal(command, "Rounding the prices to a cent", "--id", "again", "--json")

    assert again.json["id"] == "again"
    assert again.err.startswith("again may be a duplicate of:\n  prices  ")
    assert workseal(command, "Show prices on the page").err == ""
    assert workseal(command, "Fix the login page", "--parent", "login").err == ""
