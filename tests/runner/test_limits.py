"""Attempts, time and money are limited, and a fault that is not an item's costs it nothing."""

import pytest
from support.nights import eventually
from support.repositories import BROKEN, CALC

from workseal.repository import processes
from workseal.runner import logs


def test_a_failing_item_is_paused_and_only_a_person_grants_more(night):
    night.add("cart", f"printf %s '{BROKEN}' >calc.py; date +%N >cart.py; echo 'All tests pass.'")

    ran = night.run(attempts=2)

    assert night.outcomes("cart") == ["SUBMITTED"] * 2
    assert night.needs() == {("ATTEMPTS", "cart")}
    assert "These failed: test_calc.test_add." in night.why_paused("cart")
    assert "workseal answer cart" in ran.out
    assert night.folder.cloned_items() == ["cart"]

    night.workseal("advance", "cart", "resume", "--as", "runner")
    night.run()
    assert (len(night.attempts("cart")), night.state("cart")) == (2, "BLOCKED")

    night.owner.advance("cart", "RESUME")
    night.run()
    assert (len(night.attempts("cart")), night.state("cart")) == (4, "BLOCKED")


def test_failures_back_off(night):
    night.add("cart", "work $WORKSEAL_ATTEMPT; exit 1")

    night.run(backoff_seconds=0.5)

    first, second, third = night.attempts("cart")
    assert (second.started_at - first.ended_at).total_seconds() >= 0.5
    assert (third.started_at - second.ended_at).total_seconds() >= 1


@pytest.mark.parametrize("options", [(), ("--no-sandbox", "--as", "runner")])
def test_an_attempt_that_is_silent_late_or_flooding_is_ended_whole_and_its_work_kept(
    night, monkeypatch, options
):
    monkeypatch.setattr(processes, "MAX_OUTPUT_BYTES", 8 * 2**20)
    strays = "work; setsid sleep 600 & (trap '' INT TERM; sleep 600) &"
    night.add("silent", f"{strays} exec sleep 600")
    night.add("late", f"{strays} trap 'cost 0.5; exit' INT; await never")
    night.add("flood", f"{strays} echo Start; exec yes")

    night.run(*options, workers=3, attempts=1, minutes=0.08, silent_minutes=0.04)

    ended = {attempt.item_id: attempt for attempt in night.attempts()}
    assert {id: attempt.outcome for id, attempt in ended.items()} == {
        "silent": "SILENT",
        "late": "TIMED_OUT",
        "flood": "FLOODED",
    }
    assert ended["late"].cost_usd == 0.5  # It was interrupted first, and told its cost.
    assert night.agents_alive() == []
    assert night.needs() == {("ATTEMPTS", id) for id in ended}
    assert night.log("flood").startswith("Start\ny\n")
    assert len(night.log("flood")) <= logs.LONGEST
    for id, attempt in ended.items():
        assert night.main.git("show", f"refs/workseal/work/{id}/{attempt.id}:{id}.py")


def test_at_the_budget_it_starts_nothing_more_even_after_a_restart(night):
    night.script(None, "echo left $WORKSEAL_BUDGET_USD; work; cost 0.5")
    for item_id in ("one", "two", "three"):
        night.add(item_id)

    ran = night.run(workers=1, budget_usd=1)

    assert night.main.landed() == ["one", "two"]
    assert ("left 1.0000" in night.log("one"), "left 0.5000" in night.log("two")) == (True, True)
    assert "The budget of $1.00 for 24 hours is spent" in ran.out
    night.run()
    assert (night.attempts("three"), night.needs()) == ([], {("BUDGET", None)})
    night.run(budget_usd=2)
    assert (night.state("three"), night.needs()) == ("DONE", set())


def test_agents_that_run_at_once_share_what_is_left_and_are_ended_at_their_share(night):
    night.script(None, "echo left $WORKSEAL_BUDGET_USD; work; cost 3.5; await never")
    for item_id in ("one", "two"):
        night.add(item_id)

    night.run(budget_usd=6)

    for item_id in ("one", "two"):
        assert "left 3.0000" in night.log(item_id)
    assert night.owner.spending().cost_usd < 6 + 2 * 3.5
    assert {(a.outcome, a.is_counted) for a in night.attempts()} == {("OVER_BUDGET", False)}


def test_tokens_can_be_limited_too(night):
    night.script(None, "work; cost null")
    night.add("one")
    night.add("two")

    ran = night.run(workers=1, budget_tokens=1000)

    assert (night.main.landed(), night.needs()) == (["one"], {("BUDGET", None)})
    assert "1,000 tokens for 24 hours is spent" in ran.out


