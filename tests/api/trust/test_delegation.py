"""A delegate acts for its parent, with no more than its parent has."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from support.fields import ask
from support.sockets import signed_in
from support.stories import FAR_OFF, attempt, eventually, move, plan, refusals
from support.trust import review, revoke, update_actor
from support.wire import lasting
from support.workflow import add_gate, pass_gate

from workseal.client import Key


def expiry(client, name):
    return datetime.fromisoformat(ask(client, "actor", "expiresAt", id=name)["expiresAt"])


def test_a_delegate_is_an_agent_that_writes_under_its_own_name(owner, delegate):
    helper = delegate(owner, "helper")

    assert ask(helper, "viewer", "kind access maxConcurrentTasks actsFor { name }") == {
        "kind": "AGENT",
        "access": "WORK",
        "maxConcurrentTasks": 1,
        "actsFor": {"name": "operator"},
    }
    assert helper.create_item("New").attribution.actor_name == "helper"


def test_it_has_at_most_its_parents_access_now_and_later(owner, maintainer, delegate, refuses):
    helper = delegate(maintainer, "helper", access="MAINTAIN")
    below = delegate(helper, "below", access="MAINTAIN")
    with refuses("FORBIDDEN"):
        delegate(helper, "greedy", access="OWN")
    with refuses("FORBIDDEN"):
        update_actor(maintainer, "helper", access="OWN")

    update_actor(owner, "maintainer", access="READ")
    update_actor(owner, "below", access="OWN")

    assert [client.viewer().access for client in (helper, below)] == ["READ", "READ"]


def test_it_lives_no_longer_than_its_parent(owner, worker, delegate):
    soon = datetime.now(UTC) + timedelta(minutes=5)
    helper = delegate(worker, "helper", ttlSeconds=600)
    delegate(helper, "below", ttlSeconds=86_400)
    assert expiry(owner, "below") == expiry(owner, "helper") > soon

    update_actor(owner, "worker", expiresAt=soon)
    assert expiry(owner, "below") == expiry(owner, "helper") == soon
    for later in (FAR_OFF, None):
        update_actor(worker, "helper", expiresAt=later)
        assert expiry(owner, "helper") == soon


def test_it_lapses_by_the_clock_and_delegating_again_renews_it(worker, delegate, refuses):
    helper = delegate(worker, "helper", ttlSeconds=1)
    eventually(lambda: refusals([attempt(helper.items)]))
    with refuses("UNVERIFIED", saying="expired"):
        helper.create_item("Late")

    ask(worker, "delegate", id=helper.key.did, name="helper")

    assert helper.create_item("Renewed").attribution.actor_name == "helper"


def test_delegation_goes_five_levels_deep(worker, delegate, refuses):
    deepest = worker
    for level in range(5):
        deepest = delegate(deepest, f"level-{level}")

    with refuses("TOO_LARGE"):
        delegate(deepest, "sixth")


def test_delegating_takes_over_nobody(owner, worker, other, delegate, refuses):
    theirs, gone = delegate(other, "theirs"), delegate(worker, "gone")
    revoke(worker, "gone")

    for client in (other, theirs, gone, worker):
        with refuses("CONFLICT"):
            ask(worker, "delegate", id=client.key.did, name="mine")
    with refuses("CONFLICT"):
        delegate(worker, "other")
    with refuses("INVALID", "CONFLICT"):
        ask(worker, "delegate", id=owner.key.did, name="mine")
    with refuses("INVALID", saying="did:key"):
        ask(worker, "delegate", id="did:web:agents.invalid", name="mine")
    with refuses("INVALID", saying="ttlSeconds"):
        ask(worker, "delegate", id=Key.generate().did, name="mine", ttlSeconds=0)


def test_it_has_a_capacity_of_its_own_and_may_act_on_its_parents_claims(worker, delegate, refuses):
    plan(worker, "a", "b", "c")
    helper, sibling = delegate(worker, "helper"), delegate(worker, "sibling")
    worker.claim_item("a")

    helper.claim_item("b")
    with refuses("AT_CAPACITY", ids=["b"]):
        helper.claim_item("c")
    with refuses("NOT_HOLDER"):
        sibling.advance("b", "COMPLETE")
    assert helper.claim_item("a").actor.name == "worker"
    assert move(helper, "a", "COMPLETE").outcome == "DONE"
    assert [claim.end for claim in worker.claims_on("a")] == ["FINISHED"]


def test_revoking_a_parent_ends_its_delegates_and_their_claims(owner, worker, delegate, refuses):
    plan(owner, "a")
    helper = delegate(worker, "helper")
    below = delegate(helper, "below")
    below.claim_item("a")

    revoke(owner, "worker")

    assert owner.item("a").is_ready
    for ended in (worker, helper, below):
        with refuses("UNVERIFIED", saying="revoked"):
            ended.items()


@pytest.mark.parametrize("doer", range(3))
def test_no_member_of_a_party_approves_anothers_work(schemas, maintainer, delegate, refuses, doer):
    party = [maintainer, *(delegate(maintainer, name, access="MAINTAIN") for name in ("x", "y"))]
    author = party.pop(doer)
    plan(author, a={"type": "reviewed"})
    note = author.write_note("a", "Done as planned")
    move(author, "a", "START", "SUBMIT")

    for member in party:
        gate = add_gate(maintainer, "a", member.key.did, before="COMPLETE")
        for approve in (
            partial(review, member, note, "APPROVE"),
            partial(pass_gate, member, gate),
            partial(member.claim_item, "a"),
        ):
            with refuses("FORBIDDEN"):
                approve()
        member.write_note("a", "Checked", key="verdict")
        with refuses("NOTES_MISSING", "GATE_CLOSED"):
            member.advance("a", "COMPLETE")


def test_a_party_counts_once_among_keepers_and_lends_no_key(
    owner, worker, other, delegate, refuses
):
    plan(owner, "a")
    helper, unnamed = delegate(worker, "helper"), delegate(other, "unnamed")
    gate = add_gate(owner, "a", "worker", "helper", "other", needed=2)

    assert [pass_gate(keeper, gate) for keeper in (worker, helper)] == [False, False]
    with refuses("FORBIDDEN"):
        pass_gate(unnamed, gate)
    assert pass_gate(other, gate)


def token_ending(wire, seconds, starting_in=0):
    times = lasting(seconds, starting_in)
    return wire.token(**times), datetime.fromtimestamp(times["exp"], UTC)


def test_a_tokens_delegates_and_theirs_end_with_it(owner, wire, connect, delegate):
    token, end = token_ending(wire, 300)

    child = delegate(connect(token=token), "child", ttlSeconds=30 * 86_400)
    delegate(child, "grandchild", ttlSeconds=30 * 86_400)
    delegate(connect(token=token), "brief", ttlSeconds=10)

    assert expiry(owner, "child") == expiry(owner, "grandchild") == end
    assert expiry(owner, "brief") < end


def test_a_token_renews_a_delegate_only_until_its_own_end(owner, wire, connect, delegate):
    child = delegate(owner, "child", ttlSeconds=10)
    token, end = token_ending(wire, 300)

    connect(token=token).delegate(child.key.did, "child", ttl_seconds=86_400)
    assert expiry(owner, "child") == end

    times = lasting(600)
    with signed_in(owner, **times) as socket:
        renewal = f'delegate(id: "{child.key.did}", name: "child", ttlSeconds: 86400) {{ id }}'
        socket.send("subscribe", id="1", payload={"query": f"mutation {{ {renewal} }}"})
        socket.take()
    assert expiry(owner, "child").timestamp() == times["exp"]


def test_a_token_that_has_just_ended_makes_no_delegate(wire, connect, refuses):
    token, _ = token_ending(wire, 8, starting_in=-10)

    with refuses("FORBIDDEN", saying="token has expired"):
        connect(token=token).delegate(Key.generate().did, "late")


def test_neither_a_token_nor_its_delegate_lifts_that_end(owner, wire, connect, delegate):
    token, end = token_ending(wire, 300)
    bearer = connect(token=token)
    child = delegate(bearer, "child", access="OWN", ttlSeconds=10)
    lasting_end = delegate(owner, "lasting", ttlSeconds=86_400).viewer().expires_at

    assert bearer.update_actor("child", expires_at=None).expires_at == end
    assert child.update_actor("child", expires_at=FAR_OFF).expires_at == end
    assert bearer.update_actor("lasting", access="READ").expires_at == lasting_end
    assert owner.update_actor("child", expires_at=None).expires_at is None


def test_a_renewal_keeps_the_limits_that_it_does_not_name(owner, worker):
    plan(owner, "a")
    did = Key.generate().did
    worker.delegate(did, "helper", access="READ", scope="a")

    renewed = worker.delegate(did, "helper")

    assert (renewed.access, renewed.scope_id) == ("READ", "a")
    assert worker.delegate(did, "helper", access="WORK").access == "WORK"
