"""The agents in Python and in TypeScript, and the loop in the docs, run as their readers would."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
from support.folders import ROOT
from support.stories import eventually, plan

from workseal.client import Key

BUILT = ROOT / "examples" / "typescript" / "dist"


@pytest.fixture(scope="module", autouse=True)
def _built():
    """This also generates the types from the schema, and checks the example against them."""
    done = subprocess.run([ROOT / "scripts" / "build-typescript"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def start(home, owner):
    """Starts an example as the actor of that name. It is killed when the test ends."""
    with ExitStack() as stack:

        def started(program, name, *tags):
            if program.endswith(".py"):
                command = [sys.executable, ROOT / "examples" / program, name]
            else:
                command = ["node", BUILT / program, owner.address.url, home.key_path(name)]
            process = subprocess.Popen([*command, *tags], stdout=subprocess.PIPE, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


def crash_holding(item_id, name):
    """A process claims the item, and dies with no word to the server."""
    program = (
        "import os, sys; from workseal.client import Client, Home; home = Home();"
        "agent = Client(home.url(), workspace=os.environ['WORKSEAL_WORKSPACE'],"
        " key=home.key(sys.argv[2])); agent.claim_item(sys.argv[1]); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program, item_id, name]).returncode == 9


def test_a_python_agent_and_a_typescript_agent_drain_one_backlog(owner, workseal, start):
    for name in ("py", "ts"):
        workseal("actor", "add", name)
    agents = [start("async_agent.py", "py", "py", "any"), start("agent.js", "ts", "ts", "any")]
    # Each must wait for the other, and then both compete for the rest.
    plan(
        owner,
        a={"tags": ["py"]},
        b={"tags": ["ts"], "blocked_by": ["a"]},
        c={"tags": ["py"], "blocked_by": ["b"]},
        **{f"i{n}": {"tags": ["any"], "blocked_by": ["c"]} for n in range(20)},
    )

    def is_drained():
        assert [agent.poll() for agent in agents] == [None, None]
        return not owner.items({"not_": {"outcomes": ["DONE"]}})

    eventually(is_drained, 180)

    claims = [(e.item_id, e.attribution.actor_name) for e in owner.events(kinds=["claim.taken"])]
    assert claims[:3] == [("a", "py"), ("b", "ts"), ("c", "py")]
    assert len(claims) == len(dict(claims)) == 23
    notes = [(note.item_id, note.attribution.actor_name) for note in owner.find_notes()]
    assert sorted(notes) == sorted(claims)


@pytest.mark.parametrize("program", ["async_agent.py", "agent.js"])
def test_an_agent_resumes_what_it_held_when_it_crashed(owner, workseal, start, program):
    workseal("actor", "add", "builder")
    plan(owner, "next", "held")
    crash_holding("held", "builder")
    assert "AT_CAPACITY" in workseal("claim", "--as", "builder", status=1).err

    agent = start(program, "builder")

    assert [agent.stdout.readline() for _ in range(2)] == ["Completed held\n", "Completed next\n"]


def test_so_does_the_loop_in_the_docs(owner, workseal, monkeypatch):
    page = (ROOT / "docs" / "client.md").read_text()
    loop = re.search(r"^## An agent's loop.*?```python\n(.*?)^```", page, re.M | re.S)[1]
    workseal("actor", "add", "builder")
    plan(owner, "next", "held")
    crash_holding("held", "builder")
    monkeypatch.setenv("WORKSEAL_URL", owner.address.url)

    subprocess.run([sys.executable, "-c", loop], check=True)

    assert [note.item_id for note in owner.find_notes()] == ["held", "next"]
    assert [item.outcome for item in owner.items()] == ["DONE", "DONE"]


def test_the_typescript_subscription_gives_the_log_and_then_what_happens(owner, home, start):
    key = Key.generate("P-256")  # The other tests have Ed25519.
    home.key_path("watcher").write_text(json.dumps(key.private_jwk()))
    owner.enroll_actor(key.did, "watcher", access="READ")
    seq = owner.workspace().seq

    watcher = start("watch.js", "watcher")
    earlier = [watcher.stdout.readline() for _ in range(seq)]
    plan(owner, "a")

    assert earlier[0].startswith("1 workspace.created")
    assert watcher.stdout.readline() == f"{seq + 1} item.created a\n"
