"""The server that a project's commands start when it is down."""

import json
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.command_line import AGENT_VARIABLES
from support.repositories import Folder
from support.servers import WORKSEAL, environment, free_port, using

from workseal.client import Home


@pytest.fixture
def own_home(server, tmp_path):
    home = Home(tmp_path / "home")
    shutil.copytree(server.home / "keys", home.path / "keys")
    home.save_url(f"http://127.0.0.1:{free_port()}")
    return home


@pytest.fixture
def run(own_home, database, workspace, tmp_path):
    """Runs a real command in a repository. Its server uses the tests' Neo4j."""
    folder = Folder.made(tmp_path / workspace, {"a": ""})

    def command(*arguments, status=0, settings=using(database)):  # noqa: B008
        variables = environment(home=own_home.path, **settings)
        variables = {
            name: value for name, value in variables.items() if name not in AGENT_VARIABLES
        }
        done = subprocess.run(
            [WORKSEAL, *arguments], cwd=folder.path, env=variables, capture_output=True, text=True
        )
        assert done.returncode == status, done
        return done.stdout + done.stderr

    yield command
    command("stop")


def test_twenty_commands_at_once_start_one_server_and_all_succeed(run, own_home, owner):
    assert "Starting the local server" in run("init", "--yes")
    assert "already serving" in run("serve", "--detach")
    assert run("stop") == "Stopped.\n"
    assert run("stop") == "No server is running.\n"
    assert "WORKSEAL_NEO4J_URI" in run("ready", status=1, settings={})

    with ThreadPoolExecutor(20) as pool:
        said = list(pool.map(lambda n: run("add", f"Item {n}"), range(20)))

    assert sum("Starting the local server" in each for each in said) == 1
    assert (own_home.path / "server.log").read_text().count("Workseal is serving") == 2
    assert len(list(owner.items())) == 20


def test_started_by_hand_it_keeps_its_last_port_and_data_folder(run, own_home, tmp_path):
    url, data = own_home.url(), tmp_path / "elsewhere"
    assert url in run("serve", "--detach", "--data", str(data))
    run("stop")

    assert url in run("serve", "--detach")
    assert json.loads((own_home.path / "server.json").read_text())["data"] == str(data)


def test_started_by_a_command_it_has_the_settings_that_it_last_had(run, own_home, database, http):
    run("init", "--yes", settings=using(database) | {"metrics_token": "kept"})
    run("stop")

    run("ready")

    assert http.get(f"{own_home.url()}/metrics").status_code == 401
    assert database.password not in (own_home.path / "server.json").read_text()


def test_a_port_that_is_taken_is_named_with_the_way_out(run, own_home):
    port = int(own_home.url().rpartition(":")[2])
    with socket.create_server(("127.0.0.1", port)):
        assert f"port, {port}, is taken by a program" in run("init", "--yes", status=1)
        assert f"Port {port} is in use" in run("serve", "--detach", "--port", str(port), status=1)

        assert "is serving" in run("serve", "--detach", "--port", "0")
        assert "Enrolled runner" in run("init", "--yes")
