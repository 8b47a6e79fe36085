"""Decides on a file's dependencies, and reports those that can't be added."""

import asyncio
from dataclasses import replace

from workseal.engine.imports import matching
from workseal.engine.imports.run import Run
from workseal.engine.large.chunks import in_chunks
from workseal.engine.prefetch import Load, want_all
from workseal.engine.work.links import want_links
from workseal.rules.imports import new_items, reimports
from workseal.rules.imports.backlog import ImportedDependency
from workseal.rules.work import cycles
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import DependencyKey, Link, differs
from workseal.rules.work.roles import Role


async def new_links(run: Run, parent_waits: list[Wait]) -> list[Link]:
    fresh: dict[DependencyKey, tuple[str, Link]] = {}
    given = (*run.file.outline.dependencies, *await _passed_on(run))
    async for reading, some in in_chunks(run.change, given):
        state, links = reading.state, [new_items.link_of(edge) for edge in some]
        old = [link for link in links if link.from_id in run.states and link.to_id in run.states]
        await state.load(want_links(old))
        await matching.recall(run, state, (e.to_id for e in old if e.to_id not in run.known))
        for edge, link in zip(some, links, strict=True):
            stored = None if link.key in run.dropped else state.dependencies.peek(link.key)
            same = fresh[link.key][1] if link.key in fresh else stored
            if reason := _fault_in(run, link, same):
                run.skip(edge.where, f"{link}: {reason}")
            elif same is None:
                fresh[link.key] = (edge.where, link)

    waits = await asyncio.to_thread(lambda: [cycles.for_link(link) for _, link in fresh.values()])
    every = parent_waits + [wait for some_waits in waits for wait in some_waits]
    known = parent_waits + await run.stored_waits(every)
    closing = await asyncio.to_thread(cycles.closing_links, known, waits)
    added = []
    for index, (where, link) in enumerate(fresh.values()):
        if index in closing:
            run.skip(where, f"{link} would close a cycle: {closing[index].message}")
        else:
            added.append(link)
    run.report.dependencies = len(added)
    return added


async def _passed_on(run: Run) -> list[ImportedDependency]:
    """The dependencies that pass from each cancelled duplicate to its original.

    Both ends must be unfinished. Those that were added here count as well as the file's.
    """
    outline, own = run.file.outline, []
    duplicates = [
        item_id
        for item_id in new_items.originals(outline)
        if item_id in run.known and run.states[item_id] == reimports.CANCELLED
    ]
    async for reading, some in in_chunks(run.change, duplicates):
        await reading.state.load(want_all(Load.OUTGOING, some))
        waiting = [
            ImportedDependency(run.known[i].where, i, edge.to_id, unblock_at=edge.unblock_at)
            for i in some
            for edge in await reading.state.dependents(i)
            if edge.attribution.trusted and edge.key not in run.dropped
        ]
        await matching.meet(run, reading.state, (edge.to_id for edge in waiting))
        own += waiting
    edges = new_items.passed_on(replace(outline, dependencies=(*outline.dependencies, *own)))
    return [e for e in edges if _is_unfinished(run, e.from_id) and _is_unfinished(run, e.to_id)]


def _is_unfinished(run: Run, item_id: str) -> bool:
    if not run.exists(item_id):
        return False
    role = run.new[item_id].role if item_id in run.new else run.states[item_id][0]
    return role is not Role.TERMINAL


def _fault_in(run: Run, link: Link, same: Link | None) -> str | None:
    if missing := [end for end in (link.from_id, link.to_id) if not run.exists(end)]:
        return f"{missing[0]} is missing"
    if link.from_id == link.to_id:
        return "it points to itself"
    if same:
        return f"it exists with unblockAt {same.threshold}" if differs(same, link) else None
    return "it was removed here since" if link.key in run.removed else None
