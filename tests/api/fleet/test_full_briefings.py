"""What a briefing keeps when there is too much to tell, and what it must never lose."""

import pytest
from support.fields import ask
from support.stories import eventually, move, plan
from support.team import acknowledge, briefing, propose, send, state_note, update_state

DESCRIPTION, PLAN, PARENT = (f"{word} " * 150 + "end" for word in ("Describe", "Plan", "Parent"))


def write_notes(client, item_id, count):
    for start in range(0, count, 100):
        fields = (
            f'n{n}: writeNote(input: {{itemId: "{item_id}", body: "Remark {n}."}}) {{ id }}'
            for n in range(start, min(count, start + 100))
        )
        client.execute(f"mutation {{ {' '.join(fields)} }}")


def test_the_keyed_and_the_newest_come_first_and_a_larger_budget_brings_the_rest(owner):
    plan(owner, "a")
    write_notes(owner, "a", 110)
    owner.write_note("a", "Use one table", key="decision")

    tight, roomy = briefing(owner, "a", 700), briefing(owner, "a", 20_000)

    assert tight["text"].index("Use one table") < tight["text"].index("Remark 109.")
    assert "Remark 0." not in tight["text"]
    assert tight["omittedCount"] == 110 - tight["text"].count("Remark")
    assert "Raise maxTokens" in tight["text"]
    assert (roomy["text"].count("Remark"), roomy["omittedCount"]) == (110, 0)


def test_what_no_budget_brings_has_another_remedy(owner):
    notes = [{"body": f"Remark {n}."} for n in range(1002)]
    item = {"where": "", "id": "a", "title": "A", "notes": notes}
    owner.import_items({"origin": "test", "items": [item]})

    found = briefing(owner, "a", 200_000, trust="ANY")

    assert "# 2 older records are left out at any budget. Read the notes" in found["text"]
    assert "Raise maxTokens" not in found["text"]


def test_a_blockers_decision_comes_before_its_other_notes(owner):
    plan(owner, "design", a={"blocked_by": ["design"]})
    write_notes(owner, "design", 11)
    owner.write_note("design", "Use one table", key="decision")
    move(owner, "design", "COMPLETE")

    text = briefing(owner, "a")["text"]

    assert text.index("Use one table") < text.index("Remark 10.") < text.index("Remark 0.")


@pytest.mark.parametrize("flood", ["notes", "inbox"])
def test_old_unkeyed_notes_go_before_the_description_the_plan_and_the_parent(owner, flood):
    plan(
        owner,
        "sender",
        epic={"description": PARENT},
        a={"parent_id": "epic", "description": DESCRIPTION},
    )
    owner.write_note("a", PLAN, key="plan")
    for n in range(50):
        body = f"Remark {n}. {'word ' * 50}"
        owner.write_note("a", body) if flood == "notes" else send(owner, "sender", "a", body)

    found = briefing(owner, "a")

    assert [text in found["text"] for text in (DESCRIPTION, PLAN, PARENT)] == [True] * 3
    assert ("Remark 49." in found["text"], "Remark 0." in found["text"]) == (True, False)
    assert found["tokens"] <= 4000


def test_a_description_too_long_for_the_budget_leaves_room_for_new_advice(owner):
    plan(owner, "sender", a={"description": "long " * 5000})
    send(owner, "sender", "a", "The table moved")

    assert "> | The table moved" in briefing(owner, "a")["text"]


def test_the_reason_for_a_return_outlasts_later_moves(owner, worker):
    plan(owner, "a")
    move(worker, "a", "START", "SUBMIT")
    owner.advance("a", "RETURN", summary="The total is wrong")
    move(owner, "a", *["BLOCK", "RESUME"] * 5)

    assert "> | The total is wrong" in briefing(worker, "a")["text"]


def test_it_says_why_a_note_that_was_written_is_still_owed(owner, schemas, worker):
    plan(owner, a={"type": "evidenced"})
    worker.write_note("a", "Green", key="evidence")
    move(worker, "a", "START", "SUBMIT")
    owner.advance("a", "RETURN")

    owed = briefing(worker, "a")["text"].partition("## Notes owed")[2]

    assert "doesn't count: written before the item was last returned or reopened" in owed


def test_a_hosts_notes_reach_below_a_scope_with_nothing_else(owner, worker, delegate):
    plan(owner, hidden={"title": "Secret", "description": "Secret"})
    owner.write_note("hidden", "Secret")
    notes = [state_note("rule", "Never touch production"), state_note("old", "Secret")]
    update_state(owner, "hidden", notes=notes, resolve=["old"])
    worker.claim_item("hidden", start=False)
    propose(worker, "hidden", state_note("idea", "Secret"))
    plan(owner, a={"parent_id": "hidden"})

    text = briefing(delegate(worker, "narrow", scope="a"), "a")["text"]

    assert "> | Never touch production" in text.partition("## Host state")[2]
    assert ("Secret" in text, "hidden" in text) == (False, False)


@pytest.mark.parametrize("ending", ["handoff", "release", "lapse"])
def test_advice_that_a_predecessor_acknowledged_reaches_its_successor(owner, worker, other, ending):
    plan(owner, "sender", "a")
    sent = send(owner, "sender", "a", "The table moved")["note"]["id"]
    worker.claim_item("a")
    acknowledge(worker, "a", sent)
    assert "The table moved" not in briefing(worker, "a")["text"]

    if ending == "handoff":
        ask(worker, "handOff", itemId="a", message="Yours")
    elif ending == "release":
        worker.release_claim("a")
    else:
        worker.claim_item("a", ttl_seconds=1)
        eventually(lambda: owner.item("a").is_ready)

    assert "> | The table moved" in briefing(other, "a")["text"]
    other.claim_item("a")
    assert "> | The table moved" in briefing(other, "a")["text"]


@pytest.mark.parametrize("letter", ["库", "한", "ж", "क", "አ", "🙂", "7"])
def test_the_estimate_errs_high_in_any_script(owner, letter):
    plan(owner, a={"description": letter * 14_000})

    tight, whole = briefing(owner, "a"), briefing(owner, "a", 100_000)

    assert 500 < tight["text"].count(letter) <= tight["tokens"] <= 4000
    assert whole["tokens"] >= 14_000