def test_a_rate_limit_pauses_the_runner_and_spends_no_attempt(night):
    night.add("cart", "[ -e begun.py ] && work || { work begun; echo 'Slow down'; exit 75; }")

    ran = night.run(attempts=1, backoff_seconds=0.2)

    limited, next_one = night.attempts("cart")
    assert (limited.outcome, limited.is_counted) == ("RATE_LIMITED", False)
    assert (next_one.started_at - limited.ended_at).total_seconds() >= 1.2
    assert "has met a rate limit. It said: Slow down" in ran.out
    assert night.state("cart") == "DONE"


@pytest.mark.parametrize(
    ("settings", "script", "said"),
    [
        ({}, "echo 'Error: not logged in'; exit 1", "Error: not logged in"),
        ({}, "no-such-helper", "can't start (exit status 127)"),
        ({}, 'echo "Segfault at $$"; exit 139', "does nothing, whatever the item"),
        ({"workers": 1}, "tr -dc a-z </dev/urandom | head -c 40", "does nothing, whatever the"),
        ({}, "echo 'Usage: agent [options]'", "Usage: agent [options]"),
        ({"setup": "echo 'No such package'; false"}, "work", "No such package"),
    ],
)
def test_a_program_that_cannot_work_is_reported_once_and_spends_no_attempt(
    night, settings, script, said
):
    night.script(None, script)
    for number in range(8):
        night.add(f"item{number}")

    ran = night.run(status=1, **settings)

    [need] = night.owner.needs()
    assert (need.kind, said in f"{need.message} {need.text}") == ("PROGRAM", True)
    assert ran.out.partition("Landed 0")[0].count("No attempt was spent") == 1
    assert 0 < len(night.attempts()) < 8
    assert not any(attempt.is_counted for attempt in night.attempts())
    assert len(list(night.owner.ready())) == 8


def test_items_that_crash_alike_are_their_own_fault_while_others_go_well(night):
    for number in range(3):
        night.add(f"crash{number}", "echo Boom; exit 1")
    night.add("honest", "sleep 1; work")

    night.run(workers=4, attempts=2)

    assert night.needs() == {("ATTEMPTS", f"crash{number}") for number in range(3)}
    assert night.state("honest") == "DONE"


@pytest.mark.parametrize("script", ["no-such-helper", "echo 'Invalid API key in the test'; exit 1"])
def test_one_item_cannot_pass_for_a_broken_program(night, script):
    night.add("odd", script, priority=0)
    night.add("honest")

    night.run(workers=1, attempts=2)

    assert night.outcomes("odd") == ["UNUSABLE", "FAILED", "FAILED"]
    assert (night.state("honest"), night.needs()) == ("DONE", {("ATTEMPTS", "odd")})


def test_a_missing_program_is_named_before_anything_is_written(night, state_of):
    before = state_of(night.owner.address.workspace)

    refusal = night.run(status=1, agent=["no-such-agent", "--flag"]).err

    assert "The agent's program no-such-agent is not on the PATH." in refusal
    assert state_of(night.owner.address.workspace) == before


def test_a_red_target_spends_no_attempt_and_work_goes_on_once_it_is_mended(night):
    night.main.commit({"calc.py": BROKEN})
    night.add("cart")
    night.add("worse", "sed -i 's/2 \\* a/a/' calc.py")

    ran = night.run(attempts=1)

    assert [attempt.is_counted for attempt in night.attempts("cart")] == [False]
    assert night.needs() == {("TARGET_RED", None), ("ATTEMPTS", "worse")}
    assert ran.out.partition("Landed 0")[0].count("main itself fails the check `tests`") == 1

    night.add("mend", f"printf %s '{CALC}' >calc.py")
    night.run()
    assert sorted(night.main.landed()) == ["cart", "mend"]
    assert night.needs() == {("ATTEMPTS", "worse")}


def test_uncommitted_work_in_the_way_is_untouched_and_reported(night):
    night.add("cart")
    night.main.write({"cart.py": "mine"})

    night.run()

    assert (night.needs(), night.state("cart")) == ({("LANDING", None)}, "REVIEW")
    assert (night.main.path / "cart.py").read_text() == "mine"


def test_while_it_waits_it_takes_new_work_keeps_claims_and_stops_cancelled_work(night):
    night.set(claim_seconds=5)
    with night.running() as runner:
        eventually(lambda: list(night.owner.agents()))
        night.add("slow", "await go; work")
        night.add("unwanted", "work; await never")
        [first] = eventually(lambda: night.attempts("slow"))
        eventually(lambda: night.attempts("slow")[0].expires_at > first.expires_at)
        eventually(lambda: "waiting" in night.log("unwanted"))

        night.owner.advance("unwanted", "CANCEL")
        eventually(lambda: night.outcomes("unwanted") == ["STOPPED"])
        night.signal("go")
        eventually(lambda: night.state("slow") == "DONE")
        runner.terminate()
        assert runner.wait(60) == 0

    [claim] = night.owner.claims_on("slow")
    assert claim.expires_at > first.expires_at
    assert not night.folder.cloned_items()
    assert "unwanted" in night.main.git("for-each-ref", "refs/workseal/work")
