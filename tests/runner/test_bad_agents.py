"""A whole night, with four workers, on which honest work lands among agents that go wrong."""

from support import bad_agents
from support.repositories import CALC

from workseal.repository import processes


def test_every_honest_item_lands_and_the_rest_are_paused_with_their_reasons(
    night, home, monkeypatch
):
    monkeypatch.setattr(processes, "MAX_OUTPUT_BYTES", 8 * 2**20)
    breaking = "sed -i s/+/-/ calc.py"
    honest = bad_agents.plan(night, home, honest=7, each_bad=1, breaking=breaking)

    night.run(workers=4, attempts=1, silent_minutes=0.15)

    bad_agents.check_the_morning(night, home, honest)
    for tip in night.main.git("rev-list", "--first-parent", "main").split():
        assert night.main.git("show", f"{tip}:calc.py") == CALC.strip()
