"""The edges that one Beads issue names, in any of its fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record

# Beads itself doesn't act on the last two, but what their author meant is plain.
BLOCKING = ("blocks", "conditional-blocks", "blocked-by", "depends-on")

# Fields that hold ids, with the type of their edges. `_TARGET_FIELDS` name what the issue depends
# on, and `_DEPENDENT_FIELDS` name what depends on it.
_TARGET_FIELDS = {
    "parent": "parent-child",
    "blocked_by": "blocks",
    "duplicate_of": "duplicates",
    "superseded_by": "supersedes",
}
_DEPENDENT_FIELDS = {"blocks": "blocks", "children": "parent-child"}
_ORIGINAL = re.compile(r"\W*(?:\w+ as )?(?:an? )?dup(?:e|licate)? of:? ([\w.-]*-[\w.-]*\w)", re.I)


@dataclass(frozen=True, slots=True)
class Edge:
    """An edge in Beads' direction: `issue` depends on `target`."""

    where: str
    issue: str
    target: str
    type: str
    needs_one_child: bool = False  # For `waits-for`: the first child to finish releases it.

    @property
    def is_external_blocker(self) -> bool:
        return self.target.startswith("external:") and self.type in (*BLOCKING, "waits-for")


def read(item_id: str, written_id: str, record: Record, diagnostics: Diagnostics) -> list[Edge]:
    """Return the edges that one issue names.

    `written_id` is its id in the file. That differs from `item_id` if another issue has it too.
    """
    edges = [
        replace(edge, issue=item_id) if edge.issue == written_id else edge
        for entry in record.records("dependencies", bare="depends_on_id")
        for edge in _dependency(item_id, entry, diagnostics)
    ]
    for field, type_ in _TARGET_FIELDS.items():
        edges += (Edge(record.where, item_id, other, type_) for other in _ids(record, field))
    for field, type_ in _DEPENDENT_FIELDS.items():
        edges += (Edge(record.where, other, item_id, type_) for other in _ids(record, field))
    if original := _ORIGINAL.match(record.prose("close_reason") or ""):
        edges.append(Edge(record.where, item_id, original[1], "duplicates"))
    return edges


def _dependency(item_id: str, entry: Record, diagnostics: Diagnostics) -> Iterator[Edge]:
    # `bd show` gives the other issue whole, with its `id` and a `dependency_type`.
    target = entry.text("depends_on_id") or entry.text("depends_on") or entry.text("id")
    if target is None:
        raise entry.invalid("depends_on_id", "an id")
    type_ = entry.word("dependency_type") or entry.word("type") or "blocks"
    issue = entry.text("issue_id") or item_id
    edge = Edge(entry.where, issue.strip(), target.strip(), re.sub(r"[\s_]+", "-", type_))
    if entry.unread():
        diagnostics.warn(entry.where, "an edge's own author, time and metadata are not kept")
    if edge.type == "waits-for":
        options = entry.embedded("metadata")
        edge = replace(edge, needs_one_child=options.value("gate") == "any-children")
        if options.value("also_blocks"):
            yield replace(edge, type="blocks")
    yield edge


def _ids(record: Record, field: str) -> list[str]:
    """Read a field that is one id, several with commas between, or a list of ids or of issues."""
    if isinstance(value := record.value(field), str | int):
        return (record.text(field) or "").replace(",", " ").split() if value else []
    ids = [(entry.text("id") or "").strip() for entry in record.records(field, bare="id")]
    if not all(ids):
        raise record.invalid(field, "a list of ids")
    return ids
