"""Protected task state: the host's word, the agent's proposals and receipts, and snapshots."""

import pytest
from support.fields import ask, rows
from support.stories import plan, roles
from support.team import (
    confirmation,
    propose,
    record,
    restore_state,
    revision,
    state,
    state_note,
    update_state,
    verified,
)
from support.trust import next_event, revoke


@pytest.fixture(autouse=True)
def held(owner, worker):
    plan(owner, "a", "b")
    worker.claim_item("a")


def active(client):
    return {note["id"]: note["isActive"] for note in state(client, "a")["notes"]}


def snapshot(client, item_id="a"):
    return state(client, item_id, "snapshot")["snapshot"]


def test_authority_comes_from_the_credential(owner, worker, other, enrol, refuses):
    assert state(owner, "a") is None
    update_state(enrol("host", kind="HOST", access="MAINTAIN"), "a", notes=[state_note("budget")])
    propose(worker, "a", state_note("possible", category="DECISION", uncertainty="Not verified"))
    propose(worker, "a", state_note("guess"), asAssumption=True)
    notes = state(owner, "a", "notes { authority attribution { actor { name } } }")["notes"]
    assert [(n["authority"], n["attribution"]["actor"]["name"]) for n in notes] == [
        ("HOST", "host"),
        ("PROPOSAL", "worker"),
        ("ASSUMPTION", "worker"),
    ]
    for outsider in (worker, enrol("mighty", access="OWN"), enrol("guest", kind="PERSON")):
        with refuses("FORBIDDEN"):
            update_state(outsider, "a", resolve=["budget"])
        with refuses("FORBIDDEN"):
            restore_state(outsider, "a", None)
    with refuses("NOT_HOLDER"):
        propose(other, "a", state_note("mine"))
    with refuses("NOT_HOLDER"):
        record(other, "a")
    with refuses("INVALID", saying="supersedes"):
        propose(worker, "a", state_note("more", supersedes="budget"))


def test_a_write_names_the_revision_and_an_empty_one_leaves_it(owner, refuses):
    update_state(owner, "a", notes=[state_note("budget")])
    update_state(owner, "a")
    assert revision(owner, "a") == 1
    with refuses("STATE_CONFLICT"):
        ask(owner, "updateTaskState", itemId="a", revision=0, delta={"resolve": ["budget"]})


def test_a_correction_keeps_what_it_corrects_as_history(owner, worker, refuses):
    propose(worker, "a", state_note("idea"))
    update_state(owner, "a", notes=[state_note("rule", supersedes="idea")])
    update_state(owner, "a", notes=[state_note("x"), state_note("y", conflictsWith=["x", "rule"])])
    assert active(owner) == {"idea": False, "rule": True, "x": True, "y": True}

    for code, note in [
        ("CONFLICT", state_note("idea")),
        ("INVALID", state_note("new", supersedes="idea")),
        ("INVALID", state_note("new", category="QUESTION", supersedes="rule")),
        ("NOT_FOUND", state_note("new", supersedes="gone")),
        ("NOT_FOUND", state_note("new", conflictsWith=["gone"])),
        ("INVALID", state_note("new", conflictsWith=["new"])),
        ("TOO_LARGE", state_note("new", conflictsWith=[str(n) for n in range(21)])),
        ("INVALID", state_note("new", " ")),
        ("TOO_LARGE", state_note("new", "x" * 2001)),
        ("TOO_LARGE", state_note("x" * 129)),
    ]:
        with refuses(code):
            update_state(owner, "a", notes=[state_note("fine"), note])


