"""What the parts of one import share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from workseal.graph.change import Change
from workseal.rules.events import Event, Seal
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
from workseal.rules.work.cycles import Moment, Wait
from workseal.rules.work.dependencies import DependencyKey


class _Marked(Change):
    """Its events say `imported`, so that a later import can tell them from work done here."""

    def log(
        self,
        kind: str,
        item_id: str | None = None,
        facts: Mapping[str, Any] | None = None,
        text: Mapping[str, Any] | Seal | None = None,
    ) -> Event:
        return super().log(kind, item_id, {**(facts or {}), "imported": True}, text)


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
    def marked(self) -> Change:
        """For every change to an item, other than creating it."""
        return _Marked(self.change.graph, self.change.caller)

    async def stored_waits(self, waits: Sequence[Wait]) -> list[Wait]:
        """Enough of the stored graph, less what was dropped, to tell if `waits` close a cycle."""
        graph = self.change.graph
        if not self.dropped_waits:
            return await graph.stored_waits(waits, set(self.new))
        # All that is in reach, since one path might be the dropped one and hide another.
        starts = [list(at) for at in {at for _, at in waits} if at.item_id not in self.new]
        rows = await graph.source.rows(
            "cycles/reachable", workspace=graph.name, starts=starts, moving=""
        )
        found = (wait for row in rows for wait in pairwise(Moment(*at) for at in row["moments"]))
        return [wait for wait in found if wait not in self.dropped_waits]

    def skip(self, where: str, reason: str) -> None:
        self.report.skipped.append(Skipped(where, reason))

    def exists(self, item_id: str) -> bool:
        return item_id in self.new or self.change.graph.items.get(item_id) is not None

    def author_of(self, written: ImportedNote | ImportedEvent) -> Change:
        """A file proves nothing about who wrote it. What names nobody is the importer's own."""
        if written.claimed_name is None:
            return self.change
        source = f"named in {self.backlog.origin}, imported by {self.change.actor.id}"
        reason = f"{source}; {written.remark}" if written.remark else source
        caller = Caller(Verdict.UNCHECKED, reason=reason, claimed_name=written.claimed_name)
        return Change(self.change.graph, caller)
