"""A kind of record that is declared in one place gets all that a record needs.

support/bookmarks.py has the declaration. It runs in its own processes, so no other test meets it.
"""

import subprocess
import sys
from functools import partial

import pytest
from support.folders import ROOT
from support.servers import environment, serving, using
from support.stories import plan
from support.trust import next_event, revoke

from workseal.client import Client

PROGRAM = (sys.executable, "-P", str(ROOT / "tests" / "support" / "bookmarks.py"))


@pytest.fixture(scope="module")
def extended(server, database):
    with serving(server.home, program=PROGRAM, processes=1, **using(database)) as running:
        yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def owner(extended, connect, operator_key):
    client = connect(extended.url, key=operator_key)
    plan(client, "a")
    return client


@pytest.fixture
def worker(extended, enrol, connect):
    return connect(extended.url, key=enrol("worker").key)


@pytest.fixture
def verify(tmp_path):
    """Exports a workspace, and gives what `workseal verify` prints of it."""

    def run(client, status=0):
        with (tmp_path / "export.jsonl").open("wb") as file:
            client.export(file)
        command = [*PROGRAM, "verify", file.name]
        done = subprocess.run(
            command, env=environment(home=tmp_path), capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def add(client, url):
    return client.execute(f'mutation {{ addBookmark(itemId: "a", url: "{url}") }}')["addBookmark"]


def star(client, bookmark_id):
    client.execute(f'mutation {{ starBookmark(id: "{bookmark_id}") }}')


def bookmarks(client):
    return client.execute('{ bookmarks(itemId: "a") }')["bookmarks"]


def test_it_is_stored_as_a_node_with_its_edge(owner, worker, bolt, workspace):
    star(worker, add(owner, "one"))

    stored = bolt(
        "MATCH (b:Bookmark {workspace: $name})-[:MARKS]->(i:Item) "
        "RETURN i.id, b.url, b.starred_by, b.trusted, valueType(b.added_at)",
        name=workspace,
    )

    assert stored == [["a", "one", [worker.key.did], True, "ZONED DATETIME NOT NULL"]]


def test_it_is_exported_and_restored(owner, worker, verify, extended, workspace, tmp_path):
    star(worker, add(owner, "one"))
    verify(owner)

    copy = partial(Client, extended.url, key=owner.key, workspace=f"{workspace}-copy")
    with copy() as restored, (tmp_path / "export.jsonl").open("rb") as file:
        restored.restore(file)
        assert bookmarks(restored) == [["one", True, [worker.key.did]]]


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("SET b.url = 'other'", "its url is not what the log says"),
        ("DETACH DELETE b", "was removed"),
        ("CREATE (c:Bookmark)-[:MARKS]->(i) SET c = b {.*, id: 'b-0'}", "was added"),
    ],
)
def test_verify_finds_an_edit_behind_the_servers_back(owner, verify, bolt, workspace, edit, fault):
    add(owner, "one")

    bolt(f"MATCH (b:Bookmark {{workspace: $name}})-->(i) {edit}", name=workspace)

    assert fault in verify(owner, status=1)


def test_a_withdrawal_reaches_it(owner, worker, verify):
    sound = add(owner, "one")
    since = next_event(owner)
    star(worker, sound)
    add(worker, "two")

    revoke(owner, "worker", since)

    assert bookmarks(owner) == [["one", True, []], ["two", False, []]]
    verify(owner)


def test_it_is_redacted_and_goes_and_comes_back_with_its_item(owner, verify):
    seq = next_event(owner)
    add(owner, "secret")

    owner.delete_item("a")
    assert bookmarks(owner) == []
    verify(owner)
    owner.undelete_item("a")
    assert bookmarks(owner) == [["secret", True, []]]

    owner.redact_event(seq, reason="Pasted by mistake")
    assert bookmarks(owner) == [["[redacted]", True, []]]
    verify(owner)
