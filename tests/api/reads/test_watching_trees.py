"""A watch on a tree gets each event whose item was in that tree at the time."""

import pytest
from support.fields import ask, head
from support.sockets import signed_in
from support.stories import plan
from support.trust import update_actor


@pytest.fixture(autouse=True)
def trees(owner):
    plan(owner, "apart", leaf={"parent_id": "k"}, k={"parent_id": "ep"}, ep={})


def watched(client, count, arguments):
    with signed_in(client) as socket:
        socket.subscribe(f"events({arguments}) {{ kind itemId }}")
        return [f"{event['kind']} {event['itemId']}" for event in socket.take(count)]


@pytest.fixture(params=["under", "scope"])
def watch(request, owner, worker):
    """Gives the events of `ep` after one, up to a last word that it writes there."""
    if request.param == "scope":
        update_actor(owner, "worker", scope="ep")

    def since(seq):
        owner.write_note("ep", "The last word")
        under = ', under: "ep"' if request.param == "under" else ""
        with signed_in(worker) as socket:
            socket.subscribe(f"events(afterSeq: {seq}{under}) {{ kind itemId }}")
            events = iter(lambda: socket.take()[0], {"kind": "note.written", "itemId": "ep"})
            return [f"{event['kind']} {event['itemId']}" for event in events]

    return since


def test_a_deleted_child_keeps_its_events(owner, watch):
    owner.write_note("leaf", "Text")
    owner.delete_item("k", recursive=True)

    assert watch(0) == [
        *("item.created leaf", "item.created k", "item.created ep", "note.written leaf"),
        *("item.deleted leaf", "item.deleted k"),
    ]


def test_a_move_belongs_to_both_places_and_other_events_to_one(owner, watch):
    start = head(owner)
    owner.write_note("leaf", "Inside")
    owner.update_item("k", parent_id="apart")
    owner.write_note("leaf", "Outside")
    owner.write_note("apart", "Outside")
    owner.update_item("leaf", parent_id="ep")
    owner.claim_item("leaf", start=False)

    assert watch(start) == [
        "note.written leaf",
        "item.updated k",
        "item.updated leaf",
        "claim.taken leaf",
    ]


def test_an_undeleted_child_is_watched_again(owner, watch):
    start = head(owner)
    owner.delete_item("leaf")
    ask(owner, "undeleteItem", id="leaf")

    assert watch(start) == ["item.deleted leaf", "item.undeleted leaf"]


def test_a_live_watch_is_told_of_its_own_items_deletion(owner):
    with signed_in(owner) as socket:
        socket.subscribe(f'events(afterSeq: {head(owner)}, under: "k") {{ itemId }}')
        owner.write_note("k", "Listening")
        socket.take()
        owner.delete_item("ep", recursive=True)

        assert socket.take(2) == [{"itemId": "leaf"}, {"itemId": "k"}]


def test_it_can_be_resumed_until_it_has_been_told(owner):
    start = head(owner)
    owner.delete_item("k", recursive=True)

    told = watched(owner, 2, f'afterSeq: {start}, under: "k"')

    assert told == ["item.deleted leaf", "item.deleted k"]
    with signed_in(owner) as socket:
        socket.subscribe('events(under: "k") { seq }')
        assert "it was deleted" in socket.receive()["payload"][0]["message"]


def test_a_deleted_item_outside_the_scope_is_unknown(owner, worker):
    update_actor(owner, "worker", scope="ep")
    owner.delete_item("apart")

    with signed_in(worker) as socket:
        socket.subscribe('events(afterSeq: 0, under: "apart") { seq }')
        assert socket.receive()["payload"][0]["message"] == "There is no item apart."
