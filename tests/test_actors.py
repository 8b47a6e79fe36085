"""Enrolling actors and looking them up."""

from workseal.client import Key


def test_an_actor_is_found_by_did_or_by_name(owner, worker):
    me = worker.viewer()

    assert (me.id, me.kind, me.access) == (worker.key.did, "AGENT", "WORK")
    assert me.max_concurrent_tasks == 1
    assert owner.actor("worker") == owner.actor(me.id) == me
    assert owner.actor("work") is None
    assert list(owner.actors()) == [owner.viewer(), me]


def test_an_id_or_a_name_is_enrolled_once(owner, worker, refuses):
    with refuses("CONFLICT", ids=[worker.key.did]):
        owner.enroll_actor(worker.key.did, "promoted", access="OWN")
    with refuses("CONFLICT", ids=[worker.key.did]):
        owner.enroll_actor(Key.generate().did, "worker")


def test_an_actor_needs_a_usable_did_name_and_limit(owner, refuses):
    did = Key.generate().did

    for bad in ("worker", "did:key:", did[:-1], did + "#key"):
        with refuses("INVALID", saying="input.id"):
            owner.enroll_actor(bad, "new")
    for bad in ("", " padded", "two\nlines", did):
        with refuses("INVALID", saying="name"):
            owner.enroll_actor(did, bad)
    with refuses("INVALID", saying="maxConcurrentTasks"):
        owner.enroll_actor(did, "new", max_concurrent_tasks=0)
