"""Two runners with homes and clones of their own share a workspace through a git remote."""

import os

import pytest
from support.nights import eventually
from support.repositories import Folder


@pytest.fixture
def other(night, tmp_path, monkeypatch):
    """Starts the runner of a teammate, who has joined and cloned."""
    night.set(workers=1)
    night.main.commit({})
    night.main.git("clone", "-q", "--bare", "--no-local", ".", str(tmp_path / "origin.git"))
    night.main.git("remote", "add", "origin", str(tmp_path / "origin.git"))
    night.main.git(
        "clone", "-q", "--no-local", str(tmp_path / "origin.git"), str(tmp_path / "theirs")
    )
    night.configure(remote="origin", reviews=0)
    code = night.workseal("invite", "alice", "--runner", "--as", "operator", "--json").json["code"]
    with monkeypatch.context() as patch:
        patch.setenv("WORKSEAL_HOME", str(tmp_path / "their-home"))
        night.workseal("join", code)
        variables = dict(os.environ)

    def start(*arguments, **settings):
        night.set(**settings)
        theirs = Folder(tmp_path / "theirs")
        theirs.write({"workseal.toml": (night.main.path / "workseal.toml").read_text()})
        return night.running(*arguments, folder=theirs, env=variables)

    return start


def test_they_drain_one_backlog_and_each_item_lands_once(night, other, tmp_path):
    night.configure(remote="origin")
    night.script(
        None, "await go; work; git add -A; git commit -qm Work; workseal submit $WORKSEAL_ITEM"
    )
    items = [f"item{number}" for number in range(6)]
    for number, item_id in enumerate(items):
        night.add(item_id, blocked_by=items[:number][-2:-1])

    with other("--until-idle") as theirs, night.running("--until-idle") as ours:
        eventually(lambda: len(night.attempts()) == 2)
        night.signal("go")
        assert (theirs.wait(180), ours.wait(180)) == (0, 0)

    assert sorted(Folder(tmp_path / "origin.git").landed()) == items
    assert [night.outcomes(item_id) for item_id in items] == [["SUBMITTED"]] * 6
    first, second, *_ = night.attempts()
    assert first.runner_id != second.runner_id
    assert first.agent_name != second.agent_name
    assert night.needs() == set()
    assert not Folder(tmp_path / "origin.git").git("for-each-ref", "refs/workseal/work")
    night.verify()


def test_one_goes_on_with_the_branch_of_another_that_died(night, other, tmp_path):
    night.add(
        "cart",
        """case $WORKSEAL_ATTEMPT in
            1) work first; exit 1 ;;
            2) work second; await never ;;
            3) test -e first.py && work third ;;
        esac""",
    )
    with other(claim_seconds=5):
        # Not the whole home, whose attempts' folders come and go.
        logs = tmp_path / "their-home/runs" / night.folder.path.name / "logs"
        eventually(lambda: any("waiting" in log.read_text() for log in logs.rglob("*.log")))

    night.run()

    assert night.outcomes("cart") == ["FAILED", "LOST", "SUBMITTED"]
    assert night.main.git("ls-files", "first.py", "third.py").split() == ["first.py", "third.py"]
