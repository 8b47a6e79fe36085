"""Exit statuses, and messages that name the cause."""

import socket

import pytest

from workseal.cli import invocation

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


@pytest.mark.parametrize(
    "line",
    [
        "list -p 9 --json",
        "--json list -p 9",
        "list --nonsense --json",
        "nonsense --json",
        "gate --json",
        "edit w-1 --json",
        "ready --under a --under b --json",
    ],
)
def test_wrong_usage_is_json_when_that_was_asked_for(workseal, line):
    outcome = workseal(*line.split(), status=2)

    error = outcome.json["error"]
    assert (error["code"], error["obstacles"]) == ("USAGE", [])
    assert error["message"] in outcome.err
    assert workseal(*line.replace("--json", "").split(), status=2).out == ""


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
