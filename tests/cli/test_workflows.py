"""Cascades, batches, gates, leases and the tree, from the command line and the client."""

from datetime import timedelta

import pytest

from workseal.client import Move

CONFIG = """
work_item_schemas:
  feature:
    notes:
      - {key: outcome, role: work, required: true, guidance: Be brief, skill: wrap-up, maxLength: 5}
traits:
  staged: {resources: [staging]}
"""


@pytest.fixture
def family(owner):
    """top holds mid and last, and mid holds leaf, which last waits for."""
    owner.configure(CONFIG)
    owner.create_items(
        [
            {"id": "top", "title": "Top", "type": "feature"},
            {"id": "mid", "title": "Mid", "parent_id": "top"},
            {"id": "last", "title": "Last", "parent_id": "top", "blocked_by": ["leaf"]},
            {"id": "leaf", "title": "Leaf", "parent_id": "mid"},
        ]
    )


def ids(outcome):
    return [node["id"] for node in outcome.json["nodes"]]


def test_a_move_shows_the_cascades_that_followed_and_those_that_could_not(workseal, family):
    assert workseal("done", "leaf").out.splitlines() == [
        "leaf  P2  done  > | Leaf",
        "Also moved:",
        "  mid  P2  done  > | Mid",
        "Now ready:",
        "  last  P2  queue  > | Last",
    ]
    assert workseal("advance", "last", "complete").out.splitlines()[1:3] == [
        "top did not follow:",
        "  NOTES_MISSING: top lacks required notes: outcome (missing).",
    ]


def test_several_moves_are_all_or_nothing(workseal, family, graph_state):
    before = graph_state()
    assert "BLOCKED" in workseal("done", "last", "leaf", status=1).err
    assert "NOTES_MISSING" in workseal("done", "leaf", "last", "top", status=1).err
    assert graph_state() == before

    made = workseal("advance", "leaf", "start", "leaf", "Complete", "last", "block", "--json").json

    assert [move["event"]["detail"]["to"] for move in made] == ["WORK", "TERMINAL", "BLOCKED"]


def test_the_client_takes_moves_with_or_without_a_summary(owner, family):
    started, paused = owner.advance_items([("leaf", "START"), Move("leaf", "BLOCK", "No key")])

    assert [(cascade.item.id, cascade.applied) for cascade in started.cascades] == [
        ("mid", True),
        ("top", True),
    ]
    assert (paused.event.detail["summary"], paused.item.status_label) == ("No key", "blocked")


def test_a_tree_is_finished_in_order_once_its_gates_allow(workseal, owner, family, graph_state):
    before = graph_state()
    assert "NOTES_MISSING" in workseal("finish", "top", status=1).err
    assert graph_state() == before

    workseal("finish", "mid", "--cancel")
    owner.write_note("top", "Done", key="outcome")

    assert [line.split()[0] for line in workseal("finish", "top").out.splitlines()] == [
        "last",
        "top",
    ]
    assert [item.outcome for item in owner.items()] == ["DONE", "CANCELLED", "DONE", "CANCELLED"]


def test_the_tree_shows_each_item_under_its_parent(workseal, owner, family):
    owner.create_item("Apart", id="apart")
    owner.advance("leaf", "COMPLETE")

    assert workseal("tree", "top").out.splitlines() == [
        "top       P2  queue  2/3    > | Top",
        "  mid     P2  done   1/1    > | Mid",
        "    leaf  P2  done          > | Leaf",
        "  last    P2  queue  ready  > | Last",
    ]
    assert ids(workseal("tree", "--unfinished", "--json")) == ["top", "last", "apart"]
    [top, _] = workseal("tree", "--depth", "0", "--json").json["nodes"]
    assert (top["depth"], top["descendants"], top["finishedDescendants"]) == (0, 3, 2)


def test_show_has_the_label_the_progress_and_how_to_write_each_note(workseal, owner, family):
    owner.advance("leaf", "START")

    shown = workseal("show", "top").out.splitlines()

    assert "label > | in-progress" in shown
    assert "Progress: 0 of 3 below it finished, 1 queue, 2 work" in shown
    assert shown[-3:] == [
        "Needs the note 'outcome' before it leaves work, in up to 5 characters",
        "skill > | wrap-up",
        "> | Be brief",
    ]


