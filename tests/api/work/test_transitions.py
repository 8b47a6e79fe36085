"""The table of roles and triggers."""

import pytest
from support.stories import codes, ids, move, plan

TRIGGERS = ("START", "SUBMIT", "RETURN", "COMPLETE", "BLOCK", "RESUME", "CANCEL", "REOPEN")
ENDINGS = {"COMPLETE": "TERMINAL", "BLOCK": "BLOCKED", "CANCEL": "TERMINAL"}

# The moves that lead to a row of the table, and the cells of that row that aren't empty.
TABLE = {
    (): {"START": "WORK", **ENDINGS},
    ("START",): {"SUBMIT": "REVIEW", **ENDINGS},
    ("START", "SUBMIT"): {"RETURN": "WORK", **ENDINGS},
    ("BLOCK",): {"RESUME": "QUEUE", "CANCEL": "TERMINAL"},
    ("START", "BLOCK"): {"RESUME": "WORK", "CANCEL": "TERMINAL"},
    ("START", "SUBMIT", "BLOCK"): {"RESUME": "REVIEW", "CANCEL": "TERMINAL"},
    ("COMPLETE",): {"REOPEN": "QUEUE"},
    ("BLOCK", "CANCEL"): {"REOPEN": "QUEUE"},
}


@pytest.mark.parametrize("way", TABLE, ids=lambda way: "-".join(way) or "NEW")
def test_every_cell(owner, refuses, way):
    allowed = TABLE[way]
    for item in plan(owner, "stays", *allowed):
        for trigger in way:
            owner.advance(item.id, trigger)

    for trigger in set(TRIGGERS) - set(allowed):
        assert codes(owner.obstacles("stays", trigger)) == ["INVALID_TRANSITION"]
        with refuses("INVALID_TRANSITION", ids=["stays"]):
            owner.advance("stays", trigger)

    for trigger, role in allowed.items():
        assert owner.obstacles(trigger, trigger) == []
        item = move(owner, trigger, trigger)
        assert item.role == role
        assert item.outcome == {"COMPLETE": "DONE", "CANCEL": "CANCELLED"}.get(trigger)
        assert (item.finished_at is not None) == (role == "TERMINAL")
        assert owner.item(trigger) == item


def test_a_move_answers_with_its_event_and_what_it_made_ready(owner):
    plan(owner, "a", "b", free={"blocked_by": ["a"]}, waits={"blocked_by": ["a", "b"]})
    plan(owner, epic={"blocked_by": ["a"]}, child={"parent_id": "epic"})

    advance = owner.advance("a", "COMPLETE", summary="Shipped")

    assert sorted(ids(advance.unblocked)) == ["child", "free"]
    assert (advance.event.kind, advance.event.item_id) == ("item.advanced", "a")
    told = {"trigger": "COMPLETE", "from": "QUEUE", "to": "TERMINAL", "summary": "Shipped"}
    assert told.items() <= advance.event.detail.items()
    assert advance.event in list(owner.events(item_id="a"))
