"""Notes from one item to another: who sent them, and who has read them."""

import pytest
from support.fields import ask, of_item
from support.stories import plan
from support.team import acknowledge, inbox, send, verified
from support.trust import next_event, revoke

COMMIT = "a" * 40
MEASURED = {"base": COMMIT, "baseBranch": "main", "dirty": "NO", "host": "build-1"}
MIGRATED = {"base": "unknown", "migrated": True, "claimedAt": "2026-01-01T00:00:00Z"}


@pytest.fixture(autouse=True)
def items(owner):
    plan(owner, "a", "b")


def test_a_note_waits_for_whoever_takes_its_item_and_changes_nothing(owner, schemas, worker):
    owner.update_item("b", type="evidenced")
    before = owner.item("b")
    delivery = send(worker, "a", "b", "evidence", "holder { name }")

    assert delivery == {"holder": None}
    assert inbox(owner, "b", "from body attribution { actor { name } }") == [
        {"from": "a", "body": "evidence", "attribution": {"actor": {"name": "worker"}}}
    ]
    assert owner.item("b") == before
    assert [o.code for o in worker.obstacles("b", "COMPLETE")] == ["NOTES_MISSING"]


def test_the_sender_is_told_who_holds_the_recipient(worker, other):
    other.claim_item("b")
    assert send(worker, "a", "b", selection="holder { name }") == {"holder": {"name": "other"}}


def test_a_sender_is_proven_by_its_claim_or_not_at_all(owner, worker, other):
    send(worker, "a", "b")
    worker.claim_item("a")
    send(worker, "a", "b")
    send(other, "a", "b")
    send(worker, "a", "b", provenance=MIGRATED)
    worker.release_claim("a")
    send(worker, "a", "b")

    proofs = [note["fromVerified"] for note in inbox(owner, "b", "fromVerified")]
    assert proofs == [None, True, None, None, None]


@pytest.mark.parametrize(
    ("sender", "to", "body", "code"),
    [
        ("a", "a", "Hello", "INVALID"),
        ("a", "gone", "Hello", "NOT_FOUND"),
        ("gone", "b", "Hello", "NOT_FOUND"),
        ("a", "b", " ", "INVALID"),
        ("a", "b", "a\0", "INVALID"),
        ("a", "b", "é" * 4097, "TOO_LARGE"),
    ],
    ids=["itself", "no recipient", "no sender", "blank", "NUL", "over 8 KiB"],
)
def test_a_bad_note_is_refused(owner, refuses, sender, to, body, code):
    send(owner, "a", "b", "é" * 4096)
    with refuses(code):
        send(owner, sender, to, body)


def test_provenance_is_kept_as_given_or_refused(owner, refuses):
    good = [
        MEASURED,
        MEASURED | {"base": "b" * 64, "baseMergebase": COMMIT, "dirty": "YES"},
        {"base": "none", "dirty": "UNKNOWN", "host": "h"},
        {"base": "unknown", "dirty": "NO", "host": "h"},
    ]
    for provenance in good:
        send(owner, "a", "b", provenance=provenance)
    kept = inbox(owner, "b", "provenance { base baseBranch baseMergebase dirty host }")
    assert [{k: v for k, v in n["provenance"].items() if v} for n in kept] == good

    for bad in [
        MEASURED | {"base": "a" * 7, "baseBranch": None},
        MEASURED | {"baseBranch": None},
        MEASURED | {"base": "unknown"},
        MEASURED | {"baseMergebase": "abc"},
        MEASURED | {"dirty": "UNKNOWN"},
        MEASURED | {"dirty": None},
        MEASURED | {"host": "two words"},
        MEASURED | {"claimedAt": MIGRATED["claimedAt"]},
        {"base": "none", "dirty": "NO", "host": "h"},
        MIGRATED | {"dirty": "NO"},
        MIGRATED | {"host": "h"},
        MIGRATED | {"claimedAt": None},
    ]:
        with refuses("INVALID", saying="provenance"):
            send(owner, "a", "b", provenance=bad)


def test_a_sender_elsewhere_is_qualified_and_proven_there(
    owner, worker, connect, operator_key, new_workspace, refuses
):
    name = new_workspace()
    there = connect(key=operator_key, workspace=name)
    plan(there, "b")
    with refuses("FORBIDDEN", saying=name):
        send(worker, "b", "b", fromWorkspace=name)
    there.enroll_actor(worker.key.did, "worker")
    with refuses("NOT_FOUND"):
        send(worker, "a", "b", fromWorkspace=name)
    with refuses("NOT_FOUND"):
        send(worker, "b", "b", fromWorkspace="no-such-workspace")

    worker.claim_item("b")  # The same id, here, proves nothing.
    send(worker, "b", "b", fromWorkspace=name)
    connect(key=worker.key, workspace=name).claim_item("b")
    send(worker, "b", "b", fromWorkspace=name)

    assert inbox(owner, "b", "from fromVerified") == [
        {"from": f"{name}#b", "fromVerified": None},
        {"from": f"{name}#b", "fromVerified": True},
    ]


def test_only_an_acknowledgement_by_the_holder_marks_a_note_read(owner, worker, other, refuses):
    first, second = (send(other, "a", "b", body)["note"]["id"] for body in ("one", "two"))
    elsewhere = send(other, "b", "a")["note"]["id"]
    assert of_item(worker, "b", "inbox { totalCount nodes { id } }")["totalCount"] == 2
    worker.claim_item("b")
    for outsider in (other, owner):
        with refuses("NOT_HOLDER"):
            acknowledge(outsider, "b", first)
    for unknown in ("i-99999", "i-1", "nonsense", elsewhere):
        with refuses("NOT_FOUND", ids=[unknown]):
            acknowledge(worker, "b", first, unknown)

    assert acknowledge(worker, "b", first, first) == [first]
    assert inbox(worker, "b") == [{"body": "two"}]
    assert acknowledge(worker, "b", first, second, mode="AUTO") == [second]
    head = next_event(owner)
    assert (acknowledge(worker, "b", first), next_event(owner)) == ([], head)
    read = inbox(owner, "b", "acknowledgement { mode }", "(unreadOnly: false)")
    assert [note["acknowledgement"]["mode"] for note in read] == ["EXPLICIT", "AUTO"]


def test_withdrawal_hides_a_thiefs_notes_and_brings_back_what_it_marked_read(owner, worker, other):
    note = send(other, "a", "b", "honest")["note"]["id"]
    since = next_event(owner)
    send(worker, "a", "b", "forged")
    worker.claim_item("b")
    acknowledge(worker, "b", note)
    revoke(owner, "worker", since)

    assert inbox(owner, "b", "body acknowledgement { mode }") == [
        {"body": "honest", "acknowledgement": None}
    ]
    assert of_item(owner, "b", "inbox { withheldCount }") == {"withheldCount": 1}
    assert inbox(owner, "b", trust="ANY") == [{"body": "honest"}, {"body": "forged"}]
    other.claim_item("b")
    assert acknowledge(other, "b", note) == [note]
    assert verified(owner).seq == ask(owner, "workspace", "seq")["seq"]


def test_quarantine_takes_no_inbox_note(stranger, refuses):
    with refuses("UNVERIFIED"):
        send(stranger, "a", "b")
