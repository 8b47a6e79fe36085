"""`connect`, and the hooks that it sets up."""

import json
import subprocess
from contextlib import closing

import pytest
from support.stories import plan

from workseal.client import SetupError
from workseal.mcp_server import hooks
from workseal.mcp_server.session import Session

SERVERS, HOOKS = ".mcp.json", ".claude/settings.local.json"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project/.claude").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def write(workseal, project):
    command = ("connect", "claude-code", "--write", "--project", project, "--as", "agent")
    return lambda *more, status=0: workseal(*command, *more, status=status)


def test_writing_keeps_what_is_there_and_repeats_nothing(write, project, owner):
    theirs = {"hooks": [{"type": "command", "command": "say é"}]}
    (project / SERVERS).write_text(json.dumps({"mcpServers": {"db": {"command": "db"}}}))
    (project / HOOKS).write_text(json.dumps({"model": "x", "hooks": {"Stop": [theirs]}}))
    (project / HOOKS).chmod(0o600)

    write()

    assert "there already" in write().out
    servers = json.loads((project / SERVERS).read_text())["mcpServers"]
    settings = json.loads((project / HOOKS).read_text())
    assert (list(servers), servers["db"]) == (["db", "workseal"], {"command": "db"})
    assert (settings["model"], settings["hooks"]["Stop"][:-1]) == ("x", [theirs])
    assert (project / HOOKS).stat().st_mode & 0o777 == 0o600
    [[start]] = (group["hooks"] for group in settings["hooks"]["SessionStart"])
    alone = {"env": {"PATH": "/usr/bin:/bin"}, "cwd": project, "shell": True}
    assert b"you hold nothing" in subprocess.check_output(start["command"], input=b"{}", **alone)


def test_a_malformed_file_is_refused_and_neither_file_is_touched(write, project):
    for bad in (
        *(b'{"a": 1,}', b"[]", b'{"a": 1, "a": 2}', b'{"a": 1e999}', b'{"a": "\xff"}'),
        *(b'{"hooks": []}', b'{"hooks": {"Stop": null}}', b"[" * 100_000, b'{"a": "\\ud800"}'),
    ):
        (project / HOOKS).write_bytes(bad)

        assert HOOKS in write(status=1).err

        assert (project / HOOKS).read_bytes() == bad
        assert not (project / SERVERS).exists()


def test_another_server_of_that_name_is_replaced_only_when_asked(write, workseal, project):
    theirs = json.dumps({"mcpServers": {"workseal": {"command": "mine", "args": ["--fast"]}}})
    (project / SERVERS).write_text(theirs)

    assert "--overwrite" in write(status=1).err
    assert (project / SERVERS).read_text() == theirs
    assert not (project / HOOKS).exists()

    write("--overwrite")
    assert "mcp" in json.loads((project / SERVERS).read_text())["mcpServers"]["workseal"]["args"]


def test_options_that_a_user_added_to_the_server_stay(write, project):
    write()
    settings = json.loads((project / SERVERS).read_text())
    settings["mcpServers"]["workseal"]["args"] += ["--claim-ttl", "60"]
    (project / SERVERS).write_text(json.dumps(settings))

    write()

    assert json.loads((project / SERVERS).read_text()) == settings


@pytest.mark.parametrize(
    "limit",
    [
        "update narrow --scope a",
        "update narrow --expires 2999-01-01",
        "update narrow --access read",
        "revoke narrow --reason Gone",
    ],
)
def test_a_key_that_is_limited_elsewhere_is_not_enrolled_on_first_use(
    limit, workseal, owner, home, new_workspace, state_of
):
    plan(owner, "a")
    workseal("actor", "add", "narrow")
    workseal("actor", *limit.split())
    there = new_workspace()
    before = state_of(there)

    start = ("hook", "session-start", "--as", "narrow", "--workspace", there)
    assert "in another workspace" in workseal(*start, stdin=b"{}", status=1).err
    with (
        closing(Session(home, "narrow", there)) as session,
        pytest.raises(SetupError, match="first use"),
    ):
        session.ensure_delegation()

    assert state_of(there) == before


def test_a_key_with_no_limit_elsewhere_is_enrolled_with_work(workseal, new_workspace):
    workseal("actor", "add", "wide", "--access", "maintain")
    there = ("--as", "wide", "--workspace", new_workspace())

    workseal("hook", "session-start", *there, stdin=b"{}")

    assert workseal("whoami", *there, "--json").json["actor"]["access"] == "WORK"


def test_other_clients_get_the_server_alone(workseal, workspace):
    [server] = workseal("connect", "--as", "reviewer").json["mcpServers"].values()

    assert server["args"][-5:] == ["mcp", "--as", "reviewer", "--workspace", workspace]


def test_an_accepted_plan_is_stashed(hook, owner):
    answer = hook("plan", tool_input={"plan": "# Draft"}, tool_response={"plan": "# Gift cards"})

    slug = answer["hookSpecificOutput"]["additionalContext"].split(":")[0].split()[-1]
    assert owner.plan(slug).markdown == "# Gift cards"
    assert hook("plan", tool_input={}, tool_response="Approved") is None


def test_a_session_is_briefed_and_reminded_once(hook, workseal, owner, monkeypatch):
    notes = "[{key: evidence, role: work, required: true}, {key: retrospective, role: work}]"
    owner.configure(f"work_item_schemas: {{default: {{notes: {notes}}}}}")
    plan(owner, a={"description": "The goal"})
    assert hook("stop", session_id="1") is None
    workseal("claim", "a", "--as", "agent")

    context = hook("session-start", source="compact")["hookSpecificOutput"]
    assert context["hookEventName"] == "SessionStart"
    assert "> | The goal" in context["additionalContext"]

    assert hook("stop", session_id="1", stop_hook_active=True) is None
    reminder = hook("stop", session_id="1")
    assert list(reminder) == ["hookSpecificOutput"]
    assert reminder["hookSpecificOutput"]["hookEventName"] == "Stop"
    assert "'evidence', 'retrospective'" in reminder["hookSpecificOutput"]["additionalContext"]
    assert hook("stop", session_id="1") is None
    assert hook("stop", session_id="2") == reminder
    monkeypatch.setattr(hooks, "COOLDOWN_SECONDS", 0)
    assert hook("stop", session_id="1") == reminder


def test_bad_input_never_exits_with_the_status_that_blocks(workseal):
    for bad in (b"", b"[]"):
        assert "input" in workseal("hook", "stop", "--as", "agent", stdin=bad, status=1).err
