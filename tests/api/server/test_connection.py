"""The connection to Neo4j keeps planning and long answers from making other callers wait."""

import asyncio

import pytest

from workseal.graph.database import Database, _fetch


@pytest.fixture
def connected(database):
    async def run(use):
        connection = Database(database.uri, database.user, database.password, "neo4j")
        try:
            await use(connection)
        finally:
            await connection.close()

    return lambda use: asyncio.run(run(use))


def test_no_caller_has_neo4j_renew_the_plan_of_a_statement_that_was_planned_ahead(connected):
    own_text = "CYPHER 5 SHOW TRANSACTIONS YIELD currentQuery AS own_text RETURN own_text"

    def skips(rows):
        [text] = [row["own_text"] for row in rows if "own_text" in (row["own_text"] or "")]
        return "replan=skip" in text

    async def use(connection):
        assert not skips(await connection.run(own_text))
        await connection.plan(own_text)
        assert skips(await connection.run(own_text))
        async with connection.transaction() as transaction:
            assert skips(await transaction.run(own_text, {}))

    connected(use)


def test_others_run_while_a_long_answer_that_has_already_arrived_is_read():
    happened = []

    class Arrived:
        def keys(self):
            return ["n"]

        async def __aiter__(self):
            for n in range(5_000):
                happened.append(n)
                yield [n]

    async def run():
        asyncio.get_running_loop().call_soon(happened.append, "another")
        return await _fetch(Arrived())

    assert asyncio.run(run()) == [{"n": n} for n in range(5_000)]
    assert happened.index("another") < 1_000
