"""The commands on actors, and on which records are trusted."""

import pytest
from support.seeded import OPERATOR, Seeded

from workseal.engine.command import Command
from workseal.engine.trust.actors import Delegate, EnrollActor, UpdateActor
from workseal.engine.trust.redaction import RedactEvent, RedactNote
from workseal.engine.trust.reviews import Endorse, ReviewNote
from workseal.engine.trust.revocation import RevokeActor
from workseal.engine.trust.withdrawal import bring_back, withdraw
from workseal.engine.work.claims import ClaimItem
from workseal.engine.work.edits import UpdateItem
from workseal.engine.work.gates import AddGate, PassGate, RemoveGate
from workseal.engine.work.notes import WriteNote
from workseal.records.kinds import GATES
from workseal.rules.trust.actors import Access
from workseal.rules.trust.withdrawal import Withdrawal
from workseal.rules.work.gates import GateKind
from workseal.rules.work.notes import Decision


@pytest.fixture
def shop():
    seeded = Seeded()
    seeded.add("a", "b")
    return seeded


class Withdraw(Command):
    """The step of a revocation that follows its query for the thief's events."""

    access = Access.OWN

    def __init__(self, name):
        self.actor_id = f"did:{name}"

    async def apply(self, change):
        events = [
            e for e in change.state.events.peek_all() if e.attribution.actor_id == self.actor_id
        ]
        await withdraw(
            change, events[::-1], Withdrawal({self.actor_id}, 1, change.state.workspace.seq)
        )
        return (await bring_back(change, events[::-1], with_items=True)).others


def current(shop, key):
    return shop.state.current_notes.get(("a", key))


def test_only_an_owner_grants_more_than_work(shop):
    assert shop.refused(EnrollActor("did:new", "new", granted=Access.MAINTAIN), "max") == [
        "FORBIDDEN"
    ]
    assert shop.refused(EnrollActor("did:new", "ann"), "max") == ["CONFLICT"]


def test_a_leaked_key_is_not_enrolled_again(shop):
    shop.answers["actors/leaked_among"] = [{"id": "did:new"}]

    assert shop.refused(EnrollActor("did:new", "new")) == ["FORBIDDEN"]


def test_narrowing_an_actor_narrows_its_delegate(shop):
    shop.run(Delegate("did:key:helper", "helper"), "ann")

    shop.run(UpdateActor("ann", {"access": Access.READ, "scope_id": "a"}), "max")

    helper = shop.state.actors["did:key:helper"]
    assert (helper.access, helper.scope_id) == ("READ", "a")


def test_what_lies_outside_a_scope_is_not_found(shop):
    shop.run(UpdateActor("ann", {"scope_id": "a"}))

    assert shop.refused(WriteNote("b", None, "Text"), "ann") == ["NOT_FOUND"]


def test_revoking_an_actor_ends_its_claims_and_its_delegates(shop):
    shop.run(Delegate("did:key:helper", "helper"), "ann")
    shop.run(ClaimItem("a"), "ann")
    shop.answers["withdrawals/held"] = [{"id": "a"}]
    assert shop.refused(RevokeActor("ann", "Left"), "bob") == ["FORBIDDEN"]
    assert shop.refused(RevokeActor(OPERATOR.name, "Left")) == ["FORBIDDEN"]

    shop.run(RevokeActor("ann", "Left"), "max")

    assert shop.item("a").claim is None
    assert shop.refused(ClaimItem("a"), "key:helper") == ["UNVERIFIED"]


def test_a_rejected_note_gives_way_to_the_one_before_and_can_not_be_repeated(shop):
    first = shop.run(WriteNote("a", "plan", "Careful"), "ann")
    second = shop.run(WriteNote("a", "plan", "Reckless"), "ann")

    shop.run(ReviewNote(second, Decision.REJECT), "max")

    assert current(shop, "plan").id == first
    assert shop.refused(WriteNote("a", "plan", " RECKLESS "), "bob") == ["TOMBSTONED"]


def test_a_withdrawal_undoes_edits_notes_and_passes_and_an_endorsement_redoes_a_note(shop):
    gate_id = shop.run(AddGate("a", GateKind.APPROVAL, "Go?", ["ann"]))
    shop.run(UpdateItem("a", {"priority": 0}), "ann")
    note_id = shop.run(WriteNote("a", "plan", "Stolen"), "ann")
    shop.run(PassGate(gate_id), "ann")

    shop.run(Withdraw("ann"))

    assert (shop.item("a").priority, shop.item("a").closed_gates) == (2, (gate_id,))
    assert current(shop, "plan") is None
    shop.run(Endorse("Read it", note_ids=[note_id]), "max")
    assert current(shop, "plan").id == note_id


def test_a_withdrawal_brings_back_a_gate_that_the_thief_removed(shop):
    gate_id = shop.run(AddGate("a", GateKind.APPROVAL, "Go?", ["ann"]))
    shop.run(RemoveGate(gate_id), "max")

    assert shop.run(Withdraw("max")) == [f"the gate {gate_id} on a"]
    assert shop.item("a").closed_gates == (gate_id,)


def test_a_redaction_takes_text_from_the_record_and_leaves_the_events_hash(shop):
    gate_id = shop.run(AddGate("a", GateKind.APPROVAL, "hunter2", ["ann"]))
    before = shop.events()[-1]
    shop.wait(1)
    note_id = shop.run(WriteNote("a", None, "hunter2"), "ann")

    shop.run(RedactEvent(before.seq, "Secret"))
    shop.run(RedactNote(note_id, "Secret"))

    assert "hunter2" not in repr(shop.records())
    assert shop.state.table(GATES)[gate_id].label == "[redacted]"
    assert shop.state.events[before.seq].hash == before.hash
