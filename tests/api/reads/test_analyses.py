"""Each saved query, on a workspace whose story is known."""

from functools import partial

import pytest
from support.stories import QUARANTINE, SCHEMAS, eventually, move, plan

from workseal.client import Client, Key

# The leading cells of each row.
EXPECTED = {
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
    "open-dependencies": [[]],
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
    assert {analysis.name for analysis in analyst.analyses()} == EXPECTED.keys()


@pytest.mark.parametrize("name", EXPECTED)
def test_it_tells_what_happened(analyst, name):
    [query] = [analysis.query for analysis in analyst.analyses() if analysis.name == name]

    rows = analyst.cypher(query).rows

    expected = EXPECTED[name]
    assert [row[: len(cells)] for row, cells in zip(rows, expected, strict=True)] == expected
