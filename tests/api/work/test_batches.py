"""Several moves, or a whole tree's, all or nothing."""

import pytest
from support.fields import ask, rows
from support.stories import line, move, plan, roles
from support.workflow import batch, finish_tree

pytestmark = pytest.mark.usefixtures("schemas")


def test_each_move_sees_those_before_it(worker, refuses):
    plan(worker, "a", b={"blocked_by": ["a"]})

    with refuses("BLOCKED", ids=["a"]):
        batch(worker, "b START", "a COMPLETE")
    batch(worker, "a START", "a COMPLETE", "b START")
    assert roles(worker, "a", "b") == ["TERMINAL", "WORK"]


def test_one_refused_move_undoes_the_rest_with_their_claims_and_cascades(worker, refuses):
    line(worker, "parent", "a", type="automatic")
    plan(worker, "b")

    with refuses("AT_CAPACITY"):
        batch(worker, "a START", "b START")
    with refuses("NOT_FOUND"):
        batch(worker, "a COMPLETE", "missing START")


@pytest.mark.parametrize(
    ("first", "moves", "ends"),
    [
        ([], ["child COMPLETE", "parent CANCEL"], ["TERMINAL", "TERMINAL"]),
        (["child COMPLETE"], ["child REOPEN", "parent REOPEN"], ["QUEUE", "QUEUE"]),
        ([], ["child START", "child COMPLETE", "parent START"], ["WORK", "TERMINAL"]),
    ],
)
def test_no_cascade_moves_an_item_that_the_batch_names_later(owner, first, moves, ends):
    line(owner, "parent", "child", type="automatic")
    batch(owner, *first)

    assert batch(owner, *moves) == [[]] * len(moves)
    assert roles(owner, "parent", "child") == ends


def test_what_a_later_move_takes_is_not_reported_as_unblocked(owner):
    plan(owner, "a", b={"blocked_by": ["a"]}, c={"blocked_by": ["a"]})
    moves = [{"id": "a", "trigger": "COMPLETE"}, {"id": "b", "trigger": "START"}]

    first, _ = ask(owner, "advanceItems", "unblocked { id }", moves=moves)

    assert first["unblocked"] == [{"id": "c"}]


def test_a_tree_finishes_in_dependency_order_and_skips_what_has_finished(worker):
    root = {"parent_id": "root"}
    plan(worker, "root", late=root, leaf={"parent_id": "late"}, early=root, done=root)
    worker.add_dependency("early", "late")
    move(worker, "done", "CANCEL")

    assert finish_tree(worker, "root", summary="Shipped") == ["early", "leaf", "late", "root"]

    moves = rows(worker, "events", "detail", kinds=["item.advanced"])
    assert [each["detail"].get("summary") for each in moves] == [None, *["Shipped"] * 4]
    assert worker.item("done").outcome == "CANCELLED"


def test_cancelling_a_tree_needs_the_right_to_cancel_each_item(owner, worker, other, refuses):
    plan(worker, "root", mine={"parent_id": "root", "type": "reviewed"})
    plan(other, theirs={"parent_id": "root"})
    other.claim_item("theirs")
    move(worker, "mine", "BLOCK")

    with refuses("FORBIDDEN", "NOT_HOLDER", ids=["theirs"]):
        finish_tree(worker, "root", trigger="CANCEL")
    finish_tree(owner, "root", trigger="CANCEL")
    assert [item.outcome for item in owner.items()] == ["CANCELLED"] * 3


def test_a_tree_takes_only_an_ending_and_only_once(owner, refuses):
    plan(owner, "a")

    with refuses("INVALID", saying="trigger"):
        finish_tree(owner, "a", trigger="START")
    finish_tree(owner, "a")
    with refuses("INVALID_TRANSITION"):
        finish_tree(owner, "a")


@pytest.mark.parametrize(
    "field", ['finishTree(rootId: "parent")', 'advanceItems(moves: [{id: "a", trigger: COMPLETE}])']
)
def test_a_repeat_gives_the_same_answer_and_moves_nothing(owner, graph_state, field):
    plan(owner, top={"type": "specified"}, parent={"type": "automatic", "parent_id": "top"})
    plan(owner, a={"parent_id": "parent"})
    answer = "event { seq } cascades { item { id } obstacles { code message ids } }"
    query = f"mutation {{ {field} {{ {answer} }} }}"
    first = owner.execute(query, idempotency_key="k")
    before = graph_state()

    assert owner.execute(query, idempotency_key="k") == first
    assert "NOTES_MISSING" in str(first)
    assert graph_state() == before
