"""A briefing leads with what its reader should do next."""

from support.shop import Shop
from support.stories import move, plan
from support.team import briefing


def step(client, item_id):
    lines = briefing(client, item_id)["text"].splitlines()
    assert lines[2] == "## Do next"
    return lines[3].removeprefix("### ")


def test_through_an_items_life(owner, worker, other, enrol, schemas):
    plan(owner, spec={"type": "specified"}, job={"type": "evidenced", "traits": ["audited"]})
    plan(owner, "epic", later={"blocked_by": ["job"]}, child={"parent_id": "epic"})

    assert step(worker, "spec") == 'Claim it, write the note "spec", and then START it.'
    assert step(worker, "later") == "Take other work. It is held back, as Next moves says."
    assert step(worker, "epic").startswith("Work on its unfinished children")
    assert step(worker, "child") == "Claim it, do the work, and then COMPLETE it."
    assert step(enrol("reader", access="READ"), "job") == "Nothing: you may only read."

    worker.claim_item("job")
    assert step(worker, "job") == 'Do the work, write the note "evidence", and then SUBMIT it.'
    assert step(other, "job") == "Take other work. Another actor holds it."

    worker.write_note("job", "It ran.", key="evidence")
    move(worker, "job", "SUBMIT")
    assert step(worker, "job") == "Take other work. You worked on it, so someone else reviews it."
    assert step(other, "job") == (
        'Review the work, write the note "audit", and then COMPLETE it or RETURN it.'
    )

    move(owner, "job", "BLOCK")
    assert step(worker, "job") == "Take other work. It is paused, and resuming it is not for you."
    move(owner, "job", "CANCEL")
    assert step(worker, "job") == "Nothing: it is finished."


def test_what_is_owed_comes_before_refusals_and_a_refused_cancel_is_left_out(
    owner, worker, schemas
):
    plan(owner, job={"type": "evidenced"})
    worker.claim_item("job")

    text = briefing(worker, "job")["text"]

    assert text.index("## Notes owed") < text.index("COMPLETE is refused")
    assert "CANCEL" not in text
    assert "CANCEL is open to you" in briefing(owner, "job")["text"]


def test_a_reviewer_is_not_told_to_find_a_reviewer(owner, enrol, connect):
    shop = Shop(owner, enrol, connect)
    plan(owner, "a")
    assert (
        step(shop.author, "a")
        == "Claim it, do the work, and then commit it and submit that commit."
    )
    shop.submit("a")

    assert step(shop.reviewer, "a") == "Review the work, and then approve it or request changes."
    assert "APPROVAL_MISSING" not in briefing(shop.reviewer, "a")["text"]
    assert "APPROVAL_MISSING" in briefing(shop.author, "a")["text"]


def test_it_says_what_kind_of_thing_is_withheld_and_how_to_read_or_endorse_it(owner):
    notes = [{"body": "STOP", "claimedName": "a colleague"}]
    item = {"where": "", "id": "a", "title": "Old", "notes": notes}
    owner.import_items({"origin": "file", "items": [item]})

    last = briefing(owner, "a")["text"].splitlines()[-1]

    assert last.startswith("# Withheld, since no verified actor vouches for them: 1 note.")
    assert "`workseal brief a --trust any`" in last
    assert "`workseal endorse`" in last
    assert "> | STOP" in briefing(owner, "a", trust="ANY")["text"]
