"""The pure rules of work: cycles, readiness, workflows, gates and an item's fields."""

from datetime import timedelta

import pytest
from support.seeded import NOW

from workseal.rules.config.reader import read_config
from workseal.rules.config.workflows import workflow_of
from workseal.rules.trust.attribution import Attribution, Verdict
from workseal.rules.work import amendments, cycles, gates, readiness
from workseal.rules.work.claims import Claim, HoldEnd
from workseal.rules.work.dependencies import Dependency, is_met
from workseal.rules.work.gates import Gate, GateKind, Pass
from workseal.rules.work.items import EDITABLE, Item, ItemText
from workseal.rules.work.readiness import NO_BLOCKAGE
from workseal.rules.work.roles import Role, Trigger
from workseal.schema.item_inputs import ItemPatch

TRUSTED = Attribution(1, NOW, Verdict.VERIFIED, trusted=True)
WITHHELD = Attribution(1, NOW, Verdict.ABSENT, trusted=False)
LATER = NOW + timedelta(hours=1)


def item(item_id="a", attribution=TRUSTED, **fields):
    return Item(item_id, 1, item_id, attribution, NOW, NOW, NOW, **fields)


@pytest.mark.parametrize(
    ("blocks", "is_cycle"),
    [
        (["epic kid"], True),  # The child would wait for a parent that waits for it.
        (["kid epic"], True),  # The child would inherit a wait for itself.
        (["kid other", "other epic"], True),
        (["other epic", "other kid"], False),
    ],
)
def test_a_cycle_may_pass_through_a_parent(blocks, is_cycle):
    waits = cycles.for_parent("epic", "kid")
    waits += [wait for edge in blocks for wait in cycles.for_blocker(*edge.split())]

    assert (cycles.find_cycle(waits) is not None) is is_cycle


def test_only_the_link_that_closes_a_cycle_is_left_out():
    links = [cycles.for_blocker(*edge) for edge in ("ab", "bc", "ca", "cd")]

    assert list(cycles.closing_links([], links)) == [2]


@pytest.mark.parametrize(
    ("blocker", "unblock_at", "expected"),
    [
        (item(role=Role.REVIEW), None, False),
        (item(role=Role.REVIEW), Role.WORK, True),
        (item(role=Role.BLOCKED), Role.QUEUE, False),
        (item(attribution=WITHHELD), None, True),
    ],
)
def test_when_a_dependency_is_met(blocker, unblock_at, expected):
    edge = Dependency("a", "b", unblock_at=unblock_at, attribution=TRUSTED)

    assert is_met(edge, blocker) is expected


def test_children_inherit_blockers_and_pauses_only_from_an_unfinished_verified_parent():
    parent = item("epic", waiting_for=("x",), role=Role.BLOCKED)

    inherited = readiness.passed_down(parent, NO_BLOCKAGE)

    assert (inherited.blockers, inherited.paused) == (("x",), ("epic",))
    assert readiness.passed_down(parent._replace(attribution=WITHHELD), NO_BLOCKAGE) == NO_BLOCKAGE
    assert readiness.passed_down(item(role=Role.TERMINAL), inherited) == NO_BLOCKAGE


def test_a_deferred_item_becomes_ready_with_no_write():
    deferred = item(not_before=LATER)

    placed = readiness.placed(deferred, readiness.blockage_of(deferred, NO_BLOCKAGE))

    assert [readiness.is_ready(placed, at) for at in (NOW, LATER)] == [False, True]


def test_a_lapsed_claim_ends_at_its_expiry_however_it_is_closed():
    claim = Claim(seq=1, item_id="a", actor_id="ann", claimed_at=NOW, expires_at=LATER)

    ended = claim.ended(HoldEnd.FORCED, LATER + timedelta(days=1))

    assert (ended.end, ended.ended_at) == (HoldEnd.EXPIRED, LATER)


@pytest.mark.parametrize(
    ("kind", "before", "counts"),
    [
        (GateKind.APPROVAL, Trigger.COMPLETE, False),
        (GateKind.APPROVAL, Trigger.START, True),
        (GateKind.EXTERNAL, Trigger.COMPLETE, True),
    ],
)
def test_whether_a_workers_own_pass_counts(kind, before, counts):
    gate = Gate("g", "a", kind, "Go?", before, ("ann",), 1, TRUSTED, (Pass(2, "ann"),))

    assert gates.is_open(gate, item(), workers={"ann"}) is counts


@pytest.mark.parametrize("kind", GateKind)
def test_every_kind_of_gate_has_rules_and_its_passes_last_one_round(kind):
    gate = Gate("g", "a", kind, "Go?", Trigger.COMPLETE, ("bob",), 1, TRUSTED, (Pass(2, "bob"),))

    assert [gates.is_open(gate, item(round_seq=seq), ()) for seq in (1, 3)] == [True, False]


def test_of_two_rules_for_one_key_the_stricter_holds():
    config = read_config("""
        work_item_schemas: {default: {notes: [{key: k, role: work, maxLength: 90}]}}
        traits: {t: {notes: [{key: k, role: work, approval: person, maxLength: 500}]}}
    """)

    [rule] = workflow_of(item(traits=("t",)), config).notes

    assert (rule.required, rule.approval, rule.max_length) == (True, "person", 90)


def test_a_patch_replaces_then_removes_then_adds():
    present = {"tags": ("old",), "traits": (), "metadata": {"a": {"x": 1}, "b": 2}}
    patch = {"tags": ["p", "q"], "remove_tags": ["p"], "add_tags": ["r", "q"]}
    patch |= {"add_metadata": {"a": {"y": 2}}, "remove_metadata": ["b"]}

    fields = amendments.as_replacements(present, patch)

    assert fields == {"tags": ["q", "r"], "metadata": {"a": {"x": 1, "y": 2}}}


def test_a_withdrawal_knows_each_field_that_a_patch_can_set():
    new = item("")._asdict() | {name: getattr(ItemText(), name) for name in ItemText.__slots__}

    assert set(ItemPatch.__annotations__) == {*EDITABLE, *amendments.AMENDMENTS, "parent_id"}
    assert {name: new[name] for name in EDITABLE} == EDITABLE
