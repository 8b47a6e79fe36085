"""Items and memories as the lines of a Beads file. It undoes what `importers/beads.py` does."""

import json
import re
from collections.abc import Iterator

from workseal.client.backlog_pages import InnerList
from workseal.client.wire import Json
from workseal.text import beads

FIELDS = """title description summary type priority tags traits complexity paths links metadata
    role outcome origin notBefore createdAt updatedAt finishedAt
    parent { id } claim { actor { name } } lastMove { detail }"""
LISTS = {
    "notes": InnerList(
        "notes",
        "",
        "key body redacted createdAt attribution { verdict at claimedName actor { name } }",
    ),
    "incoming": InnerList("dependencies", "kinds: [BLOCKS, SUPERSEDES]", "kind fromId"),
    "outgoing": InnerList(
        "dependencies",
        "direction: OUT, kinds: [DUPLICATES, DISCOVERED_FROM, RELATES_TO]",
        "kind toId",
    ),
}
MEMORY_FIELDS = "id key body under redacted"

# Where two edges join the same issues, Beads keeps only one, so the most important come first.
_EDGE_TYPES = {
    "BLOCKS": "blocks",
    "SUPERSEDES": "supersedes",
    "DUPLICATES": "duplicates",
    "DISCOVERED_FROM": "discovered-from",
    "RELATES_TO": "related",
}
_STATUSES = {
    "QUEUE": "open",
    "WORK": "in_progress",
    "REVIEW": "in_progress",
    "BLOCKED": "blocked",
    "TERMINAL": "closed",
}
# The reasons for which the importer pauses an issue, each of which was an edge.
_CONDITION = re.compile(r"it should run only if (\S+) fails|it waits for (external:.+)")
_LONGEST_KEY = 200
_LINE_BREAKS = "[\x85\u2028\u2029]"
_USUAL_NAMES = {
    spelling.replace("_", ""): name
    for name, others in beads.FIELDS.items()
    for spelling in (name, *others)
}


def issue_line(item: Json) -> bytes:
    is_from_beads = (item["origin"] or "").startswith("beads:")
    is_spread = is_from_beads and isinstance(item["metadata"], dict)
    kept: Json = dict(item["metadata"]) if is_spread else {}  # The fields that it came with.
    own = kept.pop("metadata", None) if is_spread else item["metadata"]
    is_paused = item["role"] == "BLOCKED"
    reasons = str(kept.pop("paused_because", "")) if is_paused else ""
    kept.pop("paused_because", None)

    issue = {
        "id": item["id"],
        "title": item["title"],
        "description": item["description"],
        "status": _status(item, kept, has_reasons=bool(reasons)),
        "priority": item["priority"],
        "issue_type": item["type"] or "task",
        "labels": item["tags"],
        "created_at": item["createdAt"],
        "updated_at": item["updatedAt"],
        "closed_at": item["finishedAt"],
        "defer_until": item["notBefore"],
        "dependencies": _dependencies(item, reasons),
    }
    issue |= _notes(item)
    if item["outcome"]:
        issue["close_reason"] = _close_reason(item, issue)
    if issue["status"] == "pinned":
        issue["closed_at"] = None  # Beads refuses it on any issue that is not closed.
    if item["claim"]:
        issue["assignee"] = item["claim"]["actor"]["name"]
    if item["links"]:
        issue["external_ref"] = kept.get("external_ref") or item["links"][0]
    if kept.get("dependency_count") and not (issue["dependencies"] or is_paused or item["outcome"]):
        del kept["dependency_count"]  # It would say that the file hides what the issue waits for.

    issue = {name: value for name, value in issue.items() if value not in (None, [])}
    misread = {name: kept.pop(name) for name in list(kept) if _is_misread(name, kept[name], issue)}
    ours = dict(_without_a_field(item, issue)) | _corrections(item, issue, kept)
    metadata = _metadata(own, misread, ours)
    return _line(issue | {n: v for n, v in kept.items() if n not in issue} | metadata)


def memory_line(memory: Json) -> bytes:
    """Beads has one set of keys, so the key of a subtree's memory begins with that item's id."""
    key = memory["key"] and "/".join(filter(None, (memory["under"], memory["key"])))
    key = key if key and len(key) <= _LONGEST_KEY else memory["id"]
    return _line({"_type": "memory", "key": key, "value": memory["body"]})


def _line(fields: Json) -> bytes:
    text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    # JSON lets these stand as they are, but some programs end a line at them.
    return f"{re.sub(_LINE_BREAKS, lambda mark: json.dumps(mark[0])[1:-1], text)}\n".encode()


def _status(item: Json, kept: Json, *, has_reasons: bool) -> str:
    """Return the imported status if it still fits the role, and otherwise the role's own."""
    given, role = kept.pop("status", None), item["role"]
    # An import pauses some issues whatever their status.
    is_not_work = _seems_no_work(item, kept)
    was_paused_by_import = (
        role == "BLOCKED" and item["origin"] and (has_reasons or is_not_work) and not _move(item)
    )
    if isinstance(given, str) and given != "tombstone":
        implied = beads.role_of(given, has_date=item["notBefore"] is not None)
        is_outdated = item["outcome"] == "DONE" and beads.says_dropped(given)
        if (implied == role and not is_outdated) or (
            was_paused_by_import and implied != "TERMINAL"
        ):
            return given
    return "open" if was_paused_by_import else _STATUSES[role]


