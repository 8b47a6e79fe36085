"""What the parts of one import share."""

from dataclasses import dataclass, field

from workseal.graph.change import Change
from workseal.rules.backlog import Backlog, ImportedEvent, ImportedItem, ImportedNote, Skipped
from workseal.rules.callers import Caller
from workseal.rules.dependencies import DependencyKey
from workseal.rules.imports import Report
from workseal.rules.trust import Verdict


@dataclass(slots=True)
class Run:
    change: Change
    backlog: Backlog
    report: Report = field(default_factory=Report)
    new: dict[str, ImportedItem] = field(default_factory=dict)
    seen_before: set[str] = field(default_factory=set)  # Ids that the log had before this import.
    # What has happened here to the items that the file names again.
    notes_had: dict[str, list[str]] = field(default_factory=dict)
    removed: set[DependencyKey] = field(default_factory=set)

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
