"""Reads a whole workspace out, one kind of record at a time."""

from collections.abc import Callable
from typing import Any

from workseal.graph import queries
from workseal.graph.database import Database
from workseal.graph.write.transaction import lock
from workseal.records.declaration import RecordKind
from workseal.records.kinds import export_order, kind_called
from workseal.records.rows import Row
from workseal.refusals import Refusal, not_found, require
from workseal.rules.workspaces import Workspace, not_open, still_withdrawing


async def export(database: Database, name: str, write: Callable[[str, Row], None]) -> Workspace:
    """It holds the write lock, since a reader without it can see half a commit."""
    async with database.transaction(streaming=True) as transaction:
        if (workspace := await lock(transaction, name, None)) is None:
            raise Refusal(not_found("workspace", name))
        require(not_open(workspace), still_withdrawing(workspace))
        for kind_name in export_order():
            kind = kind_called(kind_name)
            query = queries.for_kind("records/export", kind) if kind else f"archives/{kind_name}"
            given = scan_parameters(kind) if kind else {}
            async for row in transaction.stream(query, workspace=name, **given):
                write(kind_name, row["record"])
        return workspace


def scan_parameters(kind: RecordKind[Any]) -> Row:
    """The parameters for a query that goes through all the records of a declared kind."""
    is_ordered_by_text = kind.codec.columns.get(kind.order) is str
    return {"least": "" if is_ordered_by_text else 0, "needs_item": kind.item_edge is not None}
