"""Importing Beads JSONL with the command line, and reading the result through the API."""

import json
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest
from support.backlogs import CREATED, edges, issue, jsonl, places, ready

from workseal.client import Client


@pytest.fixture
def file(tmp_path):
    return tmp_path / "issues.jsonl"


@pytest.fixture
def load(workseal, file):
    def load(*lines, options=(), status=0):
        file.write_text(jsonl(*lines), encoding="utf-8")
        return workseal("import", file, "--json", *options, status=status).json

    return load


def test_fields_keep_their_values_and_those_with_no_home_become_metadata(load, owner):
    load(
        issue(
            "a",
            description="Why\u2028é漢🙂",
            status="closed",
            priority=3,
            issue_type="bug",
            labels=["api", "api", "db"],
            updated_at="2025-02-01T01:00:00.123456789+01:00",
            closed_at="2025-03-01T00:00:00Z",
            assignee="worker",
            estimated_minutes=0,
            metadata='{"team": "core"}',
            external_ref=None,
        )
    )

    item = owner.item("a")
    assert (item.description, item.priority, item.type) == ("Why\u2028é漢🙂", 3, "bug")
    assert (item.tags, item.outcome, item.origin) == (("api", "db"), "DONE", "beads:issues.jsonl")
    assert item.created_at == datetime.fromisoformat(CREATED)
    assert item.updated_at == datetime(2025, 2, 1, microsecond=123456, tzinfo=UTC)
    assert item.finished_at == datetime(2025, 3, 1, tzinfo=UTC)
    assert item.metadata == {
        "assignee": "worker",
        "estimated_minutes": 0,
        "metadata": {"team": "core"},
    }


def test_a_title_alone_is_enough_and_is_recognised_the_next_time(load, owner):
    load({"title": "Bare"})

    assert load({"title": "Bare"})["unchanged"] == 1
    assert [(item.priority, item.type, item.role) for item in owner.items()] == [
        (0, "task", "QUEUE")
    ]


def test_each_status_has_its_role(load, owner):
    roles = {
        "open": "QUEUE",
        "in_progress": "WORK",
        "hooked": "WORK",
        "blocked": "BLOCKED",
        "deferred": "BLOCKED",
        "custom": "BLOCKED",
        "closed": "TERMINAL",
        "pinned": "TERMINAL",
    }

    load(*(issue(status, status=status) for status in roles))

    assert {item.id: item.role for item in owner.items()} == roles
    assert ready(owner) == {"open", "in_progress", "hooked"}
    assert owner.item("custom").metadata == {"status": "custom"}


def test_a_dated_deferral_ends_by_the_clock(load, owner):
    load(
        issue("past", status="deferred", defer_until="2020-01-01T00:00:00Z"),
        issue("future", status="deferred", defer_until="2999-01-01T00:00:00Z"),
    )

    assert {item.role for item in owner.items()} == {"QUEUE"}
    assert ready(owner) == {"past"}


def test_what_is_not_work_is_paused_unless_it_is_finished(load, owner):
    flags = ["ephemeral", "wisp", "is_template", "pinned"]
    types = ["gate", "merge-request", "message", "agent", "role", "rig"]

    load(
        *(issue(flag, **{flag: True}) for flag in flags),
        *(issue(type, issue_type=type) for type in types),
        issue("sent", issue_type="message", status="closed"),
        issue("work", pinned=False, ephemeral=0),
    )

    assert {item.id for item in owner.items({"roles": ["BLOCKED"]})} == {*flags, *types}
    assert ready(owner) == {"work"}


def test_an_issues_own_text_is_verified_and_its_comments_are_not(workseal, file, owner):
    own = {"design": "How", "acceptance_criteria": "When", "notes": "Also", "close_reason": "Why"}
    comments = [
        {"id": 1, "author": "operator", "text": "Named"},
        {"text": "Nameless"},
        {"text": ""},
    ]
    file.write_text(jsonl(issue("a", comments=comments, **own)))

    printed = workseal("import", file).out

    notes = owner.notes("a", count_withheld=True)
    assert {note.key: note.body for note in notes} == own
    assert notes.withheld_count == 2
    assert {
        (note.body, note.attribution.claimed_name, note.attribution.verdict)
        for note in owner.notes("a", trust="ANY")
        if note.key is None
    } == {("Named", "operator", "UNCHECKED"), ("Nameless", "unknown", "UNCHECKED")}
    assert "Imported 1 item, 0 dependencies and 6 notes." in printed
    assert "--trust any" in printed
    assert "line 1: a comment with no text" in printed


