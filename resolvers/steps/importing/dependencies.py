"""A file's edges: those that can stand are added, and the rest reported."""

from workseal.resolvers.steps import dependencies
from workseal.resolvers.steps.importing.run import Run
from workseal.rules import cycles, imports
from workseal.rules.cycles import Wait
from workseal.rules.dependencies import DependencyKey, Link, differs


async def add_links(run: Run, parent_waits: list[Wait]) -> None:
    graph = run.change.graph
    edges = [(edge.where, imports.link_of(edge)) for edge in run.backlog.dependencies]
    whole = [link for _, link in edges if run.exists(link.from_id) and run.exists(link.to_id)]
    await graph.load(dependencies.facts_for(whole))
    fresh: dict[DependencyKey, tuple[str, Link]] = {}
    for where, link in edges:
        same = fresh[link.key][1] if link.key in fresh else graph.dependencies.get(link.key)
        if reason := _fault_in(run, link, same):
            run.skip(where, f"{link}: {reason}")
        elif same is None:
            fresh[link.key] = (where, link)

    waits = [dependencies.waits_of(link) for _, link in fresh.values()]
    every = parent_waits + [wait for some in waits for wait in some]
    known = parent_waits + await graph.stored_waits(every, set(run.new))
    closing = cycles.closing_links(known, waits)
    for index, (where, link) in enumerate(fresh.values()):
        if index in closing:
            run.skip(where, f"{link} would close a cycle: {closing[index].message}")
        else:
            dependencies.add_link(run.change, link)
            run.report.dependencies += 1


def _fault_in(run: Run, link: Link, same: Link | None) -> str | None:
    if missing := [end for end in (link.from_id, link.to_id) if not run.exists(end)]:
        return f"{missing[0]} is missing"
    if link.from_id == link.to_id:
        return "it points to itself"
    if same:
        return f"it exists with unblockAt {same.threshold}" if differs(same, link) else None
    return "it was removed here since" if link.key in run.removed else None
