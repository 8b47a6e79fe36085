"""Ends the transaction of a server that has frozen while it holds a lock that others wait for.

A live server's transaction runs a statement every few seconds. Only transactions of Workseal's are
ended, and that loses nothing: their server tries again if it ever wakes.
"""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workseal.graph.database import BEAT_SECONDS, FAILURES, Database
from workseal.records.rows import Row
from workseal.refusals import Refusal

SILENT_SECONDS = 3 * BEAT_SECONDS + 1
_LOOK_SECONDS = 1
_TRANSACTION = re.compile(r"[\w.-]+-transaction-\d+")


class Silences:
    """For how long each transaction that blocks another has shown no sign of life."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[Any, float]] = {}  # Its signs, and when they last changed.

    def frozen(self, transactions: list[Row], now: float) -> list[str]:
        blockers = {name for each in transactions for name in _TRANSACTION.findall(each["status"])}
        earlier, self._last = self._last, {}
        for each in transactions:
            is_busy = each["is_planning"] or each["status"].startswith("Blocked")
            if each["is_ours"] and each["id"] in blockers and not is_busy:
                signs, since = earlier.get(each["id"], (None, now))
                self._last[each["id"]] = each["signs"], since if signs == each["signs"] else now
        return [name for name, (_, since) in self._last.items() if now - since >= SILENT_SECONDS]


async def watch_for_frozen(
    database: Database, longest_wait: Callable[[], float], on_ended: Callable[[str], None]
) -> None:
    """It asks Neo4j only while one of this server's writes has waited for some time."""
    silences = Silences()
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        with suppress(Refusal, *FAILURES):
            is_slow = longest_wait() > _LOOK_SECONDS
            transactions = await database.rows("locks/transactions") if is_slow else []
            for name in silences.frozen(transactions, time.monotonic()):
                await database.rows("locks/terminate", id=name)
                on_ended(name)
