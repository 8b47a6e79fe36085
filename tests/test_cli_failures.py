"""Exit statuses, and messages that name the cause."""

import os
import pty
import socket
import subprocess
import sys

import pytest

from workseal.cli import invocation

WRITES = [
    ("add", "New"),
    ("edit", "w-1", "--title", "New"),
    ("delete", "w-1"),
    ("dep", "w-1", "w-2"),
    ("claim",),
    ("release", "w-1"),
    ("note", "w-1", "Text"),
    ("done", "w-1"),
    ("advance", "w-1", "start"),
    ("finish", "w-1"),
    ("gate", "add", "w-1", "Go", "--keeper", "operator"),
    ("gate", "pass", "g-1"),
    ("gate", "remove", "g-1"),
    ("lease", "release", "staging", "--reason", "Stuck"),
    ("plan", "create", "-"),
    ("plan", "stash", "idea", "-"),
    ("gql", "{ viewer { name } }"),
]

BAD_INPUT = [
    (2, "No such command", ["nonsense"]),
    (2, "not in the range", ["add", "New", "-p", "9"]),
    (2, "is not a time", ["add", "New", "--not-before", "soon"]),
    (2, "not JSON", ["add", "New", "--metadata", "NaN"]),
    (2, "Name a field", ["edit", "w-1"]),
    (2, "KIND is one of", ["dep", "w-1", "eats", "w-2"]),
    (2, "not both", ["claim", "w-1", "--tag", "api"]),
    (2, "either BODY or --file", ["note", "w-1"]),
    (2, "JSON object", ["gql", "{ viewer { name } }", "--variables", "[]"]),
    (2, "how an id can start", ["import", "any.jsonl", "--prefix", "a b"]),
    (2, "TRIGGER after each ID", ["advance", "w-1", "w-2", "start"]),
    (2, "is not one of", ["advance", "w-1", "begin"]),
    (2, "one move alone", ["done", "w-1", "w-2", "--if-version", "1"]),
    (2, "not in the range", ["add", "New", "--complexity", "11"]),
    (2, "--keeper", ["gate", "add", "w-1", "Go"]),
    (2, "--reason", ["lease", "release", "staging"]),
    (1, "INVALID", ["add", "New", "--trait", "unheard-of"]),
    (1, "NOT_FOUND", ["tree", "w-9"]),
    (1, "NOT_FOUND", ["plan", "show", "nothing"]),
    (1, "NOT_FOUND", ["gate", "add", "w-1", "Go", "--keeper", "nobody"]),
    (1, "NOT_FOUND", ["gate", "pass", "g-99"]),
    (1, "NOT_FOUND", ["lease", "release", "staging", "--reason", "Stuck"]),
    (1, "No such file", ["plan", "create", "missing.yaml"]),
    (1, "No such file", ["config", "missing.yaml"]),
    (1, "Is a directory", ["note", "w-1", "--file", "."]),
    (1, "no key for nobody", ["ready", "--as", "nobody"]),
    (1, "can't name a key", ["actor", "add", "../outside"]),
    (1, "printable ASCII", ["gql", "{ viewer { name } }", "--idempotency-key", "漢"]),
    (1, "NOT_FOUND", ["ready", "--workspace", "nowhere"]),
    (1, "NOT_FOUND", ["ready", "--workspace", "no/ \udcff"]),
    (1, "NOT_FOUND", ["show", "w-9"]),
    (1, "NOT_FOUND", ["why", "w-9"]),
    (1, "NOT_FOUND", ["log", "--by", "nobody"]),
    (1, "INVALID", ["add", "Not UTF-8: \udcff"]),
    (1, "INVALID", ["ready", "--after", "nonsense"]),
    (1, "INVALID", ["claim", "--ttl", "99999999999"]),
    (1, "INVALID", ["gql", "{ nonsense"]),
    (1, "INVALID", ["actor", "add", "elsewhere", "--did", "did:key:zNonsense"]),
]


def test_bad_input_names_its_cause_and_writes_nothing(workseal, owner, graph_state):
    owner.create_items([{"title": "One"}, {"title": "Two"}])
    before = graph_state()

    for status, cause, arguments in BAD_INPUT:
        assert cause in workseal(*arguments, status=status).err, arguments

    assert graph_state() == before


def test_a_refusal_is_json_when_that_was_asked_for(workseal):
    error = workseal("done", "w-9", "--json", status=1).json["error"]

    assert (error["code"], error["obstacles"][0]["ids"]) == ("NOT_FOUND", ["w-9"])


def test_without_a_terminal_a_write_needs_a_named_actor(workseal, owner, monkeypatch, graph_state):
    owner.create_items([{"title": "One"}, {"title": "Two"}])
    before = graph_state()
    monkeypatch.delenv("WORKSEAL_ACTOR")

    for arguments in WRITES:
        assert "--as NAME" in workseal(*arguments, status=2).err

    assert graph_state() == before
    assert "One" in workseal("ready").out


def test_at_a_terminal_the_operator_need_not_be_named(owner, home, monkeypatch):
    monkeypatch.delenv("WORKSEAL_ACTOR")
    ours, theirs = pty.openpty()
    try:
        command = [sys.executable, "-m", "workseal.cli", "add", "Typed"]
        subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, check=True)
    finally:
        os.close(ours)
        os.close(theirs)

    assert owner.item("w-1").attribution.actor_name == "operator"


def test_with_no_key_at_all_it_says_where_to_get_one(workseal, home, monkeypatch):
    monkeypatch.delenv("WORKSEAL_ACTOR")
    home.key_path("operator").unlink()

    assert "WORKSEAL_HOME" in workseal("ready", status=1).err


@pytest.fixture
def dead_server(home, monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # Never listening, so connections are refused.
        monkeypatch.setenv("WORKSEAL_URL", f"http://127.0.0.1:{reserved.getsockname()[1]}")
        monkeypatch.setattr(invocation, "_RETRY_SECONDS", 0)
        yield


def test_a_server_that_cannot_be_reached_is_status_3(workseal, dead_server):
    outcome = workseal("ready", "--json", status=3)

    assert outcome.json["error"]["code"] == "UNREACHABLE"
    assert "workseal serve" in outcome.err


def test_the_schema_needs_no_server(workseal, dead_server):
    assert "type Query {" in workseal("schema").out
