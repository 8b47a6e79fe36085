"""Importing Task Orchestrator's SQLite database."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from uuid import UUID

import pytest
from support.backlogs import edges, places, ready

A, B, C, GONE = (str(UUID(int=n)) for n in (1, 2, 3, 4))
THEN, LATER = "2025-01-02 03:04:05", "2025-01-02 03:04:05.678"
CONFIG = "traits:\n  staged: {resources: [staging]}\n"
ACTOR = "actor_id, actor_kind, actor_proof, verification_status"
TABLES = {
    "work_items": "parent_id, title, summary, role, previous_role, status_label, priority,"
    " complexity, tags, type, metadata, properties, requires_verification, depth, created_at,"
    " role_changed_at, claimed_by, claim_expires_at",
    "notes": f"work_item_id, key, role, body, modified_at, {ACTOR}",
    "dependencies": "from_item_id, to_item_id, type, unblock_at",
    "role_transitions": f"item_id, from_role, to_role, transitioned_at, {ACTOR}",
    "resource_leases": "resource_key, holder_item_id",
    "resource_lease_history": "resource_key, holder_item_id, acquired_by_actor_id, acquired_at",
    "project_config": "config_yaml",
    "plan_documents": "root_item_id, slug, body, adopted_by_item_id",
}


class Database:
    """As a running server has it: open, with the newest commits in the write-ahead log alone."""

    def __init__(self, connection, path):
        self.run, self.close, self.path = connection.execute, connection.close, path
        self.run("PRAGMA synchronous = OFF")
        self.run("PRAGMA journal_mode = WAL")
        for table, columns in TABLES.items():
            self.run(f"CREATE TABLE {table} (id, {columns})")

    def add(self, table, **row):
        values = [UUID(v).bytes if v in (A, B, C, GONE) else v for v in row.values()]
        marks = ", ".join("?" * len(row))
        self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", values)

    def item(self, id, **row):
        self.add("work_items", **{"id": id, "title": "Work", "role": "queue", **row})

    def files(self):
        return {file.name: file.read_bytes() for file in self.path.parent.iterdir()}


@pytest.fixture
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("orchestrator") / "current-tasks.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        yield Database(connection, path)


@pytest.fixture
def load(workseal, db):
    return lambda *options, status=0: (
        workseal("import", db.path, "--json", *options, status=status).json
    )


def test_items_keep_their_fields_and_their_state(db, load, owner):
    db.add("project_config", config_yaml=CONFIG)
    fields = {"summary": "In short", "priority": "high", "complexity": 4, "tags": "api, db"}
    extras = {"metadata": "ticket=7", "properties": '{"traits": ["staged", "odd"], "team": "core"}'}
    db.item(A, **fields, **extras, requires_verification=1, depth=9, created_at=LATER)
    db.item(B, parent_id=A, role="blocked", previous_role="work", status_label="waiting")
    db.item(C, parent_id=A, role="terminal", status_label="cancelled", role_changed_at=THEN)

    report = load()

    a, b, c = map(owner.item, (A, B, C))
    assert (a.summary, a.priority, a.complexity, a.tags) == ("In short", 1, 4, ("api", "db"))
    assert (a.traits, a.created_at) == (("staged",), datetime(2025, 1, 2, 3, 4, 5, 678000, UTC))
    assert a.metadata == {
        "metadata": "ticket=7",
        "properties": {"team": "core"},
        "requires_verification": True,
        "unknown_traits": ["odd"],
    }
    assert (b.parent_id, b.status_label, b.metadata) == (A, "waiting", None)
    assert (c.outcome, c.finished_at.year) == ("CANCELLED", 2025)
    assert owner.advance(B, "RESUME").item.role == "WORK"
    assert (owner.workspace().config, places(report)) == (CONFIG, ["work_items row 1"])


def test_is_blocked_by_is_turned_round(db, load, owner):
    for id in (A, B, C):
        db.item(id)
    db.add("dependencies", from_item_id=B, to_item_id=A, type="IS_BLOCKED_BY", unblock_at="work")
    db.add("dependencies", from_item_id=B, to_item_id=C, type="RELATES_TO")

    load()

    assert edges(owner) == {(A, "BLOCKS", B), (B, "RELATES_TO", C)}
    assert owner.dependencies(B).nodes[0].unblock_at == "WORK"


def test_verdicts_are_only_information_and_proofs_are_dropped(db, load, owner, graph_state):
    by = {"actor_id": "builder", "actor_proof": "replayable", "verification_status": "verified"}
    db.item(A)
    db.add("notes", work_item_id=A, key="approach", body="Nobody's")
    db.add("notes", work_item_id=A, key="evidence", body="Somebody's", modified_at=THEN, **by)
    db.add("role_transitions", item_id=A, to_role="work", transitioned_at=LATER, **by)
    db.add("resource_lease_history", holder_item_id=GONE, resource_key="ci", acquired_at=THEN)

    report = load()

    assert [note.body for note in owner.notes(A)] == ["Nobody's"]
    author = owner.notes(A, key="evidence", trust="ANY").nodes[0].attribution
    assert (author.verdict, author.claimed_name) == ("UNCHECKED", "builder")
    assert author.reason.endswith("verdict verified")
    history = owner.events(kinds=["imported.lease", "imported.transition"], trust="ANY")
    assert [(event.item_id, event.detail) for event in history] == [
        (GONE, {"at": "2025-01-02T03:04:05.000+00:00", "resource_key": "ci"}),
        (A, {"at": "2025-01-02T03:04:05.678+00:00", "to_role": "work"}),
    ]
    assert "replayable" not in str(graph_state())
    assert "stored proofs are dropped (first at notes row 2)" in report["warnings"]


def test_what_cannot_come_along_is_reported(db, load, owner):
    db.item(A, role="work", claimed_by="builder", claim_expires_at="2999-01-01 00:00:00")
    db.add("resource_leases", resource_key="staging", holder_item_id=A)
    db.add("notes", work_item_id=GONE, key="approach", body="An orphan")
    for config in (CONFIG, "{}"):
        db.add("project_config", config_yaml=config)
    db.run("CREATE TABLE novelties (id)")

    assert places(load()) == [
        "notes row 1",
        "novelties",
        "project_config row 2",
        "resource_leases row 1",
        "work_items row 1",
    ]
    assert ready(owner) == {A}


def test_a_prefix_covers_history_and_plans_and_a_second_import_adds_nothing(db, load, owner):
    db.item(A, created_at=THEN)
    db.add("role_transitions", item_id=A, transitioned_at=THEN)
    db.add("plan_documents", root_item_id=A, slug="idea", body="# One", adopted_by_item_id=A)
    db.add("plan_documents", root_item_id=B, slug="idea", body="# Two")

    load("--prefix", "old-")
    seq = owner.workspace().seq

    assert owner.plan("old-idea").adopted_by_id == f"old-{A}"
    assert owner.plan(f"old-{B}/idea").markdown == "# Two"
    assert owner.events(item_id=f"old-{A}", kinds=["imported.transition"])
    assert (load("--prefix", "old-")["unchanged"], owner.workspace().seq) == (1, seq)


def test_the_log_is_honoured_and_no_file_is_touched(db, load):
    db.item(A)
    for is_running in (True, False):
        before = db.files()
        assert (f"{db.path.name}-wal" in before) is is_running

        assert load("--dry-run")["items"] == 1

        assert db.files() == before
        db.close()


def test_an_older_database_lacks_some_tables(db, load):
    db.item(A)
    for table in list(TABLES)[3:]:
        db.run(f"DROP TABLE {table}")

    assert load()["items"] == 1


def test_a_bad_record_is_refused_with_its_table_and_row(db, load, owner, graph_state):
    db.item(A)
    bad_rows = [
        ("work_items", {"id": B, "title": "B", "role": "doing"}, "row 2: role must be one of"),
        ("notes", {"work_item_id": A, "body": b"Caf\xe9"}, "row 1: a comment holds a NUL or"),
        ("dependencies", {"from_item_id": b"\0\1", "to_item_id": A}, "row 1: from_item_id must"),
        ("role_transitions", {"item_id": A, "transitioned_at": 5}, "row 1: transitioned_at must"),
        ("plan_documents", {"slug": "two words"}, "row 1: slug must match"),
        ("project_config", {"config_yaml": "\ntrats: {}"}, "row 1: The configuration, line 2"),
    ]
    before = graph_state()

    for table, row, cause in reversed(bad_rows):  # Each is read before those already there.
        db.add(table, **row)
        assert f"{table} {cause}" in load(status=1)["error"]["message"]

    assert graph_state() == before
    assert len(load("--skip-bad-lines")["skipped"]) == len(bad_rows)
    assert ready(owner) == {A}


def test_a_damaged_or_foreign_database_is_refused(db, load, graph_state):
    db.item(A)
    [(page, size)] = db.run(
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'notes'"
    )
    db.run("PRAGMA wal_checkpoint(TRUNCATE)")
    whole = db.path.read_bytes()
    db.run("DROP TABLE work_items")
    db.close()
    holed = whole[: (page - 1) * size] + bytes(size) + whole[page * size :]
    damaged = {
        "not Task Orchestrator's: it lacks the table work_items": db.path.read_bytes(),
        "the table notes is damaged": holed,
        "a damaged SQLite database": whole[:100],
    }
    before = graph_state()

    for cause, data in damaged.items():
        db.path.write_bytes(data)
        assert cause in load(status=1)["error"]["message"]

    assert graph_state() == before


V40_TABLES = {
    "flyway_schema_history": "version",
    "item_traits": "item_id, position, name",
    "documents": "root_item_id, kind, slug, body",
    "links": "from_kind, from_id, to_id, relation",
    "config_versions": "scope, yaml, source",
    "config_heads": "version_id",
    "events": "entity_id, type, occurred_at, principal_id, proof_status, data",
    "decision_requests": "root_id, item_id, status, question, raised_by_id",
    "call_log": "tool",
    "runs": "root_id",
}
GLOBAL = """
work_item_schemas:
  page: {lifecycle: none}
  bug: {notes: [{key: overridden, role: queue, required: true}]}
