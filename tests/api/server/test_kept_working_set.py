"""A server keeps its working set between writes, and no answer may show that it does."""

import pytest
from support.refusals import refused
from support.stories import SCHEMAS, plan
from support.trust import revoke

from workseal.client import Refused

NOTE = 'mutation { writeNote(input: {itemId: "a", body: "Once"}) { id } }'
COMPLETE = 'mutation { advanceItem(id: "a", trigger: COMPLETE) { event { seq } } }'


@pytest.fixture
def far(connect, replica, owner):
    owner.configure(SCHEMAS)
    plan(owner, "a", "b", waiting={"blocked_by": ["a"]})
    return lambda client: connect(replica.url, key=client.key)


def fill_working_set(client):
    """After these, a write to `a` has nothing to load."""
    for _ in range(3):
        client.write_note("a", "Warm")
    with pytest.raises(Refused, match="version"):
        client.advance("a", "COMPLETE", if_version=99)


@pytest.mark.parametrize("mutation", [NOTE, COMPLETE])
def test_a_repeat_gets_its_first_answer_though_the_batch_did_not_look_for_it(far, worker, mutation):
    """Run again, the one would be done twice and the other refused."""
    worker.claim_item("a")
    first = far(worker).execute(mutation, idempotency_key="once")
    fill_working_set(worker)
    seq = worker.workspace().seq

    assert worker.execute(mutation, idempotency_key="once") == first
    assert worker.workspace().seq == seq


@pytest.mark.parametrize("is_far", [False, True])
def test_an_edit_is_seen_by_the_next_write(far, owner, worker, is_far):
    fill_working_set(worker)

    (far(owner) if is_far else owner).update_item("a", type="evidenced", description="New")

    assert worker.claim_item("a").item.description == "New"
    with refused("NOTES_MISSING"):
        worker.advance("a", "COMPLETE")


@pytest.mark.parametrize("is_far", [False, True])
def test_a_revocation_stops_the_next_write(far, owner, worker, refuses, is_far):
    fill_working_set(worker)

    revoke(far(owner) if is_far else owner, "worker")

    with refuses("UNVERIFIED"):
        worker.write_note("a", "Too late")


def test_a_dependency_that_another_server_added_is_met_too(far, owner, worker):
    worker.claim_item("a")
    fill_working_set(worker)

    far(owner).create_item("Late", id="late", blocked_by=["a"])

    assert {item.id for item in worker.advance("a", "COMPLETE").unblocked} == {"waiting", "late"}


def test_a_refusal_names_the_children_that_are_open_now(owner, worker):
    """Only the first hundred are loaded at a time."""
    children = [{"id": f"c{n}", "title": "Part", "parent_id": "top"} for n in range(101)]
    owner.create_items([{"id": "top", "title": "Whole"}, *children])
    for child in children[:100]:
        owner.advance(child["id"], "CANCEL")
        with refused("CHILDREN_OPEN") as raised:
            owner.advance("top", "COMPLETE")

    assert "c100" in str(raised.value)
