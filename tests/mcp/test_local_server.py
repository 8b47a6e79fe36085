"""In a project, the MCP server and the hooks start the local server, as commands do."""

import shutil

import pytest
from filelock import FileLock
from support.servers import environment, free_port, using

from workseal.client import Home
from workseal.client.local_server import LocalServer


@pytest.fixture
def local(set_up, home, database, tmp_path, monkeypatch):
    """The project's home, moved to where no server runs. One would use the tests' Neo4j."""
    own = Home(tmp_path / "own")
    shutil.copytree(home.path / "keys", own.path / "keys")
    own.save_url(f"http://127.0.0.1:{free_port()}")
    for name, value in environment(home=own.path, **using(database)).items():
        monkeypatch.setenv(name, value)
    yield own
    LocalServer(own).stop()


def test_the_handshake_does_not_wait_for_the_server_but_a_call_does(local, process):
    with FileLock(local.path / "server.lock"):  # So no server can start yet.
        call = process()

    assert "You hold 0 items." in call("get_context")


def test_a_hook_starts_it(local, workseal):
    answer = workseal("hook", "session-start", stdin=b"{}")

    assert "Starting the local server" in answer.err
    assert "you hold nothing" in answer.json["hookSpecificOutput"]["additionalContext"]