def test_only_what_has_ended_is_pruned_and_its_id_comes_back_clean(owner, refuses):
    notes = [state_note("old"), state_note("mid", supersedes="old")]
    update_state(
        owner, "a", notes=[*notes, state_note("new", supersedes="mid", conflictsWith=["mid"])]
    )
    with refuses("INVALID", saying="active"):
        update_state(owner, "a", prune={"noteIds": ["old", "new"]})
    with refuses("NOT_FOUND"):
        update_state(owner, "a", prune={"noteIds": ["gone"]})
    update_state(owner, "a", prune={"noteIds": ["mid", "mid"]})
    restore_state(owner, "a", snapshot(owner))  # A link to a pruned note is legal.
    update_state(owner, "a", notes=[state_note("mid", "Unrelated")])

    assert state(owner, "a", "notes { id isActive supersedes conflictsWith }")["notes"] == [
        {"id": name, "isActive": name != "old", "supersedes": None, "conflictsWith": []}
        for name in ("old", "new", "mid")
    ]
    [first] = rows(owner, "events", "detail", kinds=["state.updated"])[:1]
    assert [note["id"] for note in first["detail"]["notes"]] == ["old", "mid", "new"]


def test_a_receipt_sets_no_status_and_only_moves_towards_settled(owner, worker, refuses):
    doubt = {"outcome": "TIMED_OUT", "completion": "UNKNOWN", "executionStarted": True}
    record(worker, "a", **doubt)
    head = next_event(owner)
    record(worker, "a", **doubt)
    assert next_event(owner) == head
    for change in ({"toolName": "other"}, {"executionStarted": False}, {"timeoutMs": 5}):
        with refuses("INVALID"):
            record(worker, "a", **doubt | change)
    record(worker, "a", executionStarted=True)
    record(worker, "a", executionStarted=True, evidence="Receipt 7")
    with refuses("INVALID", saying="settled"):
        record(worker, "a", executionStarted=True, outcome="FAILED")

    assert state(owner, "a", "revision actions { outcome status evidence }") == {
        "revision": 0,
        "actions": [{"outcome": "SUCCEEDED", "status": None, "evidence": "Receipt 7"}],
    }
    assert roles(owner, "a") == ["WORK"]


def test_an_action_is_pruned_once_a_host_confirms_its_end(owner, worker, refuses):
    record(worker, "a")
    prune = {"executionIds": ["x-1"]}
    with refuses("INVALID"):
        update_state(owner, "a", confirmActions=[confirmation("WAITING_EXTERNAL")], prune=prune)
    with refuses("NOT_FOUND"):
        update_state(owner, "a", confirmActions=[confirmation("COMPLETED", "x-2")])
    update_state(owner, "a", confirmActions=[confirmation("FAILED")])
    record(worker, "a", evidence="Later")
    assert state(owner, "a", "actions { status }") == {"actions": [{"status": "FAILED"}]}
    update_state(owner, "a", confirmActions=[confirmation("COMPLETED")], prune=prune)
    assert state(owner, "a", "actions { status }") == {"actions": []}


def test_only_the_final_state_must_fit_and_half_is_the_hosts(owner, worker, refuses):
    propose(worker, "a", *(state_note(f"p{n}") for n in range(50)))
    with refuses("STATE_CAPACITY", saying="half"):
        record(worker, "a")
    update_state(owner, "a", notes=[state_note(f"h{n}") for n in range(50)])
    with refuses("STATE_CAPACITY", saying="100 notes"):
        update_state(owner, "a", notes=[state_note("more")])
    update_state(owner, "a", notes=[state_note("more")], resolve=["p0"], prune={"noteIds": ["p0"]})
    assert len(active(owner)) == 100


def test_the_state_holds_8000_tokens(owner, refuses):
    update_state(owner, "a", notes=[state_note(f"n{n}", "x" * 2000) for n in range(13)])
    assert 7_400 < state(owner, "a", "tokens")["tokens"] <= 8_000

    with refuses("STATE_CAPACITY", saying="8,000"):
        update_state(owner, "a", notes=[state_note("more", "x" * 2000)])


def test_the_state_holds_256_kib(owner, refuses):
    owner.configure("task_state: {max_tokens: 200000}")
    update_state(owner, "a", notes=[state_note(f"n{n}", "🙂" * 2000) for n in range(31)])

    with refuses("STATE_CAPACITY", saying="262,144"):
        update_state(owner, "a", notes=[state_note(name, "🙂" * 2000) for name in "xy"])


