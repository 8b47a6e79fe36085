"""What `dep add`, `dep remove` and `dep tree` mean in Beads."""

from collections import defaultdict
from collections.abc import Iterator

import click

from workseal.client import Item, NewDependency, Subgraph
from workseal.client.enums import DependencyKind
from workseal.render.words import enum_word
from workseal.render.work import item_state
from workseal.text.quoting import QUOTE

_WAITING = ("blocks", "blocked-by", "depends-on")
_OTHERS: dict[str, DependencyKind] = {
    "related": "RELATES_TO",
    "relates-to": "RELATES_TO",
    "discovered-from": "DISCOVERED_FROM",
    "duplicates": "DUPLICATES",
    "supersedes": "SUPERSEDES",
}
_MAX_INDENT = 30


def dependency_of(item_id: str, other_id: str, kind: str) -> NewDependency:
    """Translate a dependency from Beads, where `A B --type blocks` means that A waits for B."""
    if enum_word(kind) in _WAITING:
        return NewDependency(other_id, item_id, "BLOCKS")
    if enum_word(kind) in _OTHERS:
        return NewDependency(item_id, other_id, _OTHERS[enum_word(kind)])
    raise click.UsageError(
        f"{kind!r} is no type of dependency. Use blocked-by, parent-child, {', '.join(_OTHERS)}."
    )


def tree_lines(graph: Subgraph[Item], root_id: str, *, to_blockers: bool) -> Iterator[str]:
    """Indent below each item its blockers, or else its dependents. Each is expanded only once."""
    items = {item.id: item for item in graph.items}
    below: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for edge in graph.edges:
        near, far = (edge.to_id, edge.from_id) if to_blockers else (edge.from_id, edge.to_id)
        if edge.kind == "BLOCKS":
            below[near].append(("waits for " if to_blockers else "blocks ", far))
        elif edge.kind == "CHILD_OF":
            below[far].append(("is part of " if to_blockers else "has the child ", near))
    stack, opened = [(0, "", root_id)], set[str]()
    while stack:
        depth, relation, item_id = stack.pop()
        item, start = items[item_id], f"{'  ' * min(depth, _MAX_INDENT)}{relation}{item_id}"
        if item_id in opened:
            yield f"{start}, as above"
            continue
        opened.add(item_id)
        yield f"{start}  P{item.priority}  {item_state(item)}  {QUOTE}{item.title}"
        stack += ((depth + 1, *each) for each in reversed(below[item_id]))
