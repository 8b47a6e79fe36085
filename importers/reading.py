"""What a reader gives back, and how it keeps account of what it leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from workseal.importers.errors import BadRecord
from workseal.rules.backlog import Backlog, Skipped


@dataclass(frozen=True, slots=True)
class Reading:
    backlog: Backlog
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]  # What was imported, but perhaps not as its author meant.


class Omissions:
    """Nothing is dropped silently: whatever a reader passes over is noted here."""

    def __init__(self, *, skip_bad_records: bool) -> None:
        self._skip_bad_records = skip_bad_records
        self.skipped: list[Skipped] = []
        self.warnings: dict[str, str] = {}  # Each once, with the first place that it is true of.

    def skip(self, where: str, reason: str) -> None:
        self.skipped.append(Skipped(where, reason))

    def warn(self, where: str, warning: str) -> None:
        self.warnings.setdefault(warning, where)

    @contextmanager
    def if_bad(self) -> Iterator[None]:
        """A bad record within refuses the file, unless the user chose to go on without it."""
        try:
            yield
        except BadRecord as bad:
            if not self._skip_bad_records:
                raise
            self.skip(bad.where, bad.problem)
