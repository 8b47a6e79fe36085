"""What the hooks tell a model: never more than its client passes on, and never at a bad time."""

import json
import shlex
import subprocess

import pytest
from support.mcp_processes import PROGRAM
from support.stories import plan
from support.team import state_note, update_state

CAP = 10_000


def told(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("word", ["word ", "語", "😀"])
def test_long_briefings_share_the_cap_and_keep_the_hosts_state_whole(word, owner, session, hook):
    plan(owner, **{name: {"description": word * 6_000} for name in "abcdef"})
    call = session()
    call("claim_item", item_id="a")
    rule = "Keep the API as it is. " * 20 + "And this is the end."
    update_state(owner, "a", notes=[state_note("api", rule)])

    alone = told(hook("session-start"))
    for _ in range(5):
        call("claim_item")
    together = told(hook("session-start"))

    for text in (alone, together):
        assert CAP / 4 < len(text.encode()) < CAP
        assert rule in text
        assert "# To fit," in text
    assert "you hold a, b, c, d, e, f." in together
    assert "no room to brief you on e, f. The host's state binds you" in together


def test_host_state_that_cannot_fit_is_announced_and_can_be_read(owner, session, hook):
    plan(owner, "a")
    call = session()
    call("claim_item")
    for number in range(12):
        update_state(
            owner,
            "a",
            notes=[state_note(f"rule-{number}", f"Rule {number}: " + "mind this. " * 80)],
        )

    text = told(hook("session-start"))

    assert "Rule" not in text
    assert "The briefing for a is too long to show here. The host's state binds you" in text
    assert "Rule 11" in call("get_context", item_id="a")


def test_a_hook_that_runs_before_a_successor_starts_briefs_it_on_what_it_will_hold(owner, process):
    plan(owner, "a")
    killed = process("--as", "agent")
    killed("claim_item")
    killed.kill()

    command = shlex.join([*PROGRAM, "hook", "session-start", "--as", "agent"])
    answer = subprocess.check_output(f"{command}; exit", shell=True, input=b'{"session_id": "2"}')

    assert "you hold a." in told(json.loads(answer))
    assert "You hold 1 item." in process("--as", "agent")("get_context")


def test_the_stop_hook_is_silent_while_sub_agents_work(owner, session, hook):
    plan(owner, "a")
    session()("claim_item")
    working = [{"id": "1", "type": "subagent", "status": "running"}]

    assert hook("stop", session_id="1", background_tasks=working) is None
    assert "you still hold a" in told(hook("stop", session_id="1", background_tasks=[]))
    codex = hook("stop", "--client", "codex", session_id="2")
    assert (codex["decision"], "you still hold a" in codex["reason"]) == ("block", True)
