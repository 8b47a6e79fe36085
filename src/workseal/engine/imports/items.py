"""Decides on the parents of a file's items, and adds the new items."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from workseal.engine.imports import writings
from workseal.engine.imports.actions import ImportItem, ImportLink, ImportParent
from workseal.engine.imports.run import Run
from workseal.engine.large.chunks import paced
from workseal.rules.work import cycles
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import Link


def new_parents(run: Run) -> dict[str, str]:
    """The parent of each new item. Only these are placed, so a cycle can lie only among them."""
    parents = {}
    for item in run.new.values():
        if item.parent_id and run.exists(item.parent_id):
            parents[item.id] = item.parent_id
        elif item.parent_id:
            run.skip(item.where, f"the parent of {item.id}, {item.parent_id}, is missing")
    above = set(parents.values())
    children = [child for child in parents if child in above]
    links = [cycles.for_parent(parents[child], child) for child in children]
    for index, cycle in cycles.closing_links([], links).items():
        child = run.new[children[index]]
        del parents[child.id]
        run.skip(child.where, f"the parent of {child.id} would close a cycle: {cycle.message}")
    return (dict.fromkeys(run.new, run.under) if run.under else {}) | parents


async def moves(run: Run, waits: list[Wait]) -> list[ImportParent]:
    """Give updated items their new parents, and add those waits to `waits`."""
    if not run.moving:
        return []
    links = [cycles.for_parent(new, child) if new else [] for child, new in run.moving.items()]
    stored = await run.stored_waits(waits + [wait for link in links for wait in link])
    closing = await asyncio.to_thread(cycles.closing_links, waits + stored, links)
    parents = dict(run.moving)
    for index, child in enumerate(run.moving):
        if index in closing:
            reason = f"the parent of {child} would close a cycle: {closing[index].message}"
            run.skip(run.known[child].where, reason)
            parents[child] = None
        else:
            waits += links[index]
    # In this order, the tree has no ring between one move and the next.
    order = await asyncio.to_thread(cycles.parents_first, parents, waits + stored)
    return [ImportParent(child, parents[child]) for child in order]


async def add_items(run: Run, parents: dict[str, str], links: list[Link]) -> list[Link]:
    """Add the actions for the new items, with their notes and dependencies.

    The dependencies to an item come as soon as all their ends exist, while those are still in
    memory. Returns the dependencies that wait for no new item, for the caller to add.
    """
    order = list(_oldest_first(run, parents))
    places = {item_id: place for place, item_id in enumerate(order)}
    last: dict[str, int] = {}
    for link in links:
        ends = (places.get(link.from_id, -1), places.get(link.to_id, -1))
        last[link.to_id] = max(last.get(link.to_id, -1), *ends)
    due = defaultdict(list)
    for link in links:
        due[last[link.to_id]].append(link)

    async for item_id in paced(order):
        item, skipped = run.item(item_id)
        run.report.skipped += skipped
        placed = replace(item, parent_id=parents.get(item_id), notes=())
        run.actions.add(ImportItem(placed, run.origin))
        for link in due.pop(places[item_id], ()):
            run.actions.add(ImportLink(link))
        for note in item.notes:
            writings.add_note(run, item_id, note)
    run.report.items = len(order)
    return due[-1]


def _oldest_first(run: Run, parents: dict[str, str]) -> Iterator[str]:
    """The ids of the new items, oldest first, except that none comes before its parent."""
    now, left = run.change.state.now, set(run.new)
    for item in sorted(run.new.values(), key=lambda item: item.created_at or now):
        line, item_id = [], item.id
        while item_id in left:
            left.remove(item_id)
            line.append(item_id)
            item_id = parents.get(item_id, "")
        yield from reversed(line)
