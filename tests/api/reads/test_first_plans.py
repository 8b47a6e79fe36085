"""A new server plans on an empty database, and keeps those plans for minutes while it fills."""

import asyncio

import pytest
from support.query_plans import check_that_nothing_is_scanned, planning

from workseal.graph.database import Database
from workseal.graph.migrations import migrate
from workseal.local_neo4j.server import LocalNeo4j


@pytest.fixture
def empty(database, bolt, tmp_path):
    """The tests' own Neo4j if nothing has used it yet, so that later tests reuse these plans."""
    if bolt("MATCH (n) RETURN count(n)") == [[0]]:
        yield database
    else:
        with LocalNeo4j(tmp_path / "data", lambda _: None) as local:
            yield local.start()


async def prepare(address):
    database = Database(address.uri, address.user, address.password, "neo4j")
    await migrate(database)
    await database.close()


def test_no_query_goes_through_the_whole_database_or_workspace(empty):
    asyncio.run(prepare(empty))

    with planning(empty) as plan:
        check_that_nothing_is_scanned(plan)
