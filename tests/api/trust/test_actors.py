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


def test_an_owner_sees_where_a_key_is_enrolled_among_the_workspaces_that_it_owns(
    owner, connect, operator_key, new_workspace, workspace, enrol
):
    elsewhere = connect(key=operator_key, workspace=new_workspace())
    key = Key.generate()
    owner.enroll_actor(key.did, "here")
    elsewhere.create_item("Payroll", id="pay")
    elsewhere.enroll_actor(key.did, "there", access="READ", scope="pay")

    found = {e.workspace: (e.name, e.access, e.scope_id) for e in owner.enrolments(key.did)}
    assert found == {
        workspace: ("here", "WORK", None),
        elsewhere.address.workspace: ("there", "READ", "pay"),
    }
    assert [e.name for e in enrol("boss", access="OWN").enrolments(key.did)] == ["here"]
    assert enrol("lead", access="MAINTAIN").enrolments(key.did) == []
