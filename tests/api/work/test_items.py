"""Creating, editing and deleting items, and their ids."""

from datetime import UTC, datetime, timedelta, timezone

from support.stories import FAR_OFF, at_once, ids, move, plan, successes

from workseal.client import NewDependency


def test_a_new_item_is_queued_and_says_who_made_it(worker):
    item = worker.create_item("Write the parser")

    assert (item.id, item.role, item.outcome, item.priority) == ("w-1", "QUEUE", None, 2)
    assert (item.version, item.is_ready, item.created_at) == (1, True, item.updated_at)
    by = item.attribution
    assert (by.actor_id, by.verdict, by.binding) == (worker.key.did, "VERIFIED", "REQUEST")
    assert worker.item("w-1") == item


def test_every_field_is_stored_exactly_as_given(owner):
    awkward = " e\u0301 é 漢🙂\r\n\t\x1b[31m \\u0000 $workspace {{ item(i) }} ' \" \ufeff "
    metadata = {"z": [1, 1.0, True, None, 2**63 - 1, {"": awkward}], "a": -0.5}
    fields = {"description": awkward, "type": awkward, "priority": 0, "metadata": metadata}

    owner.create_item(awkward, tags=[awkward, "b", "a"], **fields)

    item = owner.item("w-1")
    assert (item.title, item.tags) == (awkward, (awkward, "b", "a"))
    assert repr({name: getattr(item, name) for name in fields}) == repr(fields)


def test_a_time_keeps_its_instant_to_the_microsecond(owner):
    offset = timezone(timedelta(hours=5, minutes=45))
    times = [datetime(2201, 3, 4, 5, 6, 7, 89, offset), FAR_OFF]
    times += [datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)]

    owner.create_items({"title": "Later", "not_before": time} for time in times)

    assert [item.not_before for item in owner.items()] == times


def test_made_ids_skip_those_that_are_taken(owner):
    plan(owner, "w-2", *(f"w-{n}" for n in range(4, 200)))

    made = owner.create_items([{"title": "a"}, {"title": "b"}, {"title": "c"}])
    beside = owner.create_items([{"title": "d"}, {"title": "e", "id": "w-201"}])

    assert ids(made + beside) == ["w-1", "w-3", "w-200", "w-202", "w-201"]


def test_an_id_is_never_reused(owner, refuses):
    owner.create_item("a")
    plan(owner, "mine", "w-2")
    with refuses("CONFLICT", ids=["mine"]):
        plan(owner, "mine")

    for item_id in ("w-1", "w-2", "mine"):
        owner.delete_item(item_id)

    assert owner.create_item("c").id == "w-3"
    with refuses("CONFLICT", ids=["mine"]):
        plan(owner, "mine")


def test_a_callers_id_must_fit_the_pattern(owner, refuses):
    good = ["A", "9", "a.b_c:d/e-f", "x" * 128]
    assert ids(plan(owner, *good)) == good

    for bad in ("", "-a", "a b", "é", "a\n", "x" * 129):
        with refuses("INVALID", saying="input.id"):
            owner.create_item("a", id=bad)


def test_ids_match_whole(owner, refuses):
    plan(owner, "x-wisp-dv78")

    for near in ("x-dv7", "x-wisp-dv7", "X-WISP-DV78", "x-wisp-dv78 ", "", "x" * 50_000):
        assert owner.item(near) is None
        with refuses("NOT_FOUND", ids=[near]):
            owner.advance(near, "COMPLETE")


def test_a_refusal_names_every_bad_field(owner, refuses):
    with refuses("INVALID", "INVALID", "INVALID") as caught:
        owner.create_item(" ", priority=5, tags=["ok", ""])

    named = [obstacle.message.split()[0] for obstacle in caught.value.obstacles]
    assert named == ["input.title", "input.priority", "input.tags"]


def test_absent_fields_stay_and_null_clears(owner):
    cleared = {"description": "d", "type": "t", "metadata": {"a": 1}, "not_before": FAR_OFF}
    plan(owner, a={"tags": ["x"], **cleared})

    edited = owner.update_item("a", title="New", priority=0)
    assert (edited.title, edited.priority, edited.version, edited.tags) == ("New", 0, 2, ("x",))
    assert {name: getattr(edited, name) for name in cleared} == cleared
    assert edited.updated_at > edited.created_at

    emptied = owner.update_item("a", tags=None, **dict.fromkeys(cleared))
    assert {getattr(emptied, name) for name in cleared} == {None}
    assert (emptied.title, emptied.tags) == ("New", ())
    assert owner.item("a") == emptied