def test_each_kind_of_edge_points_the_right_way(load, owner):
    types = [
        "blocks",
        "conditional-blocks",
        "discovered-from",
        "duplicates",
        "supersedes",
        "tracks",
    ]

    load(issue("target"), *(issue(type, (type, "target")) for type in types))

    assert edges(owner) == {
        ("target", "BLOCKS", "blocks"),
        ("target", "BLOCKS", "conditional-blocks"),
        ("discovered-from", "DISCOVERED_FROM", "target"),
        ("duplicates", "DUPLICATES", "target"),
        ("target", "SUPERSEDES", "supersedes"),
        ("tracks", "RELATES_TO", "target"),
    }


def test_waits_for_means_the_targets_children(load, owner):
    report = load(
        issue("waiter", ("waits-for", "epic")),
        issue("epic"),
        issue("one", ("parent-child", "epic")),
        issue("two", ("parent-child", "epic")),
        issue("free", ("waits-for", "one")),
    )

    assert edges(owner) == {("one", "BLOCKS", "waiter"), ("two", "BLOCKS", "waiter")}
    assert places(report) == ["line 5"]


def test_a_later_parent_is_related_and_its_blockers_still_hold(load, owner):
    parents = [("parent-child", parent) for parent in ("gone", "first", "second", "finished")]

    load(
        issue("child", *parents),
        issue("first"),
        issue("second", ("blocks", "blocker")),
        issue("finished", ("blocks", "moot"), status="closed"),
        issue("blocker"),
        issue("moot"),
    )

    assert owner.item("child").parent_id == "first"
    assert {edge for edge in edges(owner) if "child" in edge} == {
        ("child", "RELATES_TO", "second"),
        ("child", "RELATES_TO", "finished"),
        ("blocker", "BLOCKS", "child"),
    }


def test_history_may_hold_what_the_gates_would_refuse(load, owner):
    load(
        issue("blocker"),
        issue("parent", ("blocks", "blocker"), status="closed"),
        issue("child", ("parent-child", "parent")),
    )

    assert owner.item("parent").outcome == "DONE"
    assert ready(owner) == {"blocker", "child"}


def test_edges_that_dangle_or_close_a_cycle_are_reported_with_their_line(load, owner):
    report = load(
        issue("a", ("blocks", "b")),
        issue("b", ("blocks", "a")),
        issue("c", ("blocks", "gone"), ("blocks", "external:other project")),
        issue("parent", ("blocks", "child")),
        issue("child", ("parent-child", "parent")),
        issue("d", ("parent-child", "e")),
        issue("e", ("parent-child", "d")),
    )

    assert edges(owner) == {("b", "BLOCKS", "a")}
    assert [owner.item(id).parent_id for id in ("child", "d", "e")] == ["parent", "e", None]
    assert places(report) == ["line 2", "line 3", "line 3", "line 4", "line 7"]


def test_the_latest_version_of_an_id_wins_and_then_the_later_line(load, owner):
    report = load(
        issue("a", title="Latest", updated_at="2025-01-01T10:00:00-05:00"),
        issue("a", title="Only looks later", updated_at="2025-01-01T12:00:00Z"),
        issue("b", title="Earlier line"),
        issue("b", title="Later line"),
        issue("c", updated_at="2025-01-01T00:00:00Z"),
        issue("c", status="tombstone", updated_at="2025-01-02T00:00:00Z"),
        {"_type": "message", "key": "style", "value": "terse"},
    )

    assert {item.id: item.title for item in owner.items()} == {"a": "Latest", "b": "Later line"}
    assert places(report) == ["line 2", "line 3", "line 5", "line 6", "line 7"]


def memory(key, value):
    return {"_type": "memory", "key": key, "value": value}


