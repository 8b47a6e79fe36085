"""Callers of a statement that Neo4j has yet to plan wait for the first of them."""

import asyncio

import pytest

from workseal.graph import database
from workseal.graph.database import Database


class Held(Database):
    """It notes each run as it begins, and holds the first until it is let go."""

    def __init__(self):
        super().__init__("bolt://127.0.0.1:1", "", "", "")
        self.begun, self.first = [], asyncio.get_running_loop().create_future()

    async def _run(self, statement, parameters):
        self.begun.append(statement)
        return await self.first if len(self.begun) == 1 else []


@pytest.mark.parametrize("fails", [False, True])
def test_the_others_run_once_the_first_has_ended_however_it_ends(fails):
    async def main():
        held = Held()
        runs = [asyncio.create_task(held.run(statement)) for statement in "aaab"]
        await runs[-1]
        assert held.begun == ["a", "b"]

        held.first.set_exception(OSError()) if fails else held.first.set_result([])
        assert (await asyncio.gather(*runs, return_exceptions=True))[1:] == [[], [], []]
        await held.close()

    asyncio.run(main())


def test_a_first_run_that_waits_for_a_lock_holds_the_others_only_so_long(monkeypatch):
    monkeypatch.setattr(database, "_PLANNING_SECONDS", 0.01)

    async def main():
        held = Held()
        first = asyncio.create_task(held.run("a"))
        assert await asyncio.create_task(held.run("a")) == []
        assert not first.done()
        await held.close()

    asyncio.run(main())
