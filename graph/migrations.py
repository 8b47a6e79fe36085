"""Brings stored data up to this version's format, and refuses data from a newer one."""

from typing import Any

from neo4j.exceptions import Neo4jError
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from workseal.graph import backfills, queries
from workseal.graph.database import Database
from workseal.records.kinds import KINDS

# Two replicas that make one index at once can deadlock, or each find it half made.
_retried = retry(
    retry=retry_if_exception_type(Neo4jError),
    stop=stop_after_attempt(5),
    wait=wait_fixed(0.5),
    reraise=True,
)


class NewerFormatError(Exception):
    def __init__(self, stored: int, known: int) -> None:
        super().__init__(
            f"The data is in format {stored}, from a newer Workseal; this one reads up to format "
            f"{known}. Upgrade Workseal. Nothing was changed."
        )


def newest_format() -> int:
    return max(queries.migrations())


async def migrate(database: Database, stored: int | None = None) -> None:
    """Apply the migrations after the format `stored`, which is read if it isn't given.

    Run it at every start, since a crash may have cut the last one short. Every statement and step
    is safe to repeat, so a second replica does no harm.
    """
    if stored is None:
        stored = await stored_format(database)
    for version, statements in queries.migrations().items():
        if version > stored:
            for statement in statements:
                await _run(database, statement)
            await database.rows("format/raise", version=version)
        # After the format is raised, so that an older server refuses data that is half converted.
        if version in backfills.STEPS:
            await _backfill(database, version)
    await _index_declared_kinds(database)
    await database.rows("format/await_indexes")


async def _backfill(database: Database, version: int) -> None:
    """Each workspace records that it is done, so a later start goes on with those that are not."""
    for row in await database.rows("backfills/due", version=version):
        await database.rows("format/await_indexes")
        for step in backfills.STEPS[version]:
            position = None
            while (position := await _page(database, row["name"], step, position)) is not None:
                pass
        await database.rows("backfills/done", workspace=row["name"], version=version)


async def _index_declared_kinds(database: Database) -> None:
    """Make the indexes that the declarations ask for, and that the database lacks."""
    there = {(row["label"], *row["properties"]) for row in await database.rows("format/indexes")}
    for kind in KINDS:
        for field in dict.fromkeys((*kind.indexed, kind.order)):
            if (kind.label, "workspace", field) not in there:
                file = "fragments/record_key" if field == kind.key else "fragments/record_index"
                await _run(database, queries.query(queries.for_kind(file, kind, field)))


async def migrate_workspace(database: Database, name: str, stored: int) -> None:
    """Bring a workspace that was restored from an export in an older format up to date."""
    for version, statements in queries.migrations().items():
        for statement in statements if version > stored else ():
            await _run(database, statement, name)


async def stored_format(database: Database) -> int:
    rows = await database.run(queries.query("format/read"))
    stored: int = rows[0]["version"] if rows else 0
    if stored > (known := newest_format()):
        raise NewerFormatError(stored, known)
    return stored


@_retried
async def _run(database: Database, statement: str, workspace: str | None = None) -> None:
    await database.run(statement, {"workspace": workspace})


@_retried
async def _page(database: Database, name: str, step: backfills.Step, position: Any) -> Any:
    async with database.transaction() as transaction:
        await transaction.rows("workspaces/lock", workspace=name, known=None)
        position = await step(transaction, name, position)
        await transaction.commit()
    return position
