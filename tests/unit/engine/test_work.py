"""The commands on items: what each changes, what follows from it, and what a refusal leaves."""

import pytest
from support.seeded import Seeded

from workseal.engine.large.chunks import AT_ONCE
from workseal.engine.work.claims import ClaimItem, ClaimNext, ReleaseClaim
from workseal.engine.work.deletion import DeleteItems, UndeleteItem
from workseal.engine.work.dependencies import AddDependency, RemoveDependency
from workseal.engine.work.edits import UpdateItem
from workseal.engine.work.gates import AddGate, PassGate, RemoveGate
from workseal.engine.work.item_creation import CreateItems
from workseal.engine.work.leases import ForceReleaseLease
from workseal.engine.work.moves import AdvanceItem, AdvanceItems, FinishTree
from workseal.engine.work.notes import WriteNote
from workseal.engine.work.plans import StashPlan
from workseal.records.kinds import GATES, PLANS
from workseal.rules.work.dependencies import Link
from workseal.rules.work.gates import GateKind
from workseal.rules.work.item_creation import InitialNote, NewItem
from workseal.rules.work.readiness import is_ready
from workseal.rules.work.roles import Trigger

CONFIG = """
work_item_schemas:
  change:
    notes:
      - {key: evidence, role: work, required: true}
      - {key: verdict, role: review, required: true}
  staged: {default_traits: [db]}
traits:
  db: {resources: [db]}
"""


@pytest.fixture
def shop():
    return Seeded(CONFIG)


def ready(shop):
    return sorted(item.id for item in shop.state.items.peek_all() if is_ready(item, shop.state.now))


def test_made_ids_skip_those_that_are_taken(shop):
    shop.add("w-2")

    assert shop.run(CreateItems([NewItem({"title": "New"})] * 2)) == ["w-1", "w-3"]


def test_items_that_would_wait_for_each_other_are_refused(shop):
    items = [NewItem({"title": a}, a, blocked_by=(b,)) for a, b in ("ab", "ba")]

    assert shop.refused(CreateItems(items)) == ["CYCLE"]


def test_completing_a_blocker_frees_all_below_the_item_that_waited(shop):
    shop.add("a", epic={"blocked_by": ["a"]}, kid={"parent_id": "epic"})
    assert ready(shop) == ["a"]
    assert shop.refused(ClaimItem("kid"), "ann") == ["BLOCKED"]

    assert shop.move("a", "COMPLETE")["unblocked"] == ["kid"]


def test_a_dependency_is_its_authors_to_remove(shop):
    shop.add("a", "b")
    shop.run(AddDependency(Link("a", "b")), "ann")
    assert ready(shop) == ["a"]

    assert shop.refused(RemoveDependency(Link("a", "b")), "bob") == ["FORBIDDEN"]
    shop.run(RemoveDependency(Link("a", "b")), "ann")
    assert ready(shop) == ["a", "b"]


def test_a_parent_starts_and_finishes_with_its_child(shop):
    shop.add("epic", kid={"parent_id": "epic"})

    shop.move("kid", "START", by="ann")
    assert shop.item("epic").role == "WORK"
    shop.move("kid", "COMPLETE", by="ann")
    assert shop.item("epic").outcome == "DONE"


def test_a_claim_keeps_others_out_until_it_lapses(shop):
    shop.add("a")
    shop.run(ClaimItem("a", ttl_seconds=60), "ann")
    assert shop.refused(ClaimItem("a"), "bob") == ["ALREADY_CLAIMED"]
    assert shop.refused(ReleaseClaim("a"), "bob") == ["FORBIDDEN"]

    shop.wait(60)
    shop.run(ClaimItem("a"), "bob")

    assert (shop.item("a").drops, shop.item("a").workers) == (1, ("did:ann", "did:bob"))


def test_claim_next_passes_over_an_item_whose_resource_is_busy(shop):
    shop.add("plain", a={"type": "staged"}, b={"type": "staged"})
    shop.run(ClaimItem("a"), "ann")
    shop.answers["ready/page"] = [{"id": "b", "cursor": [1, 1]}, {"id": "plain", "cursor": [2, 2]}]

    shop.run(ClaimNext(), "bob")

    assert (shop.item("b").claim, shop.item("plain").claim.actor_id) == (None, "did:bob")


def test_a_forced_release_frees_the_resource(shop):
    shop.add(a={"type": "staged"}, b={"type": "staged"})
    shop.run(ClaimItem("a"), "ann")
    assert shop.refused(ClaimItem("b"), "bob") == ["RESOURCE_BUSY"]

    shop.run(ForceReleaseLease("db", "Stuck"), "max")
    shop.run(ClaimItem("b"), "bob")

    assert shop.item("b").leased == ("db",)


