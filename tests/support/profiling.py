"""Runs the server's own readers in this process, and counts the work that they give Neo4j."""

import asyncio
from contextlib import contextmanager
from datetime import UTC, datetime

import neo4j

from support.query_plans import steps
from workseal.graph.queries import query
from workseal.graph.read.views import View
from workseal.graph.workspaces import Workspaces
from workseal.rules.trust.attribution import Trust, Verdict
from workseal.rules.trust.callers import Caller


class Profiler:
    """It stands in for the server's `Database`."""

    def __init__(self, driver):
        self._driver = driver
        self._hits = 0

    async def rows(self, name, /, **parameters):
        result = self._driver.execute_query(f"PROFILE {query(name)}", p=parameters)
        self._hits += sum(step.get("dbHits", 0) for step in steps(result.summary.profile))
        return [dict(record) for record in result.records]

    def run(self, client, read):
        """Gives what `read(view)` gives for that client's view, and the hits that it took."""

        async def profiled():
            caller = Caller(Verdict.VERIFIED, client.key.did)
            access = await Workspaces(self).access_of(client.address.workspace, caller)
            view = View(self, access.workspace, access.caller, Trust.VERIFIED, datetime.now(UTC))
            self._hits = 0
            return await read(view), self._hits

        return asyncio.run(profiled())


@contextmanager
def profiling(database):
    auth = (database.user, database.password)
    with neo4j.GraphDatabase.driver(
        database.uri, auth=auth, notifications_min_severity="OFF"
    ) as driver:
        yield Profiler(driver)
