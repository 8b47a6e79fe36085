"""A withdrawal that is too large for one transaction finishes by itself, across a crash too."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from support.refusals import refused
from support.servers import free_port, serving
from support.stories import SCHEMAS, eventually, plan
from support.team import verified
from support.trust import bodies, next_event, revoke

from workseal.client import Client, Home, Key, Unreachable
from workseal.engine.trust.revocation import STEP

ITEMS = 40_000


def flood(thief, count, at_once=2_000):
    for start in range(0, count, at_once):
        items = [{"title": f"Junk {n}"} for n in range(start, min(count, start + at_once))]
        create = "mutation($items: [ItemInput!]!) { createItems(items: $items) { __typename } }"
        thief.execute(create, {"items": items})


def count(client, **options):
    return client.items(first=1, count_total=True, **options).total_count


def test_killed_midway_the_server_finishes_it_and_the_key_is_dead_throughout(tmp_path):
    key, port = Key.generate(), free_port()

    def client(key):
        return Client(f"http://127.0.0.1:{port}", key=key, retry_seconds=0)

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

    with serving(tmp_path, port=port) as server, ThreadPoolExecutor() as pool:
        operator = Home(tmp_path).key("operator")
        with client(operator) as owner, client(key) as thief:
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
            server.process.kill()
            with suppress(Unreachable):
                revoking.result()

    with serving(tmp_path, port=port) as server, client(operator) as owner, client(key) as thief:
        check_that_nothing_opens(owner, thief)

        eventually(lambda: owner.revocations("thief")[0].is_finished, seconds=900)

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
