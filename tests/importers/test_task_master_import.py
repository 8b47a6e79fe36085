"""Importing Task Master's tasks.json."""

import json

import pytest
from support.backlogs import edges, places, ready


def task(id, *dependencies, **fields):
    return {"id": id, "title": f"Task {id}", "dependencies": dependencies, **fields}


def tagged(*tasks, **others):
    return {name: {"tasks": listed} for name, listed in {"master": tasks, **others}.items()}


@pytest.fixture
def load(workseal, tmp_path):
    def load(content, *options, status=0):
        data = content if isinstance(content, bytes) else json.dumps(content, indent=2).encode()
        (tmp_path / "tasks.json").write_bytes(data)
        return workseal("import", tmp_path / "tasks.json", "--json", *options, status=status).json

    return load


def test_fields_become_fields_notes_and_metadata(load, owner):
    fields = {"details": "How", "testStrategy": "Try it", "priority": "Critical", "complexity": 7}
    subtasks = [task(1, parentId="undefined"), task(2, priority="low", complexity="large")]
    more = {"tags": ["api"], "effort": 1.5, "createdAt": "2025-01-02T03:04:05.678Z"}

    load({"tasks": [task(7, **fields, **more, subtasks=subtasks)]})

    top, first, second = map(owner.item, ("7", "7.1", "7.2"))
    assert (top.priority, top.complexity, top.tags) == (0, 7, ("api",))
    assert (top.metadata, top.created_at.year) == ({"effort": 1.5}, 2025)
    assert top.origin == "task-master:tasks.json"
    assert {n.key: n.body for n in owner.notes("7")} == {"details": "How", "testStrategy": "Try it"}
    assert (first.parent_id, first.priority, first.metadata) == ("7", 0, None)
    assert (second.priority, second.metadata) == (3, {"complexity": "large"})


def test_each_status_has_its_role(load, owner):
    expected = {
        "pending": "QUEUE",
        "In Progress": "WORK",
        "review": "REVIEW",
        "done": "DONE",
        "COMPLETED": "DONE",
        "cancelled": "CANCELLED",
        "blocked": "BLOCKED",
        "deferred": "BLOCKED",
        "someday": "BLOCKED",
    }

    report = load(tagged(*(task(n, status=status) for n, status in enumerate(expected))))

    assert [item.outcome or item.role for item in owner.items()] == list(expected.values())
    assert "unknown status 'someday'" in report["warnings"][0]


def test_a_bare_dependency_of_a_subtask_names_its_sibling_and_tags_keep_apart(load, owner):
    tasks = [task(1), task("2", 1, 9, subtasks=[task(1), task(2, 1), task("2.3", "2.2")])]

    report = load(tagged(task(1), next=tasks))

    assert edges(owner) == {
        ("next:1", "BLOCKS", "next:2"),
        ("next:2.1", "BLOCKS", "next:2.2"),
        ("next:2.2", "BLOCKS", "next:2.3"),
    }
    assert (owner.item("1").tags, owner.item("next:2.1").tags) == ((), ("next",))
    assert places(report) == ["task next:2"]


def test_ids_that_are_json_numbers_keep_their_digits(load, owner):
    load(
        b'{"tasks": [{"id": 1, "title": "Top", "subtasks": [{"id": 1.1, "title": "First"},'
        b' {"id": 1.10, "title": "Tenth"}]}, {"id": 2, "title": "B", "dependencies": [1.10]}]}'
    )

    assert ready(owner) == {"1.1", "1.10"}
    assert edges(owner) == {("1.10", "BLOCKS", "2")}


def test_an_unfinished_subtask_of_a_finished_task_is_paused_and_reported(load, owner):
    report = load(tagged(task(1, status="done", subtasks=[task(1), task(2, status="done")])))

    assert [item.role for item in owner.children("1")] == ["BLOCKED", "TERMINAL"]
    assert places(report) == ["task 1.1"]
    assert ready(owner) == set()


def test_of_two_versions_of_a_task_the_latest_wins(load, owner):
    newer = task(1, description="Newer", updatedAt="2025-02-01T00:00:00Z")

    report = load(tagged(newer, task(1, updatedAt="2025-01-01T00:00:00Z")))

    assert (owner.item("1").description, places(report)) == ("Newer", ["task 1"])


def test_however_the_file_was_saved_it_reads_the_same(load, owner):
    text = json.dumps(tagged(task(1, title="é漢🙂")), indent=2, ensure_ascii=False)
    forms = [text.encode("utf-8-sig"), text.encode("utf-16"), text.replace("\n", "\r\n").encode()]

    for n, data in enumerate(forms):
        load(data, "--prefix", f"{n}-")

    assert [item.title for item in owner.items()] == ["é漢🙂"] * len(forms)


