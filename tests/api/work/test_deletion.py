"""A deleted item is in no read, and can be brought back whole."""

import io
import secrets

import pytest
from support import team
from support.fields import ask, listed, of_item
from support.stories import ids, line, move, plan
from support.team import verified
from support.trust import bodies, next_event, review, revoke
from support.workflow import add_gate, pass_gate

pytestmark = pytest.mark.usefixtures("schemas")

WHOLE = """id title description type priority tags metadata role outcome statusLabel parentId
    createdAt attribution { seq } isReady children { nodes { id } }
    notes(includeSuperseded: true) { nodes { id body signature review { decision } } }
    expectedNotes { key isMet } gates { id isOpen passes { seq } } claims { nodes { claimedAt } }
    dependencies { nodes { fromId kind unblockAt attribution { seq } } }
    out: dependencies(direction: OUT) { nodes { toId kind } }
    inbox { nodes { body } } taskState { revision notes { id text } }
    orchestration { branch mergeStatus testRunCount }"""


def everything(client):
    return ask(client, "items", f"nodes {{ {WHOLE} }}", trust="ANY")["nodes"]


@pytest.fixture
def project(owner, worker, other):
    """`epic` has something of every kind, on it or below it."""
    plan(owner, "before", epic={"description": "Ledgers", "metadata": {"n": 1}, "tags": ["x"]})
    plan(owner, task={"parent_id": "epic", "type": "evidenced"}, done={"parent_id": "epic"})
    plan(owner, after={"blocked_by": ["task"]})
    owner.add_dependency("before", "epic", unblock_at="QUEUE")
    owner.add_dependency("done", "task", kind="DISCOVERED_FROM")
    move(owner, "done", "COMPLETE")
    worker.claim_item("task")
    worker.write_note("task", "A first try", key="evidence")
    review(owner, worker.write_note("task", "Tessellation works", key="evidence"), "APPROVE")
    worker.record_test_result("task", passed=True)
    worker.release_claim("task")
    pass_gate(other, add_gate(owner, "task", "other", before="COMPLETE"))
    add_gate(owner, "epic", "other", before="COMPLETE")
    team.send(owner, "before", "task")
    team.update_state(owner, "task", notes=[team.state_note("budget")])


def test_a_deleted_item_is_in_no_read_and_is_no_item_in_cypher(project, owner, bolt, workspace):
    owner.delete_item("epic", recursive=True)

    assert listed(owner, "items", trust="ANY") == ["before", "after"]
    assert owner.item("task", trust="ANY") is None
    assert [list(owner.search(word, trust="ANY")) for word in ("Tessellation", "Ledgers")] == [
        [],
        [],
    ]
    assert bolt("MATCH (i:Item {workspace: $w}) RETURN count(i)", w=workspace) == [[2]]
    assert bolt("MATCH (n:Note {workspace: $w}) WHERE n.trusted RETURN n", w=workspace) == []
    assert verified(owner).records["note"] == 2


def test_undelete_brings_all_of_it_back(project, owner, workseal):
    before = everything(owner)

    workseal("delete", "epic", "--recursive")
    assert workseal("undelete", "epic").out == "Undeleted epic, task, done.\n"

    assert everything(owner) == before
    assert [hit.item.id for hit in owner.search("Tessellation")] == ["task"]
    verified(owner)


def test_it_comes_back_from_a_later_export_too(project, owner, connect, operator_key):
    before = everything(owner)
    owner.delete_item("epic", recursive=True)
    owner.export(file := io.BytesIO())
    copy = connect(key=operator_key, workspace=f"copy-{secrets.token_hex(6)}")
    copy.restore(io.BytesIO(file.getvalue()))

    copy.undelete_item("epic")

    assert everything(copy) == before
    verified(copy)


def test_the_answer_names_the_claims_that_ended_and_the_items_freed(owner, register, workseal):
    crew = register("crew")
    plan(owner, "a", b={"blocked_by": ["a"]})
    crew.claim_item("a")

    assert workseal("delete", "a").out.splitlines() == [
        "Deleted a.",
        "Ended the claim of crew on a.",
        "Now ready:",
        "  b  P2  queue  > | b",
        "To undo this: workseal undelete a",
    ]
    assert team.messages(crew, "crew", "kind body") == [
        ("task-deleted", "a was deleted. Stop work on it.")
    ]


