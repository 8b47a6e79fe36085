"""Work goes on through two replicas while one is killed or frozen, Neo4j is killed, and commits are
cut. 32 agents drain a queue, other callers make the model's random calls, and a runner lands code.

The second replica reaches Neo4j through a proxy, and has two front processes. `FAULTS=1000` draws
that many faults, in the order that `FAULT_SEED` sets. Each one is injected, or the test fails.

By default each kind happens once. Neo4j is then killed in a run of its own, with only the 32
agents, since a new one takes minutes to plan the others' queries. An external one is never killed.
"""

import io
import json
import os
import random
import re
import secrets
import signal
import statistics
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle

import httpx
import psutil
import pytest
from support.backlogs import large_backlog
from support.balancing import Balanced
from support.callers import Callers
from support.crew import Crew
from support.proxy import STATEMENT, TRANSACTION, proxying
from support.servers import free_port, serving, using
from support.steady_runs import running_steadily
from support.stories import eventually
from support.team import verified

from workseal.audit.verification import verify
from workseal.client import Client, Home
from workseal.local_neo4j.folder import Folder
from workseal.local_neo4j.server import Address

AGENTS = 32
IMPORTED = 400
SEED = os.environ.get("FAULT_SEED", "1")
NEO4J_KILLED = "Neo4j killed"
FAULTS = int(os.environ.get("FAULTS", "0"))
IS_EXTERNAL = bool(os.environ.get("WORKSEAL_NEO4J_URI")) and not FAULTS

# A server takes deaths this close together for a loop, and would wait longer after each.
UNWARY = """
from workseal.cli.main import main
from workseal.server import supervision
supervision._STEADY_SECONDS = 0
main()
"""


class Site:
    def __init__(self, home, stack, database=None):
        options = using(database) if database else {"program": (sys.executable, "-c", UNWARY)}
        self.first = stack.enter_context(serving(home, **options))
        self._folder, self.has_own_neo4j = Folder(home / "data"), database is None
        if database is None:
            [listening] = re.findall(r"listen_address=(.+)", self._folder.conf.read_text())
            database = Address(f"bolt://{listening}", "neo4j", self._folder.read_password())
        self._proxy = stack.enter_context(proxying(database.uri))
        database = replace(database, uri=self._proxy.uri)
        self._serve = partial(serving, home, port=free_port(), processes=2, **using(database))
        self._stack = stack
        self.second = stack.enter_context(self._serve())
        self.crew = Crew([self.first.url, self.second.url])
        self.key = Home(home).key("operator")
        self.callers = Callers(self.crew.urls, self.key, SEED)
        self.logs = ""

    def kill_replica(self):
        self.second.process.kill()
        self.second.process.wait()
        self.logs += self.second.log.read_text()
        self.second = self._stack.enter_context(self._serve())

    def kill_replica_in_import(self):
        with Balanced(self.crew.urls, key=self.key) as operator:
            name = operator.create_workspace(f"import-{secrets.token_hex(6)}").name
        with (
            Balanced(self.crew.urls, 1, key=self.key, workspace=name) as owner,
            Client(self.first.url, key=self.key, workspace=name) as reader,
            ThreadPoolExecutor(1) as pool,
        ):
            importing = pool.submit(owner.import_items, large_backlog(IMPORTED))
            self._wait_for(lambda: importing.done() or reader.progress())
            self.kill_replica()
            report, counts = importing.result(), verified(reader).records
        assert (report.items, counts["item"], counts["note"]) == (IMPORTED,) * 3

    def freeze_replica(self):
        """Until the other replica has gone on without it."""
        main = psutil.Process(self.second.process.pid)
        with ExitStack() as stack:
            for process in (main, *main.children()):
                process.suspend()
                stack.callback(process.resume)
            before = self.crew.answers[0]
            self._wait_for(lambda: self.crew.answers[0] > before + AGENTS)

    def kill_neo4j(self):
        restarts = self.restarts()
        os.kill(int(self._folder.pid.read_text()), signal.SIGKILL)
        self._wait_for(lambda: self.restarts() > restarts)

    def restarts(self):
        return self.first.log.read_text().count("Neo4j has restarted")

    def counted_restarts(self):
        metrics = httpx.get(f"{self.first.url}/metrics", trust_env=False, timeout=60).text
        return float(re.search(r"^workseal_neo4j_restarts_total (.+)", metrics, re.MULTILINE)[1])

    def cut_commit(self, kind, lands):
        # Only a replica that is writing alone commits in one statement.
        self.crew.preferred = 1 if kind == STATEMENT else None
        self._proxy.cut_next_commit(kind, lands=lands)
        self._wait_for(lambda: self._proxy.cue is None)
        self.crew.preferred = None

    def recover(self):
        """Waits until both replicas are acknowledging writes."""
        before = list(self.crew.answers)
        self._wait_for(lambda: all(self.crew.answers[n] > before[n] + 4 for n in (0, 1)))

    def _wait_for(self, condition):
        eventually(lambda: self.crew.check() or self.callers.check() or condition(), seconds=300)


