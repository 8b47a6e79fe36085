"""The commands that agents know from Beads, which go through the same gates as ours."""

import pytest
from support.stories import ids, plan

GATED = """
work_item_schemas:
  task:
    notes:
      - {key: result, role: work, required: true}
"""


def test_create_takes_its_flags(workseal, owner):
    plan(owner, "epic", "first", "found-in")

    made = workseal(
        *("create", "Fix it", "-t", "bug", "-p", "P1", "-d", "It breaks", "-l", "ui,web"),
        *("--parent", "epic", "--deps", "first,discovered-from:found-in", "--design", "Simply"),
        *("--external-ref", "gh-9", "-a", "somebody", "--json"),
    ).json

    item = owner.item(made["id"])
    assert (item.title, item.type, item.priority) == ("Fix it", "bug", 1)
    assert (item.description, item.parent_id, item.is_ready) == ("It breaks", "epic", False)
    assert (item.tags, item.links) == (("ui", "web"), ("gh-9",))
    assert item.metadata == {"assignee": "somebody"}
    assert [(note.key, note.body) for note in owner.notes(item.id)] == [("design", "Simply")]
    edges = owner.subgraph(["first", "found-in", item.id], "BLOCKERS").edges
    assert {(edge.from_id, edge.kind, edge.to_id) for edge in edges} >= {
        ("first", "BLOCKS", item.id),
        (item.id, "DISCOVERED_FROM", "found-in"),
    }
    assert workseal("create", "Quiet", "--id", "q", "--silent").out == "q\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("create New --deps blocks:a", "can be read either way"),
        ("create New --defer 1m", "months to Beads"),
        ("create New --deps sometimes:a", "no type of dependency"),
        ("create New --title Other", "its title once"),
        ("create New -p P7", "--priority"),
        ("update a", "Name a field"),
        ("update a --status open,closed", "one --status"),
        ("update a --notes=", "empty"),
        ("dep add a", "dep add A B"),
        ("dep remove a b --type parent-child", "edit a --clear parent"),
        ("comment a", "either TEXT or --file"),
    ],
)
def test_what_is_unclear_is_refused(workseal, owner, graph_state, line, cause):
    plan(owner, "a")
    before = graph_state()

    assert cause in workseal(*line.split(), status=2).err
    assert graph_state() == before


def test_a_status_is_reached_by_the_move_that_leads_there(workseal, owner):
    plan(owner, "a")

    def role_after(status):
        workseal("update", "a", "--status", status, "--reason", "Because")
        return owner.item("a").role, bool(owner.details("a").claim)

    assert role_after("in_progress") == ("WORK", True)
    assert role_after("open") == ("WORK", False)
    assert role_after("blocked")[0] == "BLOCKED"
    assert role_after("in_progress") == ("WORK", True)
    assert role_after("closed") == ("TERMINAL", False)
    workseal("reopen", "a")
    assert owner.item("a").role == "QUEUE"


@pytest.mark.parametrize("line", ["close {} --reason Done", "update {} --status closed"])
def test_closing_passes_no_gate(workseal, owner, graph_state, line):
    owner.configure(GATED)
    plan(owner, "first", "second")
    owner.create_item("Gated", id="gated", type="task")
    workseal("dep", "add", "second", "first")
    before = graph_state()

    assert "BLOCKED" in workseal(*line.format("second").split(), status=1).err
    assert "result" in workseal(*line.format("gated").split(), status=1).err
    assert graph_state() == before


def test_closing_work_that_was_dropped_cancels_it(workseal, owner):
    plan(owner, "a", "b")

    workseal("close", "a", "--reason", "Fixed the duplicate rows")
    workseal("close", "b", "--reason", "Won't fix")

    assert [item.outcome for item in owner.items()] == ["DONE", "CANCELLED"]


def test_comments_and_labels(workseal, owner):
    plan(owner, "a", "b")

    workseal("comment", "a", "Looks", "fine")
    workseal("label", "add", "a", "b", "ui,web")
    workseal("label", "remove", "b", "web")

    assert [(note.key, note.body) for note in owner.notes("a")] == [(None, "Looks fine")]
    assert workseal("label", "list", "b", "--json").json == ["ui"]
    both = workseal("list", "--label", "ui,web", "--status", "open", "--json").json
    assert [item["id"] for item in both["nodes"]] == ["a"]


def test_dep_add_makes_the_first_wait_for_the_second(workseal, owner):
    plan(owner, "a", "b", "c")

    workseal("dep", "add", "a", "b")
    workseal("dep", "add", "b", "c")

    assert ids(owner.ready()) == ["c"]
    tree = [line.split("  P")[0] for line in workseal("dep", "tree", "a").out.splitlines()]
    assert tree == ["a", "  waits for b", "    waits for c"]
    workseal("dep", "remove", "a", "b")
    assert ids(owner.ready()) == ["a", "c"]


def test_add_and_tree_are_verbs_only_if_no_item_has_that_id(workseal, owner):
    plan(owner, "add", "tree", "a", "b")

    workseal("dep", "add", "blocks", "a")
    workseal("dep", "tree", "b")

    assert ids(owner.ready()) == ["add", "tree"]


def test_stats_and_prime(workseal, owner):
    plan(owner, "held", "closed", "waiting", "free")
    owner.add_dependency("held", "waiting")
    owner.advance("closed", "COMPLETE")
    owner.claim_item("held")

    counts, primed = workseal("stats", "--json").json, workseal("prime").out

    assert {name: count for name, count in counts.items() if count} == {
        **{"total": 4, "open": 2, "inProgress": 1},
        **{"closed": 1, "ready": 1, "blocked": 1},
    }
    assert "Go on with it:\n  held" in primed
    assert "Ready: 1\n  free" in primed
