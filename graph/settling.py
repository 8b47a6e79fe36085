"""Brings the derived fields of items up to date with whatever has just changed.

Commands change only what they mean to. This works out, from the changes alone, who now waits for
whom and what is ready, so that no command can forget to.
"""

from collections import Counter, defaultdict

from workseal.graph.facts import Fact, want_all
from workseal.graph.working_set import WorkingSet
from workseal.rules.work import readiness
from workseal.rules.work.dependencies import DependencyKey, DependencyKind, is_met
from workseal.rules.work.gates import stops_start
from workseal.rules.work.items import Item
from workseal.rules.work.readiness import Hold
from workseal.rules.work.roles import Role

Changed = dict[str, Item | None]  # The items as they were, by id.


async def settle(graph: WorkingSet) -> list[Item]:
    """Gives the items that have become ready."""
    changed = graph.items.take_unsettled()
    edges = list(graph.dependencies.take_unsettled())
    gates = [graph.gates.get(key) or old for key, old in graph.gates.take_unsettled().items()]
    if not (changed or edges or gates):
        return []
    await _settle_gates(graph, {gate.item_id for gate in gates if gate})
    await _settle_blockers(graph, changed, edges)
    _settle_parents(graph, changed)
    changed = graph.items.take_unsettled() | changed
    ready = await _settle_queue(graph, changed)
    graph.items.take_unsettled()
    return ready


async def _settle_gates(graph: WorkingSet, item_ids: set[str]) -> None:
    await graph.load(want_all(Fact.ITEM, item_ids) | want_all(Fact.GATES_ON, item_ids))
    for item in filter(None, map(graph.items.get, item_ids)):
        gates = graph.gates.where("item", item.id)
        closed = tuple(gate.id for gate in gates if stops_start(gate, item))
        graph.items.put(item.id, item._replace(gates=len(gates), closed_gates=closed))


async def _settle_blockers(graph: WorkingSet, changed: Changed, keys: list[DependencyKey]) -> None:
    blockers = {
        item_id: _edges_touched(before, after)
        for item_id, before in changed.items()
        if before and (after := graph.items.get(item_id))
        if (before.role, before.trusted) != (after.role, after.trusted)
    }
    await graph.load({(which, blocker) for blocker, which in blockers.items()})
    for blocker, which in blockers.items():
        keys += [edge.key for edge in await graph.dependents(blocker, which)]
    keys = [key for key in keys if key[2] is DependencyKind.BLOCKS]
    await graph.load(want_all(Fact.ITEM, (item_id for key in keys for item_id in key[:2])))

    waits: dict[str, dict[str, bool]] = defaultdict(dict)
    for key in keys:
        edge = graph.dependencies.get(key)
        waits[key[1]][key[0]] = edge is not None and not is_met(edge, graph.items[key[0]])
    for item_id, news in waits.items():
        if item := graph.items.get(item_id):
            every = dict.fromkeys(item.waiting_for, True) | news
            waiting_for = tuple(blocker for blocker, unmet in every.items() if unmet)
            if waiting_for != item.waiting_for:
                graph.items.put(item_id, item._replace(waiting_for=waiting_for))


def _edges_touched(before: Item, after: Item) -> Fact:
    """Most dependencies wait for the end, so starting an item need not read them."""
    is_midway = Role.TERMINAL not in (before.role, after.role) and before.trusted == after.trusted
    return Fact.EARLY_OUTGOING if is_midway else Fact.OUTGOING


def _settle_parents(graph: WorkingSet, changed: Changed) -> None:
    steps: dict[str, Counter[str]] = defaultdict(Counter)
    for item_id, before in changed.items():
        for child, step in ((before, -1), (graph.items.get(item_id), 1)):
            if child and child.parent_id:
                counts = steps[child.parent_id]
                counts["children"] += step
                counts["open_children"] += step * child.keeps_parent_open
                counts["done_children"] += step * child.is_done
    for parent_id, counts in steps.items():
        if any(counts.values()) and (parent := graph.items.get(parent_id)):
            totals = {name: getattr(parent, name) + step for name, step in counts.items()}
            graph.items.put(parent_id, parent._replace(**totals))


async def _settle_queue(graph: WorkingSet, changed: Changed) -> list[Item]:
    holds = graph.holds
    items = {item_id: item for item_id in changed if (item := graph.items.get(item_id))}
    roots = [
        item
        for item in items.values()
        if item.children and _changes_below(changed[item.id], item, holds.above(item))
    ]
    await graph.load(want_all(Fact.SUBTREE, (root.id for root in roots)))
    covered: set[str] = set()
    for root in roots:
        if root.id not in covered:
            below = {item.id: item for item in await graph.descendants(root)}
            covered.update(below)
            items |= below

    ready = []
    for item in items.values():
        placed = readiness.placed(item, readiness.hold_on(item, holds.above(item)))
        if placed is not item:
            graph.items.put(item.id, placed)
        before = changed.get(item.id, item)
        was_ready = before is not None and readiness.is_ready(before, graph.now)
        if readiness.is_ready(placed, graph.now) and not was_ready:
            ready.append(placed)
    return ready


def _changes_below(before: Item | None, after: Item, above: Hold) -> bool:
    if before is None:
        return False  # Any child of a new item is itself new, or has just been moved.
    if before.parent_id != after.parent_id:
        return True
    return readiness.passed_down(before, above) != readiness.passed_down(after, above)
