"""Walks along dependencies and the hierarchy."""

import pytest
from support.stories import ids, plan


@pytest.fixture(autouse=True)
def diamond(owner):
    plan(
        owner,
        "far",
        "aside",
        top={"blocked_by": ["far"]},
        left={"blocked_by": ["top"], "tags": ["side"]},
        right={"blocked_by": ["top"], "tags": ["side"]},
        end={"blocked_by": ["left", "right", "far"]},
    )
    owner.add_dependency("aside", "end", "RELATES_TO")


def test_each_item_comes_once_and_nearest_first(owner):
    assert ids(owner.traverse("end", "BLOCKERS")) == ["far", "left", "right", "top"]
    assert ids(owner.traverse("far", "DEPENDENTS")) == ["top", "end", "left", "right"]
    assert not owner.traverse("aside", "DEPENDENTS")


def test_depth_bounds_the_walk(owner, refuses):
    reached = [ids(owner.traverse("top", "DEPENDENTS", depth=depth)) for depth in (0, 1, 2)]

    assert reached == [[], ["left", "right"], ["left", "right", "end"]]
    with refuses("INVALID", saying="depth"):
        owner.traverse("top", "DEPENDENTS", depth=-1)


def test_a_filter_picks_and_does_not_stop_the_walk(owner):
    assert ids(owner.traverse("far", "DEPENDENTS", filter={"tags": ["side"]})) == ["left", "right"]


def test_the_hierarchy_is_walked_both_ways(owner):
    plan(owner, "r", leaf={"parent_id": "mid"}, mid={"parent_id": "r"}, twig={"parent_id": "r"})

    assert ids(owner.traverse("leaf", "ANCESTORS")) == ["mid", "r"]
    assert ids(owner.traverse("r", "DESCENDANTS")) == ["mid", "twig", "leaf"]
