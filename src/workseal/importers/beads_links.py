"""Beads' dependencies as parents and edges.

Missing ends, cycles and repeats are left to the server, which also knows the workspace.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace

from workseal.importers.beads_edges import BLOCKING, Edge
from workseal.importers.checks import is_id
from workseal.importers.reading import Diagnostics
from workseal.rules.imports.backlog import ImportedDependency, ImportedItem
from workseal.rules.work import cycles
from workseal.rules.work.dependencies import DependencyKind
from workseal.rules.work.roles import Role
from workseal.text.beads import DOTTED

# Our edges read `from KIND to`. For these types Beads names the ends the other way round:
# `depends_on_id` is the blocker, or the newer item.
_REVERSED_KINDS = dict.fromkeys(BLOCKING, DependencyKind.BLOCKS) | {
    "supersedes": DependencyKind.SUPERSEDES
}
_SAME_WAY_KINDS = {
    "discovered-from": DependencyKind.DISCOVERED_FROM,
    "duplicates": DependencyKind.DUPLICATES,
}


def link(
    items: list[ImportedItem],
    edges: list[Edge],
    top_level: Container[str],
    diagnostics: Diagnostics,
) -> tuple[list[ImportedItem], list[ImportedDependency]]:
    """Return the items with their parents set, and the dependencies in the order to try them.

    The ids in `top_level` imply no parent.
    """
    by_id = {item.id: item for item in items}
    edges = _distinct(
        _relax_if_finished(edge, by_id) for edge in _linkable(edges, by_id, diagnostics)
    )
    edges += _implied_by_ids(edges, by_id, top_level, diagnostics)
    family = [edge for edge in edges if edge.type == "parent-child"]
    parents = _parents(family, by_id)
    children = defaultdict(list)
    for edge in family:
        children[edge.target].append(edge.issue)
    finished = {item.id for item in items if item.role is Role.TERMINAL}

    dependencies: list[ImportedDependency] = []
    for edge in edges:
        if edge.type == "waits-for":
            awaited = children[edge.target]
            if edge.needs_one_child and not finished.isdisjoint(awaited):
                awaited = [child for child in awaited if child in finished]
            dependencies += _waits(edge, awaited, diagnostics)
        elif edge is not parents.get(edge.issue):
            dependencies.append(_dependency(edge))

    extra_parents = [edge for edge in family if edge is not parents.get(edge.issue)]
    dependencies += _inherited(extra_parents, dependencies, by_id)
    placed = [
        replace(item, parent_id=parents[item.id].target) if item.id in parents else item
        for item in items
    ]
    return placed, dependencies


def _linkable(
    edges: list[Edge], items: Mapping[str, ImportedItem], diagnostics: Diagnostics
) -> Iterator[Edge]:
    for edge in edges:
        if edge.is_external_blocker:
            # An unfinished issue has been paused for it, and that was reported.
            if edge.issue not in items or items[edge.issue].role is Role.TERMINAL:
                diagnostics.skip(edge.where, f"{edge.target}, in another project, is not linked")
        elif is_id(edge.issue) and is_id(edge.target):
            yield edge
        else:
            diagnostics.skip(edge.where, f"no item can be an end of {edge.issue} → {edge.target}")


def _relax_if_finished(edge: Edge, items: Mapping[str, ImportedItem]) -> Edge:
    """Make a finished issue's `blocked-by` or `depends-on` edge a mere relation.

    Beads doesn't act on those types, so they never held the issue back.
    """
    issue = items.get(edge.issue)
    if edge.type in ("blocked-by", "depends-on") and issue and issue.role is Role.TERMINAL:
        return replace(edge, type="related")
    return edge


def _distinct(edges: Iterable[Edge]) -> list[Edge]:
    """Drop repeated edges. Two fields, or both ends, may name the same one."""
    first: dict[tuple[str, str, str], Edge] = {}
    for edge in edges:
        first.setdefault((edge.issue, edge.target, edge.type), edge)
    return list(first.values())


def _implied_by_ids(
    edges: list[Edge],
    items: Mapping[str, ImportedItem],
    top_level: Container[str],
    diagnostics: Diagnostics,
) -> list[Edge]:
    """Make `e-1.1` a child of `e-1` if it has no parent edge, unless that would close a cycle."""
    family = [edge for edge in edges if edge.type == "parent-child"]
    placed = {edge.issue for edge in family}
    implied = [
        Edge(item.where, item.id, parent, "parent-child")
        for item in items.values()
        if item.id not in placed
        and item.id not in top_level
        and (parent := _named_ancestor(item.id, items))
    ]
    if not implied:
        return []
    waits = [cycles.for_parent(e.target, e.issue) for e in _parents(family, items).values()]
    waits += (cycles.for_blocker(e.target, e.issue) for e in edges if e.type in BLOCKING)
    closing = cycles.closing_links(
        [], [*waits, *(cycles.for_parent(edge.target, edge.issue) for edge in implied)]
    )
    kept = []
    for index, edge in enumerate(implied, start=len(waits)):
        if index in closing:
            reason = f"{edge.issue} is not made a child of {edge.target}: that would close a cycle"
            diagnostics.skip(edge.where, reason)
        else:
            kept.append(edge)
    return kept


def _named_ancestor(item_id: str, items: Mapping[str, ImportedItem]) -> str | None:
    while dotted := DOTTED.fullmatch(item_id):
        if (item_id := dotted[1]) in items:
            return item_id
    return None


def _parents(family: list[Edge], items: Mapping[str, ImportedItem]) -> dict[str, Edge]:
    """Choose each item's parent: the first that is in the file, or else the first named."""
    parents: dict[str, Edge] = {}
    for edge in sorted(family, key=lambda edge: edge.target not in items):
        if edge.issue in items:
            parents.setdefault(edge.issue, edge)
    return parents


def _dependency(edge: Edge) -> ImportedDependency:
    if edge.type in _REVERSED_KINDS:
        return ImportedDependency(edge.where, edge.target, edge.issue, _REVERSED_KINDS[edge.type])
    kind = _SAME_WAY_KINDS.get(edge.type, DependencyKind.RELATES_TO)
    return ImportedDependency(edge.where, edge.issue, edge.target, kind)


def _waits(edge: Edge, children: list[str], diagnostics: Diagnostics) -> list[ImportedDependency]:
    """Expand a `waits-for` edge, which waits for the target's children and not for the target."""
    if not children:
        reason = f"{edge.issue} waits for the children of {edge.target}, and the file has none"
        diagnostics.skip(edge.where, reason)
    return [ImportedDependency(edge.where, child, edge.issue) for child in children]


def _inherited(
    extra_parents: list[Edge], known: list[ImportedDependency], items: Mapping[str, ImportedItem]
) -> list[ImportedDependency]:
    """Copy the blockers of an item's other parents to it, since it keeps only one parent."""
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