def test_a_long_note_is_written_with_a_warning(workseal, family):
    assert "Warning" not in workseal("note", "top", "Short", "--key", "outcome").out
    assert (
        "Warning: The note outcome has 6" in workseal("note", "top", "Longer", "-k", "outcome").out
    )


def test_blocked_and_stalled_take_the_filters(workseal, owner, family):
    owner.advance("leaf", "START")

    assert ids(workseal("blocked", "--json")) == ["last"]
    assert ids(workseal("stalled", "--json")) == ["top"]
    assert workseal("blocked", "--under", "mid").out == "Nothing is blocked.\n"
    assert workseal("stalled", "--type", "bug").out == "Nothing is stalled.\n"


def test_summary_complexity_and_traits_are_set_filtered_and_cleared(workseal, owner):
    owner.configure(CONFIG)
    fields = ("--summary", "In short", "--complexity", "3", "--trait", "staged")
    workseal("add", "Easy", *fields, "--note", "approach", "Copy it")
    workseal("add", "Hard", "--complexity", "8")

    assert ids(workseal("ready", "--max-complexity", "3", "--json")) == ["w-1"]
    shown = workseal("show", "w-1").out
    for text in ("complexity 3", "traits > | staged", "> | In short", "> | Copy it"):
        assert text in shown

    clear = ("--clear", "summary", "--clear", "complexity", "--clear", "traits")
    edited = workseal("edit", "w-1", *clear, "--json").json
    assert (edited["summary"], edited["complexity"], edited["traits"]) == (None, None, [])


def test_a_gate_is_added_passed_and_removed(workseal, owner, home, graph_state):
    owner.create_item("Ship")
    workseal("actor", "add", "ci")
    keepers = ("--keeper", "ci", "--keeper", "operator", "--needed", "1")
    options = ("--kind", "external", "--before", "complete", "--json")
    gate = workseal("gate", "add", "w-1", "Green build", *keepers, *options).json["id"]

    assert f"Gate {gate} is closed: external before complete" in workseal("show", "w-1").out
    before = graph_state()
    assert "GATE_CLOSED" in workseal("done", "w-1", status=1).err
    assert "evidence" in workseal("gate", "pass", gate, "--as", "ci", status=1).err
    assert graph_state() == before

    assert workseal("gate", "pass", gate, "-e", "Run 7", "--as", "ci").out.splitlines() == [
        f"Gate {gate} is open: external before complete of w-1  > | Green build",
        "  needs 1 of ci, operator; passed by ci",
    ]
    assert [found.is_open for found in owner.gates("w-1")] == [True]
    workseal("gate", "remove", gate)
    assert owner.gates("w-1") == []


def test_a_lease_is_listed_forced_free_and_remembered(workseal, owner, worker, other, refuses):
    owner.configure(CONFIG)
    owner.create_items([{"title": title, "traits": ["staged"]} for title in ("One", "Two")])
    worker.claim_item("w-1")
    [held] = owner.leases()

    assert workseal("lease", "list").out.startswith("staging leased to w-1 (worker) from ")
    assert "staging leased to w-1" in workseal("show", "w-1").out
    earlier = (held.acquired_at - timedelta(seconds=1)).isoformat()
    assert workseal("lease", "list", "--at", earlier).out == "No leases.\n"
    with refuses("RESOURCE_BUSY") as busy:
        other.claim_item("w-2")
    assert 0 < busy.value.retry_after_ms <= 3_600_000

    assert workseal("lease", "release", "staging", "--reason", "Stuck").out.endswith(": forced\n")
    other.claim_item("w-2")

    history = workseal("lease", "history", "staging", "--json").json["nodes"]
    assert [(hold["itemId"], hold["end"]) for hold in history] == [("w-1", "FORCED"), ("w-2", None)]
    assert len(workseal("lease", "history", "--item", "w-2").out.splitlines()) == 1
