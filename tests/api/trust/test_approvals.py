"""Whether another party approved a note, and what a rejection leaves behind."""

import pytest
from support.fields import listed, of_item
from support.stories import SCHEMAS, ids, move, plan
from support.trust import bodies, endorse, note_fields, review
from support.workflow import cascades

BY_PERSON = SCHEMAS.replace("approval: true", "approval: person")
INDEPENDENT = """
work_item_schemas:
  checked:
    notes:
      - {key: go, role: queue, required: true, independent: true}
      - {key: test, role: work, required: true, independent: true}
"""


@pytest.fixture
def design(schemas, worker):
    plan(worker, a={"type": "approved"})
    return worker.write_note("a", "Use a queue", key="design")


def test_a_note_that_needs_approval_counts_once_it_has_it(design, worker, maintainer, refuses):
    assert listed(worker, "reviewQueue") == [design.id]
    with refuses("NOTES_MISSING", saying="not yet approved") as caught:
        worker.advance("a", "COMPLETE")
    assert design.id in caught.value.obstacles[0].remedy

    review(maintainer, design, "APPROVE", "Sound")

    assert listed(worker, "reviewQueue") == []
    assert note_fields(
        worker, "a", "review { decision reason attribution { actor { name } } }"
    ) == [
        {
            "review": {
                "decision": "APPROVE",
                "reason": "Sound",
                "attribution": {"actor": {"name": "maintainer"}},
            }
        }
    ]
    assert move(worker, "a", "COMPLETE").outcome == "DONE"


def test_an_approval_does_not_pass_to_the_next_version(design, worker, maintainer, refuses):
    review(maintainer, design, "APPROVE")

    changed = worker.write_note("a", "Use a stack", key="design")

    assert listed(worker, "reviewQueue") == [changed.id]
    with refuses("NOTES_MISSING"):
        worker.advance("a", "COMPLETE")


def test_where_a_person_must_approve_no_agent_will_do(
    design, owner, worker, maintainer, delegate, refuses
):
    owner.configure(BY_PERSON)

    for agent in (maintainer, delegate(owner, "helper", access="MAINTAIN")):
        review(agent, design, "APPROVE")
        assert listed(worker, "reviewQueue") == [design.id]
        with refuses("NOTES_MISSING", saying="by a person"):
            worker.advance("a", "COMPLETE")

    review(owner, design, "APPROVE")
    assert listed(worker, "reviewQueue") == []
    assert move(worker, "a", "COMPLETE").outcome == "DONE"


def test_nobody_reviews_its_own_note(design, owner, refuses):
    own = owner.write_note("a", "Mine")

    for decision in ("APPROVE", "REJECT"):
        with refuses("FORBIDDEN", ids=[own.id]):
            review(owner, own, decision)


def test_approved_reads_show_only_notes_that_are_verified_and_approved(
    design, worker, maintainer, stranger
):
    worker.write_note("a", "An unreviewed queue")
    review(maintainer, design, "APPROVE")
    review(maintainer, stranger.write_note("a", "A stranger's queue"), "APPROVE")

    assert bodies(worker, "a", trust="APPROVED") == ["Use a queue"]
    assert [hit.note.id for hit in worker.search("queue", trust="APPROVED")] == [design.id]
    assert of_item(worker, "a", "notes { withheldCount }", trust="APPROVED") == {"withheldCount": 2}
    assert bodies(worker, "a") == ["Use a queue", "An unreviewed queue"]


def test_an_independent_note_is_not_from_whoever_holds_or_submits(owner, worker, other, refuses):
    owner.configure(INDEPENDENT)
    plan(worker, a={"type": "checked"})

    worker.write_note("a", "Go ahead", key="go")
    with refuses("NOTES_MISSING", ids=["go"]):
        worker.advance("a", "START")
    other.write_note("a", "Go ahead", key="go")
    plan(worker, child={"parent_id": "a"})
    assert cascades(worker, "child", "START") == ["a"]
    move(worker, "child", "COMPLETE")

    worker.write_note("a", "It passes", key="test")
    with refuses("NOTES_MISSING", ids=["test"]):
        worker.advance("a", "SUBMIT")
    other.write_note("a", "It passes", key="test")
    assert move(worker, "a", "SUBMIT").role == "REVIEW"


