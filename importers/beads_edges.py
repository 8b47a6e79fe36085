"""Beads' dependencies as parents and edges.

Missing ends, cycles and repeats are left to the server, which also knows the workspace.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from workseal.importers.checks import is_id
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.rules.backlog import ImportedDependency, ImportedItem
from workseal.rules.dependencies import DependencyKind
from workseal.rules.roles import Role

# Ours read `from KIND to`. For these Beads names the ends the other way round: `depends_on_id`
# is the blocker, or the newer item.
_TURNED = {
    "blocks": DependencyKind.BLOCKS,
    "conditional-blocks": DependencyKind.BLOCKS,
    "supersedes": DependencyKind.SUPERSEDES,
}
_STRAIGHT = {
    "discovered-from": DependencyKind.DISCOVERED_FROM,
    "duplicates": DependencyKind.DUPLICATES,
}


@dataclass(frozen=True, slots=True)
class Edge:
    """As Beads has it: `issue` depends on `target`."""

    where: str
    issue: str
    target: str
    type: str


def read(item_id: str, record: Record, omissions: Omissions) -> list[Edge]:
    edges = []
    for entry in record.records("dependencies"):
        issue, target = entry.text("issue_id") or item_id, entry.text("depends_on_id")
        if target is None:
            raise entry.wrong("depends_on_id", "an id")
        edges.append(
            Edge(record.where, issue.strip(), target.strip(), entry.word("type") or "blocks")
        )
        if entry.unasked():
            omissions.warn(record.where, "an edge's own author, time and metadata are not kept")
    return edges


def link(
    items: list[ImportedItem], edges: list[Edge], omissions: Omissions
) -> tuple[list[ImportedItem], list[ImportedDependency]]:
    """The items with their parents, and the dependencies in the order that they are tried."""
    by_id = {item.id: item for item in items}
    edges = list(_possible(edges, omissions))
    family = [edge for edge in edges if edge.type == "parent-child"]
    parents = _parents(family, by_id)
    children = defaultdict(list)
    for edge in family:
        children[edge.target].append(edge.issue)

    dependencies: list[ImportedDependency] = []
    for edge in edges:
        if edge.type == "waits-for":
            dependencies += _waits(edge, children[edge.target], omissions)
        elif edge is not parents.get(edge.issue):
            dependencies.append(_dependency(edge))

    extra_parents = [edge for edge in family if edge is not parents.get(edge.issue)]
    dependencies += _inherited(extra_parents, dependencies, by_id)
    placed = [
        replace(item, parent_id=parents[item.id].target) if item.id in parents else item
        for item in items
    ]
    return placed, dependencies


def _possible(edges: list[Edge], omissions: Omissions) -> Iterator[Edge]:
    for edge in edges:
        if is_id(edge.issue) and is_id(edge.target):
            yield edge
        else:
            omissions.skip(edge.where, f"no item can be an end of {edge.issue} → {edge.target}")


def _parents(family: list[Edge], items: Mapping[str, ImportedItem]) -> dict[str, Edge]:
    """Each item's first parent. One that the file holds goes before one that may be gone."""
    parents: dict[str, Edge] = {}
    for edge in sorted(family, key=lambda edge: edge.target not in items):
        if edge.issue in items:
            parents.setdefault(edge.issue, edge)
    return parents


def _dependency(edge: Edge) -> ImportedDependency:
    if edge.type in _TURNED:
        return ImportedDependency(edge.where, edge.target, edge.issue, _TURNED[edge.type])
    kind = _STRAIGHT.get(edge.type, DependencyKind.RELATES_TO)
    return ImportedDependency(edge.where, edge.issue, edge.target, kind)


def _waits(edge: Edge, children: list[str], omissions: Omissions) -> list[ImportedDependency]:
    """`waits-for` waits for the target's children, not for the target."""
    if not children:
        reason = f"{edge.issue} waits for the children of {edge.target}, and the file has none"
        omissions.skip(edge.where, reason)
    return [ImportedDependency(edge.where, child, edge.issue) for child in children]


def _inherited(
    extra_parents: list[Edge], known: list[ImportedDependency], items: Mapping[str, ImportedItem]
) -> list[ImportedDependency]:
    """An item has one parent here, so what would hold it back through another is spelt out."""
    blockers = defaultdict(list)
    for dependency in known:
        if dependency.kind is DependencyKind.BLOCKS:
            blockers[dependency.to_id].append(dependency.from_id)
    return [
        ImportedDependency(edge.where, blocker, edge.issue)
        for edge in extra_parents
        if _passes_blockers_down(items.get(edge.target), items.get(edge.issue))
        for blocker in blockers[edge.target]
        if blocker not in blockers[edge.issue]
    ]


def _passes_blockers_down(parent: ImportedItem | None, child: ImportedItem | None) -> bool:
    """A finished parent passes none to an unfinished child."""
    if parent is None or child is None:
        return False
    return parent.role is not Role.TERMINAL or child.role is Role.TERMINAL
