"""No item may wait for itself."""

from itertools import combinations

import pytest
from support.stories import ids, move, plan

from workseal.client import NewDependency


def chain(prefix, length):
    """Each blocks the next."""
    after = {f"{prefix}{n}": {"blocked_by": [f"{prefix}{n - 1}"]} for n in range(1, length)}
    return {f"{prefix}0": {}} | after


def test_an_item_cannot_block_itself_or_be_its_own_parent(owner, refuses):
    plan(owner, "a")

    with refuses("CYCLE"):
        owner.add_dependency("a", "a")
    with refuses("CYCLE"):
        owner.update_item("a", parent_id="a")
    with refuses("CYCLE"):
        plan(owner, b={"parent_id": "b"})
    with refuses("CYCLE"):
        plan(owner, b={"blocked_by": ["b"]})


@pytest.mark.parametrize("length", [2, 300])
def test_a_ring_is_refused_with_its_path(owner, refuses, length):
    line = ids(plan(owner, **chain("c", length)))

    with refuses("CYCLE") as caught:
        owner.add_dependency(line[-1], line[0])

    path = caught.value.obstacles[0].ids
    assert path[0] == path[-1]
    assert sorted(path[1:]) == sorted(line)


def test_an_item_cannot_block_its_ancestor_or_its_descendant(owner, refuses):
    plan(owner, "top", mid={"parent_id": "top"}, leaf={"parent_id": "mid"})

    with refuses("CYCLE"):
        owner.add_dependency("top", "leaf")
    with refuses("CYCLE"):
        owner.add_dependency("leaf", "top")
    with refuses("CYCLE"):
        plan(owner, new={"parent_id": "mid", "blocked_by": ["top"]})


def test_inherited_blockers_and_the_wait_for_children_count(owner, refuses):
    plan(owner, "e1", e2={"blocked_by": ["e1"]}, c1={"parent_id": "e1"}, c2={"parent_id": "e2"})

    with refuses("CYCLE") as caught:
        owner.add_dependency("c2", "c1")

    assert set(caught.value.obstacles[0].ids) == {"e1", "e2", "c1", "c2"}


def test_the_children_of_two_epics_may_wait_for_each_other_in_turn(owner):
    plan(owner, "e1", "e2", a={"parent_id": "e1"}, b={"parent_id": "e2"}, c={"parent_id": "e1"})

    owner.add_dependency("a", "b")
    owner.add_dependency("b", "c")
    owner.add_dependency("a", "c")

    assert ids(owner.ready()) == ["a"]


def test_met_dependencies_and_early_thresholds_count(owner, refuses):
    plan(owner, "a", "b", "c")
    owner.add_dependency("a", "b")
    owner.add_dependency("b", "c", unblock_at="QUEUE")
    move(owner, "a", "COMPLETE")

    with refuses("CYCLE"):
        owner.add_dependency("c", "a", unblock_at="WORK")


def test_a_move_cannot_close_a_cycle(owner, refuses):
    plan(owner, "top", mid={"parent_id": "top"}, leaf={"parent_id": "mid"})
    plan(owner, after={"blocked_by": ["leaf"]})

    for item_id, parent_id in (("top", "leaf"), ("after", "leaf"), ("top", "after")):
        with refuses("CYCLE"):
            owner.update_item(item_id, parent_id=parent_id)


def test_a_move_is_judged_without_the_parent_that_it_leaves(owner):
    plan(owner, "old", new={"blocked_by": ["old"]}, child={"parent_id": "old"})

    assert owner.update_item("child", parent_id="new").parent_id == "new"
    assert owner.update_item("child", parent_id="old").parent_id == "old"


def test_what_is_removed_or_deleted_no_longer_counts(owner):
    plan(owner, **chain("a", 2), **chain("b", 3), top={}, child={"parent_id": "top"})
    owner.remove_dependency("a0", "a1")
    owner.delete_item("b1")
    owner.update_item("child", parent_id=None)

    for ends in (("a1", "a0"), ("b2", "b0"), ("top", "child")):
        owner.add_dependency(*ends)

    assert ids(owner.ready()) == ["a1", "b2", "top"]


def test_one_cyclic_edge_refuses_a_whole_plan(owner, refuses):
    names = [f"c{n}" for n in range(10)]
    items = [{"id": "epic", "title": "epic"}]
    items += [{"id": name, "title": name, "parent_id": "epic"} for name in names]
    edges = [NewDependency(*ends) for ends in combinations(names, 2)][:23]

    with refuses("CYCLE"):
        owner.create_items(items, [*edges, NewDependency("c9", "c0")])

    assert len(owner.create_items(items, edges)) == 11
    assert sum(len(owner.dependencies(name).nodes) for name in names) == 23


@pytest.mark.parametrize("strands", [1, 12])
def test_a_plan_cannot_close_a_cycle_through_stored_items(owner, refuses, strands):
    """New items join stored strands end to end. Each strand runs through a parent."""
    for n in range(strands):
        inside = {f"tail{n}": {"parent_id": f"epic{n}"}}
        plan(owner, f"head{n}", **{f"epic{n}": {"blocked_by": [f"head{n}"]}}, **inside)
    joints = [{"ref": f"j{n}", "title": "j", "blocked_by": [f"tail{n}"]} for n in range(strands)]
    edges = [NewDependency(f"j{n}", f"head{(n + 1) % strands}") for n in range(strands)]

    with refuses("CYCLE"):
        owner.create_items(joints, edges)

    owner.create_items(joints, edges[:-1])
    assert ids(owner.ready()) == ["head0"]


def test_stacked_diamonds_are_checked_without_walking_every_path(owner, refuses):
    """There are 2^40 paths, so a check that walked them would never answer."""
    diamonds = {"j0": {}}
    for n in range(40):
        diamonds |= {f"{side}{n}": {"blocked_by": [f"j{n}"]} for side in "lr"}
        diamonds[f"j{n + 1}"] = {"blocked_by": [f"l{n}", f"r{n}"]}
    plan(owner, "apart", **diamonds)

    owner.add_dependency("j40", "apart")

    with refuses("CYCLE"):
        owner.add_dependency("apart", "j0")
    assert owner.traverse("apart", "BLOCKERS", count_total=True).total_count == 121
