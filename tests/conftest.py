"""One Neo4j and one server for the whole run, and a workspace of its own for each test.

With WORKSEAL_NEO4J_URI and _PASSWORD set, the tests use that Neo4j and leave workspaces in it.
With WORKSEAL_PROCESSES=2, every server has two fronts before its writer.
"""

import os
import secrets
from collections import Counter
from contextlib import ExitStack, contextmanager, nullcontext
from unittest.mock import patch

import httpx
import neo4j
import psutil
import pytest
from support import snapshots
from support.fields import ask
from support.key_hosts import hosting_keys
from support.refusals import refused
from support.servers import serving, using
from support.stories import QUARANTINE, SCHEMAS
from support.wire import Wire

from workseal.client import Client, Home, Key
from workseal.local_neo4j.server import Address, LocalNeo4j
from workseal.local_neo4j.settings import _SETTINGS

pytest_plugins = ["support.command_line", "support.projects", "support.skips"]

PLANNING = ("test_first_plans.py", "test_query_plans.py")  # One goes to each process.
LONG = ("test_long_withdrawals.py", "test_faults.py", "test_state_machine.py")
# The suite's own Neo4j runs long enough to repay the optimising compiler, for its hottest code.
ONLY_THE_HOTTEST = (
    "-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000"
    " -XX:Tier4CompileThreshold=300000"
)
CHANGING_INDEXES = ("test_startup.py", "test_new_kind.py")


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    if uri := os.environ.get("WORKSEAL_NEO4J_URI"):
        user = os.environ.get("WORKSEAL_NEO4J_USER", "neo4j")
        yield Address(uri, user, os.environ["WORKSEAL_NEO4J_PASSWORD"])
    else:
        local = LocalNeo4j(tmp_path_factory.mktemp("data"), print)
        # This database keeps growing, so Neo4j would plan every query again every few minutes.
        with (
            patch.dict(_SETTINGS, {"dbms.cypher.min_replan_interval": "2h"}),
            patch.dict(os.environ, JAVA_TOOL_OPTIONS=ONLY_THE_HOTTEST),
        ):
            address = local.start()
        with local:
            yield address


@pytest.fixture(scope="session")
def bolt(database):
    """Runs Cypher behind the server's back, and gives the rows as lists."""
    with neo4j.GraphDatabase.driver(
        database.uri, auth=(database.user, database.password), notifications_min_severity="OFF"
    ) as driver:
        yield lambda query, **given: [list(r) for r in driver.execute_query(query, given).records]


@pytest.fixture(scope="session")
def server(database, tmp_path_factory):
    # The tests of leaks walk the whole schema as a stranger, and must get answers, not 429s.
    settings = using(database) | {"unverified_burst": 100_000}
    with serving(tmp_path_factory.mktemp("home"), **settings) as running:
        yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture(scope="session")
def replica(server, database):
    """A second server on the same database, with the same operator. It has two fronts."""
    with serving(server.home, processes=2, **using(database)) as running:
        yield running
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture(scope="session")
def operator_key(server):
    return Home(server.home).key("operator")


@pytest.fixture(scope="session")
def new_workspace(server, operator_key):
    def create():
        with Client(server.url, key=operator_key) as operator:
            return operator.create_workspace(f"test-{secrets.token_hex(6)}").name

    return create


@pytest.fixture
def workspace(new_workspace):
    """The name of this test's workspace."""
    return new_workspace()


@pytest.fixture
def connect(server, workspace):
    """Makes clients for this test's workspace: anonymous, unless given a key or a token."""
    with ExitStack() as stack:
        defaults = {"workspace": workspace, "retry_seconds": 0}
        yield lambda url=server.url, **options: stack.enter_context(
            Client(url, **defaults | options)
        )


@pytest.fixture
def owner(connect, operator_key):
    return connect(key=operator_key)


@pytest.fixture
def enrol(owner, connect):
    def enrolled(name, **options):
        key = Key.generate()
        owner.enroll_actor(key.did, name, **options)
        return connect(key=key)

    return enrolled


@pytest.fixture
def worker(enrol):
    return enrol("worker")


@pytest.fixture
def other(enrol):
    return enrol("other")


@pytest.fixture
def maintainer(enrol):
    return enrol("maintainer", access="MAINTAIN")


@pytest.fixture
def delegate(connect):
    """Makes a client for a new delegate of `parent`."""

    def delegated(parent, name, **limits):
        key = Key.generate()
        ask(parent, "delegate", id=key.did, name=name, **limits)
        return connect(key=key)

    return delegated


@pytest.fixture
def register(owner, connect):
    """Makes a client for a new agent of the fleet."""

    def registered(name, role="Worker", by=owner, agent=(), **more):
        key = Key.generate()
        usual = {"Worker": {"workerMode": "EPHEMERAL"}, "Steward": {"focus": "MERGE"}}
        given = {"id": key.did, "name": name, **dict(agent)}
        ask(by, f"register{role}", agent=given, **usual.get(role, {}) | more)
        return connect(key=key)

    return registered


@pytest.fixture
def schemas(owner):
    owner.configure(SCHEMAS)


@pytest.fixture
def stranger(owner, connect):
    """An anonymous caller, in a workspace that has a quarantine and the usual schemas."""
    owner.configure(SCHEMAS + QUARANTINE)
    return connect(claimed_name="stranger")


@pytest.fixture(scope="session")
def key_host(tmp_path_factory):
    with hosting_keys(tmp_path_factory.mktemp("key-host")) as host:
        yield host


@pytest.fixture(scope="session")
def http():
    with httpx.Client(timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture
def wire(http, owner):
    """Posts by hand, as the owner."""
    return Wire(http, owner.address.url, owner.key)


@pytest.fixture(scope="session")
def state_of(bolt, server):
    """Every node and edge of a workspace, with all their properties, but for spent proofs."""
    query = snapshots.by_keys(bolt)  # The server has made the constraints by now.
    return lambda name: snapshots.without_spent_proofs(bolt(query, name=name))


@pytest.fixture
def graph_state(state_of, workspace):
    return lambda: state_of(workspace)


@pytest.fixture
def refuses(graph_state):
    """Like `refused`, and also shows that nothing at all was written."""

    @contextmanager
    def check(*codes, **expected):
        before = graph_state()
        with refused(*codes, **expected) as caught:
            yield caught
        assert graph_state() == before

    return check


@pytest.fixture
def capped(server):
    """Gives the server 512 MiB more than it holds, and 10 s of CPU."""

    @contextmanager
    def cap():
        process = psutil.Process(server.process.pid)
        limits, before = process.rlimit(psutil.RLIMIT_DATA), sum(process.cpu_times()[:2])
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 2**29, limits[1]))
        try:
            yield
        finally:
            process.rlimit(psutil.RLIMIT_DATA, limits)
            # Here, since a refusal passes through on its way to the check that expects it.
            assert sum(process.cpu_times()[:2]) - before < 10

    return cap if hasattr(psutil, "RLIMIT_DATA") else nullcontext


def pytest_collection_modifyitems(config, items):
    """Orders the files for two processes.

    Planning every query takes Neo4j a minute. So the files that do it come first, where the others
    reuse their plans, and those that change an index come last, since that discards every plan.
    In between, long tests and large files come early, so that the processes end together.
    """
    if hasattr(config, "workerinput"):
        sizes = Counter(item.path for item in items)
        places = dict.fromkeys(PLANNING, -2) | dict.fromkeys(LONG, -1)
        places |= dict.fromkeys(CHANGING_INDEXES, 1)
        items.sort(key=lambda item: (places.get(item.path.name, 0), -sizes[item.path]))
