"""Exporting the items that the caller may see, for Beads or a spreadsheet."""

from typing import IO

from workseal.client.calls import call
from workseal.client.enums import BacklogFormat, Trust
from workseal.client.errors import SetupError
from workseal.client.frozen import frozen
from workseal.client.session import Session


@frozen
class ExportedBacklog:
    items: int
    withheld_items: int  # Left out by the trust level.
    withheld_notes: int = 0
    memories: int = 0
    withheld_memories: int = 0
    cut_cells: int = 0  # Too long for a spreadsheet.


class Backlogs(Session):
    @call
    async def export_backlog(
        self, file: IO[bytes], format: BacklogFormat, *, trust: Trust | None = None
    ) -> ExportedBacklog:
        """Write the items that the caller may see to a file, a page at a time. Any reader may."""
        if format == "beads":
            return await _write_beads(self, file, trust)
        if format == "csv":
            return await _write_csv(self, file, trust)
        raise SetupError(f"The format must be beads or csv, and not {format!r}.")


# These import their modules as they run, since every command loads the client.


async def _write_beads(session: Session, file: IO[bytes], trust: Trust | None) -> ExportedBacklog:
    from workseal.client import beads_lines
    from workseal.client.backlog_pages import BacklogPages

    pages, items, memories = BacklogPages(session, trust), 0, 0
    async for item in pages.items(beads_lines.FIELDS, beads_lines.LISTS):
        file.write(beads_lines.issue_line(item))
        items += 1
    async for memory in pages.nodes("memories", beads_lines.MEMORY_FIELDS):
        if not memory["redacted"]:
            file.write(beads_lines.memory_line(memory))
            memories += 1
    return ExportedBacklog(
        items=items,
        withheld_items=await pages.withheld("items"),
        withheld_notes=await pages.withheld("notes"),
        memories=memories,
        withheld_memories=await pages.withheld("memories"),
    )


async def _write_csv(session: Session, file: IO[bytes], trust: Trust | None) -> ExportedBacklog:
    from workseal.client import csv_rows
    from workseal.client.backlog_pages import BacklogPages

    pages, items, cut_cells = BacklogPages(session, trust), 0, 0
    file.write(csv_rows.header())
    async for item in pages.items(csv_rows.FIELDS, csv_rows.LISTS):
        row, cut = csv_rows.row(item)
        file.write(row)
        items, cut_cells = items + 1, cut_cells + cut
    return ExportedBacklog(items, await pages.withheld("items"), cut_cells=cut_cells)
