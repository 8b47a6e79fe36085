"""Each question is one request on the backlog of Beads itself, and agrees with its file."""

import json
from collections import Counter
from datetime import datetime

import pytest
from support.fields import ask, of_item
from support.folders import SAMPLES
from support.graphs import WAYS, drawn, path

pytestmark = pytest.mark.samples

FILE = SAMPLES / "beads" / "beads.jsonl"


def test_each_question(owner, worker, workseal):
    workseal("import", FILE)
    here = {item.id: item for item in owner.items(first=500)}
    issues = [each for each in map(json.loads, FILE.read_text().splitlines()) if each["id"] in here]

    def total(field, **arguments):
        return ask(owner, field, "totalCount", **arguments)["totalCount"]

    groups = ask(owner, "itemCounts", "keys count", by=["TYPE", "ROLE"])
    assert {tuple(group["keys"]): group["count"] for group in groups} == Counter(
        (item.type, item.role) for item in here.values()
    )
    assert total("items", filter={"topLevel": True}) == sum(not i.parent_id for i in here.values())

    bugs = [each for each in issues if each.get("issue_type") == "bug" and each.get("assignee")]
    [(assignee, count)] = Counter(each["assignee"] for each in bugs).most_common(1)
    theirs = {"types": ["bug"], "metadata": {"key": "assignee", "equals": assignee}}
    assert total("items", filter=theirs) == count

    [(epic, children)] = Counter(i.parent_id for i in here.values() if i.parent_id).most_common(1)
    nodes, edges = drawn(owner, [epic], [*WAYS], depth=1)
    assert sum(edge[1:] == (epic, "CHILD_OF") for edge in edges) == children < len(nodes)

    born = {i["id"]: datetime.fromisoformat(i["created_at"]) for i in issues}
    below = [item_id for item_id, item in here.items() if item.parent_id == epic]
    then = max(born[epic], sorted(born[item_id] for item_id in below)[children // 2])
    past, _ = drawn(owner, [epic], ["DESCENDANTS"], depth=1, asOf=then.isoformat())
    assert past.keys() == {epic, *(item_id for item_id in below if born[item_id] <= then)}

    blocker, freed = next(
        (item.id, found["nodes"])
        for item in owner.ready(first=500)
        if (found := of_item(owner, item.id, "wouldFree { nodes { id } }"))["nodes"]
    )
    assert path(owner, blocker, freed[0]["id"])[0] == blocker
    worker.claim_item(blocker)
    worker.write_note(blocker, "Done.")
    unblocked = worker.advance(blocker, "COMPLETE").unblocked
    assert {item.id for item in unblocked} == {each["id"] for each in freed}

    assert total("notes", filter={"actorId": "worker"}) == 1
    assert of_item(owner, blocker, "workers(includeDescendants: true) { name }") == [
        {"name": "worker"}
    ]
    assert total("events", under=epic, kinds=["item.created"]) > children
