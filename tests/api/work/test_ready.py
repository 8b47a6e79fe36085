"""What is ready, and in which order."""

from support.stories import FAR_OFF, ids, move, plan


def test_the_order_is_priority_and_then_age(owner):
    plan(owner, z={"priority": 4}, y={"priority": 1}, x={"priority": 1})
    plan(owner, w={"priority": 1}, v={"priority": 0})

    assert ids(owner.ready()) == list("vyxwz")
    assert [owner.claim_next().item_id for _ in range(5)] == list("vyxwz")


def test_an_item_that_keeps_failing_cannot_starve_its_peers(worker):
    plan(worker, "a", "b", "c", later={"priority": 3})

    taken = [worker.release_claim(worker.claim_next().item_id).item_id for _ in range(5)]

    assert taken == list("abcab")


def test_a_change_of_priority_moves_an_item_and_another_edit_does_not(owner):
    plan(owner, "a", "b", "c")

    owner.update_item("a", description="More detail")
    owner.update_item("c", priority=1)

    assert ids(owner.ready()) == list("cab")


def test_an_epic_gives_way_to_its_open_child_and_an_empty_one_shows(schemas, owner):
    plan(owner, epic={"priority": 0}, child={"parent_id": "epic"}, empty={"type": "epic"})

    assert ids(owner.ready()) == ["child", "empty"]
    assert owner.claim_next().item_id == "child"
    assert ids(owner.advance("child", "COMPLETE").unblocked) == ["epic"]


def test_is_ready_agrees_with_the_queue(owner):
    ways = {
        "claimed": ["START"],
        "submitted": ["START", "SUBMIT"],
        "returned": ["START", "SUBMIT", "RETURN"],
        "paused": ["BLOCK"],
        "done": ["COMPLETE"],
        "reopened": ["COMPLETE", "REOPEN"],
    }
    plan(owner, "new", *ways, later={"not_before": FAR_OFF}, waits={"blocked_by": ["new"]})
    for item_id, triggers in ways.items():
        move(owner, item_id, *triggers)

    ready = owner.ready(count_total=True)

    assert (ids(ready), ready.total_count) == (["new", "reopened", "returned"], 3)
    assert {item.id for item in owner.items() if item.is_ready} == set(ids(ready))
    assert ids(owner.ready({"roles": ["WORK"]})) == ["returned"]
    both = owner.ready({"roles": ["QUEUE", "REVIEW", "TERMINAL"]})
    assert ids(both) == ["new", "reopened"]


def test_claim_next_takes_a_filter(owner):
    plan(owner, *(f"n{n}" for n in range(30)), wanted={"tags": ["gpu"], "priority": 4})

    assert owner.claim_next({"tags": ["gpu"]}).item_id == "wanted"
    assert owner.claim_next({"tags": ["gpu"]}) is None
