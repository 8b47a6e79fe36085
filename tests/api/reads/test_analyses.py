"""Each saved query, on a workspace whose story is known."""

import re
from functools import partial

import pytest
from support.clients import clients_of
from support.shop import Shop, sha
from support.stories import QUARANTINE, SCHEMAS, eventually, move, plan

from workseal.client import Client, Key
from workseal.client.code_records import Inspection

# The leading cells of each row.
EXPECTED = {
    "burn-up": [["2020-01-07", 3, 1], ["2020-01-08", 3, 2], []],
    "contended-resources": [["db", 2, 2]],
    "items-by-role": [["DONE", 4], ["QUEUE", 2], ["WORK", 1]],
    "lapsed-claims": [["ann", 1, 3]],
    "lead-time": [["old", 18, 22.8, 2], ["staged", 0, 0, 2]],
    "oldest-open-work": [["stale"], ["waits"], ["dropped"]],
    "reviews-by-author": [["ann", 2, 1]],
    "rework": [["second", 1, "second"]],
    "throughput-by-agent": [["ann", 2]],
    "throughput-by-week": [["2020-01-06", 2], []],
    "time-in-role": [["QUEUE", 0, 0, 4], ["TERMINAL", 0, 0, 1], ["WORK", 0, 0, 2]],
    "unverified-writes": [["mallory", 2, "ABSENT"]],
    "who-reviews-whom": [["operator", "ann", 3, 2, 3, 0]],
    "open-dependencies": [[]],
}
OF_CODE = {
    "cost-by-agent": [["ada", "large", 1.25, 30, 2, 1], ["ada", None, 0.5, 0, 1, 0]],
    "cost-by-item": [["tried", 1.75, 30, 3, 1, "tried"]],
    "first-pass-rate": [["author", 66.7, 2, 3], ["bob", 0, 0, 1]],
    "flaky-tests": [["cart::test_total", 2], ["cart::test_clock", 1]],
    "most-changed-files": [["cart.py", 3, 2], ["a.py", 1, 1], ["b.py", 1, 1], ["d.py", 1, 1]],
    "most-conflicting-files": [["cart.py", 2, 1], ["tax.py", 1, 1]],
    "throughput-by-agent": [["author", 4], ["bob", 1]],
    "who-reviews-whom": [["reviewer", "author", 4, 4, 0, 4], ["reviewer", "bob", 2, 2, 0, 2]],
}


@pytest.fixture(scope="module")
def analyst(server, operator_key, new_workspace):
    connect = partial(Client, server.url, workspace=new_workspace())
    with (
        connect(key=operator_key) as owner,
        connect(key=Key.generate()) as ann,
        connect(claimed_name="mallory") as stranger,
    ):
        owner.configure(SCHEMAS + QUARANTINE)
        owner.enroll_actor(ann.key.did, "ann")
        old = {"where": "", "title": "Old", "createdAt": "2020-01-07T00:00:00Z"}
        done = old | {"type": "old", "role": "TERMINAL"}
        items = [
            done | {"id": "half", "finishedAt": "2020-01-07T12:00:00Z"},
            done | {"id": "whole", "finishedAt": "2020-01-08T00:00:00Z"},
            old | {"id": "stale", "updatedAt": "2020-01-07T00:00:00Z"},
        ]
        owner.import_items({"origin": "test", "items": items})
        staged = {"type": "staged"}
        plan(owner, "dropped", first=staged, second=staged, waits={"blocked_by": ["stale"]})
        for name in ("first", "second"):
            move(ann, name, "START", "COMPLETE")
        move(owner, "second", "REOPEN", "COMPLETE")
        for n, decision in enumerate(("APPROVE", "APPROVE", "REJECT")):
            owner.review_note(ann.write_note("first", f"Note {n}").id, decision)
        plan(stranger, "q1", "q2")
        ann.claim_item("dropped", ttl_seconds=1)
        eventually(lambda: owner.details("dropped").claim is None)
        yield owner


