"""One batch: the engine's working set, joined to the transaction that loads and saves it."""

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import datetime
from typing import Any

from workseal.engine.jobs import Job
from workseal.engine.prefetch import Keys, Load
from workseal.engine.ready_queue import ClaimFilter, ReadyQueue
from workseal.engine.working_set import WorkingSet
from workseal.graph import queries
from workseal.graph.write import loading
from workseal.graph.write.keeping import ClockReading, Kept
from workseal.graph.write.saving import Overtaken, Statement, new_stamp, take_statements
from workseal.graph.write.transaction import BatchTransaction
from workseal.records.rows import Row
from workseal.rules.config.workflows import note_keys
from workseal.rules.work.readiness import EARLIEST
from workseal.rules.workspaces import Workspace


class Batch:
    """It is the `Storage` of its working set, which is new unless one was `kept` for it."""

    def __init__(
        self, transaction: BatchTransaction, workspace: Workspace, kept: Kept | None = None
    ) -> None:
        self._transaction = transaction
        if kept:
            kept.state.begin_batch(self)
        # EARLIEST stands in for the time until `open` has read the clock.
        self.kept = kept or Kept(WorkingSet(self, workspace, EARLIEST), workspace.seq)
        self.state = self.kept.state
        self.ready_queue = ReadyQueue(self.state)
        self._unseen: list[Hashable] = []  # The ids of receipts assumed to be absent.

    async def open(self, jobs: Sequence[Job[Any]]) -> None:
        """Read the clock, what the jobs prefetch and the front of the ready queue, all at once.

        A kept working set may lack only the jobs' receipts, which exist only for repeated requests.
        If it also knows the time, nothing is read, and the save checks that there are none.
        """
        state = self.state
        keys = state.take_unloaded(set().union(*(job.prefetch() for job in jobs)))
        claims = Counter(filter(None, (job.command.claim_filter for job in jobs)))
        now = self.kept.clock.now() if self.kept.clock else None
        if now and not claims and keys.keys() <= {Load.RECEIPT}:
            state.now, self._unseen = max(now, state.now), keys.get(Load.RECEIPT, [])
            return
        commonest, count = claims.most_common(1)[0] if claims else (ClaimFilter(None), 0)
        front = self.ready_queue.parameters(commonest, count)
        began = time.monotonic()
        [row] = await self.rows(
            queries.narrowed(loading.FIRST) if "search" in front else loading.FIRST,
            note_keys=list(note_keys(state.workspace.config)),
            with_text=any(job.request.selects_text for job in jobs),
            **loading.take_parameters(loading.FIRST, keys),
            **front,
        )
        # Either another process has written, or a cluster's new leader has yet to catch up.
        if row["stamps"] != [state.stored.stamp]:
            raise Overtaken
        state.now = datetime.fromisoformat(row["now"])
        self.kept.clock = ClockReading(state.now, time.monotonic() - began)
        for each in (row, *(await self.load(keys) if keys else ())):
            state.fill(each)
        if count:
            state.count_as_loaded(self.ready_queue.extend(commonest, row["offered"], count))

    async def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        return await self._transaction.rows(query, **{"workspace": self.state.name} | parameters)

    async def rows_at_once(self, query: str, /, **parameters: Any) -> list[Row]:
        return await self._transaction.database.once(query, workspace=self.state.name, **parameters)

    async def load(self, keys: Keys) -> list[Row]:
        return await loading.load(self, keys)

    async def flush(self) -> None:
        found = self.state.stored
        if statements := self._take_statements():
            await self._transaction.write(statements, found)

    def overtake_earlier_saves(self) -> None:
        """Have the commit change the stamp, even if every command was refused.

        A save whose connection was lost may still reach Neo4j, and must then write nothing.
        """
        self.state.change_workspace(stamp=new_stamp())
        self.state.accept()

    async def commit(self) -> None:
        found, statements = self.state.stored, self._take_statements()
        # With nothing to save, no statement checks the receipts. But a request that was refused may
        # be a repeat, which must get its earlier result instead.
        if self._unseen:
            [row] = await self.load({Load.RECEIPT: self._unseen})
            if row["receipts"]:
                raise Overtaken
        await self._transaction.commit(statements, found)

    def _take_statements(self) -> list[Statement]:
        if statements := take_statements(self.state, self._unseen):
            self._unseen = []
        return statements
