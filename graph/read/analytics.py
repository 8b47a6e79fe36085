"""Runs analysts' Cypher, one query at a time and never committed, and lists the saved queries."""

import asyncio
import re
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import neo4j
import orjson
from neo4j.exceptions import BrokenRecordError, Neo4jError

from workseal.graph.database import FAILURES, is_transient, outage
from workseal.graph.read.cypher_values import NO_JSON_FORM, as_json
from workseal.records.rows import Row
from workseal.refusals import Refusal, invalid, require, too_large, unavailable
from workseal.rules.trust import cypher_guard as rules

MOST_BYTES = 8 * 2**20
_AT_ONCE = 100
_NARROW = "Narrow it, as with {workspace: $workspace}, or add a LIMIT."


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


class Analytics:
    def __init__(
        self, driver: neo4j.AsyncDriver, database: str, analysts: Collection[str], seconds: float
    ) -> None:
        self.analysts = analysts
        self._driver, self._database, self._seconds = driver, database, seconds
        self._turn = asyncio.Lock()

    async def close(self) -> None:
        await self._driver.close()

    async def run(self, text: str, parameters: Row, max_rows: int) -> Table:
        try:
            async with self._taking_turn(), self._transaction() as transaction:
                explained = await transaction.run(f"CYPHER 5 EXPLAIN\n{text}", parameters)
                summary = await explained.consume()
                require(rules.check_plan(summary.query_type, _operators(summary.plan or {})))
                result = await transaction.run(f"CYPHER 5\n{text}", parameters)
                return await _table(result, max_rows)
        except (OverflowError, UnicodeEncodeError, RecursionError) as error:
            raise Refusal(invalid("The query", "has a value that Neo4j can't hold")) from error
        except FAILURES as failure:
            raise self._refusal(failure) from failure

    @asynccontextmanager
    async def _taking_turn(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._seconds):
                await self._turn.acquire()
        except TimeoutError:
            raise Refusal(unavailable("Another analyst's query is running")) from None
        try:
            yield
        finally:
            self._turn.release()

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[neo4j.AsyncTransaction]:
        session = self._driver.session(
            database=self._database, default_access_mode=neo4j.READ_ACCESS, fetch_size=_AT_ONCE
        )
        try:
            yield await session.begin_transaction(timeout=self._seconds)
        finally:
            with suppress(*FAILURES):
                await session.close()

    def _refusal(self, failure: Exception) -> Refusal:
        if isinstance(failure, BrokenRecordError):
            return Refusal(NO_JSON_FORM)
        if not isinstance(failure, Neo4jError):
            return outage()
        code = failure.code or ""
        if "TimedOut" in code:
            return Refusal(too_large("The query's time", f"{self._seconds:g} s", _NARROW))
        if "Memory" in code:
            return Refusal(too_large("The query's memory", "one transaction", _NARROW))
        if is_transient(failure):
            return outage()
        return Refusal(invalid("The query", f"failed: {_as_typed(failure.message or code)}"))


def _operators(plan: Row) -> Iterator[str]:
    """Their bare names, from such as `Expand(All)@neo4j`."""
    steps = [plan]
    while steps:
        step = steps.pop()
        steps += step.get("children", ())
        yield step.get("operatorType", "?").partition("@")[0].partition("(")[0]


async def _table(result: neo4j.AsyncResult, max_rows: int) -> Table:
    columns, size = list(result.keys()), 0
    rows: list[list[Any]] = []
    async for record in result:
        row = as_json(list(record))
        size += len(orjson.dumps(row))
        if len(rows) == max_rows or size > MOST_BYTES:
            return Table(columns, rows, truncated=True)
        rows.append(row)
    return Table(columns, rows, truncated=False)


def _as_typed(message: str) -> str:
    """Neo4j's message, without the line that was put before the query."""
    first = message.partition("\n")[0].rstrip(".")
    return re.sub(
        r"\(line (\d+), (column \d+) \(offset: \d+\)\)",
        lambda at: f"(line {int(at[1]) - 1}, {at[2]})",
        first,
    )


@dataclass(frozen=True, slots=True)
class Analysis:
    name: str
    description: str
    query: str


@cache
def saved() -> list[Analysis]:
    """A file's first line is a comment that describes it."""
    found = []
    for file in files("workseal.cypher").joinpath("analytics").iterdir():
        comment, _, query = file.read_text(encoding="utf-8").partition("\n")
        name = file.name.removesuffix(".cypher").replace("_", "-")
        found.append(Analysis(name, comment.removeprefix("// "), query.strip()))
    return sorted(found, key=lambda analysis: analysis.name)
