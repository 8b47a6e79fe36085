"""Filters that combine, and counts in groups."""

import json
import random

import pytest
from support.fields import ask, listed, of_item
from support.refusals import refused
from support.stories import move, plan
from support.trust import update_actor
from support.wire import document, error_of


def passing(client, **wanted):
    found = listed(client, "items", filter=wanted)
    assert ask(client, "items", "totalCount", filter=wanted) == {"totalCount": len(found)}
    return found


def counts(client, *by, **arguments):
    found = ask(client, "itemCounts", "keys count", by=by, **arguments)
    return [(*group["keys"], group["count"]) for group in found]


def test_random_combinations_agree_with_sets(owner):
    rng = random.Random(1)
    items = {
        f"t{n}": {
            "type": rng.choice(["bug", "task", None]),
            "tags": rng.sample("abc", rng.randint(0, 2)),
            "complexity": rng.choice([None, 2, 8]),
            "parent_id": "t0" if n % 3 == 1 else None,
        }
        for n in range(30)
    }
    plan(owner, **items)
    tests = [
        ("types", ["bug"], lambda item: item["type"] == "bug"),
        ("tags", ["a", "b"], lambda item: {"a", "b"} & {*item["tags"]}),
        ("complexityMax", 5, lambda item: item["complexity"] == 2),
        ("under", "t0", lambda item: item["parent_id"]),
        ("topLevel", True, lambda item: not item["parent_id"]),
    ]

    def made_up(depth):
        """A filter, and the ids that should pass it."""
        wanted, passes = {}, set(items)
        for name, value, holds in rng.sample(tests, rng.choice([0, 1, 1, 2]) if depth < 2 else 0):
            wanted[name] = value
            passes &= {item_id for item_id, item in items.items() if holds(item)}
        for name in rng.sample(["and", "or", "not"], rng.randint(1, 2) if depth else 0):
            parts = [made_up(depth - 1) for _ in range(1 if name == "not" else rng.randint(0, 3))]
            filters, sets = [part for part, _ in parts], [each for _, each in parts]
            wanted[name] = filters[0] if name == "not" else filters
            if name == "not":
                passes -= sets[0]
            else:
                passes = passes.intersection(*sets if name == "and" else [set().union(*sets)])
        return wanted, passes

    sizes = set()
    for _ in range(60):
        wanted, passes = made_up(rng.randint(1, 2))
        assert set(listed(owner, "items", filter=wanted)) == passes, wanted
        sizes.add(len(passes))
    assert len(sizes) > 8


HOSTILE = "x\"' }) DETACH DELETE i // $workspace `\\"
METADATA = {
    "text": {"team": "web", "owner": {"name": "Ann"}, HOSTILE: HOSTILE},
    "number": {"team": 3, "long": "x" * 5_000, "k" * 500: 1},
    "digits": {"team": "3", "labels": ["a", "b"], "long": "x" * 5_001},
    "nested": {"inner": {"team": "web"}, "note": '"team":"web"', "owner": None},
    "list": ["team"],
}


def test_metadata_is_matched_by_whole_key_and_typed_value(owner):
    plan(owner, "none", **{name: {"metadata": value} for name, value in METADATA.items()})

    for key, value, expected in [
        ("team", "web", ["text"]),
        ("team", "we", []),
        ("team", 3.0, ["number"]),
        ("team", "3", ["digits"]),
        ("inner.team", "web", ["nested"]),
        ("labels", ["a", "b"], ["digits"]),
        ("owner", None, ["nested"]),
        ("long", "x" * 5_000, ["number"]),
        ("k" * 500, 1, ["number"]),
        (HOSTILE, HOSTILE, ["text"]),
    ]:
        assert passing(owner, metadata={"key": key, "equals": value}) == expected, key
    assert passing(owner, metadata={"key": "owner"}) == ["text", "nested"]
    assert passing(owner, **{"not": {"metadata": {"key": "team"}}}) == ["none", "nested", "list"]
    with refused("INVALID", saying="object"):
        passing(owner, metadata={"key": "owner", "equals": {"name": "Ann"}})

    ask(owner, "updateItem", id="text", patch={"metadata": {"team": "ops"}})
    assert passing(owner, metadata={"key": "team", "equals": "web"}) == []
    assert passing(owner, metadata={"key": "team", "equals": "ops"}) == ["text"]