def test_at_the_cap_resolving_fits_only_with_pruning(owner, refuses):
    update_state(owner, "a", notes=[state_note("finished-question", category="QUESTION")])
    owner.configure(f"task_state: {{max_tokens: {state(owner, 'a', 'tokens')['tokens']}}}")
    with refuses("STATE_CAPACITY", saying="tokens"):
        update_state(owner, "a", resolve=["finished-question"])
    update_state(
        owner, "a", resolve=["finished-question"], prune={"noteIds": ["finished-question"]}
    )
    owner.configure("task_state: {max_bytes: 300}")
    update_state(owner, "a", notes=[state_note("one", "é" * 50)])
    with refuses("STATE_CAPACITY", saying="bytes"):
        update_state(owner, "a", notes=[state_note("two", "é" * 50)])
    with refuses("TOO_LARGE"):
        update_state(owner, "a", notes=[state_note("two", "x" * 400)], resolve=["two"])


def test_a_state_that_is_over_a_limit_can_be_pruned_a_note_at_a_time(owner, refuses):
    owner.configure("task_state: {max_tokens: 200000}")
    update_state(owner, "a", notes=[state_note(f"n{n}", "库" * 2000) for n in range(5)])
    owner.configure("task_state: {max_tokens: 8000}")

    update_state(owner, "a", resolve=["n0"], prune={"noteIds": ["n0"]})

    assert state(owner, "a", "tokens")["tokens"] > 16_000
    with refuses("STATE_CAPACITY", saying="tokens"):
        update_state(owner, "a", notes=[state_note("more")])


def test_a_restore_goes_back_on_the_word_of_who_restores(owner, worker):
    update_state(owner, "a", notes=[state_note("budget")], association={"routine": 7})
    propose(worker, "a", state_note("idea"))
    record(worker, "a", startedAt="2026-01-01T00:00:00Z")
    update_state(owner, "a", confirmActions=[confirmation("COMPLETED")])
    kept = snapshot(owner)

    restore_state(owner, "a", None)
    assert state(owner, "a") == {"revision": 4, "notes": []}
    restore_state(owner, "a", kept)
    assert snapshot(owner) == kept | {"revision": 5}
    assert state(owner, "a", "notes { authority attribution { actor { name } } }")["notes"][1] == {
        "authority": "PROPOSAL",
        "attribution": {"actor": {"name": "operator"}},
    }
    assert verified(owner).records["state"] == 1


def test_a_foreign_future_or_malformed_snapshot_changes_nothing(owner, refuses):
    update_state(owner, "a", notes=[state_note("old"), state_note("new", supersedes="old")])
    update_state(owner, "a", association="routine-7")
    kept = snapshot(owner)
    old, new = kept["notes"]
    for bad in [
        kept | {"version": 2},
        kept | {"revision": 3},
        kept | {"workspace": "other"},
        kept | {"item": "b"},
        kept | {"association": "routine-8"},
        kept | {"extra": 1},
        kept | {"notes": None},
        kept | {"notes": [old, old]},
        kept | {"notes": [old | {"isActive": True}, new]},
        kept | {"notes": [old | {"supersedes": "new"}, new | {"isActive": False}]},
        kept | {"notes": [new | {"attribution": {"verdict": "VERIFIED"}}]},
        kept | {"notes": [new | {"text": 7}]},
        {name: value for name, value in kept.items() if name != "actions"},
        "text",
        [],
    ]:
        with refuses("INVALID", saying="snapshot"):
            restore_state(owner, "a", bad)
    with refuses("STATE_CAPACITY"):
        restore_state(owner, "a", kept | {"notes": [old | {"id": str(n)} for n in range(101)]})


def test_withdrawal_brings_back_what_a_false_host_removed(owner, enrol):
    thief = enrol("thief", kind="HOST", access="MAINTAIN")
    update_state(owner, "a", notes=[state_note("budget")])
    since = next_event(owner)
    planted = state_note("planted", supersedes="budget")
    update_state(thief, "a", notes=[planted], prune={"noteIds": ["budget"]})
    update_state(owner, "a", notes=[state_note("later")])
    revoke(owner, "thief", since)

    assert (active(owner), revision(owner, "a")) == ({"budget": True, "later": True}, 4)
    assert verified(owner).records["state"] == 1
