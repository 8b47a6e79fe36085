"""The ready-made configurations and the plan file work as they are."""

import pytest
from support.folders import ROOT
from support.shop import Shop

from workseal.rules.config.reader import read_config

EXAMPLES = ROOT / "examples"


def write_what_is_due(client, item_id, role):
    for note in client.details(item_id).expected_notes:
        if note.role == role and not note.is_met:
            client.write_note(item_id, f"The {note.key}.", key=note.key)


def carry_through(item_id, worker, reviewer):
    write_what_is_due(worker, item_id, "QUEUE")
    worker.advance(item_id, "START")
    write_what_is_due(worker, item_id, "WORK")
    if not worker.obstacles(item_id, "COMPLETE"):
        return worker.advance(item_id, "COMPLETE")
    worker.advance(item_id, "SUBMIT")
    write_what_is_due(reviewer, item_id, "REVIEW")
    return reviewer.advance(item_id, "COMPLETE")


@pytest.mark.parametrize("name", ["evidence", "review", "operations"])
def test_an_item_of_each_type_can_be_done_with_every_trait(workseal, worker, other, name):
    file = EXAMPLES / "workflows" / f"{name}.yaml"
    config = read_config(file.read_text())

    workseal("config", file)

    for type in config.schemas:
        item = worker.create_item(f"A {type}", type=type, traits=list(config.traits))
        assert carry_through(item.id, worker, other).item.outcome == "DONE"


def test_the_plan_can_be_worked_to_its_end(workseal, owner, worker, other):
    workseal("config", EXAMPLES / "workflows" / "review.yaml")
    workseal("plan", "create", EXAMPLES / "plan.yaml")
    done = []

    while page := worker.ready():
        done.append(carry_through(page.nodes[0].id, worker, other).item.title.split()[0])

    assert done == ["Keep", "Sell", "Pay", "Write"]
    assert owner.item("gifts").outcome == "DONE"


@pytest.mark.parametrize("name", ["evidence", "review", "operations"])
@pytest.mark.parametrize(
    "fields", [{}, {"type": "chore"}, {"tags": ["epic"]}, {"type": "epic"}, {"type": "release"}]
)
def test_no_item_is_done_with_nothing_to_show(owner, worker, refuses, name, fields):
    owner.configure((EXAMPLES / "workflows" / f"{name}.yaml").read_text())
    item = worker.create_item("Slip through", **fields)

    with refuses("NOTES_MISSING", *["REVIEW_REQUIRED"] * (name == "review")):
        worker.advance(item.id, "COMPLETE")


def test_with_the_code_workflow_work_lands_or_is_approved(owner, enrol, connect, refuses):
    shop = Shop(owner, enrol, connect, (EXAMPLES / "workflows" / "code.yaml").read_text())
    owner.create_item("An epic", id="epic", type="epic")
    owner.create_item("A change", id="change", parent_id="epic", traits=["sensitive"])
    owner.create_item("A question", id="question", type="research")
    with refuses("NOTES_MISSING", "REVIEW_REQUIRED"):
        shop.author.advance("question", "COMPLETE")

    shop.prepare("change")
    assert shop.lacks("change") == ["PERSON_REQUIRED", "NOT_LANDED"]
    shop.approve("change", by=owner)
    shop.land("change")
    shop.author.claim_item("question")
    write_what_is_due(shop.author, "question", "WORK")
    shop.author.submit("question")
    shop.approve("question")

    assert [item.outcome for item in owner.items()] == ["DONE"] * 3
