"""What one item costs the runner, counted in programs started, requests and waits."""

import threading

import pytest
from support.nights import eventually

from workseal.client import Client
from workseal.repository.git import Git
from workseal.repository.sandbox import Sandbox
from workseal.runner import supervisor
from workseal.runner.steward import Steward

# The sandbox is tried once for agents and once for checks, and the first target is checked.
FIRST_STARTS = 3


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


def test_an_item_with_no_review_costs_one_job_one_briefing_and_no_pause(night, calls, monkeypatch):
    pause, were_cut_short = 45.5, []

    class Event(threading.Event):
        def wait(self, timeout=None):
            is_set = super().wait(timeout)
            were_cut_short.extend([is_set] * (timeout == pause))
            return is_set

    monkeypatch.setattr(supervisor, "_GATHER_SECONDS", pause)
    monkeypatch.setattr(supervisor, "Event", Event)
    runs, commands = calls(Sandbox, "run"), calls(Git, "_command")
    jobs, briefings = calls(Steward, "work"), calls(Client, "briefing")
    night.add("a")
    night.add("b", blocked_by=["a"])
    night.add("c", blocked_by=["b"])

    night.run(workers=1)

    assert night.main.landed() == ["a", "b", "c"]
    # To make the clone, for the worker, to save its work, and for the check.
    assert len(runs) == 3 * 4 + FIRST_STARTS
    assert sum("check.py" in command for _, command in runs) == 3 + 1
    asked = [words for (words,) in commands]
    trees = [words for words in asked if words[-1].endswith("^{tree}")]
    assert len(trees) == len(set(trees)) > 0
    assert asked.count(("rev-parse", "--show-object-format")) == 2  # For clones, and for checks.
    assert len(asked) <= 3 * 45 + 20
    assert [[each.item_id for each in due] for (due,) in jobs] == [["a"], ["b"], ["c"]]
    assert briefings == [("a",), ("b",), ("c",)]
    assert set(were_cut_short) == {True}


@pytest.mark.parametrize(
    ("setup", "starts"),
    [
        (None, 6),  # The reviewer and its clone too.
        ("true", 10),  # Each clone is loaded, set up and then checked out.
    ],
)
def test_with_a_review_the_sandbox_starts_once_for_each_step(night, calls, setup, starts):
    night.configure(reviews=1)
    runs = calls(Sandbox, "run")
    night.add("a")

    night.run(workers=1, setup=setup)

    assert (night.main.landed(), len(runs)) == (["a"], starts + FIRST_STARTS)


def test_the_briefing_is_read_after_setup(night):
    night.add("cart", "told 'Mind the tax' && work")
    night.set(setup=f"echo waiting; until [ -e {night.scripts}/go ]; do sleep 0.1; done")
    with night.running("--until-idle") as runner:
        eventually(lambda: "waiting" in night.log("cart"))
        night.owner.update_item("cart", description="Mind the tax")
        night.signal("go")
        assert runner.wait(120) == 0

    assert night.outcomes("cart") == ["SUBMITTED"]
