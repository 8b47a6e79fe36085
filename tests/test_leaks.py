"""Unverified text is planted, and every path through the schema is tried for a way to it.

A new field is tried with no change here. These tests fail until they are told how to give it
arguments, and until `plant` makes something for it to return.
"""

import re
import secrets

import pytest
from graphql import build_client_schema, build_schema, get_introspection_query
from support.paths import Paths
from support.stories import QUARANTINE, SCHEMAS
from support.wire import Wire, document

from workseal.client import Key

MARK = re.compile(r"planted[a-z]+")
TEXTS = ("title", "description", "type", "tag", "metadata", "key", "body", "name")
MARKS = {f"planted{text}" for text in (*TEXTS, "comment", "author")}
WAYS = ("BLOCKERS", "DEPENDENTS", "ANCESTORS", "DESCENDANTS")
STRANGERS = ("q", "q-child", "q-parent", "q-blocker")

# `v` and `v-free` are verified. Each id that starts with `q` is a stranger's.
ARGUMENTS = {
    "Query.item": [f'id: "{item_id}"' for item_id in ("v", "v-free", *STRANGERS)],
    "Query.items": ["", 'filter: {ids: ["q", "v"]}', 'filter: {claimedBy: "operator"}'],
    "Query.ready": ["", 'filter: {tags: ["plantedtag"]}'],
    "Query.search": ['text: "plant"', 'text: "common", filter: {ids: ["v", "q"]}'],
    "Query.actor": ['id: "operator"'],
    "Query.events": ["", "afterSeq: 20", 'itemId: "q"', 'actorId: "operator"'],
    "Item.obstacles": ["trigger: START", "trigger: COMPLETE"],
    "Item.dependencies": ["direction: IN", "direction: OUT"],
    "Item.traverse": [f"along: {way}" for way in WAYS],
    "Item.notes": ["includeSuperseded: true"],
    "Mutation.createItem": ['input: {title: "x", parentId: "q", blockedBy: ["q-blocker"]}'],
    "Mutation.createItems": [
        'items: [{id: "x", title: "x"}], dependencies: [{from: "x", to: "q"}]'
    ],
    "Mutation.updateItem": ['id: "v", patch: {priority: 0}', 'id: "q", patch: {}'],
    "Mutation.advanceItem": ['id: "v-free", trigger: COMPLETE', 'id: "q", trigger: RESUME'],
    "Mutation.deleteItem": ['id: "q-parent", recursive: true', 'id: "q-parent"'],
    "Mutation.addDependency": ['input: {from: "q", to: "q-child"}', 'input: {from: "q", to: "v"}'],
    "Mutation.removeDependency": ['from: "q-blocker", to: "v"'],
    "Mutation.writeNote": ['input: {itemId: "q", body: "x"}', 'input: {itemId: "v", body: "x"}'],
    "Mutation.claimNext": ['filter: {ids: ["q-blocker", "v-free"]}'],
    "Mutation.claimItem": ['id: "q-blocker"'],
    "Mutation.releaseClaim": ['itemId: "q"'],
    "Mutation.enrollActor": [f'input: {{id: "{Key.generate().did}", name: "new"}}'],
    "Mutation.importItems": [
        'input: {origin: "file", items: [{where: "1", id: "q", title: "x"}]}',
        """input: {origin: "file", items: [], dependencies: [
            {where: "1", from: "v", to: "q-blocker"}]}""",
    ],
    "Mutation.configure": ['yaml: "public_reads: true"'],
    "Mutation.createWorkspace": ['name: "NEW_NAME"'],
}
# Arguments that can't bring more text into an answer. The tests set `trust` themselves.
LEFT_OUT = {
    **{f"Query.{name}": {"trust"} for name in ("item", "items", "ready", "search")},
    "Query.events": {"trust", "kinds", "since"},
    "Item.dependencies": {"kinds"},
    "Item.traverse": {"depth", "filter"},
    "Item.notes": {"key"},
    "Mutation.updateItem": {"ifVersion"},
    "Mutation.advanceItem": {"summary", "ifVersion"},
    "Mutation.removeDependency": {"kind"},
    "Mutation.claimNext": {"ttlSeconds", "start"},
    "Mutation.claimItem": {"ttlSeconds", "start"},
    "Mutation.importItems": {"dryRun"},
    "Mutation.configure": {"ifFingerprint"},
}
# Fields of a type that can hold unverified text, but which by their nature never give any here.
ALWAYS_VERIFIED = {
    "Note.supersedes",  # Unverified notes supersede nothing and are never superseded.
    "Note.supersededBy",
    "Dependency.attribution",
    "Advance.unblocked",
    # These give what the verified caller has just written.
    *("Advance.item", "Advance.event", "Mutation.removeDependency", "Mutation.writeNote"),
    *("Mutation.createItem", "Mutation.createItems"),
}