def test_memories_come_in_once_and_a_change_is_taken_only_on_request(load, owner, worker):
    lines = [issue("a"), memory("style", "Be terse."), memory("old", "Use npm."), memory("x", " ")]
    report = load(*lines)
    assert (report["memories"], places(report)) == (2, ["line 4"])
    worker.forget(owner.memories(key="old").nodes[0].id, reason="Nobody stands behind it")

    assert load(*lines)["memories"] == 0
    changed = [issue("a"), memory("style", "Be plain."), memory("old", "Use npm.")]
    assert places(load(*changed)) == ["line 2"]
    assert [each.body for each in owner.memories()] == ["Be terse."]

    assert load(*changed, options=["--update"])["memories"] == 1
    assert [each.body for each in owner.memories()] == ["Be plain."]


def test_a_file_of_memories_alone_comes_in_and_replaces_none_that_was_written_here(load, owner):
    owner.remember("Ours.", key="style")

    report = load(memory("style", "Theirs."), {"_type": "Memory", "Key": 7, "Value": "Lucky."})

    assert places(report) == ["line 1"]
    assert [(each.key, each.body) for each in owner.memories()] == [
        ("7", "Lucky."),
        ("style", "Ours."),
    ]


BAD_LINES = {
    "key must be a text": memory("", "No key"),
    "merge conflict marker": "<<<<<<< HEAD",
    "not valid JSON": '{"id": "b", "title": "Cut sho',
    "not a JSON object": "[]",
    "nested too deeply": "[" * 100_000,
    "title must be text": issue("b", title=None),
    "title is over the limit": issue("b", title="x" * 501),
    "description holds a NUL": issue("b", description="\0"),
    "a comment holds a NUL or a lone surrogate": issue("b", comments=[{"text": "\ud800"}]),
    "design is over the limit": issue("b", design="x" * 2**19),
    "id must match": issue("not an id"),
    "priority must be from 0 to 4": issue("b", priority=7),
    "created_at must be a time": issue("b", created_at="01/02/2025"),
    "status must be text": issue("b", status=["open"]),
    "pinned must be true or false": issue("b", pinned="perhaps"),
    "labels must be a list": issue("b", labels="api, db"),
    "dependencies.depends_on_id must be an id": issue("b", dependencies=[{"type": "blocks"}]),
    "metadata.size is a number out of range": issue("b", size=float("inf")),
}


def test_one_bad_line_refuses_the_file_and_is_named(load, graph_state):
    before = graph_state()

    for cause, line in BAD_LINES.items():
        message = load(issue("a"), line, issue("c"), status=1)["error"]["message"]
        assert "line 2: " in message
        assert cause in message

    assert graph_state() == before


def test_bad_lines_can_be_skipped_and_are_then_reported(load, owner):
    for_each = [
        {**line, "id": f"{line.get('id')}{n}"} if isinstance(line, dict) else line
        for n, line in enumerate(BAD_LINES.values())
    ]

    report = load(issue("a"), *for_each, options=["--skip-bad-lines"])

    assert ready(owner) == {"a"}
    assert places(report) == sorted(f"line {n + 2}" for n in range(len(BAD_LINES)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"\n", "is empty"),
        (b"id,title\n1,A spreadsheet\n", "none of the formats"),
        (b"\x89PNG\r\n\x1a\n\xff", "none of the formats"),
        (b'{"id": "a", "title": "Caf\xe9"}', "line 1: not valid UTF-8"),
        ('{"id": "a"}'.encode("utf-16")[:-1], "not valid UTF-16"),
    ],
)
def test_an_unreadable_file_is_never_an_empty_success(workseal, file, content, cause):
    if content is not None:
        file.write_bytes(content)

    assert cause in workseal("import", file, status=1).err


def test_however_a_file_was_saved_it_reads_the_same(workseal, file, owner):
    fields = {"title": "é漢🙂", "status": "in_progress", "created_at": CREATED}
    clean = json.dumps({"id": "a", **fields}, ensure_ascii=False) + "\n"
    forms = [
        clean.encode(),
        clean.encode("utf-8-sig"),
        clean.encode("utf-16"),
        clean.encode("utf-16-be"),
        f"\n \n{clean}\n".replace("\n", "\r\n").encode(),
        clean.replace("in_progress", "In_Progress").encode(),
        clean.replace("}", ', "labels": null, "comments": null, "owner": null}').encode(),
        clean.replace("T03:04:05Z", "t08:34:05.000000000+05:30").encode(),
    ]

    for number, form in enumerate(forms):
        file.write_bytes(form)
        workseal("import", file, "--prefix", number)

    read = [(item.title, item.role, item.created_at, item.metadata) for item in owner.items()]
    assert read == [("é漢🙂", "WORK", datetime.fromisoformat(CREATED), None)] * len(forms)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_issues_that_jq_has_indented_are_read(workseal, file, owner, newline):
    issues = [issue("a", description="}\n{"), issue("b", ("blocks", "a"))]
    text = "".join(f"{json.dumps(each, indent=2)}\n" for each in issues)
    file.write_text(text, "utf-8-sig", newline=newline)

    workseal("import", file)

    assert (ready(owner), owner.item("a").description) == ({"a"}, "}\n{")
    assert owner.item("b").role == "QUEUE"