def test_an_equals_sign_in_a_key_is_part_of_the_key(owner):
    keys = {"plain": "a", "equals": "a=1", "percent": "a%3D1"}
    plan(owner, **{name: {"metadata": {key: 1}} for name, key in keys.items()})

    for name, key in keys.items():
        assert passing(owner, metadata={"key": key}) == [name]
        assert passing(owner, metadata={"key": key, "equals": 1}) == [name]


def test_long_nested_keys_are_found_at_every_level(owner):
    long = "k" * 300
    plan(owner, "none", deep={"metadata": {"outer": {long: {"inner": {long: 1}}}}})

    for key in ("outer", f"outer.{long}", f"outer.{long}.inner"):
        assert passing(owner, metadata={"key": key}) == ["deep"], key
        assert passing(owner, metadata={"key": f"{key}x"}) == [], key
        assert passing(owner, metadata={"key": key, "equals": "{...}"}) == [], key
    whole = f"outer.{long}.inner.{long}"
    assert passing(owner, metadata={"key": whole, "equals": 1}) == ["deep"]
    assert passing(owner, metadata={"key": whole, "equals": 2}) == []


def test_by_who_made_it_who_worked_on_it_and_how_and_when_it_ended(owner, worker, other, delegate):
    plan(owner, "done", "dropped", "unheld")
    [mine] = plan(worker, "mine")
    move(delegate(worker, "helper"), "done", "START", "COMPLETE")
    dropped = move(owner, "dropped", "CANCEL")
    move(other, "unheld", "COMPLETE")
    made, ended = mine.created_at.isoformat(), dropped.finished_at.isoformat()

    assert passing(owner, createdBy="worker") == ["mine"]
    assert passing(owner, workedBy="worker") == passing(owner, workedBy="helper") == ["done"]
    assert passing(owner, workedBy=other.key.did) == ["unheld"]
    assert passing(owner, outcomes=["CANCELLED"]) == ["dropped"]
    assert passing(owner, createdSince=made) == ["mine"]
    assert passing(owner, createdBefore=made) == ["done", "dropped", "unheld"]
    assert passing(owner, finishedSince=ended) == ["dropped", "unheld"]
    assert passing(owner, finishedBefore=ended) == ["done"]


def test_a_claim_takes_a_combined_filter_with_names(owner, worker, other):
    plan(owner, "a")
    plan(other, b={"tags": ["risky"]}, c={})
    wanted = {"not": {"or": [{"createdBy": "operator"}, {"tags": ["risky"]}]}}

    assert ask(worker, "claimNext", "itemId", filter=wanted) == {"itemId": "c"}


def test_reviews_are_offered_when_a_part_asks_for_them(owner, worker, schemas):
    plan(owner, "queued", sent={"type": "reviewed"})
    move(worker, "sent", "START", "SUBMIT")

    def ready(wanted):
        return set(listed(owner, "ready", filter=wanted))

    assert ready({"or": [{"roles": ["REVIEW"]}, {"roles": ["QUEUE"]}]}) == {"queued", "sent"}
    assert ready({"and": [{"roles": ["REVIEW"]}]}) == {"sent"}
    assert ready({"not": {"roles": ["WORK"]}}) == {"queued"}


@pytest.mark.parametrize("name", ["under", "parentId", "createdBy", "workedBy", "claimedBy"])
def test_an_unknown_name_is_refused_however_deep_it_lies(owner, refuses, name):
    plan(owner, "a")
    wanted = {"or": [{"not": {name: "nobody"}}]}

    for field in ("items", "claimNext"):
        with refuses("NOT_FOUND", saying="nobody"):
            ask(owner, field, filter=wanted)


