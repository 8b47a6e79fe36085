"""The stored graph, held against docs/graph-model.md, against the log, and against another copy."""

import json
import re
from collections import Counter

from support.folders import ROOT

MODEL = (ROOT / "docs" / "graph-model.md").read_text("utf-8")
HELPERS = {"Finish", "Entry"}


def _table(heading):
    section = MODEL.split(f"\n## {heading}\n")[1].split("\n## ")[0].split("\n### ")[0]
    return [line for line in section.splitlines() if line.startswith("| `")]


LABELS = {line.split("`")[1] for line in _table("Nodes")}
EDGE_TYPES = set(re.findall(r"[:`]([A-Z_]{2,})[]`]", "\n".join(_table("Edges"))))


def edges_in(state):
    """From the rows of `state_of`: each edge's start, type, properties and end."""
    nodes = {key: {"labels": sorted(labels), **given} for key, labels, given, _ in state}
    return [
        (nodes[key], kind, properties, nodes[end])
        for key, _, _, edges in state
        for kind, properties, end in edges
    ]


def contents(state):
    """Every node and edge, with all that doesn't depend on the workspace's name or on requests."""

    def text(value):
        return json.dumps(value, sort_keys=True, default=str)

    def described(node):
        return text({k: v for k, v in node.items() if k not in ("workspace", "realm")})

    nodes = [{"labels": sorted(labels), **given} for _, labels, given, _ in state]
    found = [described(n) for n in nodes if n["labels"] not in (["Workspace"], ["Receipt"])]
    found += [f"{described(a)} {k} {text(p)} {described(b)}" for a, k, p, b in edges_in(state)]
    return Counter(found)


def differences(state, other):
    """What only the first holds, and what only the second does."""
    return list(contents(state) - contents(other)), list(contents(other) - contents(state))


def check_that_only_documented_edges_meet_documented_nodes(state):
    for start, kind, _, end in edges_in(state):
        labels = {*start["labels"], *end["labels"]}
        assert labels <= (LABELS if kind in EDGE_TYPES else HELPERS), (labels, kind)


def check_that_the_graph_says_what_the_log_does(state):
    """Works out each edge and property for analysts, and the cycle check's, from the others."""
    items, events, notes = (
        [given for _, labels, given, _ in state if label in labels]
        for label in ("Item", "Event", "Note")
    )
    item_ids, note_ids = {item["id"] for item in items}, {note["id"] for note in notes}
    expected = [("ENTRY", ("Finish", i), ("Entry", i), {}) for i in item_ids]
    for event in events:
        facts, item_id = json.loads(event["facts"]), event.get("item_id")
        actor = ("Actor", event.get("actor_id"))
        if item_id:
            label = "Item" if item_id in item_ids else "DeletedItem"
            expected.append(("ABOUT", ("Event", event["seq"]), (label, item_id), {}))
        if event["kind"] == "item.created" and item_id in item_ids and "actor_id" in event:
            expected.append(("CREATED", actor, ("Item", item_id), {}))
        if event["kind"] == "note.reviewed" and facts["noteId"] in note_ids:
            review = {name: event[name] for name in ("seq", "at", "trusted")}
            review["decision"] = facts["decision"]
            expected.append(("REVIEWED", actor, ("Note", facts["noteId"]), review))
        move = facts if event["kind"] == "item.advanced" else {}
        assert [event.get(name) for name in ("trigger", "from_role", "to_role", "caused_by")] == [
            move.get(name) for name in ("trigger", "from", "to", "causedBy")
        ]
        assert event.get("parent_id") == facts.get("parentId")
    for item in items:
        assert ("metadata_pairs" in item) == bool(json.loads(item.get("metadata", "{}")))
        if parent := item.get("parent_id"):
            child = {"child": item["id"]}
            expected.append(("AFTER", ("Entry", item["id"]), ("Entry", parent), child))
            expected.append(("AFTER", ("Finish", parent), ("Finish", item["id"]), child))

    found = []
    for start, kind, properties, end in edges_in(state):
        if kind == "BLOCKS" and properties["trusted"]:
            expected.append(("AFTER", ("Entry", end["id"]), ("Finish", start["id"]), {}))
        if kind in ("ABOUT", "AFTER", "CREATED", "ENTRY", "REVIEWED"):
            labels = ["Note" if "Memory" in n["labels"] else n["labels"][0] for n in (start, end)]
            ends = zip(labels, (n.get("id", n.get("seq")) for n in (start, end)), strict=True)
            found.append((kind, *ends, properties))
    assert sorted(found, key=_order) == sorted(expected, key=_order)
    deleted = {e["item_id"] for e in events if e["kind"] == "item.deleted"} - item_ids
    remains = [given for _, labels, given, _ in state if "DeletedItem" in labels]
    assert sorted(node["id"] for node in remains) == sorted(deleted)
    assert all(node.keys() == {"workspace", "id", "trusted"} for node in remains)
    assert not any(node["trusted"] for node in remains)
    helpers = [given["id"] for _, labels, given, _ in state if HELPERS & set(labels)]
    assert sorted(helpers) == sorted([*item_ids] * 2)


def _order(edge):
    *named, properties = edge
    return str(named), properties.get("seq", 0)
