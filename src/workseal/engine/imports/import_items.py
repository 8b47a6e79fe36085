"""Importing another tool's file, from the first step to the last."""

import asyncio
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.config.workspaces import set_config
from workseal.engine.imports import dependencies, items, matching, updates, writings
from workseal.engine.imports.run import Run
from workseal.refusals import Checks, require
from workseal.rules.config.model import Config
from workseal.rules.config.reader import read_config
from workseal.rules.imports.backlog import Backlog
from workseal.rules.imports.new_items import check_backlog
from workseal.rules.trust.actors import Access, confined
from workseal.rules.work.cascades import takes_no_child


@dataclass(frozen=True)
class ImportItems(Command[dict[str, Any]]):
    """Returns the fields of its `Report`."""

    backlog: Backlog
    under: str | None = None
    update: bool = False
    is_dry_run: bool = False
    config: Config | None = None  # `prepare` reads it from the backlog, if that has one.

    access = Access.OWN
    runs_alone = True

    def check(self) -> Checks:
        return check_backlog(self.backlog)

    async def prepare(self, services: Services) -> Self:
        await self.admit_early(services)
        if self.backlog.config is None:
            return self
        return replace(self, config=await asyncio.to_thread(read_config, self.backlog.config))

    async def apply(self, change: Change) -> dict[str, Any]:
        state, run = change.state, Run(change, self.backlog, self.under, self.update)
        require(confined(change.actor, "Importing"))
        if self.under is not None:
            root = await state.item(self.under)
            line, workflow = state.ancestors(root), state.workflow(root)
            require(takes_no_child(root, line, workflow, may_reopen=False))
        await matching.match_items(run)
        self._configure(run)
        waits = items.add_items(run)
        await updates.take_changes(run)
        await dependencies.add_links(run, await items.move_items(run, waits))
        for item in self.backlog.items:
            if run.exists(item.id):
                await writings.add_notes(run, item)
        writings.add_events(run)
        await writings.add_plans(run)
        await writings.add_memories(run)
        return asdict(run.report)

    def _configure(self, run: Run) -> None:
        """The file's configuration is applied only to a workspace that has none."""
        text, present = self.backlog.config, run.change.state.workspace.config_text
        if self.config and text and present is None:
            set_config(run.change, text, self.config)
            run.report.configured = True
        elif self.config and text != present:
            run.skip("its configuration", "the workspace has one of its own")
            items.pause_ungated(run, self.config)
