"""Brings stored data up to this version's format, and refuses data from a newer one."""

import asyncio

from neo4j.exceptions import Neo4jError

from workseal.graph import queries
from workseal.graph.database import Database


class NewerFormatError(Exception):
    def __init__(self, stored: int, known: int) -> None:
        super().__init__(
            f"The data is in format {stored}, from a newer Workseal; this one reads up to format "
            f"{known}. Upgrade Workseal. Nothing was changed."
        )


async def migrate(database: Database) -> None:
    """Every statement is safe to repeat, so a crash or a second replica does no harm."""
    migrations = queries.migrations()
    stored = await stored_format(database)
    for version, statements in migrations.items():
        if version > stored:
            for statement in statements:
                await _run(database, statement)
            await database.rows("format/raise", version=version)
    await database.rows("format/await_indexes")


async def migrate_workspace(database: Database, name: str, stored: int) -> None:
    """Bring a workspace that was restored from an export in an older format up to date."""
    for version, statements in queries.migrations().items():
        for statement in statements if version > stored else ():
            await _run(database, statement, name)


async def stored_format(database: Database) -> int:
    rows = await database.run(queries.query("format/read"))
    stored: int = rows[0]["version"] if rows else 0
    if stored > (known := max(queries.migrations())):
        raise NewerFormatError(stored, known)
    return stored


async def _run(
    database: Database, statement: str, workspace: str | None = None, tries: int = 5
) -> None:
    try:
        await database.run(statement, {"workspace": workspace})
    except Neo4jError:
        # Two replicas that make one index at once can deadlock, or each find it half made.
        if tries == 1:
            raise
        await asyncio.sleep(0.5)
        await _run(database, statement, workspace, tries - 1)
