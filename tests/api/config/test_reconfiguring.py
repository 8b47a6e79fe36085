"""A configuration gates what it seems to, and a new one frees no unfinished item unasked."""

import pytest
from support.fields import listed, of_item
from support.folders import ROOT
from support.stories import move, plan
from support.team import verified
from support.trust import review

WORKFLOWS = ROOT / "examples" / "workflows"
EVIDENCE = "{key: evidence, role: work, required: true}"
TRAIT = "traits: {audited: {notes: [{key: audit, role: work, required: true}]}}\n"
EPICS = f"work_item_schemas: {{default: {{notes: [{EVIDENCE}]}}, epic: {{container: true}}}}"


def expected(client, item_id, selection="key"):
    notes = of_item(client, item_id, f"expectedNotes {{ {selection} }}")
    return [tuple(note.values()) for note in notes]


def test_a_workflow_that_drops_what_unfinished_items_use_is_refused(owner, refuses):
    owner.configure((WORKFLOWS / "review.yaml").read_text())
    plan(owner, a={"type": "change"}, over={"type": "bug", "traits": ["sensitive"]})
    move(owner, "over", "CANCEL")
    operations = (WORKFLOWS / "operations.yaml").read_text()

    with refuses("CONFLICT", "CONFLICT", ids=["a"], saying="lacks the schema change"):
        owner.configure(operations)
    with refuses("CONFLICT", ids=["a"], saying="lacks the trait reviewed") as caught:
        owner.configure(operations, drop=["change"])
    assert "--drop reviewed" in caught.value.obstacles[0].remedy

    owner.configure(operations, drop=["change", "reviewed"])
    assert expected(owner, "a") == [("evidence",)]


def test_a_renamed_trait_is_a_dropped_one(owner, refuses):
    owner.configure(TRAIT)
    plan(owner, a={"traits": ["audited"]})

    with refuses("CONFLICT", ids=["a"], saying="trait audited"):
        owner.configure(TRAIT.replace("audited", "checked"))


@pytest.mark.parametrize("fields", [{}, {"tags": ["epic"]}])
def test_the_default_schema_is_used_by_plain_items_and_by_containers(owner, refuses, fields):
    owner.configure(EPICS)
    plan(owner, **{f"i{n}": fields for n in range(7)})

    with refuses("CONFLICT", saying="schema default, which unfinished items use") as caught:
        owner.configure("work_item_schemas: {epic: {container: true}}")

    assert "and 2 more" in str(caught.value)


@pytest.mark.parametrize(
    "rules",
    [
        "work_item_schemas: {default: {notes: [{key: evidence, role: work, approval: person}]}}",
        f"work_item_schemas: {{default: {{notes: [{EVIDENCE}], default_traits: [signed]}}}}\n"
        "traits: {signed: {notes: [{key: evidence, role: work, approval: person}]}}",
    ],
)
def test_a_note_that_needs_approval_is_required_and_must_be_approved(
    owner, worker, maintainer, refuses, rules
):
    owner.configure(rules)
    plan(worker, "a")
    with refuses("NOTES_MISSING", saying="missing"):
        worker.advance("a", "COMPLETE")

    note = worker.write_note("a", "12 tests pass", key="evidence")
    review(maintainer, note, "APPROVE")
    with refuses("NOTES_MISSING", saying="not yet approved by a person"):
        worker.advance("a", "COMPLETE")

    review(owner, note, "APPROVE")
    assert move(worker, "a", "COMPLETE").outcome == "DONE"


@pytest.mark.parametrize(
    ("one", "other", "combined"),
    [
        ("role: work", "role: work, required: true", ("WORK", True, None)),
        ("role: queue", "role: work, required: true", ("WORK", True, None)),
        ("role: work, required: true", "role: queue, required: true", ("QUEUE", True, None)),
        ("role: work, required: true", "role: review, required: true", ("REVIEW", True, None)),
        ("role: work, maxLength: 9", "role: work, maxLength: 5", ("WORK", False, 5)),
    ],
)
def test_of_two_rules_for_one_key_the_stricter_holds_in_either_order(owner, one, other, combined):
    owner.configure(
        f"traits: {{one: {{notes: [{{key: k, {one}}}]}}, other: {{notes: [{{key: k, {other}}}]}}}}"
    )
    plan(owner, a={"traits": ["one", "other"]}, b={"traits": ["other", "one"]})

    assert [expected(owner, name, "role required maxLength") for name in "ab"] == [[combined]] * 2


