"""Who may change or end an actor's access."""

from functools import partial

from support.fields import ask, head
from support.stories import LONG_AGO, plan
from support.trust import bodies, revoke, update_actor


def test_it_takes_more_access_or_own_or_being_the_parent(
    enrol, worker, other, maintainer, delegate, refuses
):
    enrol("peer", access="MAINTAIN")
    enrol("second", access="OWN")
    first, helper = enrol("first", access="OWN"), delegate(worker, "helper")

    for change in (revoke, partial(update_actor, maxConcurrentTasks=9)):
        for caller, name in (
            (worker, "other"),
            (worker, "worker"),
            (other, "helper"),
            (helper, "worker"),
            (maintainer, "peer"),
            (maintainer, "first"),
            (first, "operator"),
        ):
            with refuses("FORBIDDEN"):
                change(caller, name)

    for caller, name in ((worker, "helper"), (maintainer, "other"), (first, "second")):
        update_actor(caller, name, maxConcurrentTasks=9)
        revoke(caller, name)
        changed = ask(first, "actor", "maxConcurrentTasks revokedAt", id=name)
        assert changed["maxConcurrentTasks"] == 9
        assert changed["revokedAt"]


def test_an_update_grants_no_more_than_enrolling_could(enrol, worker, maintainer, refuses):
    enrol("reader", access="READ")

    with refuses("FORBIDDEN"):
        update_actor(maintainer, "worker", access="MAINTAIN")
    with refuses("FORBIDDEN"):
        update_actor(worker, "reader", access="WORK")


def test_an_expiry_ends_access_until_it_is_lifted(owner, worker, refuses):
    update_actor(owner, "worker", expiresAt=LONG_AGO)
    with refuses("UNVERIFIED", saying="expired"):
        worker.create_item("Late")

    update_actor(owner, "worker", expiresAt=None)
    assert worker.create_item("Back").attribution.verdict == "VERIFIED"


def test_plain_revocation_ends_access_and_claims_and_leaves_the_work(
    owner, maintainer, connect, replica, refuses
):
    plan(maintainer, "a")
    maintainer.write_note("a", "Half done")
    maintainer.claim_item("a")
    elsewhere = connect(replica.url, key=maintainer.key)
    assert elsewhere.item("a")

    revoke(owner, "maintainer")

    for call in (elsewhere.items, partial(elsewhere.write_note, "a", "More")):
        with refuses("UNVERIFIED", saying="revoked"):
            call()
    assert bodies(owner, "a") == ["Half done"]
    assert [claim.end for claim in owner.claims_on("a")] == ["FORCED"]


def test_a_key_is_rotated_by_revoking_and_enrolling_and_never_comes_back(
    owner, worker, enrol, refuses
):
    revoke(owner, "worker")

    renewed = enrol("worker")

    assert owner.actor("worker").id == renewed.key.did
    with refuses("CONFLICT"):
        owner.enroll_actor(worker.key.did, "again")
    with refuses("CONFLICT"):
        update_actor(owner, worker.key.did, expiresAt=None)


def test_a_compromise_cannot_begin_in_the_future(owner, worker, refuses):
    with refuses("INVALID", saying="compromisedSince"):
        revoke(owner, "worker", head(owner) + 2)
