"""Importing a file that has changed since: refused, reported, or taken with --update."""

import json

import pytest
from support.backlogs import edges, issue, jsonl, ready
from support.team import verified


def task(id, title, *dependencies, **fields):
    return {"id": id, "title": title, "dependencies": dependencies, **fields}


@pytest.fixture
def load(workseal, tmp_path):
    def load(records, *options, status=0):
        is_beads = isinstance(records[0]["id"], str)
        (tmp_path / "file").write_text(
            jsonl(*records) if is_beads else json.dumps({"tasks": records})
        )
        return workseal("import", tmp_path / "file", "--json", *options, status=status).json

    return load


def titles(owner):
    return {item.id: item.title for item in owner.items() if item.outcome != "CANCELLED"}


FIRST = [task(1, "Build the API", details="REST", subtasks=[task(1, "Routes")])]
SHIFTED = [
    task(1, "Write the schema"),
    task(2, "Build the API", 1, details="REST", subtasks=[task(1, "Routes")]),
]


def test_renumbered_tasks_are_refused_by_id(load, graph_state):
    load(FIRST)
    before = graph_state()

    error = load(SHIFTED, status=1)["error"]

    assert (error["code"], "the ids 1, 1.1 " in error["message"]) == ("CONFLICT", True)
    assert "--update" in json.dumps(error)
    assert graph_state() == before


def test_update_takes_renumbered_tasks_whole(load, owner, graph_state):
    load(FIRST)
    before = graph_state()
    rehearsal = load(SHIFTED, "--update", "--dry-run")
    assert graph_state() == before

    report = load(SHIFTED, "--update")

    assert (report, report["items"], report["updated"]) == (rehearsal, 2, 2)
    assert titles(owner) == {"1": "Write the schema", "2": "Build the API", "2.1": "Routes"}
    assert [note.body for note in owner.notes("1")] == [""]
    assert ready(owner) == {"1"}
    assert verified(owner)
    seq = owner.workspace().seq
    assert (load(SHIFTED)["unchanged"], owner.workspace().seq) == (3, seq)


def test_a_task_that_moved_down_is_not_there_twice(load, owner):
    load([task(1, "Old"), task(2, "Kept")])

    load([task(1, "Kept")], status=1)
    load([task(1, "Kept")], "--update")

    assert titles(owner) == {"1": "Kept"}


def test_tasks_that_were_made_together_are_not_mistaken_for_each_other(load, owner):
    at = {"createdAt": "2025-01-01T00:00:00Z"}
    load([task(1, "API", **at)])
    shifted = [task(1, "Schema", **at), task(2, "API", **at)]

    assert load(shifted, status=1)["error"]["code"] == "CONFLICT"
    load(shifted, "--update")
    assert titles(owner) == {"1": "Schema", "2": "API"}


TOUCHES = {
    "note": lambda owner: owner.write_note("1", "Half done"),
    "edit": lambda owner: owner.update_item("1", priority=0),
    "claim": lambda owner: owner.claim_item("1.1"),
    "child": lambda owner: owner.create_item("More", parent_id="1"),
    "dependent": lambda owner: owner.create_item("Later", blocked_by=["1"]),
}


@pytest.mark.parametrize("touch", TOUCHES)
def test_an_id_that_is_in_use_here_is_never_given_to_other_work(load, owner, graph_state, touch):
    load(FIRST)
    TOUCHES[touch](owner)
    before = graph_state()

    assert "worked on or built on" in load(SHIFTED, "--update", status=1)["error"]["message"]
    assert graph_state() == before


def test_a_title_that_was_changed_on_one_side_or_alike_on_both_is_no_clash(load, owner):
    load([task(1, "API"), task(2, "Docs")])
    owner.update_item("1", title="Our API")
    owner.update_item("2", title="Manual")

    assert load([task(1, "API"), task(2, "Manual")])["unchanged"] == 2


def test_changes_are_reported_and_update_takes_those_to_untouched_items(load, owner):
    load([issue(id, design="Old", description="Old") for id in ("a", "b", "c", "d")])
    owner.claim_item("b")
    changed = [issue(id, title="New", design="New", status="closed") for id in ("a", "b")]
    changed += [issue("c", status="tombstone"), issue("d", design="Old", description="Old")]

    report = load(changed)
    assert (report["updated"], report["outdated"], owner.item("a").role) == (0, 3, "QUEUE")
    assert "a has changed in the file (title, description, design, status)" in str(report)

    report = load(changed, "--update")
    a, b = owner.item("a"), owner.item("b")
    assert (report["updated"], report["outdated"]) == (2, 1)
    assert (a.title, a.description, a.outcome) == ("New", None, "DONE")
    assert [note.body for note in owner.notes("a")] == ["New"]
    assert (b.title, b.role, owner.item("c").outcome) == ("Title of b", "WORK", "CANCELLED")
    assert verified(owner)


