"""Parents and children."""

import pytest
from support.stories import ids, move, plan

pytestmark = pytest.mark.usefixtures("schemas")


def test_an_item_knows_its_parent_and_its_children(owner):
    plan(owner, "epic", b={"parent_id": "epic"}, a={"parent_id": "epic"}, g={"parent_id": "a"})

    answer = owner.execute('{ item(id: "g") { parent { parent { id parent { id } } } } }')

    assert answer["item"]["parent"]["parent"] == {"id": "epic", "parent": None}
    assert ids(owner.children("epic")) == ["b", "a"]


def test_a_hold_reaches_any_depth(owner, refuses):
    line = {f"d{n}": {"parent_id": f"d{n - 1}"} for n in range(1, 1200)}
    plan(owner, "blocker", "d0", **line)
    assert ids(owner.ready()) == ["blocker", "d1199"]

    owner.add_dependency("blocker", "d0")

    assert ids(owner.ready()) == ["blocker"]
    assert [obstacle.ids for obstacle in owner.obstacles("d1199")] == [("blocker",)]
    assert len(owner.delete_item("d0", recursive=True)) == 1200


def test_a_moved_branch_leaves_the_old_holds_and_takes_the_new(owner):
    plan(
        owner,
        "blocker",
        "free",
        held={"blocked_by": ["blocker"]},
        branch={"parent_id": "free"},
        leaf={"parent_id": "branch"},
    )
    assert ids(owner.ready()) == ["blocker", "leaf"]

    owner.update_item("branch", parent_id="held")
    assert ids(owner.ready()) == ["blocker", "free"]
    assert (ids(owner.children("held")), ids(owner.children("free"))) == (["branch"], [])

    owner.update_item("branch", parent_id=None)
    assert ids(owner.ready()) == ["blocker", "free", "leaf"]


def test_a_finished_item_takes_no_new_child(owner, refuses):
    plan(owner, "done", "loose")
    move(owner, "done", "COMPLETE")

    with refuses("INVALID", saying="parentId"):
        owner.create_item("late", parent_id="done")
    with refuses("INVALID", saying="parentId"):
        owner.update_item("loose", parent_id="done")


def test_a_parent_must_exist(owner, refuses):
    plan(owner, "a")

    with refuses("NOT_FOUND", ids=["nowhere"]):
        owner.update_item("a", parent_id="nowhere")


def test_deleting_a_parent_needs_recursive(owner, refuses):
    plan(owner, "top", mid={"parent_id": "top"}, leaf={"parent_id": "mid"})
    plan(owner, after={"blocked_by": ["leaf"]})

    with refuses("INVALID", saying="recursive"):
        owner.delete_item("mid")

    assert owner.delete_item("mid", recursive=True) == ["mid", "leaf"]
    assert ids(owner.items()) == ids(owner.ready()) == ["top", "after"]
    assert owner.delete_item("top") == ["top"]
