"""The Neo4j that `workseal serve` runs for itself. A start takes seconds, so tests share them."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import psutil
import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, ClientError, DatabaseError
from support.listeners import listening
from support.servers import free_port

from workseal.graph.database import connect
from workseal.graph.read.analytics import Analytics
from workseal.graph.write.writer import Writer
from workseal.local_neo4j import ports, release, settings
from workseal.local_neo4j.folder import Folder
from workseal.local_neo4j.server import LocalNeo4j, LocalServerError
from workseal.refusals import Refusal

SERVICE = """
import pathlib, sys
from workseal.local_neo4j.server import LocalNeo4j
neo4j = LocalNeo4j(pathlib.Path(sys.argv[1]), lambda message: None)
print(neo4j.start().uri, flush=True)
sys.stdin.read()
"""


def quiet(message):
    pass


def query(address, text, password=None):
    auth = (address.user, password or address.password)
    with GraphDatabase.driver(address.uri, auth=auth) as driver:
        return driver.execute_query(text).records


def jvm_of(data):
    return psutil.Process(int((data / "neo4j" / "pid").read_text()))


def wait_until_ended(process):
    """An orphan that nothing reaps stays a zombie, which `Process.wait` would wait on for ever."""
    for _ in range(1200):
        try:
            if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                return True
            process.wait(0.1)
        except psutil.TimeoutExpired:
            continue
        except psutil.NoSuchProcess:
            return True
    return False


def plant(data, name, text):
    file = data / "neo4j" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("local") / "Zoë's data"


@pytest.fixture(scope="module")
def port():
    return ports.choose(None, None, quiet)


class TestWhileRunning:
    @pytest.fixture(scope="class")
    @classmethod
    def neo4j(cls, data, port):
        neo4j = LocalNeo4j(data, quiet, port)
        # The thread that starts it ends, and the JVM must not end with it.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(neo4j.start).result()
        with neo4j:
            yield neo4j
        assert not neo4j.is_running()

    def test_it_is_the_pinned_release(self, neo4j, data):
        components = query(neo4j.start(), "CALL dbms.components()")

        assert [release.VERSION] in [row["versions"] for row in components]
        assert (data / "neo4j" / "version").read_text().strip() == release.VERSION

    def test_only_bolt_on_loopback_is_open(self, neo4j, data):
        sockets = jvm_of(data).net_connections("inet")
        bound = [each.laddr for each in sockets if not each.raddr]

        uris = [f"bolt://{ip.removeprefix('::ffff:')}:{port}" for ip, port in bound]
        assert uris == [neo4j.start().uri]
        assert uris[0].startswith("bolt://127.0.0.1:")

    def test_bolt_has_the_port_that_it_was_given(self, neo4j, port):
        assert neo4j.start().uri == f"bolt://127.0.0.1:{port}"

    def test_the_password_is_private(self, neo4j, data):
        address = neo4j.start()

        assert (data / "neo4j" / "password").stat().st_mode & 0o777 == 0o600
        assert address.password not in repr(address) + str(jvm_of(data).cmdline())
        with pytest.raises(AuthError):
            query(address, "RETURN 1", password="neo4j")

    def test_it_loads_no_file_and_no_url_even_for_its_password(self, neo4j, tmp_path):
        (tmp_path / "rows.csv").write_text("secret\n")
        with listening() as listener:
            for source in ((tmp_path / "rows.csv").as_uri(), listener.url):
                with pytest.raises(ClientError):
                    query(neo4j.start(), f"LOAD CSV FROM '{source}' AS row RETURN row")

    @pytest.fixture(scope="class")
    @classmethod
    def hoarding(cls, neo4j):
        """The refusal of a query that asks for 400 MB."""
        address = neo4j.start()
        hoard = "UNWIND range(1, 4000) AS n RETURN size(collect($text + n))"

        async def ask():
            driver = connect(address.uri, address.user, address.password, connections=1)
            async with driver:
                await Analytics(driver, "neo4j", (), 60).run(hoard, {"text": "x" * 100_000}, 1)

        with pytest.raises(Refusal) as refusal:
            asyncio.run(ask())
        return refusal.value

    def test_one_query_cannot_fill_the_heap(self, hoarding):
        assert "memory" in str(hoarding)
        assert "db.memory.transaction.max" in str(hoarding.__cause__)

    def test_a_write_that_meets_that_limit_is_too_large_and_is_not_tried_again(self, hoarding):
        # An import that really needs so much takes a minute, so this replays Neo4j's error.
        database = Mock(**{"transaction.side_effect": hoarding.__cause__})

        with pytest.raises(Refusal, match="memory for one transaction") as refusal:
            asyncio.run(Writer(database, Mock(), (), Mock()).write("shop", Mock()))

        assert refusal.value.obstacles[0].code == "TOO_LARGE"
        assert database.transaction.call_count == 1

    def test_a_second_server_is_refused_and_harms_nothing(self, neo4j, data):
        second = LocalNeo4j(data, quiet)

        with pytest.raises(LocalServerError, match="Another Workseal server is using"):
            second.start()
        second.stop()

        assert jvm_of(data).is_running()
        assert query(neo4j.start(), "RETURN 1")[0].value() == 1

    @pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="it can't limit a file's size")
    def test_a_write_that_finds_no_room_halts_it_and_damages_nothing(self, neo4j, data):
        address = neo4j.start()
        query(address, "CREATE (:Stored {text: 'before'})")
        *_, log = sorted(data.glob("neo4j/data/transactions/neo4j/neostore.transaction.db.*"))
        jvm, unlimited = jvm_of(data), psutil.RLIM_INFINITY
        assert not neo4j.has_halted()

        jvm.rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 2_000, unlimited))
        with pytest.raises(DatabaseError):
            query(address, f"CREATE (:Stored {{text: '{os.urandom(50_000).hex()}'}})")
        jvm.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))

        assert neo4j.has_halted()
        neo4j.restart()
        assert [row.value() for row in query(address, "MATCH (n:Stored) RETURN n.text")] == [
            "before"
        ]


class TestWhenTheServiceIsKilled:
    @pytest.fixture
    def service(self, data, monkeypatch):
        monkeypatch.setenv("LC_ALL", "C")  # As under cron. The folder's name is not ASCII.
        command = [sys.executable, "-c", SERVICE, data]
        last = Folder(data).read_port()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as service:
            # Each start keeps the port of the one before, whether that was stopped or killed.
            assert service.stdout.readline().startswith(f"bolt://127.0.0.1:{last or ''}".encode())
            yield service

    def test_neo4j_ends_too(self, service):
        children = psutil.Process(service.pid).children()

        service.kill()

        assert [wait_until_ended(child) for child in children] == [True, True]

    def test_the_next_start_ends_a_jvm_whose_watchdog_died_too(self, service, data, monkeypatch):
        orphan = jvm_of(data)
        (watchdog,) = set(psutil.Process(service.pid).children()) - {orphan}
        watchdog.kill()
        service.kill()
        service.wait()
        assert orphan.is_running()

        # A heap too small to start with spares this test a second whole start.
        monkeypatch.setenv("WORKSEAL_NEO4J_HEAP", "1m")
        with pytest.raises(LocalServerError, match=r"Neo4j ended .* as it started: .*heap"):
            LocalNeo4j(data, quiet).start()

        assert wait_until_ended(orphan)


class TestThePort:
    @pytest.fixture
    def choose(self, tmp_path):
        """Starts until the port is chosen, and gives that and the warnings."""

        def chosen(folder="data", port=None):
            said = []

            def progress(message):
                said.append(message)
                if message.startswith("Starting"):
                    raise KeyboardInterrupt

            with pytest.raises(KeyboardInterrupt):
                LocalNeo4j(tmp_path / folder, progress, port).start()
            return Folder(tmp_path / folder).read_port(), [m for m in said if "Warning" in m]

        return chosen

    def test_it_is_kept_until_another_is_given_and_then_that_is(self, choose):
        (first, _), given = choose(), free_port()

        assert choose() == (first, [])
        assert choose(port=given) == (given, [])
        assert choose() == (given, [])

    def test_a_second_folder_gets_another(self, choose):
        first, _ = choose()

        with socket.create_server((settings.HOST, first)):
            second, warnings = choose("second")

        assert (second != first, warnings) == (True, [])

    def test_if_it_is_taken_bolt_moves_for_good_and_says_how_to_go_back(self, choose):
        first, _ = choose()

        with socket.create_server((settings.HOST, first)):
            second, [warning] = choose()

        assert f"port {first} is in use, so from now on it is {second}" in warning
        assert f"WORKSEAL_BOLT_PORT={first}" in warning
        assert choose() == (second, [])

    @pytest.mark.parametrize("address", ["127.0.0.1:99999\n", "127.0.0.1:0\n", "127.0.0.1:2"])
    def test_damaged_settings_are_written_anew(self, choose, tmp_path, address):
        plant(tmp_path / "data", "conf/neo4j.conf", f"server.bolt.listen_address={address}")

        port, warnings = choose()

        assert (port >= 20_000, warnings) == (True, [])


def test_a_stale_process_id_does_not_end_another_program(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKSEAL_NEO4J_PAGE_CACHE", "plenty")
    command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as bystander:
        plant(tmp_path, "pid", str(bystander.pid))

        with pytest.raises(LocalServerError, match="WORKSEAL_NEO4J_PAGE_CACHE is 'plenty'"):
            LocalNeo4j(tmp_path, quiet).start()

    assert bystander.returncode == 0


def test_stop_from_another_thread_abandons_a_start(tmp_path):
    begun = threading.Event()
    neo4j = LocalNeo4j(tmp_path, lambda message: begun.set())
    before = set(psutil.Process().children())

    with ThreadPoolExecutor(1) as pool:
        start = pool.submit(neo4j.start)
        assert begun.wait(120)
        neo4j.stop()

    assert "stopped before it had started" in str(start.exception())
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("version", "2999.01.0", "written by Neo4j 2999.01.0.*Upgrade Workseal"),
        ("version", "", "version is damaged"),
        ("data/databases/system/neostore", "", "password .* is gone"),
    ],
)
def test_a_folder_that_it_cannot_open_is_refused_and_left_alone(tmp_path, name, text, cause):
    plant(tmp_path, name, text)

    # Twice, since a failed start must not keep the folder locked.
    for neo4j in [LocalNeo4j(tmp_path, quiet), LocalNeo4j(tmp_path, quiet)]:
        with pytest.raises(LocalServerError, match=cause):
            neo4j.start()

    assert (tmp_path / "neo4j" / name).read_text() == text


def test_a_file_in_place_of_the_data_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(LocalServerError, match=r"Can't run Neo4j in .*file.*Not a directory"):
        LocalNeo4j(tmp_path / "file", quiet).start()
