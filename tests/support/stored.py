"""A workspace's nodes and edges as JSON Lines, taken out and put back behind the server's back."""

import json
from collections import defaultdict
from datetime import datetime

from neo4j.time import DateTime

from support.snapshots import BY_SCAN

# Nothing here depends on the clock, or on which server is asked.
QUESTION = """{
  items(first: 500, trust: ANY) { nodes {
    id title role type priority tags metadata parent { id } attribution { seq verdict }
    notes(first: 100) { nodes { id key body } }
  } }
  verified: items(first: 500, trust: VERIFIED) { nodes { id } }
  search(text: "last word", trust: ANY) { nodes { item { id } } }
  agents(first: 100) { nodes { id } }
}"""


def dumped(bolt, workspace):
    rows = bolt(BY_SCAN, name=workspace)
    numbers = {row[0]: number for number, row in enumerate(rows)}
    nodes = (
        {
            "labels": sorted(labels),
            "properties": properties,
            "edges": [[kind, given, numbers[end]] for kind, given, end in edges],
        }
        for _, labels, properties, edges in rows
    )
    return "".join(json.dumps(node, default=_tagged, sort_keys=True) + "\n" for node in nodes)


def load(bolt, text):
    nodes = [json.loads(line, object_hook=_untagged) for line in text.splitlines()]
    by_labels, by_kind, ids = defaultdict(list), defaultdict(list), {}
    for number, node in enumerate(nodes):
        by_labels[":".join(node["labels"])].append([number, node["properties"]])
    for labels, rows in by_labels.items():
        create = f"UNWIND $rows AS r CREATE (n:{labels}) SET n = r[1] RETURN r[0], elementId(n)"
        ids |= dict(bolt(create, rows=rows))
    for number, node in enumerate(nodes):
        for kind, properties, end in node["edges"]:
            by_kind[kind].append([ids[number], ids[end], properties])
    for kind, rows in by_kind.items():
        ends = "MATCH (a) WHERE elementId(a) = r[0] MATCH (b) WHERE elementId(b) = r[1]"
        bolt(f"UNWIND $rows AS r {ends} CREATE (a)-[e:{kind}]->(b) SET e = r[2]", rows=rows)


def remove(bolt, workspace):
    ours = "n.workspace = $name OR (n:Workspace AND n.name = $name)"
    bolt(f"MATCH (n) WHERE {ours} DETACH DELETE n", name=workspace)


def _tagged(value):
    assert isinstance(value, DateTime), value
    return {"$time": value.to_native().isoformat()}


def _untagged(value):
    return datetime.fromisoformat(value["$time"]) if "$time" in value else value
