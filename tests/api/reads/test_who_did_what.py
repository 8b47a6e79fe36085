"""Notes, workers and events, by actor and below an epic."""

import pytest
from support.fields import ask, of_item, rows
from support.refusals import refused
from support.stories import line, move, plan
from support.trust import next_event, revoke, update_actor


def paged(client, field, name, **arguments):
    """One field of every row, read two rows at a time."""
    found, after = [], None
    selection = f"nodes {{ {name} }} totalCount pageInfo {{ hasNextPage endCursor }}"
    while True:
        page = ask(client, field, selection, first=2, after=after, **arguments)
        found += [row[name] for row in page["nodes"]]
        after = page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            assert page["totalCount"] == len(found)
            return found


def both_ways(client, field, name, **arguments):
    found = paged(client, field, name, **arguments)
    assert paged(client, field, name, order="NEWEST", **arguments) == found[::-1]
    return found


def bodies(client, **wanted):
    return both_ways(client, "notes", "body", filter=wanted)


@pytest.fixture
def written(owner, worker, other):
    line(owner, "epic", "story", "task")
    plan(owner, "elsewhere")
    return [
        worker.write_note("task", "old plan", key="plan"),
        worker.write_note("epic", "comment"),
        other.write_note("elsewhere", "other plan", key="plan"),
        other.write_note("story", "other comment"),
        worker.write_note("task", "new plan", key="plan"),
        worker.write_note("elsewhere", "aside"),
    ]


def test_notes_by_author_key_tree_and_time(owner, written):
    since = written[3].attribution.at.isoformat()

    assert bodies(owner) == [note.body for note in written[1:]]
    assert bodies(owner, actorId="worker") == ["comment", "new plan", "aside"]
    assert bodies(owner, key="plan") == ["other plan", "new plan"]
    assert bodies(owner, under="epic") == ["comment", "other comment", "new plan"]
    assert bodies(owner, since=since) == ["other comment", "new plan", "aside"]
    assert bodies(owner, actorId="worker", key="plan") == ["new plan"]
    assert bodies(owner, under="epic", actorId="worker", since=since) == ["new plan"]
    assert bodies(owner, key="") == []
    assert paged(owner, "notes", "body", filter={"key": "plan"}, includeSuperseded=True) == [
        "old plan",
        "other plan",
        "new plan",
    ]
    for wanted in ({"actorId": "nobody"}, {"under": "nothing"}):
        with refused("NOT_FOUND"):
            bodies(owner, **wanted)


def test_each_actors_notes_and_who_reviewed_them(owner, written):
    ask(owner, "reviewNote", id=written[2].id, decision="APPROVE")
    notes = 'notes(key: "plan") { nodes { body review { attribution { actor { name } } } } }'

    found = {row["name"]: row["notes"]["nodes"] for row in rows(owner, "actors", f"name {notes}")}

    assert found == {
        "operator": [],
        "worker": [{"body": "new plan", "review": None}],
        "other": [
            {"body": "other plan", "review": {"attribution": {"actor": {"name": "operator"}}}}
        ],
    }


def test_one_note_by_its_id(owner, stranger, written):
    planted = stranger.write_note("task", "planted")

    assert ask(owner, "note", "body", id=written[0].id) == {"body": "old plan"}
    assert ask(owner, "note", "body", id="n-99999") is None
    assert ask(owner, "note", "body", id=planted.id, trust="ANY") == {"body": "planted"}
    with refused("WITHHELD"):
        ask(owner, "note", "body", id=planted.id)


def test_notes_that_are_withdrawn_deleted_or_out_of_scope_are_left_out(owner, worker, written):
    revoke(owner, "other", written[3].attribution.seq)
    ask(owner, "deleteItems", ids=["task"])

    assert bodies(owner) == ["comment", "other plan", "aside"]
    assert ask(owner, "notes", "withheldCount", filter={"actorId": "other"}) == {"withheldCount": 1}
    update_actor(owner, "worker", scope="epic")
    assert bodies(worker) == bodies(worker, actorId="worker") == ["comment"]
    assert ask(worker, "note", "body", id=written[2].id) is None


def test_who_worked_on_an_item_and_below_it(owner, worker, other, enrol, delegate, stranger):
    plan(owner, "epic", a={"parent_id": "epic"}, b={"parent_id": "a"}, c={"parent_id": "epic"})
    plan(stranger, q={"parent_id": "epic"})
    move(delegate(worker, "helper"), "b", "START", "COMPLETE")
    move(other, "c", "COMPLETE")
    enrol("misled").claim_item("q")

    def workers(item_id, below=False, **arguments):
        field = f"workers(includeDescendants: {str(below).lower()}) {{ name }}"
        return [actor["name"] for actor in of_item(owner, item_id, field, **arguments)]

    assert [workers(name) for name in ("epic", "a", "b", "c")] == [[], [], ["worker"], ["other"]]
    assert workers("epic", below=True) == ["worker", "other"]
    assert workers("epic", below=True, trust="ANY") == ["worker", "other", "misled"]


def test_the_log_below_an_item_and_from_its_newest_end(owner, written):
    log = rows(owner, "events", "seq itemId attribution { actor { name } }")
    inside = [event for event in log if event["itemId"] in ("story", "task")]
    workers = [e["seq"] for e in log if e["attribution"]["actor"]["name"] == "worker"]

    assert both_ways(owner, "events", "seq") == list(range(1, next_event(owner)))
    assert both_ways(owner, "events", "seq", under="story") == [event["seq"] for event in inside]
    assert both_ways(owner, "events", "seq", actorId="worker", afterSeq=workers[0]) == workers[1:]
    assert len(both_ways(owner, "events", "seq", itemId="task")) == 3
    assert len(both_ways(owner, "events", "seq", under="epic", actorId="other")) == 1
    with refused("NOT_FOUND"):
        paged(owner, "events", "seq", under="nothing")
    with refused("INVALID"):
        paged(owner, "events", "seq", under="epic", itemId="task")


def test_a_cursor_serves_one_order(owner, written):
    cursor = ask(owner, "events", "pageInfo { endCursor }", first=1)["pageInfo"]["endCursor"]

    with refused("INVALID", saying="cursor"):
        ask(owner, "events", "nodes { seq }", order="NEWEST", after=cursor)
