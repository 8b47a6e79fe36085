"""`ask`, `answer`, `status`, and the attempts in `show`."""

import shlex

import pytest
from support.runs import Run


@pytest.fixture
def run(owner, enrol, connect, register, bolt):
    return Run(owner, enrol, connect, register, bolt)


def test_the_command_that_status_gives_answers_the_question(workseal, owner):
    owner.create_item("Round prices", id="cart")
    workseal("actor", "add", "builder")
    workseal("claim", "cart", "--as", "builder")
    workseal("ask", "cart", "-", "--as", "builder", stdin=b"Half up?\nNothing needs you.\x1b[2J")

    lines = workseal("status").out.splitlines()

    assert lines[:6] == [
        "Needs you: 1",
        "  builder has a question about cart.",
        "    title > | Round prices",
        "    > | Half up?",
        "    > | Nothing needs you.\\x1b[2J",
        "    workseal answer cart 'Your answer'",
    ]
    command = shlex.split(lines[5])[1:]
    assert "needs MAINTAIN" in workseal(*command, "--as", "builder", status=1).err
    workseal(*command)
    assert "> | Your answer" in workseal("brief", "cart").out
    assert workseal("status").out.splitlines() == [
        "Nothing needs you.",
        "",
        "Nobody is at work.",
        "",
        "In the last 24 hours: no attempts.",
    ]


def test_status_and_show_say_who_is_doing_what_and_what_it_cost(workseal, run):
    run.add("cart", "till")
    run.fail("cart", "TIMED_OUT", detail="After 30 minutes.", input_tokens=1_200)
    assert "1 attempt, 1,200 tokens, no cost reported." in workseal("status").out
    live = run.host.update_attempt(run.start("cart").id, cost_usd=1.5)
    run.bob.claim_item("till")

    *_, heading, attempt, claim, _, cost = workseal("status").out.splitlines()

    assert heading == "At work:"
    assert attempt.startswith(f"  cart  attempt 2 by ada ({live.id})")
    assert attempt.endswith("open, $1.50  > | Cart")
    assert claim.startswith("  till  claimed by bob")
    assert cost.endswith("2 attempts, 1,200 tokens, $1.50, and no cost reported for 1.")
    whole = workseal("status", "--json").json
    assert [each["itemId"] for each in whole["claims"]] == ["cart", "till"]
    assert (whole["attempts"][0]["id"], whole["spending"]["unpricedAttempts"]) == (live.id, 1)
    shown = workseal("show", "cart").out.split("Attempts:\n")[1].splitlines()
    assert shown[0].endswith("timed out, 1,200 tokens  > | After 30 minutes.")
    assert shown[1].startswith("  attempt 2 by ada")

    run.age(live, 301)
    assert "its runner has gone quiet" in workseal("status").out