STRANGERS_ITEMS = [
    {text: f"planted{text}" for text in ("title", "description", "type", "metadata")}
    | {"id": name, "tags": ["plantedtag"], "parentId": "v" if name == "q-child" else None}
    for name in STRANGERS
]
STRANGERS_PART = """mutation($items: [ItemInput!]!) {
  createItems(items: $items) { id }
  a: writeNote(input: {itemId: "v", key: "plantedkey", body: "plantedbody common"}) { id }
  b: writeNote(input: {itemId: "v", key: "evidence", body: "plantedbody"}) { id }
  c: writeNote(input: {itemId: "q", body: "plantedbody"}) { id }
}"""
BEFORE = """mutation($yaml: String!) {
  configure(yaml: $yaml) { seq }
  importItems(input: {origin: "file", items: [
    {where: "1", id: "v", title: "common", type: "evidenced",
     notes: [{body: "plantedcomment", claimedName: "plantedauthor"}]}
    {where: "2", id: "v-free", title: "common"} {where: "3", id: "v-next", title: "common"}
    {where: "4", id: "v-held", title: "common"}
  ]}) { items }
}"""
LINKS = """mutation {
  updateItem(id: "v", patch: {parentId: "q-parent"}) { id }
  createItems(items: [{id: "v-below", title: "common", parentId: "q-child"}], dependencies: [
    {from: "q-blocker", to: "v"} {from: "v", to: "q", kind: RELATES_TO}
    {from: "v-free", to: "v-next"} {from: "v-free", to: "q-child"} {from: "v-free", to: "v"}
    {from: "q-blocker", to: "v-next"} {from: "q", to: "v-free", kind: DISCOVERED_FROM}
  ]) { id }
  a: claimItem(id: "q") { itemId }
  b: claimItem(id: "v-held") { itemId }
  c: writeNote(input: {itemId: "q", key: "plan", body: "common"}) { id }
  d: writeNote(input: {itemId: "v", key: "evidence", body: "common"}) { id }
  e: writeNote(input: {itemId: "v", key: "evidence", body: "common"}) { id }
}"""


@pytest.fixture(scope="module")
def plant(http, server, operator_key, new_workspace):
    def planted(default_trust):
        wire = Wire(http, f"{server.url}/graphql/{new_workspace()}", operator_key)
        yaml = f"{SCHEMAS}{QUARANTINE}public_reads: true\n{default_trust}"
        stranger = {"authorization": None, "workseal_claimed_name": "plantedname"}
        for body, headers in ((BEFORE, {}), (STRANGERS_PART, stranger), (LINKS, {})):
            answer = wire.post(document(body, yaml=yaml, items=STRANGERS_ITEMS), **headers)
            assert "errors" not in answer.json()
        return wire

    return planted


@pytest.fixture(scope="module")
def paths(plant):
    introspection = plant("").post(document(get_introspection_query())).json()["data"]
    return Paths(build_client_schema(introspection), ARGUMENTS, LEFT_OUT)


def ask(workspace, operation, step, **headers):
    """Gives the last answer's value, and all the answers' text.

    An error wipes out the fields around it, which might hide a leak. So the fields that failed
    are dropped, and the rest asked again.
    """
    texts = []
    while True:
        query = f"{operation} {{ root: {step} }}".replace("NEW_NAME", secrets.token_hex(8))
        response = workspace().post(document(query), **headers)
        texts.append(response.text)
        answer = response.json()
        assert "data" in answer, (step.call, answer)
        failed = [error["path"][1:] for error in answer.get("errors", ())]
        below = [path for path in failed if any(isinstance(part, str) for part in path)]
        if not below:
            return (answer["data"] or {}).get("root"), " ".join(texts)
        for path in below:
            step.drop(path)


