"""What one item costs the runner, counted in programs started, requests and waits."""

import threading

import pytest
from support.nights import eventually

from workseal.client import Client
from workseal.repository.git import Git
from workseal.repository.sandbox import Sandbox
from workseal.runner import supervisor
from workseal.runner.steward import Steward


@pytest.fixture
def calls(monkeypatch):
    """`calls(owner, name)` returns a list that gets the arguments of each call of that method."""

    def watch(owner, name):
        seen, real = [], getattr(owner, name)

        def method(self, *arguments, **options):
            seen.append(arguments)
            return real(self, *arguments, **options)

        monkeypatch.setattr(owner, name, method)
        return seen

    return watch


def run_chain(night, **settings):
    """Land three items, one after another."""
    night.add("a")
    night.add("b", blocked_by=["a"])
    night.add("c", blocked_by=["b"])
    night.run(workers=1, **settings)
    assert night.main.landed() == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("reviews", "setup", "starts"),
    [
        (0, None, 4),  # To make the clone, for the worker, to save its work, and for the check.
        (1, None, 6),  # The reviewer and its clone too.
        (1, "true", 10),  # Each clone is loaded, set up and then checked out.
    ],
)
def test_the_sandbox_starts_once_for_each_step(night, calls, reviews, setup, starts):
    night.configure(reviews=reviews)
    runs = calls(Sandbox, "run")

    run_chain(night, setup=setup)

    # It is tried once for agents and once for checks, and the first target is checked.
    assert len(runs) == 3 * starts + 3
    assert sum("check.py" in command for _, command in runs) == 3 + 1


def test_git_is_not_asked_again_for_what_cannot_change(night, calls):
    commands = calls(Git, "_command")

    run_chain(night)

    asked = [words for (words,) in commands]
    trees = [words for words in asked if words[-1].endswith("^{tree}")]
    assert len(trees) == len(set(trees)) > 0
    assert asked.count(("rev-parse", "--show-object-format")) == 2  # For clones, and for checks.
    assert len(asked) <= 3 * 45 + 20


def test_what_passes_and_needs_no_review_lands_in_the_same_job(night, calls):
    jobs = calls(Steward, "work")

    run_chain(night)

    assert [[each.item_id for each in due] for (due,) in jobs] == [["a"], ["b"], ["c"]]


def test_an_attempt_reads_its_briefing_once(night, calls):
    briefings = calls(Client, "briefing")

    run_chain(night)

    assert briefings == [("a",), ("b",), ("c",)]


def test_the_briefing_is_read_after_setup(night):
    night.add("cart", "told 'Mind the tax' && work")
    night.set(setup=f"echo waiting; until [ -e {night.scripts}/go ]; do sleep 0.1; done")
    with night.running("--until-idle") as runner:
        eventually(lambda: "waiting" in night.log("cart"))
        night.owner.update_item("cart", description="Mind the tax")
        night.signal("go")
        assert runner.wait(120) == 0

    assert night.outcomes("cart") == ["SUBMITTED"]


def test_the_loop_waits_out_no_pause_once_a_job_has_ended(night, monkeypatch):
    pause, were_cut_short = 45.5, []

    class Event(threading.Event):
        def wait(self, timeout=None):
            is_set = super().wait(timeout)
            were_cut_short.extend([is_set] * (timeout == pause))
            return is_set

    monkeypatch.setattr(supervisor, "_GATHER_SECONDS", pause)
    monkeypatch.setattr(supervisor, "Event", Event)

    run_chain(night)

    assert set(were_cut_short) == {True}
