"""32 agents work through two replicas while one is killed, Neo4j is killed, and commits are cut.

The second replica reaches Neo4j through a proxy. By default each kind of fault happens once, on the
tests' Neo4j, which is spared. With `FAULTS=100` the first replica runs a Neo4j of its own, which is
not. `FAULT_SEED` sets the order, and no fault begins after `FAULT_SECONDS`.
"""

import io
import json
import os
import random
import re
import secrets
import signal
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle, islice

import pytest
from support.crew import Crew
from support.proxy import STATEMENT, TRANSACTION, proxying
from support.servers import free_port, serving, using
from support.stories import eventually

from workseal.client import Client, Home
from workseal.evidence.verification import verify
from workseal.graph.local.folder import Folder
from workseal.graph.local.server import Address

AGENTS = 32
FAULTS = int(os.environ.get("FAULTS", "0"))
SECONDS = float(os.environ.get("FAULT_SECONDS", "1800"))


class Site:
    def __init__(self, home, stack, database=None):
        self.first = stack.enter_context(serving(home, **using(database) if database else {}))
        self._folder = Folder(home / "data")
        if database is None:
            [listening] = re.findall(r"listen_address=(.+)", self._folder.conf.read_text())
            database = Address(f"bolt://{listening}", "neo4j", self._folder.read_password())
        self._proxy = stack.enter_context(proxying(database.uri))
        database = replace(database, uri=self._proxy.uri)
        self._serve = partial(serving, home, port=free_port(), **using(database))
        self._stack = stack
        self.second = stack.enter_context(self._serve())
        self.crew = Crew([self.first.url, self.second.url])
        self.logs = ""

    def kill_replica(self):
        self.second.process.kill()
        self.second.process.wait()
        self.logs += self.second.log.read_text()
        self.second = self._stack.enter_context(self._serve())

    def kill_neo4j(self):
        restarts = self.restarts()
        os.kill(int(self._folder.pid.read_text()), signal.SIGKILL)
        self._wait_for(lambda: self.restarts() > restarts)

    def restarts(self):
        return self.first.log.read_text().count("Neo4j has restarted")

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
        eventually(lambda: self.crew.check() or condition(), seconds=300)


@pytest.fixture
def site(tmp_path, request, monkeypatch):
    database = None if FAULTS else request.getfixturevalue("database")
    # A JVM that is soon killed never repays its optimising compiler.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    with ExitStack() as stack:
        yield Site(tmp_path, stack, database)


def schedule(site):
    """In each twenty faults of a long run, one kills Neo4j and three kill a replica."""
    cuts = [
        (f"cut {kind}, lands: {lands}", partial(site.cut_commit, kind, lands))
        for kind in (TRANSACTION, STATEMENT)
        for lands in (True, False, None)
    ]
    replica, neo4j = ("kill a replica", site.kill_replica), ("kill Neo4j", site.kill_neo4j)
    if not FAULTS:
        return [*cuts, replica]
    chance = random.Random(os.environ.get("FAULT_SEED", "1"))
    kinds = cycle([[neo4j], *[[replica]] * 3, *[cuts] * 16])
    return chance.sample([chance.choice(kind) for kind in islice(kinds, FAULTS)], FAULTS)


def test_every_acknowledged_write_is_there_exactly_once(site):
    crew, took, archive = site.crew, defaultdict(list), io.BytesIO()
    key, name = Home(site.first.home).key("operator"), f"faults-{secrets.token_hex(6)}"
    with Client(site.first.url, key=key) as operator:
        operator.create_workspace(name)

    with Client(site.first.url, key=key, workspace=name) as owner:
        with crew.working(owner, AGENTS):
            site.recover()
            deadline = time.monotonic() + SECONDS
            for name, inflict in schedule(site):
                if (began := time.monotonic()) > deadline:
                    break
                inflict()
                site.recover()
                took[name].append(time.monotonic() - began)
                print(f"{took[name][-1]:5.1f} s  {name}")
        owner.export(archive)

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
    assert site.restarts() == len(took.get("kill Neo4j", ()))
    logs = site.logs + site.first.log.read_text() + site.second.log.read_text()
    assert [line for line in logs.splitlines() if '"fault"' in line] == []

    print(f"\n{sum(crew.answers)} writes, {crew.retries} retries, {summary.seq} events")
    for name, seconds in sorted(took.items()):
        middle = statistics.median(seconds)
        print(f"{name}: {len(seconds)} times, median {middle:.1f} s, longest {max(seconds):.1f} s")
