"""Taking, renewing, ending and losing a claim."""

from datetime import timedelta

import pytest
from support.stories import eventually, ids, move, plan


def test_a_claim_starts_the_item_and_takes_it_off_the_queue(worker):
    plan(worker, "a", "b")

    claim = worker.claim_next()

    assert (claim.item_id, claim.item.role, claim.actor.name) == ("a", "WORK", "worker")
    assert worker.claims_of("worker") == [claim] == [worker.details("a").claim]
    assert ids(worker.ready()) == ["b"]


def test_an_empty_queue_gives_null_and_logs_nothing(worker):
    before = worker.workspace().seq

    assert worker.claim_next() is None
    assert worker.workspace().seq == before


def test_without_start_the_item_stays_queued(owner):
    plan(owner, "a", "b")

    claims = [owner.claim_next(start=False), owner.claim_item("b", start=False)]

    assert [claim.item.role for claim in claims] == ["QUEUE", "QUEUE"]
    assert not owner.ready()


def test_an_item_that_owes_queue_notes_is_claimed_and_stays_queued(schemas, worker):
    plan(worker, a={"type": "specified"})

    assert worker.claim_next().item.role == "QUEUE"

    worker.write_note("a", "The spec", key="spec")
    assert move(worker, "a", "START").role == "WORK"
    assert [claim.end for claim in worker.claims_on("a")] == [None]


def test_start_takes_a_claim_and_the_other_moves_end_it(worker):
    ends = dict.fromkeys(["SUBMIT", "COMPLETE", "CANCEL"], "FINISHED") | {"BLOCK": "RELEASED"}
    plan(worker, *ends)

    for trigger, end in ends.items():
        move(worker, trigger, "START")
        assert [claim.item_id for claim in worker.claims_of("worker")] == [trigger]
        move(worker, trigger, trigger)
        [claim] = worker.claims_on(trigger)
        assert (claim.end, claim.ended_at > claim.claimed_at) == (end, True)


def test_return_ends_the_reviewers_claim(worker, other):
    plan(worker, "a")
    move(worker, "a", "START", "SUBMIT")
    other.claim_item("a")

    assert move(other, "a", "RETURN").is_ready
    assert other.claims_of("other") == []


def test_an_agent_holds_for_900_seconds_and_a_person_for_good(owner, worker):
    plan(owner, "a", "b")

    claim = worker.claim_item("a")

    assert claim.expires_at - claim.claimed_at == timedelta(seconds=900)
    assert owner.claim_item("b").expires_at is None


def test_renewing_extends_the_same_claim(worker):
    plan(worker, "a")
    first = worker.claim_item("a", ttl_seconds=600)

    renewed = worker.claim_item("a", ttl_seconds=3600)

    assert renewed.claimed_at == first.claimed_at
    assert renewed.expires_at - first.expires_at > timedelta(seconds=3000)
    assert list(worker.claims_on("a")) == [renewed]


def test_already_claimed_names_the_holder_and_the_expiry(worker, other, refuses):
    plan(worker, "a")
    expiry = worker.claim_item("a").expires_at.isoformat(timespec="seconds")

    with refuses("ALREADY_CLAIMED", ids=["a", worker.key.did], saying=expiry):
        other.claim_item("a")


@pytest.mark.parametrize("trigger", ["BLOCK", "COMPLETE"])
def test_a_paused_or_finished_item_cannot_be_claimed(owner, refuses, trigger):
    plan(owner, "a")
    move(owner, "a", trigger)

    with refuses("INVALID_TRANSITION"):
        owner.claim_item("a")


def test_a_released_item_keeps_its_role_and_is_ready_again(worker, refuses):
    plan(worker, "a")
    worker.claim_item("a")

    claim = worker.release_claim("a")

    assert (claim.end, claim.item.role, claim.item.is_ready) == ("RELEASED", "WORK", True)
    with refuses("NOT_FOUND"):
        worker.release_claim("a")


def test_a_claim_lapses_by_the_clock_and_abandoned_work_comes_back(
    worker, other, graph_state, refuses
):
    plan(worker, "a")
    lapsed = worker.claim_item("a", ttl_seconds=1)
    before = graph_state()

    assert ids(eventually(other.ready)) == ["a"]
    assert graph_state() == before
    assert worker.claims_of("worker") == []
    assert worker.details("a").claim is None
    assert not worker.items({"claimed_by": "worker"})
    assert [claim.end for claim in worker.claims_on("a")] == ["EXPIRED"]

    other.claim_next()
    old, new = worker.claims_on("a")
    assert (old.end, old.ended_at, new.actor.name) == ("EXPIRED", lapsed.expires_at, "other")
    with refuses("NOT_HOLDER"):
        worker.advance("a", "COMPLETE")


def test_a_lapsed_claim_frees_its_holder_and_is_not_renewed(worker):
    plan(worker, "a", "b")
    worker.claim_item("a", ttl_seconds=1)
    eventually(lambda: worker.item("a").is_ready)

    worker.claim_item("b")
    worker.release_claim("b")
    worker.claim_item("a")

    assert [claim.end for claim in worker.claims_on("a")] == ["EXPIRED", None]


def test_letting_go_of_a_lapsed_claim_tells_its_holder_that_it_expired(worker):
    plan(worker, "a")
    claim = worker.claim_item("a", ttl_seconds=1)
    eventually(lambda: worker.item("a").is_ready)

    released = worker.release_claim("a")

    assert (released.end, released.ended_at) == ("EXPIRED", claim.expires_at)


def test_a_release_can_name_the_holder_that_it_is_for(owner, worker, other, refuses):
    owner.create_item("Cart", id="cart")
    other.claim_item("cart")

    with refuses("CONFLICT", saying="another holder"):
        owner.release_claim("cart", if_held_by=worker.key.did)
    assert owner.release_claim("cart", if_held_by=other.key.did).end == "FORCED"