def test_the_title_and_the_priority_cannot_be_cleared(owner, refuses):
    plan(owner, "a")

    with refuses("INVALID", "INVALID"):
        owner.update_item("a", title=None, priority=None)


def test_an_edit_that_changes_nothing_logs_nothing(owner):
    plan(owner, a={"metadata": {"n": 1}})
    before = owner.workspace().seq

    assert owner.update_item("a", title="a", metadata={"n": 1}, tags=[]).version == 1
    assert owner.workspace().seq == before
    assert owner.update_item("a", metadata={"n": True}).metadata["n"] is True


def test_a_stale_version_is_a_conflict(owner, refuses):
    plan(owner, "a")
    owner.update_item("a", priority=1, if_version=1)

    with refuses("CONFLICT", ids=["a"]):
        owner.update_item("a", priority=0, if_version=1)
    with refuses("CONFLICT", ids=["a"]):
        owner.advance("a", "START", if_version=1)
    assert owner.advance("a", "START", if_version=2).item.version == 3


def test_of_several_edits_to_one_version_one_wins(owner):
    plan(owner, "a")

    edits = (lambda n=n: owner.update_item("a", title=f"t{n}", if_version=1) for n in range(8))

    [winner] = successes(at_once(edits))
    assert owner.item("a") == winner


def test_attribution_follows_the_text(worker, other, maintainer):
    plan(worker, "a")

    assert other.update_item("a", priority=0).attribution.actor_name == "worker"
    assert maintainer.update_item("a", description="d").attribution.actor_name == "maintainer"


def test_a_plan_may_name_its_own_items_in_any_order(owner):
    plan(owner, "stored")

    child, epic, last = owner.create_items(
        [
            {"title": "child", "ref": "c", "parent_id": "e", "blocked_by": ["stored"]},
            {"title": "epic", "ref": "e"},
            {"title": "last", "id": "last"},
        ],
        [NewDependency("e", "last"), NewDependency("c", "stored", "RELATES_TO")],
    )

    assert child.parent_id == epic.id
    assert ids(owner.traverse(last.id, "BLOCKERS")) == [epic.id]
    assert ids(owner.traverse(child.id, "BLOCKERS")) == ["stored"]
    assert [edge.kind for edge in owner.dependencies(child.id, "OUT")] == ["RELATES_TO"]


def test_a_plan_is_all_or_nothing(owner, refuses):
    with refuses("NOT_FOUND", "NOT_FOUND", ids=["no-parent"]):
        plan(owner, "a", b={"parent_id": "no-parent"}, c={"blocked_by": ["no-blocker"]})
    with refuses("INVALID", saying="items[1].title"):
        owner.create_items([{"title": "a"}, {"title": ""}])
    with refuses("INVALID", saying="twin"):
        owner.create_items([{"title": "a", "id": "twin"}, {"title": "b", "ref": "twin"}])

    assert owner.create_item("a").id == "w-1"


def test_deleting_frees_dependents_and_ends_the_claim(owner, worker):
    plan(owner, "a", "b", c={"blocked_by": ["a"]})
    worker.claim_item("a")
    worker.write_note("a", "half done")

    assert owner.delete_item("a") == ["a"]

    assert owner.item("a") is None
    assert ids(owner.ready()) == ["b", "c"]
    assert not owner.dependencies("c")
    assert not owner.search("half")
    assert worker.claim_item("b").end is None


def test_the_log_still_says_what_a_deleted_item_was(owner, worker):
    owner.create_item("Retire the old queue")
    move(worker, "w-1", "START")
    owner.delete_item("w-1")

    created, taken, _, ended, deleted = owner.events(item_id="w-1")

    assert created.detail["title"] == "Retire the old queue"
    assert (taken.detail["holder"], ended.detail["end"]) == (worker.key.did, "FORCED")
    assert deleted.kind == "item.deleted"


def test_a_property_added_over_bolt_changes_no_answer(owner, bolt, workspace):
    plan(owner, "a", b={"blocked_by": ["a"]})
    before = list(owner.items()), list(owner.dependencies("b"))
    strays = "{score: [0.5], seen: date(), claim: 1, attribution: 1, kind: 1, from_id: 1}"

    edge = "MATCH (a:Item {workspace: $w, id: 'a'})-[d:BLOCKS]->(b)"
    assert bolt(f"{edge} SET a += {strays}, b += {strays}, d += {strays} RETURN 1", w=workspace)

    assert (list(owner.items()), list(owner.dependencies("b"))) == before
    assert ids(owner.advance("a", "COMPLETE").unblocked) == ["b"]
