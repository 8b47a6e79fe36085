"""A withdrawal that is too large for one transaction finishes by itself, across a crash too."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from support.refusals import refused
from support.servers import free_port, others_stopped, serving, using
from support.stories import SCHEMAS, eventually, plan
from support.team import verified
from support.trust import bodies, next_event, revoke

from workseal.client import Client, Key, Unreachable
from workseal.engine.trust.revocation import STEP

# The revocation takes the first step, and the upkeep one more before the kill and two after it.
ITEMS = 3 * STEP + 1

# A server whose upkeep waits before each step for the file `go` in its home, and then removes it.
STEPPED = """
import asyncio, os, pathlib
from workseal.cli.main import main
from workseal.engine.upkeep import ContinueWithdrawal, Upkeep

send, go = Upkeep.send, pathlib.Path(os.environ["WORKSEAL_HOME"], "go")

async def stepped(upkeep, workspace, command):
    if not isinstance(command, ContinueWithdrawal):
        return await send(upkeep, workspace, command)
    while not go.exists():
        await asyncio.sleep(0.05)
    applied = await send(upkeep, workspace, command)
    go.unlink()
    return applied

Upkeep.send = stepped
main()
"""


def flood(thief, count, at_once=2_000):
    for start in range(0, count, at_once):
        items = [{"title": f"Junk {n}"} for n in range(start, min(count, start + at_once))]
        create = "mutation($items: [ItemInput!]!) { createItems(items: $items) { __typename } }"
        thief.execute(create, {"items": items})


def count(client, **options):
    return client.items(first=1, count_total=True, **options).total_count


@pytest.fixture
def serve(server, workspace, database):
    with others_stopped():
        program = (sys.executable, "-c", STEPPED)
        yield partial(serving, server.home, program=program, **using(database))


def test_killed_midway_the_server_finishes_it_and_the_key_is_dead_throughout(
    serve, server, workspace, operator_key
):
    key, port, go = Key.generate(), free_port(), server.home / "go"

    def take_a_step():
        go.touch()
        eventually(lambda: not go.exists(), seconds=300)

    def client(key):
        return Client(f"http://127.0.0.1:{port}", workspace=workspace, key=key, retry_seconds=0)

    def check_that_nothing_opens(owner, thief):
        for call in (thief.items, lambda: thief.create_item("More")):
            with refused("UNVERIFIED"):
                call()
        for item_id in ("forged", "freed"):  # Their events are the last to be reached.
            with refused("UNAVAILABLE", saying="is finishing the revocation"):
                owner.advance(item_id, "COMPLETE")
        with refused("UNAVAILABLE"):
            owner.export(io.BytesIO())
        assert (bodies(owner, "forged"), count(owner)) == ([], 3)

    with (
        serve(port=port) as server,
        ThreadPoolExecutor() as pool,
        client(operator_key) as owner,
        client(key) as thief,
    ):
        owner.configure(SCHEMAS)
        owner.enroll_actor(key.did, "thief", access="MAINTAIN")
        plan(owner, "blocker", forged={"type": "evidenced"}, freed={"blocked_by": ["blocker"]})
        since = next_event(owner)
        thief.write_note("forged", "All tests pass", key="evidence")
        thief.remove_dependency("blocker", "freed")
        flood(thief, ITEMS)

        revoking = pool.submit(revoke, owner, "thief", since)
        eventually(lambda: owner.actor("thief").revoked_at)
        check_that_nothing_opens(owner, thief)
        take_a_step()
        check_that_nothing_opens(owner, thief)
        server.process.kill()
        with suppress(Unreachable):
            revoking.result()

    with serve(port=port) as server, client(operator_key) as owner, client(key) as thief:
        for _ in range(2):
            check_that_nothing_opens(owner, thief)
            take_a_step()

        assert owner.revocations("thief")[0].is_finished
        assert owner.revocations("thief")[0].restored == ("blocker BLOCKS freed",)
        assert (count(owner), count(owner, trust="ANY")) == (3, ITEMS + 3)
        for item_id, code in (("forged", "NOTES_MISSING"), ("freed", "BLOCKED")):
            with refused(code):
                owner.advance(item_id, "COMPLETE")
        with refused("UNVERIFIED"):
            thief.items()
        assert verified(owner).records["item"] == ITEMS + 3
    assert '"fault"' not in server.log.read_text()


def test_without_maintain_a_large_withdrawal_is_refused_and_says_how_to_end_the_key(
    owner, worker, delegate
):
    helper = delegate(worker, "helper")
    since = next_event(owner)
    flood(helper, STEP + 1)

    with refused("FORBIDDEN", saying="needs MAINTAIN") as caught:
        revoke(worker, "helper", since)
    assert "without compromisedSince" in caught.value.obstacles[0].remedy
    assert next_event(owner) == since + STEP + 1

    revoke(worker, "helper")
    revoke(owner, "helper", since)
    eventually(lambda: owner.revocations("helper")[0].is_finished)
    assert count(owner) == 0
