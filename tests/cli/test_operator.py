"""A program acts as the operator only when it names it."""

import os
import pty
import subprocess
import sys

import pytest
from support.command_line import AGENT_VARIABLES, every_command
from support.repositories import Folder
from support.stories import plan

# They write, need more than WORK, or give out a credential.
NEED_A_NAME = """\
claim; note a Text; done a; advance a start; finish a; release a; send Text --to a; ack a --all
add New; edit a --title New; delete a; undelete a; dep a b; plan create -; plan stash idea -
gate add a Go --keeper builder; gate pass g-1; gate remove g-1; import issues.jsonl
lease release staging --reason Stuck; open --print; cypher --saved rework; cypher RETURN; neo4j
agent register new; agent session builder running; channel read builder; channel post builder Text
channel ack builder m-1; assign a builder; dispatch; handoff a Text; orchestrate a --branch x
tested a passed; merge a merged; state add a n decision Text --source Us; state resolve a n
state propose a n decision Text --source Us; state record a x tool failed; state restore a --clear
state confirm a x pending --source Us; state prune a --note n; approve n-1; reject n-1 --reason No
endorse --unchecked --reason Ours; redact n-1 --reason Secret; actor delegate sub
actor add boss --kind person --access own; actor update builder --access own
actor revoke builder --reason Gone; workspace create new; config -; export new.jsonl
restore issues.jsonl; verify; gql {viewer{name}}; token; submit a; check; land; waive a -m Moot
review a --approve -m Good; report a passed --commit HEAD --check tests
endorse --commit HEAD --reason Mine; invite alice; ask a Why; answer a Because
create New; update a --title New; close a; reopen a; comment a Text
remember Text; forget m-1 --reason Wrong; pin m-1; label add a x; label remove a x"""

# Any worker may run them, and they write nothing.
OPEN_TO_WORKERS = """\
ready; show a; why a; brief a; inbox a; plan show idea; list; tree; blocked; stalled; lease list
similar a
lease history; search a; log; watch --after-seq 0 -n 1; whoami; insight; graph; cypher; agent list
state show a; state snapshot a; reviews; impact builder --since 1; actor list; workspace show
config; schema; connect; trace HEAD; envelopes a; count; notes; workspace list
recall words; memories; label list a; stats; prime; status; digest"""

# The first three run the server and check it. The next two refuse to be the operator, `join` has
# keys of its own, and test_init.py has what a program's `init` may do.
# `run` is a group too, and tests/runner has who it acts as. `run logs` reads only files, and
# `demo` writes only in a new workspace of its own.
OTHERS = {"demo", "run logs", "serve", "stop", "doctor", "mcp", "hook", "join", "init", "help"}


def lines(text):
    return [line.split() for line in text.replace("\n", "; ").split("; ")]


@pytest.fixture
def unnamed(workseal, owner, monkeypatch, tmp_path):
    """A workspace with something for each command to act on, and then no actor's name."""
    plan(owner, "a", "b")
    owner.stash_plan("idea", "# Aims")
    workseal("agent", "register", "builder")
    workseal("state", "add", "a", "n", "decision", "Text", "--source", "Us")
    issues = {"issues.jsonl": '{"id": "x-1", "title": "New", "status": "open"}\n'}
    monkeypatch.chdir(Folder.made(tmp_path / "project", issues).path)
    monkeypatch.delenv("WORKSEAL_ACTOR")


def test_every_command_is_in_one_of_the_lists():
    listed = lines(NEED_A_NAME) + lines(OPEN_TO_WORKERS)
    names = {" ".join(line[:words]) for line in listed for words in (1, 2)}

    assert {name for name, _ in every_command()} - names == OTHERS


@pytest.mark.parametrize("sign", ["no terminal", *AGENT_VARIABLES])
def test_a_program_must_say_who_acts(sign, workseal, unnamed, monkeypatch, graph_state, tmp_path):
    if sign in AGENT_VARIABLES:
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        monkeypatch.setenv(sign, "1")
    before = graph_state(), sorted(tmp_path.rglob("*"))

    for line in lines(NEED_A_NAME):
        refusal = workseal(*line, stdin=b"{}", status=2)
        assert "--as NAME" in refusal.err, line
        assert sign in refusal.err
        assert "operator" not in refusal.err
        assert refusal.out == ""

    assert (graph_state(), sorted(tmp_path.rglob("*"))) == before


def test_what_needs_no_name_needs_no_more_than_work(workseal, unnamed, graph_state):
    before = graph_state()

    for line in lines(OPEN_TO_WORKERS):
        workseal(*line)
        workseal(*line, "--as", "builder")

    assert graph_state() == before


def test_a_named_agent_is_not_told_the_way_to_the_database(workseal, unnamed):
    refusal = workseal("neo4j", "--as", "builder", status=1)

    assert refusal.out == ""
    assert "operator" not in refusal.err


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
