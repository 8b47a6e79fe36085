"""The log has every change, no gaps, and a hash chain that anyone with the data can recompute."""

import hashlib
import json
from functools import partial

from support.stories import at_once, move, plan


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def test_every_change_is_logged_under_its_author(owner, worker):
    start = owner.workspace().seq
    plan(owner, "a", b={"blocked_by": ["a"]})
    owner.update_item("a", priority=0)
    worker.claim_next()
    worker.claim_item("a")
    worker.write_note("a", "text")
    move(worker, "a", "COMPLETE")
    owner.remove_dependency("a", "b")
    owner.delete_item("b")

    told = [(e.kind, e.item_id, e.attribution.actor_name) for e in owner.events(after_seq=start)]

    assert told == [
        ("item.created", "a", "operator"),
        ("item.created", "b", "operator"),
        ("dependency.added", "b", "operator"),
        ("item.updated", "a", "operator"),
        ("claim.taken", "a", "worker"),
        ("item.advanced", "a", "worker"),
        ("claim.renewed", "a", "worker"),
        ("note.written", "a", "worker"),
        ("claim.ended", "a", "worker"),
        ("item.advanced", "a", "worker"),
        ("dependency.removed", "b", "operator"),
        ("item.deleted", "b", "operator"),
    ]


def test_events_are_filtered_by_item_actor_kind_time_and_place(owner, worker):
    plan(owner, "a", "b")
    pairs = [(owner, "a"), (worker, "a"), (worker, "b")]
    notes = [client.write_note(item_id, "text").attribution for client, item_id in pairs]
    first, second, third = (note.seq for note in notes)

    for wanted, expected in (
        ({}, [first, second, third]),
        ({"item_id": "a"}, [first, second]),
        ({"actor_id": "worker"}, [second, third]),
        ({"actor_id": worker.key.did, "item_id": "a"}, [second]),
        ({"since": notes[1].at}, [second, third]),
        ({"after_seq": second}, [third]),
        ({"after_seq": first, "item_id": "a"}, [second]),
        ({"after_seq": second, "actor_id": "worker"}, [third]),
    ):
        page = owner.events(kinds=["note.written", "gate.added"], count_total=True, **wanted)
        assert ([event.seq for event in page], page.total_count) == (expected, len(expected))


def test_parallel_writes_and_refusals_leave_no_gap(owner):
    at_once(partial(plan, owner, f"item-{n % 12}") for n in range(24))

    events = list(owner.events())

    assert [event.seq for event in events] == list(range(1, owner.workspace().seq + 1))
    assert sum(event.kind == "item.created" for event in events) == 12
    times = [event.attribution.at for event in events]
    assert times == sorted(times)


def test_the_chain_can_be_recomputed(owner, worker, stranger, bolt, workspace):
    plan(worker, a={"title": "é漢🙂", "metadata": {"n": 1.5}, "tags": ["ü"]})
    plan(stranger, "q")
    worker.write_note("a", "A note", key="plan")
    worker.advance("a", "COMPLETE", summary="Done")
    stored = "MATCH (e:Event {workspace: $name}) RETURN e.facts, e.digest ORDER BY e.seq"

    previous, events = None, list(owner.events(trust="ANY"))
    for event, (facts, digest) in zip(events, bolt(stored, name=workspace), strict=True):
        by = event.attribution
        when = [previous, by.seq, by.at.isoformat(timespec="microseconds")]
        who = [by.actor_id, by.claimed_name, by.verdict, by.reason, by.verifier, by.binding]
        content = [*when, event.kind, event.item_id, *who, facts, digest]
        assert (event.previous_hash, event.hash) == (previous, sha256(compact(content)))
        assert json.loads(facts).items() <= event.detail.items()
        previous = event.hash
    assert len(events) == owner.workspace().seq


def test_text_enters_the_chain_only_as_a_salted_digest(owner, bolt, workspace):
    plan(owner, a={"title": "walrus"}, b={"title": "walrus"})
    note = owner.write_note("a", "walrus")
    stored = """
    MATCH (e:Event {workspace: $name}) WHERE e.item_id IS NOT NULL
    OPTIONAL MATCH (n:Note {workspace: $name, seq: e.seq})
    RETURN e.facts, e.digest, coalesce(e.salt, n.salt), e.text ORDER BY e.seq
    """

    rows = bolt(stored, name=workspace)

    kept_by_the_note = compact({"body": note.body, "signature": note.signature})
    for facts, digest, salt, text in rows:
        assert "walrus" not in facts
        assert "walrus" in (text or kept_by_the_note)
        assert digest == sha256(salt + (text or kept_by_the_note))
    assert len({digest for _, digest, _, _ in rows}) == 3


def test_a_page_never_passes_over_an_event_that_is_yet_to_appear(owner, bolt, workspace):
    before = owner.workspace().seq
    owner.create_items([{"title": "One"}, {"title": "Two"}, {"title": "Three"}])
    middle = "MATCH (e {workspace: $name, seq: $seq}) WHERE e.hash IS NOT NULL"
    given = {"name": workspace, "seq": before + 2}

    bolt(f"{middle} REMOVE e:Event", **given)  # As a reader sees it in the middle of the commit.
    assert [event.seq for event in owner.events(after_seq=before - 1)] == [before]

    bolt(f"{middle} SET e:Event", **given)
    assert len(owner.events(after_seq=before).nodes) == 3
