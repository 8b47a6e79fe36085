"""Whatever a Cypher query can give, as JSON. docs/analytics.md lists the forms."""

import math
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.time import Date, DateTime, Duration, Time

from workseal.refusals import Refusal, invalid, too_large

_DEEPEST = 50

NO_JSON_FORM = invalid("The result", "has a value with no JSON form", "Use toString().")


def as_json(value: object, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise Refusal(too_large("A value's nesting", f"{_DEEPEST} levels", "Flatten it."))
    match value:
        case float() if not math.isfinite(value):
            return str(value)
        case None | bool() | int() | float() | str():
            return value
        case Date() | DateTime() if value.year == 0:  # The driver's form of 0000-12-31 is wrong.
            raise Refusal(NO_JSON_FORM)
        case Date() | DateTime() | Duration() | Time():
            return value.iso_format()
        case Node():
            own = {"id": value.element_id, "labels": sorted(value.labels)}
            return own | {"properties": as_json(dict(value), depth + 1)}
        case Relationship():
            start, end = (node.element_id if node is not None else None for node in value.nodes)
            ends = {"id": value.element_id, "type": value.type, "from": start, "to": end}
            return ends | {"properties": as_json(dict(value), depth + 1)}
        case Path():
            return as_json({"nodes": value.nodes, "relationships": value.relationships}, depth)
        case dict():
            return {key: as_json(inner, depth + 1) for key, inner in value.items()}
        case list() | tuple():  # A point is a tuple of its coordinates.
            return [as_json(inner, depth + 1) for inner in value]
        case bytes() | bytearray():
            return list(value)
    raise Refusal(NO_JSON_FORM)  # Such as the driver's stand-in for a date that Python can't hold.
