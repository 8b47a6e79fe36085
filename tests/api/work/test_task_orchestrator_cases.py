"""Forty cases from Task Orchestrator's own suite, by number, under our rules.

A docstring says where ours differ. Cases 23 to 31 are about keys from the web, and are not here.
"""

from functools import partial

import pytest
from support.fields import ask
from support.stories import (
    SCHEMAS,
    at_once,
    codes,
    ids,
    line,
    move,
    plan,
    refusals,
    roles,
    successes,
)
from support.workflow import (
    cascades,
    copying,
    finish_tree,
    lease_ends,
    lease_history,
    leases,
    leases_lapse,
    stash,
)

pytestmark = pytest.mark.usefixtures("schemas")

CREATE = 'mutation { createItem(input: {title: "Once"}) { id } }'
STAGED = {"type": "staged"}


def test_01_of_those_who_race_for_a_resource_one_wins(owner, connect, replica):
    names = ids(plan(owner, **dict.fromkeys("abcdef", STAGED)))
    clients = [owner, connect(replica.url, key=owner.key)] * 3

    outcomes = at_once(partial(c.advance, n, "START") for c, n in zip(clients, names, strict=True))

    [winner] = successes(outcomes)
    assert codes(refusals(outcomes)) == ["RESOURCE_BUSY"] * 5
    assert leases(owner) == [("db", winner.item.id)]


def test_02_of_two_agents_who_race_for_a_claim_one_wins(worker, other):
    plan(worker, "a")

    outcomes = at_once(partial(agent.claim_item, "a") for agent in (worker, other))

    assert codes(refusals(outcomes)) == ["ALREADY_CLAIMED"]
    assert list(worker.claims_on("a")) == successes(outcomes)


def test_03_concurrent_creates_with_one_key_make_one_item(worker):
    answers = at_once([partial(worker.execute, CREATE, idempotency_key="k")] * 4)

    assert answers == [{"createItem": {"id": "w-1"}}] * 4
    assert ids(worker.items()) == ["w-1"]


def test_04_retaking_a_resource_closes_the_hold_that_lapsed_between(owner):
    plan(owner, a={"traits": ["brief"]}, b={"traits": ["brief"]})
    for item_id in "ab":
        owner.claim_item(item_id, ttl_seconds=1)
        leases_lapse(owner)

    owner.claim_item("a")

    first, second, third = lease_history(owner)
    assert [hold["itemId"] for hold in (first, second, third)] == ["a", "b", "a"]
    assert (second["end"], second["endedAt"]) == ("EXPIRED", second["expiresAt"])
    assert leases(owner, at=third["acquiredAt"]) == [("db", "a")]


def test_05_when_one_of_several_resources_is_taken_none_is_acquired(owner, refuses):
    plan(owner, a=STAGED, both={"traits": ["rig", "db"]})
    move(owner, "a", "START")

    with refuses("RESOURCE_BUSY", ids=["a"]):
        owner.advance("both", "START")
    assert leases(owner) == [("db", "a")]


def test_06_a_child_starts_though_its_parents_resource_is_taken(owner):
    """A cascade takes no lease, so the parent follows, and the resource stays where it is."""
    plan(owner, a=STAGED, parent=STAGED, child={"parent_id": "parent"})
    move(owner, "a", "START")

    assert cascades(owner, "child", "START") == ["parent"]
    assert roles(owner, "child", "parent") == ["WORK", "WORK"]
    assert leases(owner) == [("db", "a")]


def test_07_a_holder_that_fails_to_claim_another_item_keeps_its_own(worker, other, refuses):
    plan(worker, "x", "y")
    worker.claim_item("x")
    other.claim_item("y")

    with refuses("ALREADY_CLAIMED", "AT_CAPACITY"):
        worker.claim_item("y")
    assert [claim.item_id for claim in worker.claims_of("worker")] == ["x"]


def test_08_a_second_claim_never_drops_the_first(worker, refuses):
    """So the release comes first, and then succeeds."""
    plan(worker, "x", "y")
    worker.claim_item("x")
    claim, release = 'claimItem(id: "y") { end }', 'releaseClaim(itemId: "x") { end }'

    with refuses("AT_CAPACITY", ids=["x"]):
        worker.execute(f"mutation {{ {claim} {release} }}")

    swapped = worker.execute(f"mutation {{ {release} {claim} }}")
    assert swapped == {"releaseClaim": {"end": "RELEASED"}, "claimItem": {"end": None}}


