"""What a reader gives back, and how it keeps account of what it leaves out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from workseal.importers.errors import BadRecord
from workseal.rules.imports.backlog import Backlog, ImportedDependency, ImportedItem, Skipped
from workseal.rules.imports.new_items import paused
from workseal.rules.work.dependencies import DependencyKind


@dataclass(frozen=True, slots=True)
class Renamed:
    """An item that the file gives the id of another."""

    where: str
    id: str
    new_id: str
    title: str


@dataclass(frozen=True, slots=True)
class Reading:
    backlog: Backlog
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]  # What was imported, but perhaps not as its author meant.
    renamed: tuple[Renamed, ...]
    metadata_fields: Mapping[str, int]  # Fields kept only as metadata, and on how many items.


class Diagnostics:
    """Nothing is dropped silently: whatever a reader passes over is noted here."""

    def __init__(self, *, skip_bad_records: bool) -> None:
        self._skip_bad_records = skip_bad_records
        self.skipped: list[Skipped] = []
        self.warnings: dict[str, str] = {}  # Each once, with the first place that it is true of.
        self.renamed: list[Renamed] = []
        self.metadata_fields: Counter[str] = Counter()

    def skip(self, where: str, reason: str) -> None:
        self.skipped.append(Skipped(where, reason))

    def warn(self, where: str, warning: str) -> None:
        self.warnings.setdefault(warning, where)

    def pause(self, item: ImportedItem, reason: str) -> ImportedItem:
        held, entry = paused(item, reason)
        self.skipped.append(entry)
        return held

    def with_renamed_blockers(
        self, edges: Iterable[ImportedDependency]
    ) -> Iterator[ImportedDependency]:
        """Whatever waits for a repeated id waits for every item that has it in the file."""
        others = defaultdict(list)
        for renamed in self.renamed:
            others[renamed.id].append(renamed.new_id)
        for edge in edges:
            yield edge
            if edge.kind is DependencyKind.BLOCKS:
                blockers = (other for other in others[edge.from_id] if other != edge.to_id)
                yield from (replace(edge, from_id=blocker) for blocker in blockers)

    @contextmanager
    def catching_bad_record(self) -> Iterator[None]:
        """A bad record within refuses the file, unless the user chose to go on without it."""
        try:
            yield
        except BadRecord as bad:
            if not self._skip_bad_records:
                raise
            self.skip(bad.where, bad.problem)
