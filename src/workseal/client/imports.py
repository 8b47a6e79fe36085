"""Importing a backlog. `workseal.importers` makes one from another tool's file."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from workseal.client.calls import call
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session
from workseal.client.wire import encode

_LISTS = ("items", "dependencies", "events", "plans", "deletedIds", "memories")
_PART_RECORDS = 1_000
_PART_BYTES = 2**20
_SEND_PART = """mutation($upload: ID!, $number: Int!, $input: ImportInput!) {
    sendImportPart(upload: $upload, number: $number, input: $input)
}"""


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
        self,
        backlog: Mapping[str, Any],
        *,
        dry_run: bool = False,
        update: bool = False,
        on_sent: Callable[[int, int], object] | None = None,
    ) -> ImportReport:
        """Import a backlog, all or nothing. It is an `ImportInput`, with the API's field names.

        With `update`, items that nobody has touched here are changed to match it. A large one goes
        in parts, and after each `on_sent` gets the number sent and the total.
        """
        *earlier, last = _parts(backlog)
        upload = {"id": os.urandom(16).hex(), "parts": len(earlier)}
        for number, part in enumerate(earlier, 1):
            given = {"origin": backlog.get("origin")} | part
            await self._field(_SEND_PART, upload=upload["id"], number=number, input=given)
            if on_sent:
                on_sent(number, len(earlier))
        query = f"""mutation(
            $input: ImportInput!, $dryRun: Boolean!, $update: Boolean!, $upload: UploadInput
        ) {{
            importItems(input: $input, dryRun: $dryRun, update: $update, upload: $upload) {{
                {selection(ImportReport)}
            }}
        }}"""
        given = dict(backlog)
        if earlier:
            given = {name: value for name, value in given.items() if name not in _LISTS} | last
        options = {"dryRun": dry_run, "update": update, "upload": upload if earlier else None}
        return ImportReport.parse(await self._large_change(query, input=given, **options))


def _parts(backlog: Mapping[str, Any]) -> list[dict[str, list[Any]]]:
    """Split a backlog's lists into pieces that each make a small request."""
    parts: list[dict[str, list[Any]]] = [{"items": []}]
    count = size = 0
    for name in _LISTS:
        for record in backlog.get(name) or ():
            if count == _PART_RECORDS or size > _PART_BYTES:
                parts.append({"items": []})
                count = size = 0
            parts[-1].setdefault(name, []).append(record)
            count, size = count + 1, size + len(encode({name: record}))
    return parts
