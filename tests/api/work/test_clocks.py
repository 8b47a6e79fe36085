"""When a note holds, and what the record said at some earlier point."""

from datetime import UTC, datetime, timedelta

import pytest
from support.fields import ask, head, of_item
from support.stories import FAR_OFF, LONG_AGO, eventually, move, plan
from support.trust import bodies, next_event, review, revoke

SNAPSHOT = "title description role priority holder { name } blockerIds"


@pytest.fixture(autouse=True)
def item(schemas, owner):
    plan(owner, a={"type": "evidenced"})


def write(client, body, key="evidence", **window):
    ask(client, "writeNote", input={"itemId": "a", "key": key, "body": body, **window})


def as_of(client, point, selection=SNAPSHOT, **options):
    return of_item(client, "a", f"asOf({point}) {{ {selection} }}", **options)


def notes_as_of(client, seq, valid_at=None, **options):
    field = f'notes(validAt: "{valid_at.isoformat()}")' if valid_at else "notes"
    found = as_of(client, f"seq: {seq}", f"{field} {{ nodes {{ body }} }}", **options)
    return [note["body"] for note in found["notes"]["nodes"]]


def test_a_note_that_has_yet_to_begin_is_not_current(owner, refuses):
    write(owner, "Untimely", validFrom=FAR_OFF)

    assert bodies(owner, "a") == []
    assert list(owner.search("Untimely")) == []
    with refuses("NOTES_MISSING", saying="validity"):
        owner.advance("a", "COMPLETE")


def test_the_earlier_note_stays_in_force_until_the_new_one_is(owner):
    write(owner, "First")
    write(owner, "Earlier")
    write(owner, "Later", validFrom=FAR_OFF)
    write(owner, "Latest", validFrom=FAR_OFF + timedelta(days=1))
    recorded = head(owner)

    assert bodies(owner, "a") == ["Earlier"]
    assert [len(owner.search(word).nodes) for word in ("First", "Earlier", "Later")] == [0, 1, 0]
    assert notes_as_of(owner, recorded) == ["Earlier"]
    assert notes_as_of(owner, recorded, FAR_OFF) == ["Later"]
    assert notes_as_of(owner, recorded, FAR_OFF + timedelta(days=2)) == ["Latest"]
    assert of_item(owner, "a", "expectedNotes { isMet }")[0] == {"isMet": True}

    write(owner, "At once")
    assert bodies(owner, "a") == ["At once"]
    assert notes_as_of(owner, recorded) == ["Earlier"]


def test_a_move_relies_on_the_note_that_is_in_force(owner):
    write(owner, "Earlier")
    write(owner, "Later", validFrom=FAR_OFF)

    made = ask(owner, "advanceItem", "event { reliedOn { body } }", id="a", trigger="COMPLETE")

    assert made["event"]["reliedOn"] == [{"body": "Earlier"}]


def test_a_note_that_has_expired_is_refused_under_a_key(owner, refuses):
    write(owner, "Earlier")

    with refuses("INVALID", saying="validUntil has passed"):
        write(owner, "Too late", validUntil=LONG_AGO)

    write(owner, "On the past", key=None, validUntil=LONG_AGO)
    assert bodies(owner, "a") == ["Earlier"]


def test_a_window_opens_and_closes_by_the_clock_with_no_write(owner, graph_state):
    soon = datetime.now(UTC) + timedelta(seconds=0.5)
    write(owner, "Until then", key="aside", validUntil=soon)
    write(owner, "From then", validFrom=soon)
    before = graph_state()

    eventually(lambda: bodies(owner, "a") == ["From then"])

    assert graph_state() == before
    assert move(owner, "a", "COMPLETE").finished_at >= soon


def test_an_empty_window_is_invalid(owner, refuses):
    with refuses("INVALID", saying="validUntil"):
        write(owner, "Never", validFrom=FAR_OFF, validUntil=FAR_OFF)


def test_as_of_gives_what_an_agent_saw_when_it_acted(owner, worker):
    plan(owner, "blocker")
    owner.update_item("a", description="First")
    owner.add_dependency("blocker", "a", unblock_at="QUEUE")
    write(worker, "Seen")
    start = worker.advance("a", "START").event
    owner.update_item("a", title="Renamed", description=None, priority=0)
    owner.delete_item("blocker")
    write(worker, "Unseen")
    move(worker, "a", "COMPLETE")

    then = as_of(owner, f"seq: {start.seq}")

    assert list(then.values()) == ["a", "First", "WORK", 2, {"name": "worker"}, ["blocker"]]
    assert as_of(owner, f'time: "{start.attribution.at.isoformat()}"') == then
    assert notes_as_of(owner, start.seq) == ["Seen"]
    now = as_of(owner, f"seq: {head(owner)}")
    assert list(now.values()) == ["Renamed", None, "TERMINAL", 0, None, []]


def test_it_is_null_before_the_item_existed_and_takes_one_clock(owner, refuses):
    created = owner.item("a").attribution.seq

    assert as_of(owner, f"seq: {created}", "seq") == {"seq": created}
    assert as_of(owner, f"seq: {created - 1}") is None
    assert as_of(owner, f'time: "{LONG_AGO.isoformat()}"') is None
    with refuses("INVALID"):
        as_of(owner, f'seq: {created}, time: "{FAR_OFF.isoformat()}"')


def test_a_claim_that_had_lapsed_by_then_has_no_holder(owner, worker):
    claim = worker.claim_item("a")

    holders = [
        as_of(owner, f'time: "{time.isoformat()}"')["holder"]
        for time in (claim.expires_at - timedelta(microseconds=1), claim.expires_at)
    ]

    assert holders == [{"name": "worker"}, None]


def test_the_two_clocks_are_asked_apart(owner):
    write(owner, "Past", key=None, validFrom=LONG_AGO, validUntil=LONG_AGO + timedelta(days=1))
    write(owner, "Future", key="y", validFrom=FAR_OFF)
    recorded = head(owner)
    write(owner, "Learnt later", key="z", validFrom=LONG_AGO)

    assert notes_as_of(owner, recorded) == []
    assert notes_as_of(owner, recorded, LONG_AGO) == ["Past"]
    assert notes_as_of(owner, recorded, LONG_AGO + timedelta(days=1)) == []
    assert notes_as_of(owner, head(owner), FAR_OFF) == ["Future", "Learnt later"]


def test_it_follows_a_rejection(owner, worker):
    write(worker, "Good")
    bad = worker.write_note("a", "Bad", key="evidence")
    review(owner, bad, "REJECT")

    assert notes_as_of(owner, bad.attribution.seq) == []
    assert notes_as_of(owner, bad.attribution.seq, trust="ANY") == ["Bad"]
    assert notes_as_of(owner, head(owner)) == ["Good"]


def test_what_a_thief_wrote_shows_only_under_any_and_only_while_it_stood(owner, maintainer):
    plan(owner, "blocker")
    since = next_event(owner)
    maintainer.update_item("a", title="Forged")
    maintainer.add_dependency("blocker", "a")
    during = f"seq: {head(owner)}"

    revoke(owner, "maintainer", since)

    both = "title blockerIds"
    assert as_of(owner, during, both) == {"title": "a", "blockerIds": []}
    assert as_of(owner, during, both, trust="ANY") == {"title": "Forged", "blockerIds": ["blocker"]}
    assert as_of(owner, f"seq: {head(owner)}", "title", trust="ANY") == {"title": "a"}