def test_09_claim_next_retried_with_its_key_gives_the_same_item(owner):
    plan(owner, "a", "b")
    send = partial(owner.execute, "mutation { claimNext { itemId } }", idempotency_key="k")

    assert send() == send() == {"claimNext": {"itemId": "a"}}
    assert ids(owner.ready()) == ["b"]


def test_10_work_under_anothers_claim_can_be_taken(owner, worker, other):
    """By `claimNext` too: a claim covers one item, so that its holder can hand out the parts."""
    plan(owner, "epic")
    owner.claim_item("epic")
    plan(owner, a={"parent_id": "epic"}, b={"parent_id": "epic"})

    assert worker.claim_next().item_id == "a"
    assert other.claim_item("b").item.role == "WORK"


def test_11_a_parent_that_lacks_a_note_stays_when_its_last_child_completes(owner):
    plan(owner, parent={"type": "evidenced"}, child={"parent_id": "parent"})

    assert cascades(owner, "child", "COMPLETE") == ["parent NOTES_MISSING"]
    assert roles(owner, "parent") == ["QUEUE"]


def test_12_it_stays_too_when_that_child_is_cancelled(owner):
    """Cancelling a child is no way round the parent's gate."""
    plan(owner, parent={"type": "evidenced"}, a={"parent_id": "parent"}, b={"parent_id": "parent"})
    move(owner, "a", "COMPLETE")

    assert cascades(owner, "b", "CANCEL") == ["parent NOTES_MISSING"]
    assert roles(owner, "parent") == ["QUEUE"]


def test_13_a_parent_that_another_holds_is_left_to_its_holder(worker, other):
    """No cascade overrules a claim."""
    plan(other, parent={"type": "automatic"})
    other.claim_item("parent")
    plan(other, child={"parent_id": "parent"})

    assert cascades(worker, "child", "COMPLETE") == ["parent ALREADY_CLAIMED"]
    assert move(other, "parent", "COMPLETE").outcome == "DONE"


def test_14_the_last_grandchild_completes_both_ancestors(worker):
    line(worker, "top", "mid", "leaf", type="automatic")

    assert cascades(worker, "leaf", "COMPLETE") == ["mid", "top"]
    assert [item.outcome for item in worker.items()] == ["DONE"] * 3


def test_15_a_child_that_reopens_puts_its_finished_parent_in_work(owner):
    line(owner, "parent", "child", type="automatic")
    move(owner, "child", "COMPLETE")

    assert cascades(owner, "child", "REOPEN") == ["parent"]
    assert roles(owner, "parent", "child") == ["WORK", "QUEUE"]


def test_16_one_item_that_fails_its_gate_refuses_the_whole_tree(owner, refuses):
    """Not even A is completed, and C's wait for B is not listed as a second fault."""
    under = {"parent_id": "root"}
    b, c = {"type": "evidenced", "blocked_by": ["a"]}, {"blocked_by": ["b"]}
    plan(owner, "root", a=under, b=under | b, c=under | c)

    with refuses("NOTES_MISSING", ids=["evidence"], saying="b lacks"):
        finish_tree(owner, "root")


def test_17_a_work_tree_with_a_cycle_stores_nothing(owner, refuses):
    a, b = ({"parent_id": "root", "blocked_by": [blocker]} for blocker in "ba")

    with refuses("CYCLE"):
        plan(owner, "root", a=a, b=b)


def test_18_an_unknown_heading_makes_no_item_and_leaves_the_plan_unadopted(worker, refuses):
    stash(worker, "launch", "# Goal\nShip it")

    with refuses("INVALID", saying="Risks"):
        plan(worker, a=copying("launch", "Goal"), b=copying("launch", "Risks"))
    assert ask(worker, "plan", "adoptedBy { id }", slug="launch") == {"adoptedBy": None}


def test_19_a_lapsed_lease_is_closed_as_expired_at_its_expiry(owner):
    plan(owner, a={"traits": ["brief"]})
    owner.claim_item("a", ttl_seconds=1)
    leases_lapse(owner)

    move(owner, "a", "COMPLETE")

    [hold] = lease_history(owner)
    assert (hold["end"], hold["endedAt"]) == ("EXPIRED", hold["expiresAt"])


