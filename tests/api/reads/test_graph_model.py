"""What an analyst meets in Cypher: moves, and the edges ABOUT, CREATED and REVIEWED."""

import io
import secrets

import pytest
from support import graph_model
from support.histories import make_history
from support.stories import move, plan
from support.trust import endorse, next_event, review, revoke

ABOUT = """MATCH (e:Event)-[:ABOUT]->(:Item {workspace: $workspace, id: 'a'})
           RETURN e.kind ORDER BY e.seq"""
CREATED = """MATCH (i:Item {workspace: $workspace}) WHERE i.id IS NOT NULL AND i.trusted
             RETURN i.id, [(a)-[:CREATED]->(i) | a.name] ORDER BY i.id"""
REVIEWED = """MATCH (a:Actor {workspace: $workspace})-[r:REVIEWED]->(n:Note) WHERE a.id IS NOT NULL
              RETURN a.name, r.decision, r.trusted, r.seq = n.review_seq ORDER BY r.seq"""


def test_a_long_history_and_its_restored_copy_hold_the_documented_graph(
    owner, enrol, connect, graph_state, state_of
):
    make_history(3, owner, enrol, connect)
    owner.export(export := io.BytesIO())
    copy = connect(key=owner.key, workspace=f"copy-{secrets.token_hex(6)}")
    copy.restore(io.BytesIO(export.getvalue()))

    state = graph_state()
    kinds = {kind for _, kind, _, _ in graph_model.edges_in(state)}
    assert {"ABOUT", "AFTER", "BLOCKS", "CHILD_OF", "CREATED", "REVIEWED"} <= kinds
    graph_model.check_that_only_documented_edges_meet_documented_nodes(state)
    graph_model.check_that_the_graph_says_what_the_log_does(state)
    assert graph_model.differences(state, state_of(copy.address.workspace)) == ([], [])


def test_a_move_has_its_trigger_and_roles_and_a_cascade_its_cause(owner, schemas):
    plan(owner, epic={"type": "automatic"}, a={"parent_id": "epic"})

    move(owner, "a", "START", "COMPLETE")

    moves = """MATCH (e:Event {workspace: $workspace})-[:ABOUT]->(i) WHERE e.trigger IS NOT NULL
               RETURN i.id, e.trigger, e.from_role, e.to_role, e.caused_by ORDER BY e.seq"""
    assert owner.cypher(moves).rows == [
        ["a", "START", "QUEUE", "WORK", None],
        ["epic", "START", "QUEUE", "WORK", "a"],
        ["a", "COMPLETE", "WORK", "TERMINAL", None],
        ["epic", "COMPLETE", "WORK", "TERMINAL", "a"],
    ]


def test_the_edges_of_a_deleted_item_come_back_with_it(owner, worker, graph_state):
    plan(worker, "a")
    owner.delete_item("a")
    left = [(kind, end["labels"]) for _, kind, _, end in graph_model.edges_in(graph_state())]
    assert left == [("ABOUT", ["DeletedItem"])] * 2

    owner.undelete_item("a")

    assert owner.cypher(ABOUT).rows == [["item.created"], ["item.deleted"], ["item.undeleted"]]
    assert owner.cypher(CREATED).rows == [["a", ["worker"]]]
    graph_model.check_that_the_graph_says_what_the_log_does(graph_state())


def test_a_withdrawn_or_unverified_creation_shows_only_once_it_is_endorsed(owner, worker, stranger):
    plan(worker, "honest")
    since = next_event(owner)
    plan(worker, "stolen")
    plan(stranger, "unsigned")
    owner.import_items({"origin": "test", "items": [{"where": "", "id": "old", "title": "Old"}]})

    revoke(owner, "worker", since)
    assert owner.cypher(CREATED).rows == [["honest", ["worker"]], ["old", ["operator"]]]

    endorse(owner, items=["stolen", "unsigned"])
    assert owner.cypher(CREATED).rows[2:] == [["stolen", ["worker"]], ["unsigned", []]]


@pytest.fixture
def note(owner, worker):
    plan(owner, "a")
    return worker.write_note("a", "Tested")


def test_each_review_is_an_edge_and_a_withdrawn_one_is_not_trusted(owner, maintainer, note):
    review(maintainer, note, "REJECT")
    since = next_event(owner)
    review(maintainer, note, "APPROVE")
    assert owner.cypher(REVIEWED).rows == [
        ["maintainer", "REJECT", True, False],
        ["maintainer", "APPROVE", True, True],
    ]

    revoke(owner, "maintainer", since)

    assert owner.cypher(REVIEWED).rows == [
        ["maintainer", "REJECT", True, True],
        ["maintainer", "APPROVE", False, False],
    ]


def test_a_review_outlasts_redaction_and_deletion_and_holds_no_text(owner, note):
    seq = next_event(owner)
    review(owner, note, "APPROVE", "A secret")

    owner.redact_event(seq, reason="Oops")
    owner.redact_note(note.id, reason="Oops")
    owner.delete_item("a")

    assert owner.cypher(REVIEWED).rows == [["operator", "APPROVE", True, True]]
    keys = "MATCH (:Note {workspace: $workspace, id: $id})<-[r:REVIEWED]-() RETURN keys(r)"
    [[names]] = owner.cypher(keys, {"id": note.id}).rows
    assert sorted(names) == ["at", "decision", "seq", "trusted"]
