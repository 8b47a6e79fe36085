"""One filter means the same in every list of items."""

from support.stories import ids, move, plan


def test_fields_are_anded_and_values_are_ored_in_every_list(owner, worker):
    def thing(parent_id, **fields):
        return {"description": "thing", "parent_id": parent_id, **fields}

    plan(
        owner,
        "root",
        epic=thing("root", type="epic"),
        a=thing("epic", type="bug", tags=["ui", "db"], priority=0),
        b=thing("epic", type="task", tags=["db"]),
        c=thing("b", type="bug", priority=4),
        d=thing("root"),
        e=thing("root"),
    )
    worker.claim_item("d")
    since = move(owner, "e", "COMPLETE").updated_at
    cases = [
        ({"ids": ["c", "a", "a", "nothing"]}, {"a", "c"}),
        ({"roles": ["TERMINAL", "BLOCKED"]}, {"e"}),
        ({"types": ["bug", "task"]}, {"a", "b", "c"}),
        ({"tags": ["ui", "db"]}, {"a", "b"}),
        ({"priorities": [0, 4]}, {"a", "c"}),
        ({"parent_id": "epic"}, {"a", "b"}),
        ({"under": "epic"}, {"a", "b", "c"}),
        ({"claimed_by": "worker"}, {"d"}),
        ({"claimed_by": worker.key.did}, {"d"}),
        ({"updated_since": since}, {"e"}),
        ({"types": ["bug"], "tags": ["db"]}, {"a"}),
        ({"under": "epic", "ids": ["c", "d"]}, {"c"}),
        *(({name: []}, set()) for name in ("ids", "roles", "types", "tags", "priorities")),
    ]

    for wanted, expected in cases:
        items = owner.items(wanted, count_total=True)
        below = owner.traverse("root", "DESCENDANTS", filter=wanted, count_total=True)
        hits = owner.search("thing", wanted, count_total=True)
        ready = owner.ready(wanted, count_total=True)
        assert set(ids(items)) == set(ids(below)) == {h.item.id for h in hits} == expected, wanted
        assert items.total_count == below.total_count == hits.total_count == len(expected), wanted
        assert set(ids(ready)) == expected & {"a", "c"}, wanted
        assert ready.total_count == len(ready.nodes), wanted


def test_a_type_matches_in_any_letter_case_as_it_does_for_the_gates(owner):
    owner.create_item("Crash", id="crash", type="Defect")

    assert [item.id for item in owner.ready({"types": ["defect"]})] == ["crash"]
    assert owner.claim_next({"types": ["DEFECT"]}).item_id == "crash"