@pytest.mark.parametrize("fields", [{"type": "Bug"}, {"type": "BUG "}, {"tags": ["ui", "Bug"]}])
def test_a_name_that_differs_only_by_case_gets_the_schemas_gates(owner, refuses, fields):
    owner.configure(f"work_item_schemas: {{bug: {{notes: [{EVIDENCE}]}}}}")
    plan(owner, a=fields)

    with refuses("NOTES_MISSING", ids=["evidence"]):
        owner.advance("a", "COMPLETE")
    owner.configure(f"work_item_schemas: {{BUG: {{notes: [{EVIDENCE}]}}}}")  # It drops nothing.


def test_a_container_owes_the_default_notes_until_a_child_is_done(owner, refuses):
    owner.configure(EPICS)
    plan(owner, epic={"type": "epic"}, dropped={"parent_id": "epic"})
    move(owner, "dropped", "START")
    assert listed(owner, "stalled") == ["dropped"]
    move(owner, "dropped", "CANCEL")
    with refuses("NOTES_MISSING", ids=["evidence"]):
        owner.advance("epic", "COMPLETE")

    plan(owner, real={"parent_id": "epic", "notes": [{"key": "evidence", "body": "It works"}]})
    move(owner, "real", "COMPLETE")

    assert (owner.item("epic").outcome, expected(owner, "epic")) == ("DONE", [])


def test_the_command_names_what_to_drop(owner, workseal, graph_state):
    workseal("config", WORKFLOWS / "review.yaml")
    plan(owner, a={"type": "change"})
    before = graph_state()

    refusal = workseal("config", WORKFLOWS / "operations.yaml", status=1).err

    assert ("--drop change" in refusal, graph_state()) == (True, before)
    workseal("config", WORKFLOWS / "operations.yaml", "--drop", "change", "--drop", "reviewed")


def test_a_value_that_yaml_would_cut_at_a_hash_is_refused(owner, refuses):
    with refuses("INVALID", saying="line 3"):
        owner.configure("traits:\n  careful:\n    description: See PR #212 first\n")


def test_a_new_merge_or_resource_binds_the_items_that_are_there_at_once(
    owner, worker, other, refuses
):
    plan(owner, "a", "b")
    worker.claim_item("a")

    owner.configure(
        "work_item_schemas: {default: {merge: required, default_traits: [db]}}\n"
        "traits: {db: {resources: [db]}}"
    )

    assert listed(owner, "items", filter={"mergeStatuses": ["PENDING"]}) == ["a", "b"]
    with refuses("RESOURCE_BUSY", ids=["a"]):
        other.claim_item("b")
    verified(owner)


def test_a_trait_that_requires_the_key_of_a_review_note_keeps_the_review(owner, worker, refuses):
    owner.configure("work_item_schemas: {default: {notes: [{key: audit, role: review}]}}\n" + TRAIT)
    plan(owner, a={"traits": ["audited"]})
    worker.write_note("a", "Mine", key="audit")

    with refuses("REVIEW_REQUIRED"):
        move(worker, "a", "COMPLETE")


def test_a_key_that_is_required_in_queue_and_in_work_counts_for_one_round(owner, refuses):
    owner.configure(
        "work_item_schemas: {default: {notes: [{key: audit, role: queue, required: true}]}}\n"
        + TRAIT
    )
    plan(owner, a={"traits": ["audited"]})
    owner.write_note("a", "First round", key="audit")
    move(owner, "a", "START", "SUBMIT", "RETURN")

    with refuses("NOTES_MISSING", saying="before the item was last returned"):
        move(owner, "a", "COMPLETE")


def test_an_item_whose_gates_were_dropped_while_it_was_deleted_comes_back_paused(owner):
    owner.configure((WORKFLOWS / "review.yaml").read_text())
    plan(owner, a={"type": "change"})
    owner.delete_item("a")
    owner.configure((WORKFLOWS / "operations.yaml").read_text())

    [lost] = owner.undelete_item("a").not_restored

    assert "no longer has the schema change" in lost
    assert owner.item("a").role == "BLOCKED"
    verified(owner)


def test_a_configuration_that_puts_two_claimed_items_on_one_resource_is_refused(
    owner, worker, other, refuses
):
    plan(owner, "a", "b")
    worker.claim_item("a")
    other.claim_item("b")
    staged = "work_item_schemas: {default: {default_traits: [db]}}\ntraits: {db: {resources: [db]}}"

    with refuses("CONFLICT", saying="share a resource"):
        owner.configure(staged)

    other.release_claim("b")
    owner.configure(staged)
