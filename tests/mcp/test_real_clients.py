"""The real Claude Code and Codex load what `connect` wrote, and finish an item."""

import shutil
from urllib.parse import urlsplit

import pytest
from support.coding_agents import ClaudeCode, Codex
from support.scripted_models import Say, Shell, Tool

from workseal.client import Home

COMMIT = "git -c user.name=Agent -c user.email=agent@example.org commit -qm Done"


@pytest.fixture
def owner_here(set_up, connect, operator_key):
    return connect(key=operator_key, workspace=set_up.path.name)


@pytest.fixture
def work(set_up, workseal, home, server, tmp_path):
    """Runs a coding agent in a new worktree, with what was committed and the agent's key."""

    def run(agent):
        workseal("connect", agent.name, "--write")
        with (set_up.path / "workseal.toml").open("a") as file:
            file.write(f'url = "{server.url}"\n')
        set_up.commit({})
        workseal("add", "Add a cart", "--id", "cart")
        set_up.git("worktree", "add", "-q", "-b", "cart", str(tmp_path / "linked"))
        key = Home(agent.home / ".workseal").key_path("agent")
        key.parent.mkdir(parents=True)
        shutil.copy(home.key_path("agent"), key)
        events = agent.run(
            "Do the next item.",
            folder=tmp_path / "linked",
            writable=[set_up.path],
            ports=[urlsplit(server.url).port],
        )
        assert len(agent.model.requests) == len(agent.model.script), events
        return agent.model.heard

    return run


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_it_finishes_an_item_through_the_tools_its_shell_and_the_hooks(
    kind, work, set_up, workseal, owner_here, tmp_path
):
    script = [
        Tool("claim_item"),
        Tool("manage_items", {"item_id": "cart", "changes": {"priority": 1}}),
        Shell(f"echo 'TOTAL = 0' > cart.py && git add cart.py && {COMMIT}"),
        Say("That will do."),  # The stop hook must bring it back.
        Tool("manage_notes", {"item_id": "cart", "body": "It starts at zero."}),
        Shell("cd tests && workseal submit cart"),
        Say("Submitted."),
    ]

    heard = work(kind(tmp_path / "theirs", script))

    assert "Workseal: you hold nothing. Ready: 1 item." in heard(0)
    assert "Claimed cart." in heard(1)
    assert "cart  P1  work" in heard(2)
    assert "It needs a commit: commit your work, and SUBMIT it." in heard(4)
    assert "Wrote n-" in heard(5)
    [claim] = owner_here.claims_on("cart")
    assert (claim.end, claim.actor.acts_for_id) == ("FINISHED", owner_here.actor("agent").id)
    assert [actor.id for actor in owner_here.actors() if actor.acts_for_id] == [claim.actor.id]

    workseal("check")
    workseal("review", "cart", "--approve", "--commit", "cart", "-m", "Good", "--as", "reviewer")
    workseal("land")
    assert owner_here.item("cart").outcome == "DONE"
    assert set_up.git("show", "main:cart.py") == "TOTAL = 0"


def test_a_command_in_codexs_own_sandbox_is_still_its_sessions_holder(work, owner_here, tmp_path):
    script = [
        Tool("claim_item"),
        Shell("touch ~/.workseal/probe; workseal handoff cart 'Half done'"),
        Say("Handed off."),
    ]
    codex = Codex(tmp_path / "theirs", script)
    codex.sandbox = "workspace-write"

    heard = work(codex)

    assert "Read-only file system" in heard(2)
    assert [note.body for note in owner_here.notes("cart")] == ["Half done"]
