"""examples/fleet.py, run as its reader would run it."""

import json
import runpy
import subprocess
import sys
from dataclasses import replace

import pytest
from support.folders import ROOT, SAMPLES

from workseal.client import Client

FLEET = ROOT / "examples" / "fleet.py"
REAL_BACKLOG = SAMPLES / "beads" / "beads.jsonl"


def run_fleet(*arguments):
    ran = subprocess.run([sys.executable, FLEET, *arguments], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_the_fleet_does_all_that_becomes_ready_and_nothing_else(owner, home, tmp_path):
    def issue(id, status="open", **edges):
        dependencies = [
            {"type": type.replace("_", "-"), "depends_on_id": to} for type, to in edges.items()
        ]
        return json.dumps({"id": id, "title": id, "status": status, "dependencies": dependencies})

    lines = [
        issue("design"),
        issue("epic", blocks="design"),
        *(issue(f"part-{n}", parent_child="epic") for n in range(12)),
        issue("paused", "blocked"),
        issue("stuck", blocks="paused"),
    ]
    (tmp_path / "issues.jsonl").write_text("\n".join(lines))
    name = owner.address.workspace + "-fleet"

    printed = run_fleet(tmp_path / "issues.jsonl", "--workspace", name)

    assert "Done: 14 of the 16 unfinished items." in printed
    assert "Audit passed" in printed
    with Client(owner.address.server, workspace=name, key=owner.key) as owner:
        assert {item.id for item in owner.items() if not item.outcome} == {"paused", "stuck"}


def test_the_audit_notices_work_done_twice_or_out_of_order(owner):
    items = owner.create_items([{"id": id, "title": id} for id in ("early", "blocker", "left")])
    owner.advance("early", "COMPLETE")
    owner.advance("blocker", "COMPLETE")
    owner.advance("blocker", "REOPEN")
    owner.advance("blocker", "COMPLETE")
    owner.add_dependency("blocker", "early")
    items[2] = replace(items[2], parent_id="early")  # No server would allow it, so it is made up.

    faults = runpy.run_path(str(FLEET))["audit"](owner, {item.id: item for item in items}, 1)

    assert faults == [
        "blocker was done twice",
        "early was begun before blocker was done",
        "early was done before its child left",
        "left is ready, but was left",
    ]


@pytest.mark.samples
def test_the_fleet_drains_a_real_projects_backlog(home):
    printed = run_fleet(REAL_BACKLOG)

    assert "Done: 122 of the 144 unfinished items." in printed
    assert "Audit passed" in printed