def test_each_is_tested_here(analyst):
    assert {analysis.name for analysis in analyst.analyses()} == {*EXPECTED, *OF_CODE}


def test_none_reads_the_json_of_an_event(analyst):
    queries = {analysis.name: analysis.query for analysis in analyst.analyses()}

    assert [n for n, q in queries.items() if re.search(r"\.(facts|text)\b|split\(", q)] == []


@pytest.mark.parametrize("name", EXPECTED)
def test_it_tells_what_happened(analyst, name):
    [query] = [analysis.query for analysis in analyst.analyses() if analysis.name == name]

    rows = analyst.cypher(query).rows

    expected = EXPECTED[name]
    assert [row[: len(cells)] for row, cells in zip(rows, expected, strict=True)] == expected


@pytest.fixture(scope="module")
def coders(server, operator_key, new_workspace):
    with clients_of(server.url, new_workspace(), operator_key) as (owner, enrol, connect):
        shop, bob, session = Shop(owner, enrol, connect), enrol("bob"), connect(key=Key.generate())
        shop.author.delegate(session.key.did, "session")
        plan(owner, "a", "b", "c", "open", "epic", "stolen", essay={"type": "essay"})
        plan(owner, d={"parent_id": "epic"})

        def land(name, by, *files, **options):
            commit = shop.submit(name, by=by)
            found = Inspection(sha("base"), sha("tree"), files, len(files))
            shop.host.record_checks(name, commit, [shop.envelope(commit)], inspection=found)
            shop.approve(name)
            shop.land(name, **options)

        def conflict(name, by, host, *files):
            shop.submit(name, f"{name} {files}", by=by)
            host.return_submission(shop.submission(name).id, "CONFLICT", files=files)

        land("a", shop.author, "a.py", "cart.py", flaky_tests=["cart::test_clock"])
        land("d", session, "d.py", flaky_tests=["cart::test_total"])
        shop.submit("b")
        shop.check("b", passed=False)
        land("b", shop.author, "b.py", "cart.py")  # The same commit passes now.
        conflict("c", bob, shop.host, "cart.py", "tax.py")
        conflict("c", bob, shop.host, "cart.py")
        shop.submit("c", "broken", by=bob)
        shop.check("c", passed=False)  # Another commit mends this one.
        land("c", bob, "cart.py")
        move(shop.author, "essay", "START", "SUBMIT")
        shop.approve("essay")
        shop.submit("open")
        shop.check("open")

        runner = enrol("runner", kind="HOST", access="MAINTAIN")
        owner.register_worker(Key.generate().did, "ada", "EPHEMERAL")
        plan(owner, "tried")

        def attempt(host, **usage):
            begun = host.begin_attempt("tried", "ada", "WORKER", attempts=9)
            host.end_attempt(begun.id, "FAILED", **usage)

        attempt(runner, model="large", cost_usd=1.25, input_tokens=10)
        attempt(runner, model="large", output_tokens=20)
        attempt(runner, cost_usd=0.5)

        shop.host_key, since = Key.generate(), owner.workspace().seq
        owner.enroll_actor(shop.host_key.did, "thief", kind="HOST", access="MAINTAIN")
        shop.host = connect(key=shop.host_key)
        attempt(shop.host, cost_usd=100)
        conflict("stolen", bob, shop.host, "tax.py")
        shop.submit("stolen", by=bob)
        shop.check("stolen", passed=False)
        land("stolen", bob, "cart.py", flaky_tests=["cart::test_clock"])
        owner.revoke_actor("thief", reason="Stolen", compromised_since=since)
        yield owner


@pytest.mark.parametrize("name", OF_CODE)
def test_code_is_credited_to_its_author_and_a_withdrawn_hosts_word_counts_for_nothing(coders, name):
    [query] = [analysis.query for analysis in coders.analyses() if analysis.name == name]

    assert coders.cypher(query).rows == OF_CODE[name]
