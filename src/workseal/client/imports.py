"""Importing a backlog. `workseal.importers` makes one from another tool's file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from workseal.client.session import Session
from workseal.client.wire import Json

_TIMEOUT_SECONDS = 900  # One transaction of up to 64 MiB.


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    reason: str


@dataclass(frozen=True, slots=True)
class ImportReport:
    items: int
    dependencies: int
    notes: int
    unchanged: int  # Items that the workspace already had.
    unchecked_notes: int  # Those of `notes` that verified reads withhold.
    events: int
    plans: int
    configured: bool  # Whether the file's configuration was applied.
    skipped: tuple[Skipped, ...]
    updated: int = 0  # Items that took the file's changes.
    outdated: int = 0  # Items that didn't take them. `skipped` names each.

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            items=data["items"],
            dependencies=data["dependencies"],
            notes=data["notes"],
            unchanged=data["unchanged"],
            unchecked_notes=data["uncheckedNotes"],
            events=data["events"],
            plans=data["plans"],
            configured=data["configured"],
            skipped=tuple(Skipped(entry["where"], entry["reason"]) for entry in data["skipped"]),
            updated=data["updated"],
            outdated=data["outdated"],
        )


class Imports(Session):
    def import_items(
        self, backlog: Mapping[str, Any], *, dry_run: bool = False, update: bool = False
    ) -> ImportReport:
        """All or nothing. `backlog` is an `ImportInput`, with the API's own field names.

        With `update`, items that nobody has touched here take the backlog's changes.
        """
        query = """mutation($input: ImportInput!, $dryRun: Boolean!, $update: Boolean!) {
            importItems(input: $input, dryRun: $dryRun, update: $update) {
                items dependencies notes unchanged uncheckedNotes events plans configured
                updated outdated skipped { where reason }
            }
        }"""
        variables = {"input": dict(backlog), "dryRun": dry_run, "update": update}
        data = self.execute(query, variables, timeout=max(self._timeout, _TIMEOUT_SECONDS))
        return ImportReport.parse(data["importItems"])
