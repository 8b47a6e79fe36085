"""Schemas that every model takes, and arguments as models really send them."""

import json

import pytest
from support.stories import plan

KEYWORDS = {"type", "description", "enum", "default", "minimum", "maximum"}
KEYWORDS |= {"items", "properties", "required"}


@pytest.fixture(autouse=True)
def may_edit_any_item(owner, home):
    owner.enroll_actor(home.ensure_key("agent").did, "agent", access="MAINTAIN")


def fields(client, item_id, *names):
    query = f"query($id: ID!) {{ item(id: $id) {{ {' '.join(names)} }} }}"
    return client.execute(query, {"id": item_id})["item"]


def parts(schema):
    yield schema
    for part in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from parts(part)


def filled(schema, given, filler):
    """The arguments, with filler for each that was left out, at every depth."""
    if isinstance(given, list):
        return [filled(schema["items"], each, filler) for each in given]
    if not (isinstance(given, dict) and "properties" in schema):
        return given
    return {
        name: filled(part, given[name], filler) if name in given else filler(part)
        for name, part in schema["properties"].items()
    }


def test_every_schema_has_only_what_all_the_main_clients_take(session):
    for tool in session().tools().tools:
        for part in parts(tool.input_schema):
            assert part.keys() <= KEYWORDS, tool.name
            assert part["type"] in ("string", "integer", "boolean", "array", "object")
            assert "enum" not in part or part["type"] == "string"
            assert bool(part.get("properties")) == (part["type"] == "object")
            assert ("items" in part) == (part["type"] == "array")


CALLS = {
    "claim_item": {"item_id": "a"},
    "get_context": {},
    "get_next_item": {},
    "query_items": {},
    "query_notes": {"item_id": "a"},
    "query_graphql": {"query": "{ viewer { id } }"},
    "manage_notes": {"item_id": "a", "body": "Noted"},
    "manage_inbox": {"operation": "read", "item_id": "a"},
    "manage_items": {"item_id": "a", "changes": {"title": "Better"}},
    "manage_dependencies": {"from_id": "a", "to_id": "b"},
    "create_work_tree": {"items": [{"title": "New"}]},
    "update_orchestration": {"item_id": "a", "branch": "work"},
    "hand_off": {"item_id": "a", "message": "Half done"},
    "advance_item": {"item_id": "a", "trigger": "BLOCK", "summary": "Stuck"},
    "ask": {"item_id": "b", "question": "Why?"},
    "remember": {"text": "A lesson"},
    "recall": {"question": "Which lesson?"},
    "forget": {"reason": "Wrong"},
}
FILLERS = {
    "null": lambda _: None,
    "empty text": lambda _: "",
    "defaults": lambda part: part.get("default", {"array": [], "string": ""}.get(part["type"])),
}


@pytest.mark.parametrize("filler", FILLERS)
def test_every_tool_takes_filler_and_its_annotations_are_true(filler, owner, session, graph_state):
    plan(owner, "b", a={"description": "Kept", "tags": ["kept"], "priority": 1})
    call = session()
    tools = {tool.name: tool for tool in call.tools().tools}
    assert tools.keys() == CALLS.keys()
    call("claim_item", item_id="b")

    for name, given in CALLS.items():
        given = given | ({"memory_id": owner.memories().nodes[0].id} if name == "forget" else {})
        hints = tools[name].annotations
        before = hints.read_only_hint and graph_state()
        call(name, **filled(tools[name].input_schema, given, FILLERS[filler]))
        assert None not in (hints.read_only_hint, hints.destructive_hint, hints.open_world_hint)
        assert not before or graph_state() == before

    reading = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
    assert reading == {name for name in tools if name.startswith(("get_", "query_", "recall"))}
    kept = {"title": "Better", "description": "Kept", "tags": ["kept"], "priority": 1}
    assert fields(owner, "a", *kept) == kept


