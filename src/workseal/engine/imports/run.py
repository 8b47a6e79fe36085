"""What the steps of one import share. They only decide: all that it writes is in `actions`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from workseal.engine.change import Change
from workseal.engine.imports.files import File
from workseal.engine.large.actions import Actions
from workseal.engine.work.cycle_checks import stored_waits, waits_in_reach
from workseal.rules.config.model import Config
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedItem, Skipped
from workseal.rules.imports.new_items import Report
from workseal.rules.imports.reimports import State
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import DependencyKey


@dataclass(slots=True)
class Run:
    change: Change
    file: File
    under: str | None
    update: bool
    unused_config: Config | None = None  # The file's own, if the workspace has another.
    report: Report = field(default_factory=Report)
    actions: Actions = field(default_factory=Actions)
    # The outlines of the file's items: those that are new, and those that are here already.
    new: dict[str, ImportedItem] = field(default_factory=dict)
    known: dict[str, ImportedItem] = field(default_factory=dict)
    gone: dict[str, None] = field(default_factory=dict)  # Deleted or renumbered in the file.
    used: set[str] = field(default_factory=set)  # The file's ids that an item has or had here.
    # For each item here that the file names, its role and outcome after the import.
    states: dict[str, State] = field(default_factory=dict)
    removed: set[DependencyKey] = field(default_factory=set)  # By somebody here.
    # What updating changes in the order of work.
    moving: dict[str, str | None] = field(default_factory=dict)  # Each item's new parent.
    dropped: set[DependencyKey] = field(default_factory=set)
    dropped_waits: set[Wait] = field(default_factory=set)

    @property
    def origin(self) -> str:
        return self.file.outline.origin

    def item(self, item_id: str) -> tuple[ImportedItem, list[Skipped]]:
        """One of the file's items as it can be here, and what that leaves out."""
        config = self.change.state.workspace.config
        return new_items.fitted(self.file.item(item_id), config, self.unused_config)

    async def stored_waits(self, waits: Sequence[Wait]) -> list[Wait]:
        """The stored waits that could form a cycle with these, less those that were dropped."""
        if not self.dropped_waits:
            return await stored_waits(self.change.state, waits, self.new)
        # Read all that is in reach. A search for one path might find a dropped one and stop there.
        starts = (earlier for _, earlier in waits[::-1] if earlier.item_id not in self.new)
        found = await waits_in_reach(self.change.state, dict.fromkeys(starts))
        return [wait for wait in found if wait not in self.dropped_waits]

    def skip(self, where: str, reason: str) -> None:
        self.report.skipped.append(Skipped(where, reason))

    def exists(self, item_id: str) -> bool:
        return item_id in self.new or item_id in self.states