def test_a_rejected_note_shows_only_under_any_and_meets_no_gate(schemas, worker, owner, refuses):
    plan(worker, a={"type": "evidenced"})

    review(owner, worker.write_note("a", "It passes", key="evidence"), "REJECT")

    assert bodies(worker, "a", include_superseded=True) == []
    assert list(worker.search("passes")) == []
    assert bodies(worker, "a", trust="ANY") == ["It passes"]
    with refuses("NOTES_MISSING"):
        worker.advance("a", "COMPLETE")


def test_rejected_text_is_refused_on_its_item_until_it_is_approved(
    design, worker, other, maintainer, refuses
):
    plan(worker, "b")
    review(maintainer, design, "REJECT", "Too slow")

    for author, key, body in ((worker, "design", "Use a queue"), (other, None, " use\tA  QUEUE\n")):
        with refuses("TOMBSTONED", ids=[design.id], saying="Too slow"):
            author.write_note("a", body, key=key)
    assert listed(worker, "reviewQueue") == []
    worker.write_note("b", "Use a queue")
    worker.write_note("a", "Use a faster queue")

    review(maintainer, design, "APPROVE")
    other.write_note("a", "use a queue")
    assert bodies(worker, "a") == ["Use a queue", "Use a faster queue", "use a queue"]


def test_a_stranger_meets_the_tombstone_but_not_its_reason(design, maintainer, stranger, refuses):
    review(maintainer, design, "REJECT", "Too slow")

    with refuses("TOMBSTONED") as caught:
        stranger.write_note("a", "Use a queue")
    assert "Too slow" not in str(caught.value.answer)


def test_the_note_that_a_rejected_one_superseded_is_current_again(design, worker, maintainer):
    worse = worker.write_note("a", "Use a list", key="design")

    review(maintainer, worse, "REJECT")
    assert list(worker.notes("a")) == [design]
    assert listed(worker, "reviewQueue") == [design.id]

    review(maintainer, worse, "APPROVE")
    assert ids(worker.notes("a")) == [worse.id]


def test_an_endorsed_record_counts_and_keeps_its_own_verdict(worker, maintainer, stranger, refuses):
    plan(stranger, q={"type": "specified"})
    spec = stranger.write_note("q", "Build it", key="spec")

    endorse(maintainer, items=["q"])
    with refuses("NOTES_MISSING"):
        worker.advance("q", "START")
    endorse(maintainer, notes=[spec])

    by = "attribution { verdict actor { name } endorsedBy { name } }"
    vouched = {"verdict": "ABSENT", "actor": None, "endorsedBy": {"name": "maintainer"}}
    assert of_item(worker, "q", by) == vouched
    assert note_fields(worker, "q", by) == [{"attribution": vouched}]
    assert worker.claim_next().item.role == "WORK"


def test_an_imported_note_can_be_endorsed(owner, maintainer):
    notes = [{"body": "As agreed", "claimedName": "an author"}]
    item = {"where": "1", "id": "a", "title": "a", "notes": notes}
    owner.import_items({"origin": "file", "items": [item]})
    assert bodies(owner, "a") == []

    endorse(maintainer, notes=owner.notes("a", trust="ANY"))

    assert [note.attribution.verdict for note in owner.notes("a")] == ["UNCHECKED"]


def test_an_endorsed_item_holds_back_its_parent_and_its_dependents(owner, maintainer, stranger):
    plan(owner, "parent")
    plan(stranger, q={"parent_id": "parent"})
    plan(owner, waits={"blocked_by": ["q"]})
    assert listed(owner, "ready") == ["parent", "waits"]

    endorse(maintainer, items=["q"])

    assert listed(owner, "ready") == ["q"]


def test_endorsing_is_no_way_round_a_rejection_a_senior_or_independence(
    owner, maintainer, stranger, refuses
):
    plan(owner, a={"type": "reviewed"})
    move(maintainer, "a", "START", "SUBMIT")
    owner.write_note("a", "The owner's plan", key="plan")
    rejected, rival, verdict = (
        stranger.write_note("a", f"A stranger's {key}", key=key) for key in ("x", "plan", "verdict")
    )
    review(owner, rejected, "REJECT")

    with refuses("FORBIDDEN"):
        endorse(maintainer, notes=[rival])
    endorse(maintainer, notes=[rejected, verdict])

    assert bodies(owner, "a") == ["The owner's plan", "A stranger's verdict"]
    with refuses("NOTES_MISSING", saying="worked on"):
        maintainer.advance("a", "COMPLETE")