@pytest.fixture(params=["own"] if FAULTS else ["shared"] if IS_EXTERNAL else ["shared", "own"])
def site(tmp_path, request, monkeypatch):
    database = None
    if request.param == "shared":
        request.getfixturevalue("server")  # Its operator must be the first to take that name.
        database = request.getfixturevalue("database")
    # A JVM that is soon killed never repays its optimising compiler.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    with ExitStack() as stack:
        (home := tmp_path / "home").mkdir()
        yield Site(home, stack, database)


def schedule(site):
    """Of each hundred faults of a long run, 85 are cuts, which take the least time."""
    cuts = [
        (f"A {kind}'s commit cut", partial(site.cut_commit, kind, lands))
        for lands in (True, False, None)
        for kind in (TRANSACTION, STATEMENT)
    ]
    frozen = ("A replica frozen", site.freeze_replica)
    importing = ("A replica killed in a large import", site.kill_replica_in_import)
    killed, neo4j = ("A replica killed", site.kill_replica), (NEO4J_KILLED, site.kill_neo4j)
    if not FAULTS:
        return [neo4j] if site.has_own_neo4j else [*cuts, frozen, importing]
    cuts, others = cycle(cuts), cycle([frozen, killed, neo4j, frozen, importing])
    faults = [next(others if n % 20 < 3 else cuts) for n in range(FAULTS)]
    return random.Random(SEED).sample(faults, FAULTS)


def test_every_acknowledged_write_is_there_exactly_once(site, tmp_path):
    crew, took, archive = site.crew, defaultdict(list), io.BytesIO()
    planned = schedule(site)
    key, name = site.key, f"faults-{secrets.token_hex(6)}"
    with Client(site.first.url, key=key) as operator:
        operator.create_workspace(name)

    with Client(site.first.url, key=key, workspace=name) as owner:
        with ExitStack() as stack:
            landed = []
            if is_busy := FAULTS or not site.has_own_neo4j:
                code = tmp_path / f"code-{name}"
                landed = stack.enter_context(running_steadily(crew.urls, site.first.home, code))
                stack.enter_context(site.callers.calling())
            stack.enter_context(crew.working(owner, AGENTS))
            site.recover()
            for name, inflict in planned:
                began = time.monotonic()
                inflict()
                site.recover()
                took[name].append(time.monotonic() - began)
                print(f"{took[name][-1]:5.1f} s  {name}")
        owner.export(archive)

    injected = {name: len(seconds) for name, seconds in took.items()}
    assert injected == Counter(name for name, _ in planned)
    stored = defaultdict(list)
    for record in map(json.loads, archive.getvalue().splitlines()):
        stored[record["type"]].append(record["data"])
    items = [(item["text"]["id"], item["title"]) for item in stored["item"]]
    claims = [(claim["item_id"], claim["actor_id"]) for claim in stored["claim"]]
    notes = [(note["id"], note["item_id"], note["body"]) for note in stored["note"]]
    completions = [
        (event["attribution"]["seq"], event["item_id"])
        for event in stored["event"]
        if event["kind"] == "item.advanced" and '"COMPLETE"' in event["facts"]
    ]
    assert sorted(items) == sorted(crew.items)
    assert sorted(claims) == sorted(crew.claims)
    assert sorted(notes) == sorted(crew.notes)
    assert sorted(completions) == sorted(crew.completions)
    assert len(dict(claims)) == len(claims) == len(items)
    archive.seek(0)
    summary = verify(archive)
    assert {"done", "refused"} <= site.callers.seen.keys() or not is_busy
    assert site.restarts() == site.counted_restarts() == len(took.get(NEO4J_KILLED, ()))
    logs = site.logs + site.first.log.read_text() + site.second.log.read_text()
    assert [line for line in logs.splitlines() if '"fault"' in line] == []

    print(f"\n{sum(crew.answers)} writes, {crew.retries} retries, {summary.seq} events")
    print(f"{len(landed)} items landed. The model's calls: {dict(site.callers.seen)}")
    print("| Fault | Times | Median | Longest |\n|-|-|-|-|")
    for name, seconds in sorted(took.items(), key=lambda row: statistics.median(row[1])):
        middle = statistics.median(seconds)
        print(f"| {name} | {len(seconds)} | {middle:.1f} s | {max(seconds):.1f} s |")