def test_work_needs_its_evidence_and_then_anothers_review(shop):
    shop.add(a={"type": "change"})
    shop.move("a", "START", by="ann")
    assert shop.refused(AdvanceItem("a", Trigger.SUBMIT), "ann") == ["NOTES_MISSING"]
    assert shop.refused(WriteNote("a", "evidence", "Mine"), "bob") == ["NOT_HOLDER"]
    shop.run(WriteNote("a", "evidence", "Green"), "ann")
    shop.move("a", "SUBMIT", by="ann")

    shop.run(WriteNote("a", "verdict", "Fine by me"), "ann")
    assert shop.refused(AdvanceItem("a", Trigger.COMPLETE), "ann") == ["NOTES_MISSING"]
    shop.run(WriteNote("a", "verdict", "Sound"), "bob")
    shop.move("a", "COMPLETE", by="bob")

    assert shop.item("a").is_done


def test_several_moves_are_all_or_nothing(shop):
    shop.add("a", b={"type": "change"})
    moves = [AdvanceItem(item_id, Trigger.COMPLETE) for item_id in "ab"]

    assert shop.refused(AdvanceItems(moves)) == ["NOTES_MISSING", "REVIEW_REQUIRED"]


def test_a_tree_finishes_in_the_order_of_its_dependencies(shop):
    shop.add("top", late={"parent_id": "top", "blocked_by": ["early"]}, early={"parent_id": "top"})

    assert [move["item_id"] for move in shop.run(FinishTree("top"))] == ["early", "late", "top"]


def test_a_gate_before_start_keeps_an_item_from_being_ready(shop):
    shop.add("a")
    gate_id = shop.run(AddGate("a", GateKind.APPROVAL, "Go?", ["bob"]), "max")
    assert ready(shop) == []
    assert shop.refused(PassGate(gate_id), "ann") == ["FORBIDDEN"]
    assert shop.refused(RemoveGate(gate_id), "ann") == ["FORBIDDEN"]

    shop.run(PassGate(gate_id), "bob")

    assert ready(shop) == ["a"]


def test_an_edit_adds_to_tags_and_logs_only_what_it_added(shop):
    shop.add(a={"tags": ["old"]})

    shop.run(UpdateItem("a", {"add_tags": ["new"]}), "ann")

    assert shop.item("a").tags == ("old", "new")
    assert shop.events()[-1].detail == {"addTags": ["new"]}
    assert shop.refused(UpdateItem("a", {"priority": 0}, if_version=1), "ann") == ["CONFLICT"]


def test_a_new_item_copies_its_note_from_a_plan_and_adopts_it(shop):
    shop.run(StashPlan("p", "# Cart\nKeep it.\n# Tax\nRound up.\n"))
    note = InitialNote("spec", plan="p", heading="Tax")

    shop.run(CreateItems([NewItem({"title": "Tax"}, "a", notes=(note,))]))

    assert [note.body for note in shop.state.notes.peek_all()] == ["Round up."]
    assert shop.state.table(PLANS)["p"].adopted_by_id == "a"
    assert shop.refused(StashPlan("p", "Other")) == ["CONFLICT"]


def test_a_deleted_item_comes_back_with_its_gate_and_its_dependency(shop):
    shop.add("a", b={"blocked_by": ["a"]})
    shop.run(AddGate("a", GateKind.APPROVAL, "Go?", ["bob"]))
    gates = shop.state.table(GATES).peek_all()

    assert shop.run(DeleteItems(["a"]))["unblocked"] == ["b"]
    assert (shop.item("a"), shop.state.table(GATES).peek_all()) == (None, [])

    shop.run(UndeleteItem("a"))
    assert (ready(shop), shop.state.table(GATES).peek_all()) == ([], gates)


def test_undeleting_an_item_with_many_blockers_does_not_read_its_history_again():
    shop, blockers, loads = Seeded(), [f"b-{n}" for n in range(AT_ONCE + 1)], []
    shop.add(*blockers, release={"blocked_by": blockers})
    shop.run(DeleteItems(["release"]))

    async def load(keys):  # Only a working set other than that of `Seeded` needs to load anything.
        loads.append(keys)
        return []

    shop.load = load
    shop.run(UndeleteItem("release"))

    assert (loads, set(shop.item("release").waiting_for)) == ([], set(blockers))
