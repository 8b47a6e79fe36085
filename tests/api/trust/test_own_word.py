"""Ways in which one actor might stand in for two, each shown closed."""

import pytest

from workseal.client import Key

AUDITED = """
work_item_schemas:
  audited: {notes: [{key: audit, role: work, required: true, independent: true}]}
traits: {staged: {resources: [staging]}}
"""


@pytest.fixture(autouse=True)
def configured(owner):
    owner.configure(AUDITED)


def test_never_claiming_does_not_make_a_note_independent(owner, worker, other, refuses):
    item = owner.create_item("Close the books", type="audited").id
    worker.write_note(item, "Looks right to me", key="audit")

    with refuses("NOTES_MISSING", saying="worked on the item"):
        worker.advance(item, "COMPLETE")
    assert other.advance(item, "COMPLETE").item.outcome == "DONE"


def test_a_checker_may_complete_what_another_worked_on(owner, worker, other):
    item = owner.create_item("Close the books", type="audited").id
    worker.release_claim(worker.claim_item(item).item_id)
    other.write_note(item, "It adds up", key="audit")

    assert other.advance(item, "COMPLETE").item.outcome == "DONE"


def test_a_cascade_does_not_put_a_holder_to_work_on_a_busy_resource(owner, worker, other):
    first, second = (owner.create_item(title, traits=["staged"]).id for title in "ab")
    other.claim_item(first)
    worker.claim_item(second, start=False)

    [cascade] = worker.advance(worker.create_item("Part", parent_id=second).id, "START").cascades

    assert [obstacle.code for obstacle in cascade.obstacles] == ["RESOURCE_BUSY"]
    assert owner.item(second).role == "QUEUE"


def test_a_delegate_cannot_take_the_name_of_a_revoked_actor(owner, worker, other, refuses):
    owner.revoke_actor("other", reason="Its key leaked")

    with refuses("CONFLICT"):
        worker.execute(
            f'mutation {{ delegate(id: "{Key.generate().did}", name: "other") {{ id }} }}'
        )
