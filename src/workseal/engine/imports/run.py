"""What the parts of one import share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from workseal.engine.change import Change
from workseal.engine.work.cycle_checks import stored_waits, waits_in_reach
from workseal.rules.imports.backlog import (
    Backlog,
    ImportedEvent,
    ImportedItem,
    ImportedNote,
    Skipped,
)
from workseal.rules.imports.new_items import Report
from workseal.rules.imports.reimports import Imported
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import DependencyKey


@dataclass(slots=True)
class Run:
    change: Change
    backlog: Backlog
    under: str | None
    update: bool
    report: Report = field(default_factory=Report)
    new: dict[str, ImportedItem] = field(default_factory=dict)
    known: dict[str, ImportedItem] = field(default_factory=dict)  # Those that are here already.
    gone: list[str] = field(default_factory=list)  # Here, but deleted or renumbered in the file.
    seen_before: set[str] = field(default_factory=set)  # Ids that the log had before this import.
    # What has happened here to the items that the file names again.
    before: dict[str, Imported] = field(default_factory=dict)
    removed: set[DependencyKey] = field(default_factory=set)
    # What updating changes in the order of work.
    moving: dict[str, str | None] = field(default_factory=dict)  # Each item's new parent.
    dropped_waits: set[Wait] = field(default_factory=set)

    @property
    def importing(self) -> Change:
        """For every change to an item other than creating it."""
        return replace(self.change, is_import=True)

    async def stored_waits(self, waits: Sequence[Wait]) -> list[Wait]:
        """The stored waits that could form a cycle with these, less those that were dropped."""
        if not self.dropped_waits:
            return await stored_waits(self.change.state, waits, self.new)
        # All that is in reach, since the one path found might be a dropped one and hide another.
        starts = {earlier for _, earlier in waits if earlier.item_id not in self.new}
        found = await waits_in_reach(self.change.state, starts)
        return [wait for wait in found if wait not in self.dropped_waits]

    def skip(self, where: str, reason: str) -> None:
        self.report.skipped.append(Skipped(where, reason))

    def exists(self, item_id: str) -> bool:
        return item_id in self.new or self.change.state.items.get(item_id) is not None

    def author_of(self, written: ImportedNote | ImportedEvent) -> Change:
        """A name in a file is only a claim. Text that names no author counts as the importer's."""
        if written.claimed_name is None:
            return self.change
        source = f"named in {self.backlog.origin}, imported by {self.change.actor.id}"
        reason = f"{source}; {written.remark}" if written.remark else source
        caller = Caller(Verdict.UNCHECKED, reason=reason, claimed_name=written.claimed_name)
        return replace(self.change, caller=caller)