def test_numbers_lists_objects_and_choices_may_come_as_text(owner, session):
    plan(owner, "7", "b")
    call = session()

    items = [{"title": "New", "priority": "P1", "tags": '["ui", "api"]', "blocked_by": "7, b"}]
    call("create_work_tree", items=json.dumps(items))
    call("create_work_tree", items={"title": "Alone", "priority": "3", "tags": "ui"})
    call("manage_items", item_id=7, changes='{"priority": 0.0, "description": "[1]"}')
    call("manage_dependencies", from_id=" 7 ", to_id=["b"], kind="relates to", remove="False")

    made = {item.title: (item.priority, item.tags) for item in owner.items({"tags": ["ui"]})}
    assert made == {"New": (1, ("ui", "api")), "Alone": (3, ("ui",))}
    assert fields(owner, "7", "priority", "description") == {"priority": 0, "description": "[1]"}
    assert "Showing 1 of 1" in call("query_items", blocked="true", role="queue")
    assert "Showing 1 of 2" in call("query_items", tag=["api", "ui"], limit="1")
    wanted = {"priorities": ["p3"], "not": {"roles": "work"}, "under": "", "top_level": "true"}
    assert "Alone" in call("query_items", filter=json.dumps(wanted))
    assert "Alone" in call("query_items", filter=wanted)
    query = "query($id: ID!) { item(id: $id) { priority } }"
    assert '"priority":0' in call("query_graphql", query=query, variables='{"id": "7"}')
    call("claim_item", item_id=7, review="null", wait_seconds="0")
    assert "done" in call("advance_item", item_id=7, trigger="complete", commit="None")


def test_an_empty_description_alone_still_clears_it(owner, session):
    plan(owner, a={"description": "Old", "tags": ["old"]})

    session()("manage_items", item_id="a", changes={"description": "", "replace_tags": []})

    assert not any(fields(owner, "a", "description", "tags").values())


def test_links_are_given_added_and_removed(owner, session):
    call, url = session(), "https://example.org/issues?ids=1,2"
    call("create_work_tree", items=[{"title": "New", "links": url}])
    [item] = owner.items()

    call("manage_items", item_id=item.id, changes={"links": ["SHOP-7", "SHOP-8"]})
    call("manage_items", item_id=item.id, changes={"remove_links": "SHOP-7"})

    assert fields(owner, item.id, "links") == {"links": [url, "SHOP-8"]}


def test_paths_are_given_and_edited_and_a_claim_warns_of_an_overlap(owner, session):
    call = session()
    call("create_work_tree", items=[{"title": "New", "paths": "./lib/, *.{js,ts}"}])
    [item] = owner.items()
    call("manage_items", item_id=item.id, changes={"paths": "src", "remove_paths": ["lib"]})
    owner.claim_item(owner.create_item("Held", id="held", paths=["src/a.py"]).id)

    assert "overlap with held" in call("claim_item", item_id=item.id)
    assert owner.item(item.id).paths == ("*.{js,ts}", "src")


def test_what_is_unclear_is_refused_by_name(owner, session, graph_state):
    plan(owner, "a", "b")
    call = session()
    call("get_context")
    before = graph_state()

    def item(**fields):
        return {"items": [{"title": "New", **fields}]}

    for tool, cause, arguments in [
        (
            "create_work_tree",
            "items[0].priority must be a number from 0 to 4",
            item(priority="high"),
        ),
        ("create_work_tree", "from 0 to 4", item(priority=True)),
        ("create_work_tree", "from 0 to 4", item(priority="P5")),
        ("create_work_tree", "tags must be a list, in JSON", item(tags="['a'")),
        ("create_work_tree", "items[0] needs title", item(title=None)),
        ("create_work_tree", "items[0] needs a title", item(title="")),
        ("create_work_tree", "no argument 'titel'", item(titel="Lost")),
        ("create_work_tree", "must be a list, in JSON", {"items": "[" * 100_000}),
        ("claim_item", "item_id must be a text", {"item_id": ["a", "b"]}),
        ("claim_item", "release must be true or false", {"item_id": "a", "release": "maybe"}),
        ("claim_item", "release needs item_id", {"release": True}),
        ("claim_item", "wait_seconds must be a whole number", {"wait_seconds": 1.5}),
        ("advance_item", "one of START, SUBMIT", {"item_id": "a", "trigger": "done"}),
        ("advance_item", "needs trigger", {"item_id": "a", "trigger": ""}),
        ("manage_notes", "body must be a text", {"item_id": "a", "body": {"tests": "pass"}}),
        ("query_items", "filter must be an object", {"filter": "[1]"}),
    ]:
        assert cause in call(tool, is_error=True, **arguments)

    assert graph_state() == before
