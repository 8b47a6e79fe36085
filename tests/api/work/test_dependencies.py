"""Edges between items, and when they are met."""

from support.stories import ids, plan

from workseal.client import NewDependency

THRESHOLDS = ["QUEUE", "WORK", "REVIEW", "TERMINAL"]


def test_a_dependency_is_met_once_its_blocker_reaches_unblock_at(owner):
    plan(owner, "blocker", *THRESHOLDS)
    for role in THRESHOLDS:
        owner.add_dependency("blocker", role, unblock_at=role)

    story = [("BLOCK", 0), ("RESUME", 1), ("START", 2), ("SUBMIT", 3), ("BLOCK", 0), ("RESUME", 3)]
    story += [("RETURN", 2), ("COMPLETE", 4), ("REOPEN", 1), ("CANCEL", 4)]
    for trigger, met in story:
        owner.advance("blocker", trigger)
        assert ids(owner.ready({"ids": THRESHOLDS})) == THRESHOLDS[:met], trigger
        edges = owner.dependencies("blocker", "OUT")
        assert [edge.to_id for edge in edges if edge.is_met] == THRESHOLDS[:met], trigger


def test_only_blocks_holds_work_back(owner):
    plan(owner, "a", "b")
    kinds = ["RELATES_TO", "DISCOVERED_FROM", "DUPLICATES", "SUPERSEDES"]

    for kind in kinds:
        assert owner.add_dependency("a", "b", kind).is_met
        owner.add_dependency("b", "a", kind)

    assert ids(owner.ready()) == ["a", "b"]
    assert [edge.kind for edge in owner.dependencies("b")] == kinds
    assert [edge.kind for edge in owner.dependencies("b", kinds=kinds[1:3])] == kinds[1:3]


def test_adding_one_that_exists_changes_nothing(worker, other, refuses):
    plan(worker, "a", "b")
    first = worker.add_dependency("a", "b")
    before = worker.workspace().seq

    assert other.add_dependency("a", "b") == first
    assert other.add_dependency("a", "b", unblock_at="TERMINAL") == first
    assert worker.workspace().seq == before
    with refuses("CONFLICT", ids=["a", "b"]):
        worker.add_dependency("a", "b", unblock_at="REVIEW")


def test_a_plan_may_repeat_an_edge_but_not_contradict_it(owner, refuses):
    items = [{"id": "a", "title": "a"}, {"id": "b", "title": "b", "blocked_by": ["a", "a"]}]

    with refuses("CONFLICT"):
        owner.create_items(items, [NewDependency("a", "b", unblock_at="WORK")])

    owner.create_items(items, [NewDependency("a", "b")])
    assert len(owner.dependencies("b").nodes) == 1


def test_removing_one_frees_the_item_and_leaves_other_kinds(owner, refuses):
    plan(owner, "a", b={"blocked_by": ["a"]})
    owner.add_dependency("a", "b", "RELATES_TO")

    event = owner.remove_dependency("a", "b")

    assert (event.kind, event.detail["from"], event.item_id) == ("dependency.removed", "a", "b")
    assert ids(owner.ready()) == ["a", "b"]
    assert [edge.kind for edge in owner.dependencies("b")] == ["RELATES_TO"]
    with refuses("NOT_FOUND"):
        owner.remove_dependency("a", "b")


def test_a_dependency_must_make_sense(owner, refuses):
    plan(owner, "a", "b")

    with refuses("NOT_FOUND", "NOT_FOUND"):
        owner.add_dependency("x", "y")
    with refuses("INVALID", saying="unblockAt"):
        owner.add_dependency("a", "b", unblock_at="BLOCKED")
    with refuses("INVALID", saying="unblockAt"):
        owner.add_dependency("a", "b", "RELATES_TO", unblock_at="WORK")
    with refuses("INVALID"):
        owner.add_dependency("a", "a", "RELATES_TO")