def test_an_updated_item_follows_the_file_through_every_status(load, owner):
    owner.configure("work_item_schemas: {default: {merge: required}}")
    statuses = "pending done deferred review in-progress pending review cancelled done blocked"
    seen = []

    for status in statuses.split():
        load([task(1, "Work", status=status)], "--update")
        seen.append(owner.item("1").outcome or owner.item("1").role)

    assert " ".join(seen) == "QUEUE DONE BLOCKED REVIEW WORK QUEUE REVIEW CANCELLED DONE BLOCKED"
    assert verified(owner)


def test_update_turns_edges_and_parents_round_and_still_closes_no_cycle(load, owner):
    child_of, after = "parent-child", "blocks"
    load(
        [issue("a"), issue("b", (after, "a")), issue("p"), issue("k", (child_of, "p")), issue("x")]
    )
    owner.create_item("Ours", id="ours", blocked_by=["x"])
    turned = [issue("a", (after, "b")), issue("b"), issue("p", (child_of, "k"))]
    turned += [issue("k", (child_of, "new")), issue("new"), issue("x", (child_of, "ours"))]

    report = load(turned, "--update")

    assert edges(owner) == {("b", "BLOCKS", "a"), ("x", "BLOCKS", "ours")}
    assert {i.id: i.parent_id for i in owner.items() if i.parent_id} == {"p": "k", "k": "new"}
    assert "the parent of x would close a cycle" in str(report["skipped"])
    assert ready(owner) == {"b", "p", "x"}
    assert verified(owner)

    load([issue("a"), issue("b", (after, "a"))], "--update")
    assert ("a", "BLOCKS", "b") in edges(owner)


def test_an_item_that_becomes_a_duplicate_passes_on_what_waits_for_it_here(load, owner):
    load([issue("real"), issue("dup")])
    owner.create_item("Ours", id="ours", blocked_by=["dup"])

    load([issue("real"), issue("dup", ("duplicates", "real"), status="closed")], "--update")

    assert (owner.item("dup").outcome, ready(owner)) == ("CANCELLED", {"real"})


def test_update_never_takes_an_item_from_elsewhere(load, owner, graph_state):
    owner.create_item("Ours", id="1")
    before = graph_state()

    assert "--prefix" in json.dumps(load([task(1, "Theirs")], "--update", status=1))
    assert graph_state() == before


def test_withdrawing_the_importer_undoes_its_updates(owner, enrol):
    def backlog(title, design):
        item = {"where": "1", "id": "a", "title": title, "notes": [{"key": "how", "body": design}]}
        return {"origin": "test", "items": [item]}

    thief = enrol("thief", access="OWN")
    owner.import_items(backlog("Honest", "Safe"))
    since = owner.workspace().seq + 1
    assert thief.import_items(backlog("Forged", "Unsafe"), update=True).updated == 1

    owner.revoke_actor("thief", reason="Leaked", compromised_since=since)

    assert owner.item("a").title == "Honest"
    assert [note.body for note in owner.notes("a")] == ["Safe"]
    assert verified(owner)


def test_edges_that_an_earlier_release_imported_are_no_touch(load, owner, bolt, workspace):
    load([issue("a"), issue("b", ("blocks", "a"))])
    unmark = """MATCH (e:Event {workspace: $name, item_id: 'b'})
        SET e.facts = replace(e.facts, ',"imported":true', '')"""
    bolt(unmark, name=workspace)

    assert load([issue("a"), issue("b")], "--update")["updated"] == 1
    assert edges(owner) == set()


def test_a_program_must_say_who_imports(workseal, tmp_path, graph_state, monkeypatch):
    (tmp_path / "file").write_text(jsonl(issue("a")))
    monkeypatch.delenv("WORKSEAL_ACTOR")
    before = graph_state()

    assert "--as" in workseal("import", tmp_path / "file", status=2).err
    assert graph_state() == before


def test_update_does_not_finish_an_item_over_a_child_that_was_added_here(load, owner):
    load([issue("a"), issue("b", ("blocks", "a"))])
    owner.create_item("Added here", id="kid", parent_id="a")

    report = load([issue("a", status="closed"), issue("b", ("blocks", "a"))], "--update")

    assert (report["updated"], report["outdated"]) == (0, 1)
    assert [item.id for item in owner.ready()] == ["kid"]


def test_a_file_does_not_complete_an_item_that_must_land(load, owner):
    owner.configure("code: {}\nwork_item_schemas: {default: {code: required}}")
    load([task(1, "Build the API"), task(2, "Ship it", 1)])

    report = load([task(1, "Build the API", status="done"), task(2, "Ship it", 1)], "--update")

    assert (report["updated"], report["outdated"], ready(owner)) == (0, 1, {"1"})