def _seems_no_work(item: Json, kept: Json) -> bool:
    type_ = (item["type"] or "").lower()
    return type_ in beads.NOT_WORK_TYPES or any(map(kept.get, beads.NOT_WORK_FLAGS))


def _seems_replaced(issue: Json) -> bool:
    return any(edge["type"] in beads.REPLACING for edge in issue.get("dependencies", ()))


def _move(item: Json) -> Json:
    """The detail of its last move, if that was made here and not by an import."""
    detail: Json = item["lastMove"]["detail"] if item["lastMove"] else {}
    return {} if detail.get("imported") else detail


def _dependencies(item: Json, reasons: str) -> list[Json]:
    """Each reads `issue_id` depends on `depends_on_id`."""
    conditions = filter(None, map(_CONDITION.fullmatch, reasons.split("; ")))
    edges = [(c[1], "conditional-blocks") if c[1] else (c[2], "blocks") for c in conditions]
    conditional = {(target, "blocks") for target, _ in edges}
    edges += [(item["parent"]["id"], "parent-child")] if item["parent"] else []
    linked = (
        (edge.get("fromId") or edge["toId"], name)
        for kind, name in _EDGE_TYPES.items()
        for edge in (*item["incoming"], *item["outgoing"])
        if edge["kind"] == kind
    )
    edges += (edge for edge in linked if edge not in conditional)
    return [{"issue_id": item["id"], "depends_on_id": to, "type": name} for to, name in edges]


def _notes(item: Json) -> Json:
    """A field names no author, so only a verified note becomes one. The rest are comments."""
    fields: Json = {"comments": []}
    for note in item["notes"]:
        if note["redacted"] or not note["body"].strip():
            continue
        if note["key"] in beads.NOTE_FIELDS and note["attribution"]["verdict"] == "VERIFIED":
            fields[note["key"]] = note["body"]
        else:
            fields["comments"].append(_comment(item["id"], note))
    return fields


def _comment(item_id: str, note: Json) -> Json:
    by = note["attribution"]
    comment = {
        "issue_id": item_id,
        "author": by["actor"]["name"] if by["actor"] else by["claimedName"] or "unknown",
        "text": f"[{note['key']}]\n{note['body']}" if note["key"] else note["body"],
    }
    # An import dates a comment that has no time, and knows it again only if it still has none.
    had_no_time = by["verdict"] == "UNCHECKED" and note["createdAt"] == by["at"]
    return comment if had_no_time else comment | {"created_at": note["createdAt"]}


def _close_reason(item: Json, issue: Json) -> str | None:
    """Beads closes what was done and what was dropped alike, so the reason must tell them apart."""
    reason: str | None = _move(item).get("summary") or issue.get("close_reason")
    says_dropped = beads.says_dropped(reason or "")
    if item["outcome"] == "DONE":
        return f"Done: {reason}" if says_dropped else reason
    if says_dropped or beads.says_dropped(issue["status"]) or _seems_replaced(issue):
        return reason
    return f"Cancelled: {reason}" if reason else "Cancelled"


def _is_misread(name: str, value: object, issue: Json) -> bool:
    """Whether an import would act on this key of the metadata, if it were a field of the issue."""
    if name in beads.NOT_WORK_FLAGS:
        return value is not True
    usual = _USUAL_NAMES.get(re.sub(r"[\s_-]", "", name).lower())
    if usual is None or name.startswith("_"):
        return name in ("_type", "_schema")
    is_synonym_passed_over = isinstance(value, dict) or (
        usual in issue and not isinstance(value, list)
    )
    return usual == name or not is_synonym_passed_over


def _without_a_field(item: Json, issue: Json) -> Iterator[tuple[str, object]]:
    """What Beads has no field for."""
    for name in ("summary", "complexity", "paths", "traits"):
        if item[name]:
            yield name, item[name]
    if links := [link for link in item["links"] if link != issue.get("external_ref")]:
        yield "links", links
    if item["role"] == "REVIEW":
        yield "role", "REVIEW"


def _corrections(item: Json, issue: Json, kept: Json) -> Json:
    """What an import would infer wrongly from the issue's edges, type or id."""
    needed = {
        "is_done": item["outcome"] == "DONE" and _seems_replaced(issue),
        "is_work": item["role"] not in ("BLOCKED", "TERMINAL") and _seems_no_work(item, kept),
        "is_top_level": not item["parent"] and beads.DOTTED.fullmatch(item["id"]),
    }
    return {name: True for name in beads.CORRECTIONS if needed[name]}


def _metadata(own: object, misread: Json, ours: Json) -> Json:
    if more := misread | ({"workseal": ours} if ours else {}):
        is_mergeable = isinstance(own, dict) and not own.keys() & more.keys()
        before = own if isinstance(own, dict) and is_mergeable else {"metadata": own}
        own = ({} if own is None else before) | more
    return {} if own is None else {"metadata": own}
