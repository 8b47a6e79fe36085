"""A server that freezes or dies in the middle of its work, and callers who give up."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.backlogs import large_backlog
from support.locks import is_blocked, locked
from support.servers import others_stopped, serving, using
from support.stories import eventually, ids, plan
from support.team import verified

from workseal.client import Unavailable, Unreachable
from workseal.rules.large_changes import QUICK_READ_SECONDS

# A server that dies once it has committed the second part of a large change.
DYING = """
import os
from workseal.cli.main import main
from workseal.engine.upkeep import Upkeep

send = Upkeep.send

async def dying(upkeep, workspace, command):
    applied = await send(upkeep, workspace, command)
    large = applied.workspace.large_change
    if large and large.part == 2 and workspace == os.environ["WORKSEAL_WORKSPACE"]:
        os._exit(9)
    return applied

Upkeep.send = dying
main()
"""

# A server in which a query named Held, once admitted, waits until the file `held` is removed.
HOLDING = """
import asyncio, os, pathlib
from workseal.cli.main import main
from workseal.server.operations import Operation

run, held = Operation._run, pathlib.Path(os.environ["WORKSEAL_HOME"], "held")

async def holding(operation, *arguments, **options):
    if operation.message.query.startswith("query Held"):
        held.touch()
        while held.exists():
            await asyncio.sleep(0.05)
    return await run(operation, *arguments, **options)

Operation._run = holding
main()
"""


def gauge(http, server, name):
    lines = http.get(f"{server.url}/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))


@pytest.mark.parametrize("through", ["server", "replica"])
def test_a_write_whose_caller_has_left_is_dropped(
    through, request, owner, connect, database, bolt, workspace, http
):
    there = request.getfixturevalue(through)
    plan(owner, "a")
    hasty, patient = (connect(there.url, key=owner.key, timeout=limit) for limit in (1, 60))

    with ThreadPoolExecutor() as pool, locked(database, workspace):
        first = pool.submit(patient.write_note, "a", "Waited for")
        eventually(lambda: is_blocked(bolt, workspace))
        with pytest.raises(Unreachable):
            hasty.claim_next()
        health = eventually(
            lambda: http.get(f"{there.url}/healthz").json().get("oldestWriteSeconds")
        )
        assert 3 <= health <= gauge(http, there, "workseal_oldest_write_seconds")
        assert gauge(http, there, "workseal_writes_waiting") == 1

    assert first.result().body == "Waited for"
    assert patient.claim_next().item_id == "a"
    assert gauge(http, there, "workseal_oldest_write_seconds") == 0


def test_a_replica_that_freezes_with_the_lock_loses_it(
    owner, server, replica, connect, database, bolt, workspace
):
    plan(owner, "a", "b")
    frozen = psutil.Process(replica.process.pid)  # Its fronts go on, but it has the writer.
    there = connect(replica.url, key=owner.key, timeout=5)

    with ThreadPoolExecutor() as pool:
        try:
            with locked(database, workspace):
                given_up = pool.submit(there.claim_item, "a")
                eventually(lambda: is_blocked(bolt, workspace))
                frozen.suspend()
            owner.claim_item("b")  # It gives up after a minute.
            with pytest.raises(Unreachable):
                given_up.result()
        finally:
            frozen.resume()

    assert "ended the transaction of a frozen server" in server.log.read_text()
    connect(replica.url, key=owner.key).write_note("b", "It writes again")
    assert ids(owner.ready()) == ["a"]


def test_an_import_that_a_crash_cuts_short_is_finished_by_the_next_server(
    owner, server, connect, database, bolt, workspace
):
    program, options = (sys.executable, "-c", DYING), using(database)
    with others_stopped():
        with serving(server.home, program=program, workspace=workspace, **options) as doomed:
            with pytest.raises((Unreachable, Unavailable)):  # The second, if a front tells of it.
                connect(doomed.url, key=owner.key).import_items(large_backlog(600))
            assert doomed.process.wait(60) == 9
        assert 0 < len(bolt("MATCH (i:Item {workspace: $name}) RETURN 1", name=workspace)) < 600

        with serving(server.home, **options) as restarted:
            patient = connect(restarted.url, key=owner.key, retry_seconds=120)
            assert patient.items(count_total=True).total_count == 600

    assert [verified(owner).records[kind] for kind in ("item", "note")] == [600, 600]


def test_a_slow_read_is_refused_if_a_large_change_began_during_it(owner, server, connect, database):
    held, program = server.home / "held", (sys.executable, "-c", HOLDING)

    def count_across(change):
        reading = pool.submit(reader.execute, "query Held { items { totalCount } }")
        eventually(held.exists)
        try:
            change()
        finally:
            held.unlink()
        return reading.result()["items"]["totalCount"]

    with (
        serving(server.home, program=program, **using(database)) as slow,
        ThreadPoolExecutor() as pool,
    ):
        reader = connect(slow.url, key=owner.key, timeout=120)

        assert count_across(lambda: (plan(owner, "a"), time.sleep(QUICK_READ_SECONDS))) == 1
        with pytest.raises(Unavailable, match="A large change began during this read"):
            count_across(lambda: owner.import_items(large_backlog(600)))
