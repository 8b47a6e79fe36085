"""Keeps the derived fields of items up to date: who waits for whom, and what is ready.

A command changes only what it means to. This works the rest out from those changes alone.
"""

from collections import Counter, defaultdict

from workseal.engine.prefetch import Load, want_all, want_each
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import GATES, GATES_BY_ITEM
from workseal.rules.work import readiness
from workseal.rules.work.dependencies import DependencyKey, DependencyKind, is_met
from workseal.rules.work.gates import stops_start
from workseal.rules.work.items import Item
from workseal.rules.work.readiness import Blockage
from workseal.rules.work.roles import Role

Changed = dict[str, Item | None]  # The items as they were, by id.

_MOST_BELOW, _MOST_BELOW_IN_A_PART = 10_000, 1_000


async def update_readiness(state: WorkingSet) -> list[Item]:
    """Returns the items that have become ready.

    It runs after every command. A command also calls it before it reads a derived field that it
    may have outdated.
    """
    changed = state.items.take_recent_changes()
    edges = list(state.dependencies.take_recent_changes())
    gates = state.table(GATES)
    gated = {
        g.item_id
        for key, old in gates.take_recent_changes().items()
        if (g := gates.get(key) or old)
    }
    if not (changed or edges or gated):
        return []
    if gated:
        await _update_gates(state, gated)
    await _update_blockers(state, changed, edges)
    _update_parents(state, changed)
    changed = state.items.take_recent_changes() | changed
    ready = await _update_queue(state, changed)
    state.items.take_recent_changes()
    return ready


async def _update_gates(state: WorkingSet, item_ids: set[str]) -> None:
    await state.load(want_each((Load.ITEM, GATES_BY_ITEM), item_ids))
    for item in filter(None, map(state.items.get, item_ids)):
        gates = await state.gates_on(item.id)
        closed = tuple(gate.id for gate in gates if stops_start(gate, item))
        state.items.put(item.id, item._replace(gates=len(gates), closed_gates=closed))


async def _update_blockers(state: WorkingSet, changed: Changed, keys: list[DependencyKey]) -> None:
    """`keys` are those of the dependencies that were added, removed or changed."""
    blockers = {
        item_id: _edges_affected(before, after)
        for item_id, before in changed.items()
        if before and (after := state.items.get(item_id))
        if (before.role, before.trusted) != (after.role, after.trusted)
    }
    await state.load({(which, blocker) for blocker, which in blockers.items()})
    for blocker, which in blockers.items():
        keys += [edge.key for edge in await state.dependents(blocker, which)]
    keys = [key for key in keys if key[2] is DependencyKind.BLOCKS]
    await state.load(want_all(Load.ITEM, (item_id for key in keys for item_id in key[:2])))

    waits: dict[str, dict[str, bool]] = defaultdict(dict)
    for key in keys:
        edge = state.dependencies.get(key)
        waits[key[1]][key[0]] = edge is not None and not is_met(edge, state.items[key[0]])
    for item_id, news in waits.items():
        if item := state.items.get(item_id):
            every = dict.fromkeys(item.waiting_for, True) | news
            waiting_for = tuple(blocker for blocker, unmet in every.items() if unmet)
            if waiting_for != item.waiting_for:
                state.items.put(item_id, item._replace(waiting_for=waiting_for))


def _edges_affected(before: Item, after: Item) -> Load:
    """Most dependencies are met only when their blocker finishes, so other moves skip those."""
    is_midway = Role.TERMINAL not in (before.role, after.role) and before.trusted == after.trusted
    return Load.EARLY_OUTGOING if is_midway else Load.OUTGOING


def _update_parents(state: WorkingSet, changed: Changed) -> None:
    steps: dict[str, Counter[str]] = defaultdict(Counter)
    for item_id, before in changed.items():
        for child, step in ((before, -1), (state.items.get(item_id), 1)):
            if child and child.parent_id:
                counts = steps[child.parent_id]
                counts["children"] += step
                counts["open_children"] += step * child.keeps_parent_open
                counts["done_children"] += step * child.is_done
    for parent_id, counts in steps.items():
        if any(counts.values()) and (parent := state.items.get(parent_id)):
            totals = {name: getattr(parent, name) + step for name, step in counts.items()}
            state.items.put(parent_id, parent._replace(**totals))


async def _update_queue(state: WorkingSet, changed: Changed) -> list[Item]:
    above = state.inherited.above
    items = {item_id: item for item_id in changed if (item := state.items.get(item_id))}
    roots = [
        item
        for item in items.values()
        if item.children and _affects_descendants(changed[item.id], item, above(item))
    ]
    if state.unplaced is not None and await _are_too_large(state, roots):
        state.unplaced |= dict.fromkeys(root.id for root in roots)
        roots = []
    await state.load(want_all(Load.SUBTREE, (root.id for root in roots)))
    covered: set[str] = set()
    for root in roots:
        if root.id not in covered:
            below = {item.id: item for item in await state.descendants(root)}
            covered.update(below)
            items |= below

    ready = []
    for item in items.values():
        placed = readiness.placed(item, readiness.blockage_of(item, above(item)))
        if placed is not item:
            state.items.put(item.id, placed)
        before = changed.get(item.id, item)
        was_ready = before is not None and readiness.is_ready(before, state.now)
        if readiness.is_ready(placed, state.now) and not was_ready:
            ready.append(placed)
    return ready


async def _are_too_large(state: WorkingSet, roots: list[Item]) -> bool:
    """To put trees off closes the workspace, so it takes more of them where that is still open."""
    most = _MOST_BELOW_IN_A_PART if state.workspace.large_change else _MOST_BELOW
    unknown = [root.id for root in roots if not state.loaded.has(Load.SUBTREE, root.id)]
    return bool(unknown) and len(await state.ids_below(unknown, most + 1)) > most


def _affects_descendants(before: Item | None, after: Item, above: Blockage) -> bool:
    if before is None:
        return False  # Any child of a new item is itself new, or has just been moved.
    if before.parent_id != after.parent_id:
        return True
    return readiness.passed_down(before, above) != readiness.passed_down(after, above)
