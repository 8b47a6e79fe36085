"""An exclusive resource serves one item in WORK at a time."""

from datetime import datetime

import pytest
from support.fields import ask, of_item
from support.stories import SCHEMAS, eventually, move, plan
from support.team import verified
from support.workflow import lease_ends, lease_history, leases, leases_lapse

pytestmark = pytest.mark.usefixtures("schemas")

STAGED = {"type": "staged"}


def seconds(hold):
    start, end = (datetime.fromisoformat(hold[time]) for time in ("acquiredAt", "expiresAt"))
    return (end - start).total_seconds()


def test_a_busy_resource_names_its_holder_and_how_long_to_wait(worker, other, refuses):
    plan(worker, a=STAGED, b=STAGED)
    worker.claim_item("a")

    with refuses("RESOURCE_BUSY", ids=["a"], saying="db") as caught:
        other.claim_item("b")

    assert 0 < caught.value.answer["errors"][0]["extensions"]["retryAfterMs"] <= 3_600_000
    assert of_item(other, "a", "leases { resource actor { name } }") == [
        {"resource": "db", "actor": {"name": "worker"}}
    ]


@pytest.mark.parametrize("trigger", ["SUBMIT", "COMPLETE", "BLOCK", "CANCEL"])
def test_leaving_work_frees_every_resource(owner, trigger):
    plan(owner, a={"traits": ["db", "rig"]}, b={"traits": ["db", "rig"]})

    move(owner, "a", "START", trigger)
    move(owner, "b", "START")

    assert leases(owner) == [("db", "b"), ("rig", "b")]
    assert leases(owner, resource="rig") == [("rig", "b")]


@pytest.mark.parametrize(("out", "back"), [("SUBMIT", "RETURN"), ("BLOCK", "RESUME")])
def test_no_way_back_into_work_passes_a_busy_resource(owner, refuses, out, back):
    plan(owner, a=STAGED, b=STAGED)
    move(owner, "a", "START", out)
    move(owner, "b", "START")

    with refuses("RESOURCE_BUSY", ids=["b"]):
        owner.advance("a", back)


def test_a_lease_lasts_as_its_trait_says_or_else_its_resource_or_else_an_hour(owner):
    owner.configure(SCHEMAS + "resources: {db: {defaultTtlSeconds: 60}}")
    plan(owner, a={"traits": ["db", "rig"]}, b={"traits": ["brief"]})

    for item_id in "ab":
        move(owner, item_id, "START", "SUBMIT", "RETURN", "COMPLETE")  # RETURN takes no claim.

    unclaimed = [hold for hold in lease_history(owner) if hold["expiresAt"] < "9999"]
    assert [seconds(hold) for hold in unclaimed] == [60, 3600, 1]


@pytest.mark.parametrize("kind", ["AGENT", "PERSON"])
def test_a_lease_lasts_as_long_as_its_items_claim(owner, enrol, other, refuses, kind):
    holder = enrol("holder", kind=kind)
    plan(holder, "clock", a={"traits": ["brief"]}, b={"traits": ["brief"]})
    holder.claim_item("a")
    other.claim_item("clock", ttl_seconds=2)
    eventually(lambda: other.details("clock").claim is None)  # The resource's own second is over.

    with refuses("RESOURCE_BUSY", ids=["a"]):
        other.claim_item("b")
    assert leases(other) == [("db", "a")]

    holder.release_claim("a")
    leases_lapse(other)
    assert other.claim_item("b").item.role == "WORK"
    assert verified(owner).records["lease"] == 2


def test_a_lease_that_format_1_let_lapse_under_a_live_claim_still_excludes(
    worker, other, bolt, workspace, refuses
):
    plan(worker, a=STAGED, b=STAGED)
    worker.claim_item("a")
    bolt("MATCH (l:Lease {workspace: $w}) SET l.expires_at = l.acquired_at", w=workspace)

    with refuses("RESOURCE_BUSY", ids=["a"]):
        other.claim_item("b")


@pytest.fixture
def lent(owner):
    """`deep` borrows from `epic`, two levels up."""
    plan(owner, epic=STAGED, outsider=STAGED)
    move(owner, "epic", "START")
    plan(owner, mid={"parent_id": "epic"}, near=STAGED | {"parent_id": "epic"})
    plan(owner, deep=STAGED | {"parent_id": "mid"})
    move(owner, "deep", "START")


