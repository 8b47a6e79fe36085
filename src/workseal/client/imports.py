"""Importing a backlog. `workseal.importers` makes one from another tool's file."""

from collections.abc import Mapping
from typing import Any

from workseal.client.calls import call
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session

_TIMEOUT_SECONDS = 900  # One transaction of up to 64 MiB.


@frozen
class Skipped(Record):
    where: str
    reason: str


@frozen
class ImportReport(Record):
    items: int
    dependencies: int
    notes: int
    unchanged: int  # Items that the workspace already had.
    unchecked_notes: int  # How many of `notes` are UNCHECKED, and so withheld from reads.
    events: int
    plans: int
    configured: bool  # Whether the file's configuration was applied.
    skipped: tuple[Skipped, ...]
    updated: int = 0  # Items that were changed to match the file.
    outdated: int = 0  # Items that differ from the file, and were left. `skipped` names each.
    memories: int = 0


class Imports(Session):
    @call
    async def import_items(
        self, backlog: Mapping[str, Any], *, dry_run: bool = False, update: bool = False
    ) -> ImportReport:
        """Import a backlog, all or nothing. It is an `ImportInput`, with the API's field names.

        With `update`, items that nobody has touched here are changed to match it.
        """
        query = f"""mutation($input: ImportInput!, $dryRun: Boolean!, $update: Boolean!) {{
            importItems(input: $input, dryRun: $dryRun, update: $update) {{
                {selection(ImportReport)}
            }}
        }}"""
        variables = {"input": dict(backlog), "dryRun": dry_run, "update": update}
        data = await self._execute(query, variables, timeout=max(self._timeout, _TIMEOUT_SECONDS))
        return ImportReport.parse(data["importItems"])
