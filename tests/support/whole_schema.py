"""Reads a workspace through every field of the schema, to compare one answer with another."""

import json

from graphql import GraphQLObjectType, build_schema, get_named_type, is_required_argument

from support.shop import sha
from workseal.resolvers.api import SCHEMA

TYPES = build_schema(str(SCHEMA))
GIVEN = {
    "along": "BLOCKERS",
    "text": '"cart"',
    "slug": '"plan"',
    "actorId": '"thief"',
    "sinceSeq": "1",
    "by": "[TYPE, ROLE]",
    "commit": f'"{sha("waits")}"',
}
MAY_DIFFER = {"Workspace.name", "TaskState.snapshot", "SearchHit.score"}  # Two name the workspace.
NEED_AN_ID = {"Query.item", "Query.actor", "Query.agent", "Query.channel"}  # Lists lead to them.
NEED_AN_ID |= {"Query.note", "Query.subgraph", "Query.path", "Query.attempt"}
NEED_AN_ID |= {"Query.memory", "Query.briefedAttempts"}
MAY_DIFFER |= {"Query.enrolments", "Query.memberships", "Actor.revocations"}  # So do these.
MAY_DIFFER |= {
    "SimilarHit.score",
    "Recollection.score",
}  # All workspaces share the index.
MAY_DIFFER |= {"Digest.since"}
LEFT_OUT = MAY_DIFFER | NEED_AN_ID | {"Query.cypher"}
# `items` gives all that an item has, so other lists of them need not. Messages lie further down.
DEPTHS = {f"Query.{name}": 0 for name in ("ready", "blocked", "stalled", "gated", "reviewQueue")}
DEPTHS |= {"Query.agents": 2}


def selection(kind, depth, trust):
    """Every field that the schema has, down to a depth. Below that, only the plain ones."""
    parts = []
    for name, field in kind.fields.items():
        inner = get_named_type(field.type)
        is_object = isinstance(inner, GraphQLObjectType)
        if f"{kind.name}.{name}" in LEFT_OUT or (is_object and depth == 0 and name != "nodes"):
            continue
        given = {key: GIVEN[key] for key, a in field.args.items() if is_required_argument(a)}
        offered = {
            "first": 200 if kind is TYPES.query_type and name != "recall" else 50,
            "trust": trust,
            "includeSuperseded": "true",
            "includeRetired": "true",
        }
        given |= {key: value for key, value in offered.items() if key in field.args}
        arguments = f"({', '.join(f'{k}: {v}' for k, v in given.items())})" if given else ""
        left = DEPTHS.get(f"{kind.name}.{name}", depth - (name != "nodes"))
        below = selection(inner, left, trust) if is_object else []
        parts.append(f"{name}{arguments}" + (f" {{ {' '.join(below)} }}" if below else ""))
    return parts


def answers(client):
    found = [
        client.execute(f"{{ {root} }}")
        for trust in ("ANY", "VERIFIED")
        for root in selection(TYPES.query_type, 2, trust)
    ]
    for answer in found:  # The order of hits follows their scores.
        for name in ("search", "similar"):
            answer.get(name, {}).get("nodes", []).sort(key=json.dumps)
    return found