def test_20_a_lease_is_held_from_its_start_until_just_before_its_end(owner):
    plan(owner, a=STAGED)
    move(owner, "a", "START", "COMPLETE")
    [hold] = lease_history(owner)

    assert leases(owner, at=hold["acquiredAt"]) == [("db", "a")]
    assert leases(owner, at=hold["endedAt"]) == []


def test_21_the_history_of_a_lease_outlives_its_item(owner):
    plan(owner, a=STAGED)
    move(owner, "a", "START")

    owner.delete_item("a")

    assert lease_ends(owner, itemId="a") == [("a", "FORCED")]
    assert leases(owner) == []


def test_22_resuming_into_work_takes_the_leases_again(owner):
    plan(owner, a=STAGED)

    move(owner, "a", "START", "BLOCK", "RESUME")

    assert lease_ends(owner) == [("a", "RELEASED"), ("a", None)]


def test_32_the_schema_of_a_type_wins_over_the_default(owner):
    """A workspace has one configuration, so no project's default can hide a type's gates."""
    fallback = "default: {notes: [{key: fallback, role: queue, required: true}]}"
    owner.configure(SCHEMAS.replace("default: {lifecycle: manual}", fallback))
    plan(owner, typed={"type": "specified"}, unknown={"type": "chore"})

    assert [o.ids for name in ("typed", "unknown") for o in owner.obstacles(name)] == [
        ("spec",),
        ("fallback",),
    ]


def test_33_a_trait_that_adds_a_review_note_adds_the_review(worker, other, refuses):
    plan(worker, a={"traits": ["audited"]})
    move(worker, "a", "START")

    with refuses("NOTES_MISSING", "REVIEW_REQUIRED", ids=["audit"]):
        worker.advance("a", "COMPLETE")

    move(worker, "a", "SUBMIT")
    other.write_note("a", "Sound", key="audit")
    assert move(other, "a", "COMPLETE").outcome == "DONE"


def test_34_an_empty_note_meets_no_gate(worker, refuses):
    plan(worker, a={"type": "specified", "notes": [{"key": "spec", "body": ""}]})

    with refuses("NOTES_MISSING", ids=["spec"], saying="blank"):
        worker.advance("a", "START")


def test_35_a_dependent_may_start_once_its_blocker_reaches_the_threshold(owner, refuses):
    plan(owner, "a", "b")
    owner.add_dependency("a", "b", unblock_at="WORK")
    with refuses("BLOCKED", ids=["a"]):
        owner.advance("b", "START")

    assert ids(owner.advance("a", "START").unblocked) == ["b"]
    assert move(owner, "b", "START").role == "WORK"


def test_36_a_paused_blocker_meets_no_threshold(owner, refuses):
    plan(owner, "a", "b")
    owner.add_dependency("a", "b", unblock_at="QUEUE")
    move(owner, "a", "START", "BLOCK")

    with refuses("BLOCKED", ids=["a"]):
        owner.advance("b", "START")


def test_37_a_relation_may_close_a_chain_of_blockers(owner):
    plan(owner, "a", b={"blocked_by": ["a"]}, c={"blocked_by": ["b"]})

    assert owner.add_dependency("c", "a", kind="RELATES_TO").is_met
    assert ids(owner.ready()) == ["a"]


def test_38_claiming_again_moves_the_expiry_and_not_the_start(worker):
    plan(worker, "a")

    first, again = (worker.claim_item("a", ttl_seconds=ttl) for ttl in (60, 600))

    assert again.claimed_at == first.claimed_at
    assert again.expires_at > first.expires_at


def test_39_a_claimed_item_is_moved_by_no_other_actor_and_by_no_stranger(
    worker, other, stranger, refuses
):
    plan(worker, "a")
    worker.claim_item("a")

    with refuses("NOT_HOLDER"):
        other.advance("a", "COMPLETE")
    with refuses("UNVERIFIED"):
        stranger.advance("a", "COMPLETE")


def test_40_a_key_with_no_actor_runs_twice(stranger):
    answers = [stranger.execute(CREATE, idempotency_key="k") for _ in range(2)]

    assert [answer["createItem"]["id"] for answer in answers] == ["w-1", "w-2"]