def test_the_holder_is_told_that_it_was_deleted(owner, enrol, refuses):
    line(owner, "top", "a")
    plan(owner, "elsewhere")
    holder, bystander = enrol("holder", scope="top"), enrol("bystander", scope="elsewhere")
    holder.claim_item("a")
    owner.delete_item("a")

    for call in (lambda: holder.write_note("a", "Done"), lambda: holder.advance("a", "COMPLETE")):
        with refuses("NOT_FOUND", saying="it was deleted by operator"):
            call()
    with refuses("NOT_FOUND") as caught:
        bystander.write_note("a", "Hello")
    assert "deleted" not in str(caught.value)


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_dependency_comes_back_with_the_second_of_its_ends(owner, order):
    plan(owner, "a", b={"blocked_by": ["a"]})
    owner.delete_item("a")
    owner.delete_item("b")
    first, second = order

    assert owner.undelete_item(first).not_restored == (f"a BLOCKS b: {second} is deleted",)
    assert owner.undelete_item(second).not_restored == ()

    assert ids(owner.ready()) == ["a"]
    verified(owner)


def test_what_was_removed_on_purpose_stays_removed(owner):
    plan(owner, "a", "top", b={"blocked_by": ["a"], "parent_id": "top"}, old={"parent_id": "top"})
    owner.remove_dependency("a", "b")
    owner.remove_gate(add_gate(owner, "b", "operator"))
    owner.delete_item("old")
    owner.delete_item("top", recursive=True)

    assert owner.undelete_item("top").ids == ("top", "b")

    assert ids(owner.ready()) == ["a", "b"]
    verified(owner)


def test_a_dependency_that_would_now_close_a_cycle_is_named(owner):
    plan(owner, "a", b={"blocked_by": ["a"]}, c={"blocked_by": ["b"]})
    owner.delete_item("b")
    owner.add_dependency("c", "a")

    assert owner.undelete_item("b").not_restored == ("b BLOCKS c: it would now close a cycle",)

    assert ids(owner.ready()) == ["c"]
    verified(owner)


def test_each_refusal_to_undelete_names_the_way_out(owner, enrol, refuses):
    line(owner, "top", "mid", "leaf")
    plan(owner, "elsewhere")
    outsider = enrol("outsider", access="MAINTAIN", scope="elsewhere")
    with refuses("CONFLICT", saying="top is not deleted"):
        owner.undelete_item("top")
    owner.delete_item("mid", recursive=True)
    for client, item_id in ((owner, "never"), (outsider, "mid")):
        with refuses("NOT_FOUND", saying="no deleted item"):
            client.undelete_item(item_id)
    with refuses("CONFLICT", ids=["mid"], saying="deleted too"):
        owner.undelete_item("leaf")
    move(owner, "top", "COMPLETE")
    with refuses("CONFLICT", ids=["top"], saying="has finished"):
        owner.undelete_item("mid")

    move(owner, "top", "REOPEN")
    assert owner.undelete_item("mid").ids == ("mid", "leaf")


def test_what_was_withdrawn_meanwhile_stays_withdrawn(owner, enrol):
    thief = enrol("thief", access="MAINTAIN", kind="HOST")
    plan(owner, a={"notes": [{"key": "k", "body": "Honest"}]})
    since = next_event(owner)
    thief.update_item("a", title="Forged")
    thief.write_note("a", "Forged")
    thief.update_orchestration("a", branch="forged")
    team.update_state(thief, "a", notes=[team.state_note("forged")])
    owner.delete_item("a")
    revoke(owner, "thief", since)

    owner.undelete_item("a")

    assert (owner.item("a").title, bodies(owner, "a")) == ("a", ["Honest"])
    assert team.orchestration(owner, "a", "branch") == {"branch": None}
    assert of_item(owner, "a", "taskState { notes { id } }") == {"notes": []}
    verified(owner)


def test_only_a_host_sheds_a_hosts_notes(owner, maintainer, enrol, refuses):
    line(owner, "epic", "part", "task")
    plan(owner, "elsewhere", own={"parent_id": "elsewhere"})
    for item_id in ("epic", "own"):
        team.update_state(owner, item_id, notes=[team.state_note("rule", "Never touch production")])

    for parent in (None, "elsewhere"):
        with refuses("FORBIDDEN", ids=["epic"], saying="is an AGENT"):
            maintainer.update_item("task", parent_id=parent)
    for item_id in ("task", "own", "elsewhere"):
        with refuses("FORBIDDEN", saying="is an AGENT"):
            maintainer.delete_item(item_id, recursive=True)

    maintainer.update_item("task", parent_id="epic")  # It is still bound.
    maintainer.update_item("own", parent_id=None)  # Its notes go with it.
    host = enrol("host", access="MAINTAIN", kind="HOST")
    host.update_item("task", parent_id=None)
    assert host.delete_item("own") == ["own"]