def test_an_ancestors_lease_is_borrowed_by_one_item_at_a_time(owner, lent, refuses):
    with refuses("RESOURCE_BUSY", ids=["deep"]):
        owner.advance("near", "START")

    move(owner, "deep", "COMPLETE")
    with refuses("RESOURCE_BUSY", ids=["epic"]):
        owner.advance("outsider", "START")
    move(owner, "near", "START")
    assert leases(owner) == [("db", "epic"), ("db", "near")]


def test_a_borrower_keeps_the_resource_when_its_lender_leaves_work(owner, lent, refuses):
    move(owner, "epic", "BLOCK")

    with refuses("RESOURCE_BUSY", ids=["deep"]):
        owner.advance("outsider", "START")


def test_a_borrower_cannot_be_moved_from_under_its_lender(owner, lent, refuses):
    for item_id in ("deep", "mid"):
        with refuses("RESOURCE_BUSY", ids=["epic"]):
            owner.update_item(item_id, parent_id=None)

    owner.update_item("deep", parent_id="near")
    owner.update_item("epic", parent_id="outsider")
    assert leases(owner) == [("db", "epic"), ("db", "deep")]


def test_claim_next_skips_an_item_whose_resource_is_busy(worker, other, owner):
    plan(owner, a=STAGED, b=STAGED, c={"traits": ["rig"], "priority": 4})

    assert [agent.claim_next().item_id for agent in (worker, other)] == ["a", "c"]
    assert owner.claim_next() is None


def test_renewing_the_claim_extends_the_same_interval(worker):
    plan(worker, a=STAGED)
    worker.claim_item("a")
    [before] = lease_history(worker)

    worker.claim_item("a")

    [after] = lease_history(worker)
    assert after["acquiredAt"] == before["acquiredAt"]
    assert seconds(after) > seconds(before)


def test_taking_over_abandoned_work_takes_its_leases_again_if_it_can(owner, worker, other, refuses):
    plan(owner, a={"traits": ["brief"]}, b=STAGED)
    worker.claim_item("a", ttl_seconds=1)
    leases_lapse(owner)
    eventually(lambda: owner.item("a").is_ready)
    move(owner, "b", "START")

    with refuses("RESOURCE_BUSY", ids=["b"]):
        other.claim_item("a")
    move(owner, "b", "COMPLETE")
    other.claim_item("a")

    lapsed, taken = lease_history(owner, itemId="a")
    assert (lapsed["end"], lapsed["endedAt"]) == ("EXPIRED", lapsed["expiresAt"])
    assert [hold["actor"]["name"] for hold in (lapsed, taken)] == ["worker", "other"]


def test_claiming_a_parent_that_a_cascade_started_takes_its_leases(owner, worker):
    plan(owner, parent={"traits": ["db"]}, child={"parent_id": "parent"})
    move(owner, "child", "START", "COMPLETE")

    worker.claim_item("parent")

    assert leases(owner) == [("db", "parent")]


def test_a_change_of_traits_in_work_changes_the_leases(owner, refuses):
    plan(owner, a=STAGED, b={"traits": ["rig"]})
    move(owner, "a", "START")
    move(owner, "b", "START")

    with refuses("RESOURCE_BUSY", ids=["a"]):
        owner.update_item("b", traits=["db"])
    owner.update_item("b", traits=[])
    owner.update_item("a", traits=["rig"])
    assert leases(owner) == [("db", "a"), ("rig", "a")]


def test_a_forced_release_frees_the_holder_and_its_borrower(owner, lent, maintainer, refuses):
    def force():
        return ask(maintainer, "forceReleaseLease", "itemId end", resource="db", reason="Hung")

    assert force() == {"itemId": "epic", "end": "FORCED"}
    assert lease_ends(owner, resource="db") == [("epic", "FORCED"), ("deep", "FORCED")]
    with refuses("NOT_FOUND"):
        force()

    move(owner, "outsider", "START")
    with refuses("RESOURCE_BUSY", ids=["outsider"]):
        owner.claim_item("deep")