def test_an_interrupted_import_says_that_it_may_go_on(workseal, file, monkeypatch):
    file.write_text(jsonl(issue("a")))
    monkeypatch.setattr(Client, "import_items", Mock(side_effect=KeyboardInterrupt))

    assert "finishes it all the same" in workseal("import", file, status=1).err


def test_an_unknown_status_gets_a_warning(workseal, file):
    file.write_text(jsonl(issue("a"), issue("b", status="clsoed")))

    assert (
        "unknown status 'clsoed' come in paused (first at line 2)" in workseal("import", file).err
    )


def test_importing_again_adds_what_is_new_and_undoes_nothing(load, owner):
    first = issue("a", design="How", comments=[{"author": "worker", "text": "Seen"}])
    second = issue("b", ("blocks", "a"))
    load(first, second)
    owner.advance("a", "COMPLETE")

    report = load(first, second, issue("c", ("blocks", "b")))

    assert [report[count] for count in ("items", "dependencies", "notes", "unchanged")] == [
        1,
        1,
        0,
        2,
    ]
    assert owner.item("a").outcome == "DONE"
    assert len(owner.notes("a", trust="ANY").nodes) == 2
    assert ready(owner) == {"b"}


def test_another_projects_ids_clash_until_they_get_a_prefix(load, owner, graph_state):
    load(issue("a"))
    home = owner.create_item("The other project")
    other = [
        issue("a", created_at="2024-01-01T00:00:00Z"),
        issue("b", ("parent-child", "a")),
        issue("c", ("blocks", "b")),
    ]
    before = graph_state()

    assert "too long" in load(*other, options=["--prefix", "x" * 128], status=1)["error"]["message"]
    assert "--prefix" in json.dumps(load(*other, status=1)["error"])
    assert graph_state() == before

    load(*other, options=["--prefix", "x-", "--under", home.id])
    parents = {item.id: item.parent_id for item in owner.items({"under": home.id})}
    assert parents == {"x-a": home.id, "x-b": "x-a", "x-c": home.id}
    assert edges(owner) == {("x-b", "BLOCKS", "x-c")}


def test_a_dry_run_reports_the_same_and_writes_nothing(load, graph_state):
    lines = [issue("a", notes="Also"), issue("b", ("blocks", "a"), ("blocks", "gone"))]
    before = graph_state()

    rehearsal = load(*lines, options=["--dry-run"])

    assert graph_state() == before
    assert rehearsal == load(*lines)


def test_a_new_workspace_is_created_but_not_by_a_dry_run(load, workseal, owner):
    there = ["--workspace", owner.address.workspace + "-new"]

    assert load(issue("a"), options=[*there, "--dry-run"])["items"] == 1
    load(issue("a"), options=[*there, "--under", "nothing"], status=1)
    assert "NOT_FOUND" in workseal("ready", *there, status=1).err

    load(issue("a"), options=there)
    assert "Title of a" in workseal("ready", *there).out


def test_importing_needs_an_owner(load, workseal, graph_state):
    workseal("actor", "add", "lead", "--access", "maintain")
    before = graph_state()

    assert load(issue("a"), options=["--as", "lead"], status=1)["error"]["code"] == "FORBIDDEN"
    assert graph_state() == before


def test_what_an_edge_or_a_comment_loses_is_said_once(load):
    edge = {"depends_on_id": "a", "type": "blocks", "created_by": "worker"}
    lossy = {"dependencies": [edge], "comments": [{"id": 1, "text": "Seen"}]}

    assert load(issue("a"))["warnings"] == []
    assert load(issue("a"), issue("b", **lossy), issue("c", **lossy))["warnings"] == [
        "an edge's own author, time and metadata are not kept (first at line 2)",
        "a comment's id is not kept (first at line 2)",
    ]