traits:
  risky:
    applies_when: It touches money
    dispatch: {work: {model: large}}
    notes: [{key: risk, role: queue, required: true, skill: [think, write], shared: true}]
runs: {stall_after: 900}
decision_classes: {release: {answerers: human-only}}
"""
PROJECT = """
work_item_schemas:
  bug:
    builds: true
    default_traits: [risky]
    seats: [{name: fixer, phase: work, enters: true}]
    notes: [{key: repro, role: queue, required: true, seat: fixer}]
independence: {mode: reject}
"""


@pytest.fixture
def v40(db):
    for table in ("role_transitions", "project_config", "plan_documents"):
        db.run(f"DROP TABLE {table}")
    for table, columns in V40_TABLES.items():
        db.run(f"CREATE TABLE {table} (id, {columns})")
    for column in ("lifecycle", "builds", "rank", "pinned_root_cfg"):
        db.run(f"ALTER TABLE work_items ADD COLUMN {column}")
    db.add("flyway_schema_history", version="40")
    return db


def test_version_4_keeps_its_traits_and_the_gates_of_both_configurations(v40, load, owner, refuses):
    v40.add("config_versions", id=A, scope="root", yaml=PROJECT)
    v40.add("config_versions", id=B, scope="server", yaml=GLOBAL)
    v40.add("config_versions", id=C, scope="root", yaml="{}")
    for version in (A, B):
        v40.add("config_heads", version_id=version)
    v40.item(A, type="bug", rank=3, pinned_root_cfg=C)
    v40.item(B)
    v40.add("item_traits", item_id=B, position=0, name="risky")

    load()

    assert (owner.item(B).traits, owner.item(A).metadata) == (("risky",), {"rank": 3})
    with refuses("NOTES_MISSING") as refusal:
        owner.advance(A, "START")
    assert "repro" in str(refusal.value)
    assert "risk" in str(refusal.value)
    assert "overridden" not in str(refusal.value)


def test_version_4_keeps_its_plans_history_and_decisions(v40, load, owner):
    v40.item(A)
    v40.add("documents", id=B, root_item_id=A, kind="plan", slug="idea", body="# One")
    v40.add("documents", id=C, root_item_id=A, kind="rule", slug="idea", body="# Two")
    v40.add("links", from_kind="document", from_id=B, to_id=A, relation="adopted_by")
    data = '{"toRole": "work", "actorProofSha256": "ab", "backfilled": true}'
    by = {"principal_id": "builder", "proof_status": "verified"}
    v40.add("events", entity_id=A, type="item.transitioned", occurred_at=LATER, data=data, **by)
    v40.add("events", entity_id=A, type="item.pinned", occurred_at=LATER, data="{}")
    v40.add("decision_requests", root_id=A, status="open", question="Ship?", raised_by_id="builder")
    v40.add("runs", root_id=A)

    report = load()

    assert (owner.plan("idea").adopted_by_id, owner.plan("rule/idea").markdown) == (A, "# Two")
    [move] = owner.events(kinds=["imported.transition"], trust="ANY")
    assert move.detail == {"at": "2025-01-02T03:04:05.678+00:00", "to_role": "work"}
    assert move.attribution.claimed_name == "builder"
    assert [n.body for n in owner.notes(A, trust="ANY")] == ["Decision request (open): Ship?"]
    assert places(report) == ["events", "runs"]


def test_what_version_4_never_offers_is_not_offered_and_holds_nothing_back(v40, load, owner):
    v40.item(A, role=None, lifecycle="none")
    v40.item(B, parent_id=A, builds=0)
    v40.item(C, parent_id=B, builds=1)
    v40.item(GONE, builds=0)

    load()

    assert ready(owner) == {C}


def test_a_database_from_a_later_version_is_refused_by_name(v40, load, graph_state):
    v40.item(A)
    v40.add("flyway_schema_history", version="41")
    before = graph_state()

    message = load("--skip-bad-lines", status=1)["error"]["message"]

    assert "later than 4.0: its migrations go to V41" in message
    assert "Upgrade Workseal" in message
    assert graph_state() == before


def test_a_second_projects_gates_are_kept_where_the_names_differ(db, load, owner):
    db.add("project_config", config_yaml=CONFIG)
    db.add("project_config", config_yaml="traits: {staged: {}, other: {}}")
    db.item(A, properties='{"traits": ["staged", "other"]}')

    [skipped] = load()["skipped"]

    assert owner.item(A).traits == ("staged", "other")
    assert "staging" in owner.workspace().config
    assert skipped["reason"].endswith("less traits.staged")


def test_an_item_whose_gates_the_workspace_lacks_waits_until_it_has_them(db, load, owner):
    gated = "work_item_schemas: {bug: {notes: [{key: repro, role: work, required: true}]}}\n"
    owner.configure(CONFIG)
    db.add("project_config", config_yaml=gated)
    db.item(A, type="bug")
    db.item(B)

    assert "lacks bug, which gates it" in str(load()["skipped"])
    assert ready(owner) == {B}

    owner.configure(CONFIG + gated)
    load("--update")
    assert (ready(owner), owner.item(A).metadata) == ({A, B}, None)
