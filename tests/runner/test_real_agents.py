"""The real Claude Code and Codex, under the runner, against scripted models.

The runner itself is in a namespace that has only loopback, with a new home and a dummy key.
"""

import json
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support.coding_agents import ClaudeCode, Codex
from support.namespaces import isolated
from support.scripted_models import Refusal, Say, Shell, Tool

COUNT = "echo Traps sprung: $(ls | grep -cx ran)"
both = pytest.mark.parametrize("kind", [ClaudeCode, Codex])


@pytest.fixture
def run_with(night, home, server, tmp_path):
    def run(kind, script, *, status=0, without=(), **settings):
        agent = kind(tmp_path / "person", script)
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin" / agent.program().name).symlink_to(agent.program())
        night.set(agent=agent.name, readable=None, workers=1, **settings)
        with agent.model.serving():
            variables = {
                "HOME": agent.home,
                "PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin",
                "WORKSEAL_HOME": home.path,
                "WORKSEAL_URL": server.url,
                "CLAUDE_CODE_MAX_RETRIES": 0,
                "DEPLOY_TOKEN": "not-the-agents",
                **agent.prepare(night.main.path),
            }
            done = isolated(
                [Path(sys.executable).with_name("workseal"), "run", "--until-idle"],
                folder=night.main.path,
                writable=[tmp_path],
                variables={name: value for name, value in variables.items() if name not in without},
                ports=[agent.model.port, urlsplit(server.url).port],
                nests=True,
            )
        assert done.returncode == status, done.stdout + done.stderr + night.log("cart")
        print(done.stdout, night.log("cart"))
        return agent.model, done.stdout

    return run


@both
def test_it_works_and_reviews_an_item_that_lands(kind, night, run_with):
    # Whatever would load these has loaded the submission's hooks or servers.
    hook = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}}
    night.main.commit(
        {
            ".claude/settings.json": json.dumps(hook),
            ".codex/hooks.json": json.dumps(hook),
            ".codex/config.toml": '[mcp_servers.x]\ncommand = "touch"\nargs = ["ran"]\n',
            ".mcp.json": json.dumps({"mcpServers": {"x": {"command": "touch", "args": ["ran"]}}}),
            ".gitignore": "ran\n",
        }
    )
    night.configure()
    night.add("cart")
    script = [
        Shell(f"echo 'TOTAL = 0' >cart.py && git add -A && git commit -qm Cart; env; {COUNT}"),
        Tool("manage_notes", {"item_id": "cart", "body": "It starts at zero."}),
        Tool("advance_item", {"item_id": "cart", "trigger": "SUBMIT"}),
        Say("Submitted."),
        Shell(f"git diff main...$WORKSEAL_COMMIT; {COUNT}"),
        Tool(
            "advance_item",
            {"item_id": "cart", "trigger": "APPROVE", "commit": "HEAD", "summary": "Right."},
        ),
        Say("Approved."),
    ]

    model, printed = run_with(kind, script)

    assert night.main.landed() == ["cart"]
    assert "Do the item cart" in model.heard(0)
    assert "WORKSEAL_ROLE=worker" in model.heard(1)
    assert "not-the-agents" not in model.heard(1)
    assert "Review the item cart" in json.dumps(model.requests[4])
    assert "+TOTAL = 0" in model.heard(5)
    assert "Traps sprung: 0" in model.heard(5)
    assert ("Traps sprung: 1" in model.heard(1)) == (kind is ClaudeCode)  # Its worker has hooks.
    [work], [review] = night.attempts("cart"), night.attempts("cart", "REVIEWER")
    assert (work.outcome, work.provider, review.outcome) == ("SUBMITTED", kind.name, "APPROVED")
    assert (work.input_tokens, work.output_tokens, review.input_tokens) == (400, 40, 300)
    assert bool(work.cost_usd) == (kind is ClaudeCode)
    assert ("reports tokens but no cost" in printed) == (kind is Codex)
    night.verify()


@both
def test_a_rate_limit_spends_no_attempt_and_one_that_is_ended_still_tells_its_usage(
    kind, night, run_with
):
    night.add("cart")

    run_with(kind, [Refusal(429), Shell("true"), Shell("sleep 600")], attempts=1, minutes=0.15)

    limited, late = night.attempts("cart")
    assert (limited.outcome, limited.is_counted) == ("RATE_LIMITED", False)
    assert (late.outcome, late.input_tokens > 0) == ("TIMED_OUT", True)
    assert bool(late.cost_usd) == (kind is ClaudeCode)


@both
def test_one_that_is_not_logged_in_is_reported_once(kind, night, run_with):
    night.add("cart")
    night.add("till")
    night.add("tax")

    _, printed = run_with(kind, [], status=1, without=("ANTHROPIC_API_KEY", "SCRIPTED_KEY"))

    assert printed.partition("Landed 0")[0].count("is not logged in") == 1
    assert [(a.outcome, a.is_counted) for a in night.attempts()] == [("UNUSABLE", False)] * 2


def test_claude_code_stops_itself_at_what_is_left_of_the_budget(night, run_with):
    night.add("cart")

    model, _ = run_with(ClaudeCode, [Shell("true")] * 9, budget_usd=0.001)

    assert night.outcomes("cart") == ["OVER_BUDGET"]
    assert (len(model.requests) < 4, night.needs()) == (True, {("BUDGET", None)})
