"""32 agents work through two replicas while one is killed, Neo4j is killed, and commits are cut.

The first replica runs a Neo4j of its own, and the second reaches that through a proxy. By default
each kind of fault happens once. `FAULTS=100` has that many, in an order that `FAULT_SEED` sets.
"""

import io
import json
import os
import random
import re
import signal
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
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


class Site:
    def __init__(self, home, stack):
        self.first = stack.enter_context(serving(home))
        self._folder = Folder(home / "data")
        [listening] = re.findall(r"listen_address=(.+)", self._folder.conf.read_text())
        self._proxy = stack.enter_context(proxying(f"bolt://{listening}"))
        database = Address(self._proxy.uri, "neo4j", self._folder.read_password())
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
def site(tmp_path):
    with ExitStack() as stack:
        yield Site(tmp_path, stack)


def schedule(site):
    """Every kind once. After that, in each ten: seven cuts, two replicas and one Neo4j."""
    cuts = [
        (f"cut {kind}, lands: {lands}", partial(site.cut_commit, kind, lands))
        for kind in (TRANSACTION, STATEMENT)
        for lands in (True, False, None)
    ]
    replica, neo4j = ("kill a replica", site.kill_replica), ("kill Neo4j", site.kill_neo4j)
    if "FAULTS" not in os.environ:
        return [*cuts, replica, neo4j]
    chance, count = random.Random(os.environ.get("FAULT_SEED", "1")), int(os.environ["FAULTS"])
    kinds = cycle([[neo4j], [replica], [replica], *[cuts] * 7])
    faults = [chance.choice(kind) for kind in islice(kinds, count)]
    return chance.sample(faults, count)


def test_every_acknowledged_write_is_there_exactly_once(site):
    crew, took, archive = site.crew, defaultdict(list), io.BytesIO()

    with Client(site.first.url, key=Home(site.first.home).key("operator")) as owner:
        with crew.working(owner, AGENTS):
            site.recover()
            for name, inflict in schedule(site):
                began = time.monotonic()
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
    assert site.restarts() == len(took["kill Neo4j"])
    logs = site.logs + site.first.log.read_text() + site.second.log.read_text()
    assert [line for line in logs.splitlines() if '"fault"' in line] == []

    print(f"\n{sum(crew.answers)} writes, {crew.retries} retries, {summary.seq} events")
    for name, seconds in sorted(took.items()):
        middle = statistics.median(seconds)
        print(f"{name}: {len(seconds)} times, median {middle:.1f} s, longest {max(seconds):.1f} s")