def test_a_bad_file_is_refused_with_its_place(load, owner, graph_state):
    bad_tasks = {
        "master.tasks[1]: id must be": {"title": "No id"},
        "master.tasks[2]: not a JSON object": "text",
        "task 2: title must be": task(2, title=None),
        "task 3: dependencies must be": task(3, {"id": 1}),
        "task 4.1: updatedAt must be": task(4, subtasks=[task(1, updatedAt="soon")]),
    }
    bad_files = {
        "line 3 is not valid JSON": b'{"master": {\n"tasks": [\n<<<<<<< HEAD\n',
        "line 2 is not valid UTF-8": b'{"tasks": [\n{"id": 1, "title": "Caf\xe9"}]}',
        "has the key 'status' twice": b'{"tasks": [{"id": 1, "status": "done", "status": ""}]}',
        "tasks must be a list": b'{"master": {"tasks": "none"}}',
    }
    for n, (cause, bad) in enumerate(bad_tasks.items()):
        bad_files[cause] = tagged(*map(task, range(10, 11 + n)), bad)
    before = graph_state()

    for cause, content in bad_files.items():
        assert cause in load(content, status=1)["error"]["message"]

    assert graph_state() == before
    report = load(tagged(task(1), *bad_tasks.values()), "--skip-bad-lines")
    assert (ready(owner), len(report["skipped"])) == ({"1", "4"}, len(bad_tasks))


def test_a_beads_issue_that_mentions_tasks_is_still_beads(load, owner):
    load(b'{"id": "a", "title": "One line", "metadata": {"tasks": [1]}}')

    assert owner.item("a").origin == "beads:tasks.json"


def test_tasks_that_share_an_id_are_all_kept_and_the_new_ids_reported(load, owner):
    subtasks = [task(1, title="Parser"), task(1, title="Docs"), task(2, 1), task("1-2")]
    twin = task(4, title="Twin", subtasks=[task(1)])

    report = load({"tasks": [task(4, title="P", subtasks=subtasks), twin]}, "--prefix", "x")

    assert {item.id: (item.title, item.parent_id) for item in owner.items()} == {
        "x4": ("P", None),
        "x4.1": ("Parser", "x4"),
        "x4.1-3": ("Docs", "x4"),
        "x4.2": ("Task 2", "x4"),
        "x4.1-2": ("Task 1-2", "x4"),
        "x4-2": ("Twin", None),
        "x4-2.1": ("Task 1", "x4-2"),
    }
    assert [(r["id"], r["newId"]) for r in report["renamed"]] == [
        ("x4.1", "x4.1-3"),
        ("x4", "x4-2"),
    ]
    assert edges(owner) == {("x4.1", "BLOCKS", "x4.2"), ("x4.1-3", "BLOCKS", "x4.2")}


def test_the_new_id_is_printed_and_is_the_same_the_next_time(workseal, tmp_path, load):
    content = {"tasks": [task(1, details="Unit"), task(1, details="End to end"), task("1.1")]}
    content["tasks"][0]["subtasks"] = [task(1, title="Below")]
    load(content)

    printed = workseal("import", tmp_path / "tasks.json").out

    assert "left unchanged: 4 items" in printed
    assert "'Task 1' comes in as 1-2" in printed


def test_fields_whose_meaning_is_plain_are_used_and_the_rest_are_counted(load, owner):
    first = task(1, acceptanceCriteria=["Fast", "Right"], test_strategy="Try it", effort=1)
    second = task(2, blockedBy=[1], labels=["api"], acceptanceCriteria="Done", effort=2, owner="A")
    deep = task(3, 1, dependsOn=[2], subtasks=[task(1, subtasks=[task(1)])])

    report = load(tagged(first, second, deep))

    notes = {note.key: note.body for note in owner.notes("1")}
    assert notes == {"acceptanceCriteria": "- Fast\n- Right", "testStrategy": "Try it"}
    assert edges(owner) == {("1", "BLOCKS", "2"), ("1", "BLOCKS", "3"), ("2", "BLOCKS", "3")}
    assert (owner.item("2").tags, owner.item("3.1.1").parent_id) == (("api",), "3.1")
    assert report["metadataFields"] == {"effort": 2, "owner": 1}
    assert "effort (2), owner (1)" in report["warnings"][0]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ({"master": [{"id": "1", "title": "Set up"}]}, {"1"}),
        ({"master": [], "next": [task(1)], "later": {"tasks": [task(1)]}}, {"next:1", "later:1"}),
        ({"tasks": [task(1)], "next": {"tasks": [task(1)]}}, {"1", "next:1"}),
        ([task(1, status="pending"), task(2, 1, status="pending")], {"1"}),
    ],
)
def test_a_list_of_tasks_is_read_wherever_it_stands(load, owner, content, ids):
    load(content)

    assert ready(owner) == ids
