"""From the event at which a key was stolen, its word counts for nothing."""

import pytest
from support import team
from support.fields import ask, listed, of_item, rows
from support.stories import FAR_OFF, ids, move, plan, roles
from support.trust import bodies, endorse, next_event, note_fields, review, revoke, update_actor
from support.workflow import add_gate, copying, open_gates, pass_gate, stash

from workseal.client import Key

pytestmark = pytest.mark.usefixtures("schemas")


@pytest.fixture
def thief(enrol):
    return enrol("thief", access="MAINTAIN")


def test_what_it_wrote_from_then_on_is_hidden_and_meets_no_gate(owner, thief, refuses):
    plan(thief, a={"type": "evidenced"})
    thief.write_note("a", "Honest")
    since = thief.write_note("a", "Forged", key="evidence").attribution.seq
    plan(thief, "planted")

    revoke(owner, "thief", since)

    assert (ids(owner.items()), bodies(owner, "a")) == (["a"], ["Honest"])
    assert [
        n["attribution"] for n in note_fields(owner, "a", "attribution { verdict withdrawn }")
    ] == [{"verdict": "VERIFIED", "withdrawn": withdrawn} for withdrawn in (False, True)]
    assert max(event["seq"] for event in rows(owner, "events", "seq", actorId="thief")) < since
    with refuses("WITHHELD"):
        owner.item("planted")
    with refuses("NOTES_MISSING"):
        owner.advance("a", "COMPLETE")
    assert owner.claim_next({"ids": ["planted"]}) is None


def test_it_reaches_delegates_and_those_enrolled_since(owner, thief, delegate, connect, refuses):
    plan(owner, "a")
    earlier, later = connect(key=Key.generate()), connect(key=Key.generate())
    thief.enroll_actor(earlier.key.did, "earlier")
    helper = delegate(thief, "helper")
    helper.write_note("a", "helper, before")
    since = next_event(owner)
    thief.enroll_actor(later.key.did, "later")
    reached = [helper, later, delegate(later, "below")]
    for client in (earlier, *reached):
        client.write_note("a", client.viewer().name)
    later.claim_item("a")

    revoke(owner, "thief", since)

    assert bodies(earlier, "a") == ["helper, before", "earlier"]
    assert earlier.claim_next().item_id == "a"
    for client in reached:
        with refuses("UNVERIFIED"):
            client.items()


def test_a_later_revocation_can_reach_further_back(owner, thief):
    plan(owner, "a")
    notes = [thief.write_note("a", body, key="plan") for body in ("First", "Second", "Third")]

    for since, current in ((None, "Third"), (notes[2], "Second"), (notes[1], "First")):
        revoke(owner, "thief", since and since.attribution.seq)
        assert bodies(owner, "a") == [current]


def test_an_honest_note_written_after_the_forgery_stays_current(owner, worker, thief):
    plan(owner, "a")
    first, forged, last = (
        author.write_note("a", "Text", key="plan") for author in (worker, thief, owner)
    )

    revoke(owner, "thief", forged.attribution.seq)

    [current] = owner.notes("a")
    assert (current.id, current.supersedes_id) == (last.id, first.id)


def test_an_item_shows_the_last_of_each_field_that_stands_and_stays_where_it_is(owner, thief):
    fields = {"description": "Honest", "type": "reviewed", "tags": ["x"], "not_before": FAR_OFF}
    plan(owner, "elsewhere", a=fields | {"traits": ["db"], "metadata": {"n": 1}})
    selection = "title summary type tags traits complexity metadata notBefore"
    before, since = ask(owner, "item", selection, id="a"), next_event(owner)
    thief.update_item("a", title="Forged", summary="Forged", description="Forged", priority=0)
    thief.update_item("a", type=None, tags=[], traits=[], metadata=None, not_before=None)
    thief.update_item("a", complexity=9, parent_id="elsewhere")
    owner.update_item("a", description="Amended")

    revoke(owner, "thief", since)

    assert ask(owner, "item", selection, id="a") == before
    item = owner.item("a")
    assert (item.description, item.priority, item.parent_id) == ("Amended", 2, "elsewhere")
    assert (item.attribution.actor_name, item.is_ready) == ("operator", False)
    assert list(owner.search("Forged")) == []


def test_its_reviews_fall_and_the_last_honest_one_holds_again(owner, worker, thief, refuses):
    plan(worker, a={"type": "approved"}, b={"type": "approved"}, c={"type": "approved"})
    good, bad, unseen = (worker.write_note(name, "A design", key="design") for name in "abc")
    review(owner, good, "APPROVE")
    review(owner, bad, "REJECT", "Too slow")
    since = next_event(owner)
    for note, decision in ((good, "REJECT"), (bad, "APPROVE"), (unseen, "APPROVE")):
        review(thief, note, decision)

    revoke(owner, "thief", since)

    worker.write_note("a", "A design")
    assert move(worker, "a", "COMPLETE").outcome == "DONE"
    with refuses("TOMBSTONED", saying="Too slow"):
        worker.write_note("b", "A design")
    assert listed(owner, "reviewQueue") == [unseen.id]


