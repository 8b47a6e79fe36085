"""What `connect` writes in a project, for each coding agent."""

import json
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workseal.cli import json_files
from workseal.cli.agent_settings import CODING_AGENTS, found_in
from workseal.cli.connecting import connect
from workseal.render.errors import Failure

SERVERS = {
    "claude-code": (".mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "vscode": (".vscode/mcp.json", "servers"),
}


@pytest.fixture
def project(repository):
    folder = repository().path
    (folder / "workseal.toml").write_text('workspace = "shop"\n')
    return folder


def put(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())


def servers(project, kind):
    file, key = SERVERS[kind]
    text = (project / file).read_text(encoding="utf-8-sig")
    is_toml = kind == "codex"
    return (tomllib.loads(text) if is_toml else json_files.parsed(text, with_comments=True))[key]


def is_kept(before, after):
    """Whether every character is still there, in order."""
    rest = iter(after)
    return all(character in rest for character in before)


@pytest.mark.parametrize("kind", CODING_AGENTS)
def test_settings_name_no_machine_and_lie_at_the_top(kind, project, workseal, home, monkeypatch):
    monkeypatch.chdir(project / "tests")
    assert SERVERS[kind][0] in workseal("connect", kind).out

    written = workseal("connect", kind, "--write", "--json").json["written"]

    [server] = servers(project, kind).values()
    assert (server["command"], server["args"][0]) == ("workseal", "mcp")
    for path in written:
        text = (project / path).read_text()
        assert not any(str(each) in text for each in (project, home.path, sys.prefix, "127.0.0.1"))
    assert connect(kind, project) == []


@pytest.mark.parametrize(
    ("kind", "theirs"),
    [
        (
            "vscode",
            '// Ours\n{\n\t"servers": {\n\t\t"db": {"url": "http://db//"}, // Slow\n\t},\n}',
        ),
        ("vscode", "/* Nothing yet */ // at all"),
        (
            "gemini",
            '\ufeff{\r\n    "theme": "é", /* "hooks": 1, */\r\n    "n": 1.50 // Last\r\n}\r\n',
        ),
        ("cursor", '{"mcpServers":{"db":{"command":"db"}}}'),
        ("claude-code", '{ "mcpServers": { }, "x": [1,2,   3] }'),
        ("codex", "# Ours\r\nmodel='m' # Cheap\r\n[mcp_servers.db]\r\ncommand = 'db'"),
    ],
)
def test_what_a_person_wrote_stays_to_the_byte(kind, theirs, project):
    path = project / SERVERS[kind][0]
    put(path, theirs)

    connect(kind, project)

    text = path.read_bytes().decode()
    assert servers(project, kind)["workseal"]["command"] == "workseal"
    assert is_kept(theirs, text)
    assert text.count("\r\n") == (text.count("\n") if "\r\n" in theirs else 0)


values = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(['"', "//", ",]", "/*", "é"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@given(values, values, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_any_json_can_be_edited_into_any_other(before, after, indent, with_comments):
    text = json.dumps({"it": before}, indent=indent)
    text = "// Kept\n" + (text.replace("\n", " // Theirs\n") if with_comments else text)

    edited = json_files.edited(text, {"it": after})

    assert json_files.parsed(edited, with_comments=True) == {"it": after}
    assert edited.startswith("// Kept\n")


@pytest.mark.parametrize("kind", CODING_AGENTS)
def test_a_second_identity_is_refused_or_replaces_the_first(kind, project, workseal):
    before = {path: path.read_bytes() for path in connect(kind, project)}
    reviewer = ("connect", kind, "--write", "--as", "reviewer")

    assert "one identity" in workseal(*reviewer, status=1).err
    assert {path: path.read_bytes() for path in before} == before

    workseal(*reviewer, "--overwrite")
    [server] = servers(project, kind).values()
    assert server["args"][:3] == ["mcp", "--as", "reviewer"]
    hooks = [line for path in before for line in path.read_text().splitlines() if " hook " in line]
    assert ["--as reviewer" in line for line in hooks] == [True] * len(CODING_AGENTS[kind].events)


def test_settings_from_before_init_lose_their_paths_and_keep_the_users_options(project, workseal):
    (project / "workseal.toml").rename(project / "later")
    answer = workseal("connect", "claude-code", "--write", "--workspace", "shop")
    assert "this machine's paths" in answer.out
    old = json.loads((project / ".mcp.json").read_text())
    old["mcpServers"]["workseal"]["args"] += ["--claim-ttl", "60"]
    put(project / ".mcp.json", json.dumps(old))
    (project / "later").rename(project / "workseal.toml")

    connect("claude-code", project)

    server = {"command": "workseal", "args": ["mcp", "--claim-ttl", "60"]}
    assert servers(project, "claude-code") == {"workseal": server}
    assert "workseal" not in (project / ".claude/settings.local.json").read_text()
    assert "workseal hook stop" in (project / ".claude/settings.json").read_text()


def test_a_launcher_of_the_users_choice_stays(project):
    theirs = '{"servers": {"work": {"command": "uv", "args": ["run", "workseal", "mcp"]}}}'
    put(project / ".vscode/mcp.json", theirs)

    assert connect("vscode", project) == []


@pytest.mark.parametrize(
    ("kind", "bad", "why"),
    [
        ("codex", "model = m", "not TOML"),
        ("codex", "mcp_servers = { db = { command = 'db' } }", "not written as tables"),
        ("codex", "mcp_servers = 3", "not an object"),
        ("vscode", '{"servers": {} /* Unclosed', "not JSON"),
        ("gemini", '{"hooks": {"SessionStart": {}}}', "not a list"),
        ("claude-code", "// It takes none\n{}", "not JSON"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named_and_nothing_is_written(kind, bad, why, project):
    put(project / SERVERS[kind][0], bad)
    before = set(project.rglob("*"))

    with pytest.raises(Failure, match=f"{SERVERS[kind][0]} can't be used.*{why}"):
        connect(kind, project)

    assert ((project / SERVERS[kind][0]).read_text(), set(project.rglob("*"))) == (bad, before)


def test_connecting_for_init_follows_no_link_out_of_the_repository(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project / ".claude").symlink_to(tmp_path / "outside")

    with pytest.raises(Failure, match="leads out"):
        connect("claude-code", project)

    assert not list((tmp_path / "outside").iterdir())
    assert not (project / ".mcp.json").exists()


def test_coding_agents_are_found_by_their_files_and_programs_but_never_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert found_in(tmp_path) == []
    put(tmp_path / "bin/codex", f"#!/bin/sh\n: > {tmp_path}/ran")
    (tmp_path / "bin/codex").chmod(0o755)
    put(tmp_path / "CLAUDE.md", "")

    assert found_in(tmp_path) == ["claude-code", "codex"]
    assert not (tmp_path / "ran").exists()
