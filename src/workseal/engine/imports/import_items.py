"""Importing another tool's file: it decides on everything first, and only then writes."""

import asyncio
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.config.workspaces import set_config
from workseal.engine.imports import dependencies, items, matching, updates, writings
from workseal.engine.imports.actions import ImportLink
from workseal.engine.imports.files import read_file
from workseal.engine.imports.run import Run
from workseal.engine.imports.uploads import Upload
from workseal.engine.large.carrying_out import carry_out
from workseal.refusals import Checks, require
from workseal.rules.config.model import Config
from workseal.rules.config.reader import read_config
from workseal.rules.imports.backlog import Backlog
from workseal.rules.imports.new_items import check_backlog
from workseal.rules.large_changes import ProgressKind
from workseal.rules.trust.actors import Access, confined
from workseal.rules.work import cycles
from workseal.rules.work.cascades import takes_no_child


@dataclass(frozen=True)
class ImportItems(Command[dict[str, Any]]):
    """Returns the fields of its `Report`."""

    backlog: Backlog
    under: str | None = None
    update: bool = False
    is_dry_run: bool = False
    upload: Upload | None = None  # The parts of the file that come before `backlog`.
    config: Config | None = None  # `prepare` reads it from the backlog, if that has one.

    access = Access.OWN
    runs_alone = True

    def check(self) -> Checks:
        return self.upload.check() if self.upload else ()

    async def prepare(self, services: Services) -> Self:
        await self.admit_early(services)
        require(*await asyncio.to_thread(check_backlog, self.backlog))
        if self.backlog.config is None:
            return self
        return replace(self, config=await asyncio.to_thread(read_config, self.backlog.config))

    async def apply(self, change: Change) -> dict[str, Any]:
        state = change.state
        require(confined(change.actor, "Importing"))
        if self.under is not None:
            root = await state.item(self.under)
            line, workflow = state.ancestors(root), state.workflow(root)
            require(takes_no_child(root, line, workflow, may_reopen=False))
        run = Run(
            change, await read_file(change, self.upload, self.backlog), self.under, self.update
        )
        await matching.match_items(run)
        self._configure(run)
        await _decide(run)
        if not self.is_dry_run:
            await carry_out(change, ProgressKind.IMPORT, run.actions)
        return await asyncio.to_thread(asdict, run.report)

    def _configure(self, run: Run) -> None:
        """The file's configuration is applied only to a workspace that has none."""
        text, present = self.backlog.config, run.change.state.workspace.config_text
        if self.config and text and present is None:
            set_config(run.change, text, self.config)
            run.report.configured = True
        elif self.config and text != present:
            run.skip("its configuration", "the workspace has one of its own")
            run.unused_config = self.config


async def _decide(run: Run) -> None:
    parents = await asyncio.to_thread(items.new_parents, run)
    waits = [wait for child, parent in parents.items() for wait in cycles.for_parent(parent, child)]
    await updates.take_changes(run)
    moves = await items.moves(run, waits)
    links = await dependencies.new_links(run, waits)
    between_old_items = await items.add_items(run, parents, links)
    await run.actions.extend(moves)
    await run.actions.extend(map(ImportLink, between_old_items))
    await writings.add_events(run)
    await writings.add_plans(run)
    await writings.add_memories(run)