def test_its_passes_fall_and_its_gates_and_blockers_hold_nothing_back(owner, thief, other):
    plan(owner, "passed", "gated", "blocked", "parent")
    gate = add_gate(owner, "passed", "thief", "other", needed=1)
    since = next_event(owner)
    pass_gate(thief, gate)
    add_gate(thief, "gated", "thief")
    thief.add_dependency("passed", "blocked")
    plan(thief, child={"parent_id": "parent"})
    assert ids(owner.ready()) == ["passed", "child"]

    revoke(owner, "thief", since)

    assert ids(owner.ready()) == ["gated", "blocked", "parent"]
    assert (open_gates(owner, "passed"), of_item(owner, "gated", "gates { id }")) == ([], [])
    assert owner.add_dependency("blocked", "passed").attribution.actor_name == "operator"
    assert pass_gate(other, gate)


def test_its_endorsements_fall(owner, thief, stranger):
    plan(owner, "a")
    plan(stranger, "q")
    since = next_event(owner)
    endorse(thief, items=["q"], notes=[stranger.write_note("a", "Unproven")])
    assert (ids(owner.items()), bodies(owner, "a")) == (["a", "q"], ["Unproven"])

    revoke(owner, "thief", since)

    assert (ids(owner.items()), bodies(owner, "a")) == (["a"], [])


def test_its_plan_cannot_be_read_or_copied(owner, thief, refuses):
    since = next_event(owner)
    stash(thief, "launch", "# Goal\nForged")

    revoke(owner, "thief", since)

    with refuses("WITHHELD"):
        ask(owner, "plan", slug="launch")
    with refuses("WITHHELD"):
        plan(owner, a=copying("launch", "Goal"))


def test_moves_stay_and_an_endorsement_brings_back_what_was_sound(owner, thief):
    since = next_event(owner)
    plan(thief, a={"type": "specified"})
    thief.update_item("a", title="Reworded")
    spec = thief.write_note("a", "Sound", key="spec")
    move(thief, "a", "START")
    revoke(owner, "thief", since)

    endorse(owner, items=["a"], notes=[spec])

    assert (roles(owner, "a"), bodies(owner, "a")) == (["WORK"], ["Sound"])
    assert owner.item("a").title == "Reworded"
    by = of_item(owner, "a", "attribution { withdrawn endorsedBy { name } }")
    assert by == {"withdrawn": True, "endorsedBy": {"name": "operator"}}


@pytest.mark.parametrize("reliance", ["dependency", "gate", "child"])
def test_withdrawing_a_delegate_is_no_way_round_a_gate(owner, worker, delegate, refuses, reliance):
    since = next_event(owner)
    plan(delegate(worker, "helper"), "a")
    if reliance == "gate":
        add_gate(owner, "a", "operator")
    else:
        plan(owner, b={"blocked_by": ["a"]} if reliance == "dependency" else {"parent_id": "a"})

    with refuses("FORBIDDEN", ids=["a"]):
        revoke(worker, "helper", since)


def test_a_worker_cannot_use_withdrawal_to_undo_what_needs_a_maintainer(
    owner, worker, delegate, refuses
):
    plan(owner, "a")
    helper, since = delegate(worker, "helper"), next_event(owner)
    helper.update_item("a", tags=["urgent"])
    urgent = "work_item_schemas: {urgent: {notes: [{key: k, role: work, required: true}]}}"
    owner.configure(urgent, drop=["default"])

    with refuses("FORBIDDEN", ids=["a"]):
        revoke(worker, "helper", since)


def test_a_demotion_does_not_put_an_actors_gates_within_a_workers_reach(
    owner, worker, maintainer, delegate, refuses
):
    plan(owner, "a")
    add_gate(delegate(maintainer, "helper", access="MAINTAIN"), "a", "operator")

    update_actor(owner, "maintainer", access="WORK")
    with refuses("FORBIDDEN", saying="Withdrawing a gate"):
        revoke(maintainer, "helper", 1)

    update_actor(owner, "maintainer", access="READ")
    with refuses("FORBIDDEN", saying="not its delegate"):
        revoke(worker, "maintainer", 1)


def test_a_withdrawal_ends_nobody_whom_the_caller_could_not_revoke(
    owner, enrol, maintainer, refuses
):
    senior = enrol("former", access="OWN").enroll_actor(Key.generate().did, "senior", access="OWN")
    update_actor(owner, "former", access="WORK")

    with refuses("FORBIDDEN", ids=[senior.id]):
        revoke(maintainer, "former", 1)


def test_a_worker_may_withdraw_what_its_own_delegate_did(owner, worker, delegate):
    plan(owner, "a")
    helper = delegate(worker, "helper")
    helper.update_item("a", priority=0, tags=["urgent"])
    plan(helper, "planted")

    revoke(worker, "helper", 1)

    assert [(item.id, item.priority, item.tags) for item in owner.items()] == [("a", 2, ())]


def test_an_actor_that_the_thief_enrolled_cannot_withdraw_it(owner, enrol, connect, refuses):
    thief, since = enrol("thief", access="OWN"), next_event(owner)
    puppet = connect(key=Key.generate())
    thief.enroll_actor(puppet.key.did, "puppet", access="OWN")

    with refuses("FORBIDDEN"):
        revoke(puppet, "thief", since)


def test_deleting_the_item_does_not_keep_a_withdrawn_revision_alive(owner, enrol, refuses):
    plan(owner, "a")
    host = enrol("host", kind="HOST", access="MAINTAIN")
    since = owner.workspace().seq + 1
    team.update_state(host, "a", notes=[team.state_note("forged")])
    host.delete_item("a")

    owner.revoke_actor("host", reason="Stolen", compromised_since=since)

    with refuses("STATE_CONFLICT"):
        ask(owner, "updateTaskState", itemId="a", revision=1, delta={"association": 1})
    team.verified(owner)
