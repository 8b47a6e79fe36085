"""Programs that share one agent's key are one party, and each holds its own claims."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support.stories import plan

from workseal.client import Home
from workseal.client.holders import holder_key


@pytest.fixture
def holder(home, worker, connect, tmp_path):
    """Makes the client of a program that runs in this folder."""
    for worktree in ("one", "two"):
        (tmp_path / worktree / "src").mkdir(parents=True)
        (tmp_path / worktree / ".git").touch()

    def of(folder="one", enrol=True, home=home):
        key = holder_key(worker, home, tmp_path / folder, enrol=enrol)
        return key and connect(key=key)

    return of


def test_each_worktree_has_one_holder_which_cannot_take_anothers_item(holder, owner, refuses):
    plan(owner, "a", "b")
    one, two = holder("one"), holder("two")

    assert [one.claim_next().item_id, two.claim_next().item_id] == ["a", "b"]
    assert {each.viewer().acts_for_id for each in (one, two)} == {owner.actor("worker").id}
    with refuses("NOT_HOLDER"):
        two.advance("a", "COMPLETE")
    holder("one/src").advance("a", "COMPLETE")


def test_coding_agents_in_one_worktree_are_different_holders(holder, monkeypatch):
    def run_by(**variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            return holder().key.did

    agents = [
        {},
        {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "first"},
        {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "second"},
        {"CODEX_THREAD_ID": "first"},
        {"GEMINI_CLI": "1"},
    ]
    holders = [run_by(**variables) for variables in agents]

    assert len(set(holders)) == len(agents)
    assert [run_by(**variables) for variables in agents] == holders


def test_a_coding_agent_that_has_ended_leaves_its_holder_to_the_next(holder, home, monkeypatch):
    monkeypatch.setenv("CODEX_THREAD_ID", "first")
    first = holder()
    [path] = home.path.glob("holders/*/*.json")
    record = json.loads(path.read_text())
    record["program"]["process"] = "999999999@1.0"
    path.write_text(json.dumps(record))

    monkeypatch.setenv("CODEX_THREAD_ID", "second")
    assert holder().key.did == first.key.did


def test_another_home_with_the_same_key_has_other_holders(holder, tmp_path):
    assert holder().key.did != holder(home=Home(tmp_path / "elsewhere")).key.did


def test_only_enrolling_writes_and_only_when_it_is_due(holder, home, owner, graph_state):
    before = graph_state()
    assert holder(enrol=False) is None
    assert (graph_state(), (home.path / "holders").exists()) == (before, False)

    did = holder().key.did
    before = graph_state()
    assert holder().key.did == holder(enrol=False).key.did == did
    assert graph_state() == before

    owner.update_actor(did, expires_at=datetime.now(UTC) - timedelta(seconds=1))
    assert holder(enrol=False) is None
    assert holder().viewer().id == did


def test_a_revoked_holder_is_replaced_but_a_revoked_agent_is_not(holder, owner, refuses):
    first = holder().key.did
    owner.revoke_actor(first, reason="It ran wild")
    assert holder().viewer().id != first

    owner.revoke_actor("worker", reason="Gone")
    with refuses("UNVERIFIED"):
        holder()


def test_commands_in_two_worktrees_of_a_project_hold_an_item_each(
    set_up, workseal, tmp_path, monkeypatch
):
    set_up.git("worktree", "add", "-q", str(tmp_path / "linked"))
    for name in "ab":
        workseal("add", "Work", "--id", name)
    first = workseal("claim", "--json").json

    monkeypatch.chdir(tmp_path / "linked")
    second = workseal("claim", "--json").json

    assert (first["itemId"], second["itemId"]) == ("a", "b")
    assert first["actor"]["actsForId"] == second["actor"]["actsForId"]
    assert "ALREADY_CLAIMED" in workseal("claim", "a", status=1).err
    assert "FORBIDDEN" in workseal("release", "a", status=1).err
    monkeypatch.chdir(set_up.path / "tests")
    workseal("release", "a")


def test_a_command_works_in_a_worktree_that_was_removed(workseal, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()

    assert "operator" in workseal("whoami").out
