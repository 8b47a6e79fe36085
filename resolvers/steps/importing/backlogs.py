"""One import, from first step to last."""

from workseal.graph.change import Change
from workseal.refusals import require
from workseal.resolvers.steps import workspaces
from workseal.resolvers.steps.importing import dependencies, items, matching, updates, writings
from workseal.resolvers.steps.importing.run import Run
from workseal.rules.config.model import Config
from workseal.rules.imports.backlog import Backlog
from workseal.rules.imports.new_items import Report
from workseal.rules.trust.actors import confined
from workseal.rules.work.cascades import takes_no_child


async def import_backlog(
    change: Change, backlog: Backlog, config: Config | None, under: str | None, update: bool
) -> Report:
    """`config` is the backlog's own, as read."""
    graph, run = change.graph, Run(change, backlog, under, update)
    require(confined(change.actor, "Importing"))
    if under is not None:
        root = await graph.item(under)
        require(takes_no_child(root, graph.ancestors(root), graph.workflow(root), may_reopen=False))
    await matching.sort_out(run)
    if config and backlog.config and graph.workspace.config is None:
        workspaces.configure(change, backlog.config, config)
        run.report.configured = True
    elif config and backlog.config != graph.workspace.config:
        run.skip("its configuration", "the workspace has one of its own")
        items.pause_ungated(run, config)
    waits = items.add_items(run)
    await updates.take_changes(run)
    await dependencies.add_links(run, await items.move_items(run, waits))
    for item in backlog.items:
        if run.exists(item.id):
            await writings.add_notes(run, item)
    writings.add_events(run)
    await writings.add_plans(run)
    return run.report
