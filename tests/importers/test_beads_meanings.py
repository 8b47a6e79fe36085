"""What a Beads file means beyond its usual fields: nothing is lost or wrongly handed out."""

import json

import pytest
from support.backlogs import edges, issue, jsonl, ready


@pytest.fixture
def load(workseal, tmp_path):
    def load(*lines, text=None, status=0):
        (tmp_path / "issues.jsonl").write_text(text or jsonl(*lines))
        return workseal("import", tmp_path / "issues.jsonl", "--json", status=status).json

    return load


def test_fields_whose_meaning_is_plain_are_used_and_the_rest_are_counted(load, owner):
    report = load(
        {"id": "a", "title": "A", "body": "Why", "type": "bug", "tags": ["ui"], "blocks": ["d"]},
        {"id": "b", "title": "B", "blockedBy": ["a"], "priority": "high", "owner": "Ann"},
        {"id": "c", "title": "C", "dependencies": ["a"], "depends_on": "b", "owner": "Bob"},
        {"id": "d", "title": "D", "parentId": "e", "acceptanceCriteria": ["Fast"]},
        {"id": "e", "title": "E", "description": "Own", "body": "Other"},
        issue("f", ("blocked-by", "a")),
    )

    a = owner.item("a")
    assert (a.description, a.type, a.tags, a.metadata) == ("Why", "bug", ("ui",), None)
    assert ready(owner) == {"a"}
    assert ("b", "BLOCKS", "c") in edges(owner)
    assert (owner.item("b").priority, owner.item("d").parent_id) == (1, "e")
    assert [(note.key, note.body) for note in owner.notes("d")] == [
        ("acceptance_criteria", "- Fast")
    ]
    assert report["metadataFields"] == {"owner": 2, "body": 1}


def test_a_bad_field_is_named_as_the_file_spells_it(load, graph_state):
    before = graph_state()
    repeated = '{"id": "a", "title": "A", "status": "closed", "status": "open"}'

    assert "blockedBy must be" in load(issue("a", blockedBy=[{}]), status=1)["error"]["message"]
    assert "'status' twice" in load(repeated, status=1)["error"]["message"]
    assert graph_state() == before


def test_different_issues_that_share_an_id_are_both_kept(load, owner):
    other = issue("a", title="Other work", created_at="2025-06-01T00:00:00Z")

    report = load(issue("a"), other, issue("b", ("blocks", "a")))

    assert [entry["newId"] for entry in report["renamed"]] == ["a-2"]
    assert owner.item("a-2").title == "Other work"
    assert edges(owner) == {("a", "BLOCKS", "b"), ("a-2", "BLOCKS", "b")}


def test_a_dotted_id_is_a_child_unless_an_edge_says_otherwise(load, owner):
    load(
        issue("e-1"),
        issue("e-1.1"),
        issue("e-1.2.1"),
        issue("e-1.3", ("parent-child", "other")),
        issue("e-1.x"),
        issue("other"),
        issue("f-1", ("blocks", "f-1.1")),
        issue("f-1.1"),
        issue("f-1.2", ("blocks", "f-1")),
    )

    parents = {item.id: item.parent_id for item in owner.items() if item.parent_id}
    assert parents == {"e-1.1": "e-1", "e-1.2.1": "e-1", "e-1.3": "other"}
    assert edges(owner) == {("f-1.1", "BLOCKS", "f-1"), ("f-1", "BLOCKS", "f-1.2")}


def test_a_condition_that_no_dependency_can_stand_for_pauses_with_its_reason(load, owner):
    report = load(
        issue("deploy"),
        issue("rollback", ("conditional-blocks", "deploy")),
        issue("port", ("blocks", "external:api:login"), status="in_progress"),
        issue("counted", dependency_count=2),
        issue("done", ("blocks", "external:api:login"), status="closed"),
        issue("watcher", ("tracks", "external:api:login")),
    )
    owner.advance("deploy", "COMPLETE")

    assert ready(owner) == {"watcher"}
    assert owner.item("rollback").status_label == "it should run only if deploy fails"
    assert owner.item("port").metadata == {"paused_because": "it waits for external:api:login"}
    assert "port comes in paused: it waits for external:api:login" in str(report["skipped"])
    assert owner.advance("port", "RESUME").item.role == "WORK"


