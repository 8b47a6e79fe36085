"""examples/team.py, run as its reader would run it, and checked against git and the log."""

import re
import subprocess
import sys

from support.folders import ROOT

from workseal.client import Client

TEAM = ROOT / "examples" / "team.py"


def test_the_team_merges_its_whole_plan(owner, home, tmp_path):
    name, repository = owner.address.workspace + "-team", tmp_path / "till"
    command = [sys.executable, TEAM, "--workspace", name, "--repository", repository]

    ran = subprocess.run(command, capture_output=True, text=True)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    (killed, branch), (successor, same) = re.findall(r"(worker-.) took total on (\S+)", ran.stdout)
    assert (killed != successor, branch) == (True, same)
    log = subprocess.check_output(["git", "log", "--format=%s", "main"], cwd=repository, text=True)
    assert {"Begin total", "Write total", "Merge total", "Merge bill"} <= set(log.splitlines())
    assert "print(" not in (repository / "show.py").read_text()
    with Client(owner.address.server, workspace=name, key=owner.key) as team:
        assert {item.outcome for item in team.items()} == {"DONE"}
        assert len(list(team.items({"merge_statuses": ["MERGED"]}))) == 4
        assert all(team.orchestration(i.id).last_test_result.passed for i in team.children("till"))
        assert team.agent(killed).session_status == "TERMINATED"
        moves = [e.detail["trigger"] for e in team.events(item_id="show", kinds=["item.advanced"])]
        assert moves == ["START", "SUBMIT", "RETURN", "SUBMIT", "COMPLETE"]
        [note] = team.inbox("bill", unread_only=False)
        assert (note.from_id, note.from_verified) == ("parse", True)
        assert note.acknowledgement.mode == "EXPLICIT"
