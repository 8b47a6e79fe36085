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


def large_backlog(size, *, with_notes=True):
    """An `ImportInput` of one tree, `top`. Each item of an epic waits for the one before it."""
    items, edges = [{"where": "line 0", "id": "top", "title": "Top"}], []
    for number in range(1, size):
        epic, where = number - (number - 1) % 50, f"line {number}"
        parent_id = "top" if number == epic else f"i-{epic}"
        items.append({"where": where, "id": f"i-{number}", "title": where, "parentId": parent_id})
        if number > epic + 1:
            edges.append({"where": where, "from": f"i-{number - 1}", "to": f"i-{number}"})
    for item in items:
        item["createdAt"] = "2020-01-01T00:00:00Z"
        item["notes"] = [{"body": f"On {item['id']}", "claimedName": "ann"}] if with_notes else []
    return {"origin": "beads:large.jsonl", "items": items, "dependencies": edges}
