"""Starting the server: migrations, and each way in which a start can fail."""

import json
import socket
import subprocess

import pytest
from support.servers import WORKSEAL, environment, free_port, serving, using

from workseal.client import Client, Key
from workseal.graph import queries

INDEXES = "SHOW INDEXES YIELD createStatement RETURN createStatement ORDER BY createStatement"


@pytest.fixture
def failed_start(tmp_path):
    """Gives what `serve` printed as it gave up."""

    def start(*arguments, port=0, **settings):
        done = subprocess.run(
            [WORKSEAL, "serve", "--port", str(port), *arguments],
            env=environment(home=tmp_path, **settings),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        return done.stderr

    return start


def test_a_port_in_use_is_reported_before_neo4j_starts(failed_start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in failed_start(port=port)
    assert not (tmp_path / "data").exists()


def test_so_is_a_port_for_bolt_that_is_in_use(failed_start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"WORKSEAL_BOLT_PORT is {port}, which is in use" in failed_start(bolt_port=port)
    assert not (tmp_path / "data" / "neo4j" / "data").exists()


def test_a_neo4j_that_is_down_is_named(failed_start):
    uri = f"bolt://127.0.0.1:{free_port()}"
    assert f"Can't use Neo4j at {uri}" in failed_start(neo4j_uri=uri)


def test_a_wrong_password_is_named(failed_start, database):
    settings = using(database) | {"neo4j_password": "not the password"}
    assert "WORKSEAL_NEO4J_PASSWORD" in failed_start(**settings)


@pytest.mark.parametrize(
    "name",
    ["neo4j_uri", "bolt_port", "operators", "public_url", "identity_file", "allowed_origins"],
)
def test_a_bad_setting_is_named(failed_start, name):
    assert f"WORKSEAL_{name.upper()}" in failed_start(**{name: "nonsense"})


def test_a_bad_identity_file_stops_the_start_before_neo4j(failed_start, tmp_path):
    path = tmp_path / "identity.yaml"
    path.write_text("actor_authentication:\n  verifier: {type: jwk}\n")

    assert "line 2: actor_authentication.verifier.type" in failed_start(identity_file=path)
    assert not (tmp_path / "data").exists()


def test_it_logs_its_start_its_stop_and_the_keys_that_it_ignores(server, database, tmp_path):
    path = tmp_path / "identity.yaml"
    path.write_text("actor_authentication:\n  enabled: true\n  verifier: {type: noop}\nother: 1\n")

    with serving(tmp_path, identity_file=path, **using(database)) as second:
        pass

    lines = [json.loads(line) for line in second.log.read_text().splitlines() if line[:1] == "{"]
    assert [line["event"] for line in lines][-2:] == ["started", "stopped"]
    assert lines[0]["keys"] == ["other", "actor_authentication.enabled"]


def test_data_from_a_newer_version_is_refused(failed_start, server, database, bolt):
    [[version]] = bolt("MATCH (f:Format) RETURN f.version")
    assert version == max(queries.migrations())
    bolt("MATCH (f:Format) SET f.version = $version", version=version + 1)
    try:
        assert "from a newer Workseal" in failed_start(**using(database))
        assert bolt("MATCH (f:Format) RETURN f.version") == [[version + 1]]
    finally:
        bolt("MATCH (f:Format) SET f.version = $version", version=version)


def test_a_migration_that_was_cut_short_is_finished(server, database, bolt, owner, graph_state):
    owner.create_item("Stored before the crash")
    indexes, before = bolt(INDEXES), graph_state()
    bolt("MATCH (f:Format) DELETE f")
    bolt("DROP INDEX actor_by_age")

    with serving(server.home, **using(database)):
        assert bolt(INDEXES) == indexes
    assert graph_state() == before


def test_a_listed_operator_owns_old_and_new_workspaces(server, database, connect, tmp_path):
    key = Key.generate()
    with serving(tmp_path, operators=key.did, **using(database)) as second:
        old = connect(second.url, key=key)
        assert (old.viewer().access, old.viewer().kind) == ("OWN", "PERSON")
        assert old.create_item("Mine too").attribution.actor_id == key.did

        name = old.create_workspace(f"{old.workspace().name}-2").name
        with Client(second.url, key=key, workspace=name) as new:
            assert len(new.actors().nodes) == 2
