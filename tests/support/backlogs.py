"""Writing files to import, and reading back what an import made."""

import json

CREATED = "2025-01-02T03:04:05Z"


def issue(id, *edges, **fields):
    """`edges` are pairs of a type and the id that this issue depends on."""
    dependencies = [{"issue_id": id, "depends_on_id": to, "type": type} for type, to in edges]
    defaults = {"id": id, "title": f"Title of {id}", "status": "open", "created_at": CREATED}
    return {**defaults, "dependencies": dependencies, **fields}


def jsonl(*lines):
    return "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)


def edges(owner):
    return {
        (edge.from_id, edge.kind, edge.to_id)
        for item in owner.items()
        for edge in owner.dependencies(item.id)
    }


def ready(owner):
    return {item.id for item in owner.ready(first=500)}


def places(report):
    return sorted(entry["where"] for entry in report["skipped"])