def test_waits_for_keeps_to_its_gate(load, owner):
    def waiter(id, **options):
        edge = {"depends_on_id": "epic", "type": "waits-for", "metadata": json.dumps(options)}
        return issue(id, dependencies=[edge])

    load(
        issue("epic"),
        issue("epic.1", status="closed"),
        issue("epic.2"),
        waiter("any", gate="any-children"),
        waiter("also", gate="any-children", also_blocks=True),
        waiter("all"),
    )

    assert ready(owner) == {"epic.2", "any"}


def test_a_record_on_the_wisp_plane_is_not_work(load, owner):
    load(issue("wisp", wisp_plane=True), issue("work", wisp_plane=False, no_history=True))

    assert ready(owner) == {"work"}


def test_an_issue_that_was_dropped_is_cancelled(load, owner):
    reasons = {
        "Duplicate": "CANCELLED",
        "Duplicate of GH#9": "CANCELLED",
        "Closed as dupe - see the other": "CANCELLED",
        "Won't fix: by design": "CANCELLED",
        "superseded by the rewrite": "CANCELLED",
        "Duplicate rows no longer appear": "DONE",
        "Removed duplicate code": "DONE",
        "Cancelled orders are refunded": "DONE",
    }

    load(*(issue(f"i-{n}", status="closed", close_reason=why) for n, why in enumerate(reasons)))

    assert [item.outcome for item in owner.items()] == list(reasons.values())


def test_what_a_cancelled_duplicate_blocks_waits_for_the_unfinished_original(load, owner):
    report = load(
        issue("w-real", ("blocks", "before")),
        issue("dup", status="closed", close_reason="Duplicate of w-real."),
        issue("dup-of-dup", ("duplicates", "dup"), status="closed"),
        issue("after", ("blocks", "dup-of-dup")),
        issue("before", ("blocks", "dup")),
        issue("finished", status="closed"),
        issue("copy", ("duplicates", "finished"), status="closed"),
        issue("free", ("blocks", "copy")),
    )

    assert {owner.item(id).outcome for id in ("dup", "dup-of-dup", "copy")} == {"CANCELLED"}
    assert ready(owner) == {"before", "free"}
    assert ("w-real", "BLOCKS", "after") in edges(owner)
    assert "w-real BLOCKS before would close a cycle" in report["skipped"][0]["reason"]


LISTED = [issue("a", estimate=1.5), issue("b", ("blocks", "a"))]
SHOWN = [issue("a"), issue("b", dependencies=[{"id": "a", "dependency_type": "blocks"}])]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(LISTED),
        json.dumps(SHOWN, indent=2),
        json.dumps({"schema_version": 1, "data": LISTED}, indent=2),
        json.dumps({"issues": LISTED}),
        json.dumps(issue("a"), indent=2),
        jsonl({"_schema": "beads-jsonl/1"}, *LISTED),
    ],
    ids=["list", "show", "envelope", "issues", "one", "header"],
)
def test_what_bd_prints_is_read(load, owner, text):
    load(text=text)

    assert (ready(owner), owner.item("a").origin) == ({"a"}, "beads:issues.jsonl")


def test_a_damaged_list_is_refused_with_its_place(load, graph_state):
    before = graph_state()
    cut_short = json.dumps(LISTED, indent=2)[:40]

    assert "line 4 is not valid JSON" in load(text=cut_short, status=1)["error"]["message"]
    assert (
        "issue 2: title must"
        in load(text=json.dumps([LISTED[0], {}]), status=1)["error"]["message"]
    )
    assert graph_state() == before