@pytest.mark.parametrize("depth", [10, 100, 450, 900])
def test_a_filter_that_is_too_deep_is_refused_with_the_limit(owner, wire, depth):
    nested = '{"not": ' * depth + "{}" + "}" * depth
    query = "query($f: ItemFilter) { items(filter: $f) { totalCount } }"

    error = error_of(wire.post(document(query, f=0).replace(b": 0", f": {nested}".encode())))

    assert error["code"] == "TOO_LARGE"
    assert "10 levels" in json.dumps(error)
    written_out = nested.replace('"', "")
    in_query = wire.post(document(f"{{ items(filter: {written_out}) {{ totalCount }} }}"))
    assert "10 levels" in json.dumps(error_of(in_query))


def test_a_filter_with_too_many_parts_is_refused_with_the_limit(owner):
    assert passing(owner, **{"or": [{"tags": ["a"]}] * 99}) == []
    with refused("TOO_LARGE", saying="100 parts"):
        passing(owner, **{"or": [{"tags": ["a"]}] * 100})


def test_items_are_counted_in_groups_largest_first(owner, worker):
    plan(owner, "epic", a={"type": "bug", "tags": ["ui", "api"], "parent_id": "epic"})
    plan(worker, b={"type": "Bug", "tags": ["ui"], "priority": 0}, c={"type": "bug"})
    move(owner, "c", "COMPLETE")
    worker.claim_item("b", start=False)
    operator, agent = owner.key.did, worker.key.did

    assert counts(owner, "TYPE", "ROLE") == [
        ("bug", "QUEUE", 2),
        (None, "QUEUE", 1),
        ("bug", "TERMINAL", 1),
    ]
    assert counts(owner, "TAG") == [(None, 2), ("ui", 2), ("api", 1)]
    assert counts(owner, "OUTCOME", "MERGE_STATUS") == [(None, None, 3), ("DONE", None, 1)]
    assert counts(owner, "PRIORITY", "CLAIMED_BY") == [("2", None, 3), ("0", agent, 1)]
    assert counts(owner, "PARENT", "CREATED_BY", filter={"under": "epic"}) == [
        ("epic", operator, 1)
    ]
    assert counts(owner) == [(4,)]
    assert counts(owner, "ROLE", filter={"tags": ["none"]}) == []
    with refused("INVALID", saying="twice"):
        counts(owner, "ROLE", "ROLE")


def test_neither_not_nor_a_count_reveals_what_is_withheld_or_out_of_scope(owner, worker, stranger):
    plan(owner, far={"type": "secret"}, e={"parent_id": "far"}, a={"parent_id": "e"})
    plan(stranger, q={"parent_id": "e", "type": "planted", "metadata": {"k": 1}})
    update_actor(owner, "worker", scope="e")

    assert passing(worker, **{"not": {"ids": ["a"]}}) == passing(worker, topLevel=True) == ["e"]
    assert passing(worker, **{"not": {"topLevel": True}}) == ["a"]
    assert passing(worker, metadata={"key": "k"}) == []
    assert counts(worker, "TYPE", "PARENT") == [(None, None, 1), (None, "e", 1)]
    assert counts(worker, "TYPE", trust="ANY") == [(None, 2), ("planted", 1)]
    with refused("NOT_FOUND"):
        passing(worker, **{"not": {"under": "far"}})


def test_codes_and_kinds_also_come_as_enums(owner):
    item = {"where": "", "id": "a", "title": "Old", "role": "TERMINAL"}
    event = {"where": "", "kind": "lease", "itemId": "a", "detail": {}}
    owner.import_items({"origin": "file", "items": [item], "events": [event]})

    assert of_item(owner, "a", "obstacles { errorCode }") == [{"errorCode": "INVALID_TRANSITION"}]
    assert of_item(owner, "a", "history { nodes { kind eventKind } }")["nodes"] == [
        {"kind": "item.created", "eventKind": "ITEM_CREATED"},
        {"kind": "imported.lease", "eventKind": None},
    ]