def walk(paths, plant, root, setting, trust="", **headers):
    """Yields each call of each of the root's fields, with its value and its answers' text."""
    shared = plant(setting)
    workspace = (lambda: shared) if root == "Query" else lambda: plant(setting)
    for name, definition in paths.fields().items():
        if name.startswith(f"{root}.") and (not trust or "trust" in definition.args):
            for arguments in ARGUMENTS.get(name, [""]):
                step = paths.step(name, f"{arguments} {trust}".strip())
                yield step, *ask(workspace, root.lower(), step, **headers)


def leaks(answers):
    return {step.call: marks for step, _, text in answers if (marks := set(MARK.findall(text)))}


def test_every_argument_is_known_here(paths):
    assert paths.unknown_arguments() == []
    assert paths.schema.subscription_type is None, "Walk the subscriptions too."


def test_an_unknown_argument_is_noticed():
    grown = build_schema("type Query { item(id: ID, raw: Boolean): ID, peek(id: ID): ID }")

    unknown = Paths(grown, ARGUMENTS, LEFT_OUT).unknown_arguments()

    assert unknown == ["Query.item(raw)", "Query.peek(id)"]


@pytest.mark.parametrize("caller", [{}, {"authorization": None}], ids=["owner", "anonymous"])
def test_no_query_leaks(paths, plant, caller):
    assert leaks(walk(paths, plant, "Query", "", **caller)) == {}


def test_no_query_that_asks_for_verified_leaks(paths, plant):
    assert leaks(walk(paths, plant, "Query", "default_trust: any", "trust: VERIFIED")) == {}


def test_no_mutation_leaks(paths, plant):
    assert leaks(walk(paths, plant, "Mutation", "")) == {}


@pytest.mark.parametrize(
    ("name", "arguments", "caller"),
    [
        ("updateItem", 'id: "own", patch: {priority: 0}', {}),
        ("advanceItem", 'id: "own", trigger: COMPLETE', {}),
        ("createItem", 'input: {title: "ours", parentId: "q"}', {"authorization": None}),
        ("writeNote", 'input: {itemId: "q", body: "ours"}', {"authorization": None}),
    ],
)
def test_a_caller_sees_the_unverified_record_that_it_wrote_and_no_other(
    paths, plant, name, arguments, caller
):
    def workspace():
        wire = plant("")
        create = 'createItem(input: {id: "own", title: "ours", parentId: "q"}) { id }'
        wire.post(document(f"mutation {{ {create} }}"), authorization=None)
        return wire

    value, text = ask(workspace, "mutation", paths.step(f"Mutation.{name}", arguments), **caller)

    assert "ours" in str(value)
    assert not MARK.findall(text)


def test_trust_any_shows_all_that_was_planted(paths, plant):
    found = leaks(walk(paths, plant, "Query", "", "trust: ANY"))

    assert set().union(*found.values()) == MARKS


def test_with_no_filter_every_field_is_reached_and_leads_to_planted_text(paths, plant):
    """This is what gives the silence of the other tests its meaning."""
    reached, gives, marked = set(), {}, set()
    for root in ("Query", "Mutation"):
        for top, value, _ in walk(paths, plant, root, "default_trust: any"):
            reached |= {top.name} if value is not None else set()
            for step, record in top.records(value):
                scalars = {key: s for key, s in step.below.items() if not s.gives}
                reached |= {step.name, *(s.name for s in scalars.values())}
                if step.name.endswith(".nodes"):
                    continue  # Its rows count for the field that gave the page.
                rows, row = record.get("nodes", [record]), step.below.get("nodes", step)
                gives[step.name] = row.gives
                own = [r[key] for r in rows for key, s in row.below.items() if not s.gives]
                marked |= {step.name} if MARK.search(str(own)) else set()

    assert set(paths.fields()) - reached == set()
    can_hold_text = {gives[name] for name in marked}
    assert {name for name in gives if gives[name] in can_hold_text} - marked == ALWAYS_VERIFIED
