"""A session's claims and identity: lapses, restarts, sub-agents, its shell and its status."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from support.stories import plan

from workseal.mcp_server import identity

AGENT = ("--as", "agent")


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def lapsed(owner, session, workseal, monkeypatch):
    """A session whose claim on `a` has run out."""
    plan(owner, "a")
    call = session()
    call("claim_item")
    with monkeypatch.context() as shell:
        shell.setenv("AI_AGENT", "1")
        workseal("claim", "a", "--ttl", 1, *AGENT)
    until(lambda: owner.details("a").claim is None)
    return call


def test_the_next_answer_takes_a_lapsed_item_again(lapsed, owner):
    answer = lapsed("manage_notes", item_id="a", body="Built")

    assert answer.startswith("Your claim on a lapsed. It was still free, so you hold it again.")
    assert [claim.end for claim in owner.claims_on("a")].count(None) == 1
    assert "lapsed" not in lapsed("get_context")


def test_each_note_on_a_lost_item_says_who_has_it(lapsed, owner, other):
    other.claim_item("a")

    assert "Your claim on a lapsed. other has it now." in lapsed("get_context")
    assert "other has it now" in lapsed("manage_notes", item_id="a", body="Built")
    assert "other has it now" not in lapsed("get_context")
    assert owner.details("a").claim.actor.name == "other"


def test_a_lapsed_item_that_another_has_finished_is_not_taken(lapsed, other):
    other.claim_item("a")
    other.advance("a", "COMPLETE")

    assert "lapsed. It is now finished. Stop working on it" in lapsed("get_context")


def test_a_claim_that_a_maintainer_ended_is_reported_and_stays_ended(owner, session):
    plan(owner, "a")
    call = session()
    call("claim_item")
    owner.release_claim("a")

    assert "Your claim on a was ended by someone else." in call("get_context")
    assert owner.details("a").claim is None


def test_a_successor_takes_over_from_a_killed_process_but_not_from_a_live_one(owner, process):
    plan(owner, "a", "b", "c")
    idle, killed, living = process(*AGENT), process(*AGENT), process(*AGENT)
    idle("get_context")
    killed("claim_item", item_id="b")
    living("claim_item", item_id="a")
    assert "ALREADY_CLAIMED" in living("claim_item", item_id="b", is_error=True)
    actors = len(list(owner.actors()))
    idle.kill()
    killed.kill()

    process(*AGENT).close()  # As a client does to see whether the server starts.
    successor = process(*AGENT)

    assert successor("claim_item").startswith(
        "You hold b, from before this session began.\nClaimed b."
    )
    assert "ALREADY_CLAIMED" in successor("claim_item", item_id="a", is_error=True)
    assert "done" in successor("advance_item", item_id="b", trigger="COMPLETE")
    assert len(list(owner.claims_on("b"))) == 1
    assert len(list(owner.actors())) == actors


def test_a_process_in_another_worktree_takes_nothing_over(owner, process, tmp_path):
    plan(owner, "a")
    killed = process(*AGENT)
    killed("claim_item")
    killed.kill()

    assert "You hold 0 items" in process(*AGENT, "--project", tmp_path)("get_context")


def test_starts_leave_one_actor(owner, session):
    for _ in range(4):
        call = session()
        call("get_context")
        call.close()

    assert len([actor for actor in owner.actors() if actor.acts_for_id]) == 1


def test_a_revoked_session_stays_refused_and_the_next_has_a_new_holder(owner, session):
    call = session()
    call("get_context")
    [holder] = (actor for actor in owner.actors() if actor.acts_for_id)
    owner.revoke_actor(holder.id, reason="It ran wild")

    assert "revoked" in call("get_context", is_error=True)
    call.close()
    assert holder.name not in session()("get_context")


def test_sub_agents_hold_an_item_each_and_only_one_is_told_that_it_claimed(
    owner, session, monkeypatch
):
    monkeypatch.setattr(identity, "MOST_CLAIMS", 3)
    plan(owner, "a", "b", "c", "d")
    call = session()

    with ThreadPoolExecutor() as pool:
        same = list(pool.map(lambda _: call("claim_item", item_id="a"), range(3)))
        next_ones = list(pool.map(lambda _: call("claim_item"), range(2)))

    repeated = "This session already holds a"
    assert sorted(each.partition(".")[0] for each in same) == ["Claimed a", repeated, repeated]
    assert sorted(each.partition(".")[0] for each in next_ones) == ["Claimed b", "Claimed c"]
    assert all("This session also holds a" in each for each in next_ones)
    full = call("claim_item", is_error=True)
    assert ("AT_CAPACITY" in full, "release" in full) == (True, False)


def test_a_registered_agents_session_keeps_to_its_limit(owner, session, home):
    owner.register_worker(home.ensure_key("agent").did, "agent", max_concurrent_tasks=2)
    plan(owner, "a", "b", "c")
    call = session()
    call("claim_item")
    call("claim_item")

    assert "AT_CAPACITY" in call("claim_item", is_error=True)


def test_a_coding_agents_shell_is_its_sessions_holder_even_in_another_worktree(
    set_up, workseal, process, tmp_path, monkeypatch
):
    set_up.git("worktree", "add", "-q", str(tmp_path / "linked"))
    for name in "ab":
        workseal("add", "Work", "--id", name)
    for name in "ab":
        claude = process(client="claude-code", variables={"CLAUDE_CODE_SESSION_ID": name})
        claude("claim_item", item_id=name)

    monkeypatch.chdir(tmp_path / "linked")
    assert "FORBIDDEN" in workseal("release", "a", status=1).err
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "b")
    assert "FORBIDDEN" in workseal("release", "a", status=1).err
    workseal("release", "b")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "a")
    workseal("release", "a", *AGENT)


def test_one_conversation_cannot_act_as_two_agents(owner, process, graph_state):
    def claude(name, conversation):
        variables = {"CLAUDE_CODE_SESSION_ID": conversation}
        return process("--as", name, client="claude-code", variables=variables)

    plan(owner, "a")
    claude("agent", "one")("get_context")
    before = graph_state()

    assert "already acts as another" in claude("reviewer", "one")("claim_item", is_error=True)
    assert graph_state() == before
    assert "Claimed a." in claude("reviewer", "two")("claim_item")


def test_in_a_project_neither_the_server_nor_a_hook_enrols_another_agent(
    set_up, workseal, process, home, state_of
):
    before, call = state_of(set_up.path.name), process("--as", "second")

    assert "There is no key for second" in call("get_context", is_error=True)
    home.ensure_key("second")
    assert "enrol" in call("get_context", is_error=True)
    workseal("hook", "session-start", "--as", "second", stdin=b"{}", status=1)

    assert state_of(set_up.path.name) == before


def test_an_agent_may_be_called_otherwise_than_its_key_file(owner, session, home):
    owner.register_worker(home.ensure_key("agent").did, "alice-agent")
    home.key_path("operator").unlink()
    call = session()

    assert "acting for alice-agent." in call("get_context")
    assert "0 unread messages" in call("manage_inbox", operation="read")


@pytest.fixture
def status(owner, workseal, home):
    """The status of a registered agent, which its filter and its availability must agree with."""
    owner.register_worker(home.ensure_key("agent").did, "agent")

    def now():
        [agent] = json.loads(workseal("agent", "list", "--json").out)
        said = agent["sessionStatus"]
        assert [each.name for each in owner.agents({"session_status": said})] == ["agent"]
        assert bool(list(owner.available_workers())) == (said in ("IDLE", "RUNNING"))
        return said

    return now


def test_an_agents_status_follows_its_sessions(owner, session, status):
    plan(owner, "a", "b")
    one, two = session(), session()
    one("claim_item")
    two("get_context")
    assert status() == "RUNNING"

    one("advance_item", item_id="a", trigger="COMPLETE")
    one.close()
    assert status() == "IDLE"

    two.close()
    assert status() == "TERMINATED"
    assert not owner.dispatch()

    session()("get_context")
    assert status() == "IDLE"
    assert len(owner.dispatch()) == 1


def test_a_live_process_keeps_its_agent_alive_and_a_killed_one_does_not(owner, process, status):
    plan(owner, "a")
    call = process(*AGENT, "--claim-ttl", 1)
    until(lambda: owner.agent("agent").session_id)  # It has had no call.
    [holder] = (actor for actor in owner.actors() if actor.acts_for_id)
    until(lambda: owner.actor(holder.id).expires_at > holder.expires_at)
    owner.assign_item("a", "agent")
    call.kill()

    end = owner.actor(holder.id).expires_at
    assert end < datetime.now(UTC) + timedelta(seconds=11)
    owner.update_actor(holder.id, expires_at=end - timedelta(seconds=11))
    assert status() == "TERMINATED"
    assert owner.details("a").claim.actor.name == "agent"


def test_a_session_leaves_a_status_that_somebody_else_keeps(owner, session, status):
    for said, session_id in (("SUSPENDED", None), ("RUNNING", "the harness's")):
        owner.update_agent_session("agent", said, session_id=session_id)
        call = session()
        call("get_context")
        call.close()

        assert status() == said
