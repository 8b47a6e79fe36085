"""What a schema and its traits ask of an item, and the labels that they give it."""

import pytest
from support.fields import ask, listed, of_item
from support.stories import QUARANTINE, line, move, plan
from support.workflow import leases

LAYERED = """
work_item_schemas:
  migration:
    default_traits: [first]
    notes:
      - {key: undo, role: queue, required: true, description: Way back, guidance: List the steps,
         skill: db-review, maxLength: 5}
traits:
  first:
    notes: [{key: undo, role: work}, {key: dry-run, role: work, required: true}]
    resources: [{key: db, mode: advisory}, {key: cache, mode: advisory}]
  second:
    notes: [{key: dry-run, role: review}, {key: timing, role: work}]
    resources: [db]
"""


@pytest.fixture(autouse=True)
def layered(owner):
    owner.configure(LAYERED)
    plan(owner, a={"type": "migration", "traits": ["second"]})


def test_the_schema_comes_first_then_its_default_traits_then_the_items(owner):
    expected = of_item(owner, "a", "expectedNotes { key role required }")

    assert [tuple(note.values()) for note in expected] == [
        ("undo", "QUEUE", True),
        ("dry-run", "WORK", True),
        ("timing", "WORK", False),
    ]


def test_an_expected_note_says_how_to_write_it(owner):
    undo, *_ = of_item(owner, "a", "expectedNotes { description guidance skill maxLength }")

    assert list(undo.values()) == ["Way back", "List the steps", "db-review", 5]


def test_a_trait_binds_an_item_that_has_no_schema(owner, refuses):
    plan(owner, b={"traits": ["first"]})

    with refuses("NOTES_MISSING", ids=["dry-run"]):
        owner.advance("b", "COMPLETE")


def test_exclusive_beats_advisory_and_an_advisory_resource_is_only_recorded(owner):
    owner.write_note("a", "Drop", key="undo")
    plan(owner, b={"traits": ["first"]})

    starts = [owner.advance(item_id, "START") for item_id in "ab"]

    assert leases(owner) == [("db", "a")]
    assert [s.event.detail["advisoryResources"] for s in starts] == [["cache"], ["db", "cache"]]


def test_an_unknown_trait_is_invalid(owner, refuses):
    with refuses("INVALID", saying="third"):
        plan(owner, "fine", b={"traits": ["first", "third"]})
    with refuses("INVALID", saying="third"):
        owner.update_item("a", traits=["third"])


def test_a_note_over_its_length_is_kept_with_a_warning(owner):
    def warnings(body):
        note = {"itemId": "a", "key": "undo", "body": body}
        return ask(owner, "writeNote", "warnings", input=note)["warnings"]

    assert warnings("漢" * 5) == []
    assert warnings("漢" * 6) == ["The note undo has 6 characters, over its 5."]
    assert move(owner, "a", "START").role == "WORK"


def test_a_stranger_that_may_not_read_is_told_nothing_of_the_schema(owner, connect):
    owner.configure(LAYERED + QUARANTINE)
    note = {"itemId": "a", "key": "undo", "body": "x" * 6}

    assert ask(connect(), "writeNote", "warnings", input=note) == {"warnings": []}


def test_note_limits_can_refuse_it_instead(owner, refuses):
    owner.configure(f"{LAYERED}note_limits: {{mode: reject}}")

    with refuses("NOTE_BODY_TOO_LONG", ids=["undo"]):
        owner.write_note("a", "x" * 6, key="undo")
    with refuses("NOTE_BODY_TOO_LONG", ids=["undo"]):
        plan(owner, b={"type": "migration", "notes": [{"key": "undo", "body": "x" * 6}]})
    assert owner.write_note("a", "x" * 5, key="undo").body == "x" * 5


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("", ["in-progress", "blocked", None, "done", "done", None, "cancelled"]),
        (
            "status_labels: {start: doing, complete: shipped, cascade: rolled-up}",
            ["doing", "doing", None, "shipped", "rolled-up", None, "cancelled"],
        ),
    ],
    ids=["default", "configured"],
)
def test_each_move_leaves_its_label(owner, labels, expected):
    owner.configure(LAYERED + labels)
    line(owner, "parent", "b")

    def label(trigger):
        return of_item(owner, move(owner, "b", trigger).id, "statusLabel")

    found = [label(trigger) for trigger in ("START", "BLOCK", "RESUME", "COMPLETE")]
    found += [of_item(owner, "parent", "statusLabel"), label("REOPEN"), label("CANCEL")]
    assert found == expected


def test_complexity_runs_from_1_to_10_and_its_filter_drops_the_unrated(owner, refuses):
    plan(owner, easy={"complexity": 1}, fair={"complexity": 5}, hard={"complexity": 10})

    assert listed(owner, "ready", filter={"complexityMax": 5}) == ["easy", "fair"]
    for complexity in (0, 11):
        with refuses("INVALID", saying="complexity"):
            owner.update_item("a", complexity=complexity)


def test_a_summary_is_short_searchable_and_its_authors_to_edit(owner, worker, refuses):
    owner.update_item("a", summary="Renames the ledger")

    assert [hit.item.id for hit in owner.search("ledgers")] == ["a"]
    with refuses("TOO_LARGE", saying="summary"):
        owner.update_item("a", summary="x" * 2001)
    with refuses("FORBIDDEN"):
        worker.update_item("a", summary="Reworded")
