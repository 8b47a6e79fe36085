"""examples/analysis.py, run as its reader would run it."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread
from support.folders import ROOT
from support.servers import WORKSEAL, environment, using
from support.stories import move, plan

ANALYSIS = ROOT / "examples" / "analysis.py"


@pytest.fixture
def analyse(server, database, workspace, tmp_path):
    path = f"{Path(WORKSEAL).parent}{os.pathsep}{os.environ['PATH']}"
    return lambda: subprocess.run(
        [sys.executable, ANALYSIS, tmp_path / "chart.png", "--workspace", workspace],
        env=environment(home=server.home, **using(database)) | {"PATH": path},
        capture_output=True,
        text=True,
    )


def test_it_charts_the_verified_work(analyse, owner, stranger, tmp_path):
    plan(owner, "done", "begun", "cancelled")
    move(owner, "done", "START", "COMPLETE")
    move(owner, "begun", "START")
    move(owner, "cancelled", "CANCEL")
    plan(stranger, "unverified")

    ran = analyse()

    assert ran.returncode == 0, ran.stderr
    assert [line.partition(":")[0] for line in ran.stdout.splitlines()] == [
        "1 of 2 items are done.",
        "Median hours in QUEUE",
        "Median hours in WORK",
    ]
    red, _, blue, _ = imread(tmp_path / "chart.png").T
    assert (blue - red > 0.3).mean() > 0.02  # The bars.
    assert (red - blue > 0.3).sum() > 200  # The line of what is done, and not just its legend.


def test_it_says_when_there_is_nothing_to_chart(analyse, tmp_path):
    ran = analyse()

    assert (ran.returncode, "has no verified items" in ran.stderr) == (1, True)
    assert not (tmp_path / "chart.png").exists()


def test_its_totals_and_medians_are_right():
    example = runpy.run_path(str(ANALYSIS))
    hour = pd.date_range("2027-01-01", periods=10, freq="h", tz="UTC")
    items = {"created": [hour[0], hour[0], hour[2]], "done": [hour[3], None, hour[2]]}
    history = [
        ("a", hour[0], None),
        ("b", hour[1], None),
        ("a", hour[2], "QUEUE"),
        ("b", hour[5], "QUEUE"),
        ("a", hour[9], "WORK"),
    ]

    totals = example["burn_up"](pd.DataFrame(items))
    hours = example["hours_in_role"](pd.DataFrame(history, columns=["item", "at", "role"]))

    assert totals.to_dict("list") == {"created": [2, 3, 3], "done": [0, 1, 2]}
    assert hours.dropna().to_dict() == {"QUEUE": 3, "WORK": 7}
