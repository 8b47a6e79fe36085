"""Finding a command or an item without knowing its name."""

import re

from support.command_line import every_command
from support.stories import plan


def listed(text):
    return set(re.findall(r"^  ([a-z0-9]+)  ", text, re.MULTILINE))


def test_the_main_help_has_few_commands_and_says_where_the_rest_are(workseal):
    first, every = workseal("--help").out, workseal("help").out

    assert 10 <= len(listed(first)) <= 16
    assert {"demo", "init", "run", "status"} <= listed(first)
    assert listed(first).isdisjoint({"create", "close", "prime"})
    assert "`workseal help`" in first
    assert listed(every) == {name.split()[0] for name, _ in every_command()}
    assert workseal("help", "gate", "add").out == workseal("gate", "add", "--help").out


def test_an_unknown_command_gets_a_suggestion(workseal):
    assert "Did you mean claim" in workseal("cliam", status=2).err
    assert "Did you mean ready" in workseal("help", "redy", status=2).err
    assert "`workseal advance ID cancel`" in workseal("cancel", "a", status=2).err
    assert "`workseal help`" in workseal("zzz", status=2).err


def test_so_does_an_unknown_id_which_still_matches_only_whole(workseal, owner, graph_state):
    plan(owner, "shop-a3f8", "checkout")
    before = graph_state()

    assert "Did you mean shop-a3f8?" in workseal("close", "a3f8", status=1).err
    assert "Did you mean checkout?" in workseal("show", "chekout", status=1).err
    assert "Did you mean" not in workseal("show", "nothing-like", status=1).err
    assert graph_state() == before


def test_an_id_that_reads_withhold_is_not_suggested(workseal, owner, stranger):
    stranger.create_item("Unproven", id="checkout")

    assert "checkout" not in workseal("show", "chekout", status=1).err
