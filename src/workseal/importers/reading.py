"""The result of reading a file, and the record of what was skipped or changed on the way."""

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
    """An item that got a new id, because another item in the file has the same one."""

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
    """Collects what a reader skips, warns of or renames, so that nothing is dropped silently."""

    def __init__(self, *, skip_bad_records: bool) -> None:
        self._skip_bad_records = skip_bad_records
        self.skipped: list[Skipped] = []
        self.warnings: dict[str, str] = {}  # Each warning, and the first place that it applies to.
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
        """Add edges, so that whatever waits for a repeated id waits for every item that had it."""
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
        """Skip a record that raises `BadRecord` if the user asked for that, or else re-raise."""
        try:
            yield
        except BadRecord as bad:
            if not self._skip_bad_records:
                raise
            self.skip(bad.where, bad.problem)
