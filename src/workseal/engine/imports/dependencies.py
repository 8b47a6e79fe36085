"""Adds a file's dependencies, and reports those that can't be added."""

from dataclasses import replace

from workseal.engine.imports import matching
from workseal.engine.imports.run import Run
from workseal.engine.work.links import add_link, want_links
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedDependency
from workseal.rules.work import cycles
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import DependencyKey, Link, differs
from workseal.rules.work.roles import Outcome, Role


async def add_links(run: Run, parent_waits: list[Wait]) -> None:
    state = run.change.state
    given = (*run.backlog.dependencies, *await _passed_on(run))
    edges = [(edge.where, new_items.link_of(edge)) for edge in given]
    whole = [link for _, link in edges if run.exists(link.from_id) and run.exists(link.to_id)]
    await state.load(want_links(whole))
    fresh: dict[DependencyKey, tuple[str, Link]] = {}
    for where, link in edges:
        # It has been loaded unless an end is missing, which is a fault in itself.
        same = fresh[link.key][1] if link.key in fresh else state.dependencies.peek(link.key)
        if reason := _fault_in(run, link, same):
            run.skip(where, f"{link}: {reason}")
        elif same is None:
            fresh[link.key] = (where, link)

    waits = [cycles.for_link(link) for _, link in fresh.values()]
    every = parent_waits + [wait for some in waits for wait in some]
    known = parent_waits + await run.stored_waits(every)
    closing = cycles.closing_links(known, waits)
    for index, (where, link) in enumerate(fresh.values()):
        if index in closing:
            run.skip(where, f"{link} would close a cycle: {closing[index].message}")
        else:
            add_link(run.importing, link)
            run.report.dependencies += 1


async def _passed_on(run: Run) -> list[ImportedDependency]:
    """Between unfinished items only. It includes what was made to wait for a duplicate here."""
    state, backlog = run.change.state, run.backlog
    duplicates = [
        state.items[item_id] for item_id in new_items.originals(backlog) if item_id in run.known
    ]
    own = [
        ImportedDependency(
            run.known[item.id].where, item.id, edge.to_id, unblock_at=edge.unblock_at
        )
        for item in duplicates
        if item.outcome is Outcome.CANCELLED
        for edge in await state.dependents(item.id)
        if edge.attribution.trusted
    ]
    await matching.recall(run, [edge.to_id for edge in own if edge.to_id not in run.new])
    edges = new_items.passed_on(replace(backlog, dependencies=(*backlog.dependencies, *own)))
    return [
        edge
        for edge in edges
        if all(
            run.exists(end) and state.items[end].role is not Role.TERMINAL
            for end in (edge.from_id, edge.to_id)
        )
    ]


def _fault_in(run: Run, link: Link, same: Link | None) -> str | None:
    if missing := [end for end in (link.from_id, link.to_id) if not run.exists(end)]:
        return f"{missing[0]} is missing"
    if link.from_id == link.to_id:
        return "it points to itself"
    if same:
        return f"it exists with unblockAt {same.threshold}" if differs(same, link) else None
    return "it was removed here since" if link.key in run.removed else None
