"""One batch: the engine's working set, joined to the transaction that loads and saves it."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from workseal.engine.jobs import Job
from workseal.engine.prefetch import Keys
from workseal.engine.ready_queue import ClaimFilter, ReadyQueue
from workseal.engine.working_set import WorkingSet
from workseal.graph.write import loading
from workseal.graph.write.saving import Overtaken, take_statements
from workseal.graph.write.transaction import BatchTransaction
from workseal.records.rows import Row
from workseal.rules.config.workflows import note_keys
from workseal.rules.work.readiness import EARLIEST
from workseal.rules.workspaces import Workspace


class Batch:
    """It is the `Storage` of its working set."""

    def __init__(self, transaction: BatchTransaction, workspace: Workspace) -> None:
        self._transaction = transaction
        self.state = WorkingSet(self, workspace, EARLIEST)  # `open` reads the clock.
        self.ready_queue = ReadyQueue(self.state)

    async def open(self, jobs: Sequence[Job[Any]]) -> None:
        """Read the clock, what the jobs prefetch and the front of the ready queue, all at once."""
        state = self.state
        keys = state.take_unloaded(set().union(*(job.prefetch() for job in jobs)))
        claims = Counter(filter(None, (job.command.claim_filter for job in jobs)))
        commonest, count = claims.most_common(1)[0] if claims else (ClaimFilter(None), 0)
        [row] = await self.rows(
            loading.FIRST,
            note_keys=list(note_keys(state.workspace.config)),
            **loading.take_parameters(loading.FIRST, keys),
            **self.ready_queue.parameters(commonest, count),
        )
        if row["stamps"] != [state.stored.stamp]:  # Or a cluster's new leader has yet to catch up.
            raise Overtaken
        state.now = datetime.fromisoformat(row["now"])
        for each in (row, *(await self.load(keys) if keys else ())):
            state.fill(each)
        if count:
            state.count_as_loaded(self.ready_queue.extend(commonest, row["offered"], count))

    async def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        return await self._transaction.rows(query, workspace=self.state.name, **parameters)

    async def load(self, keys: Keys) -> list[Row]:
        return await loading.load(self, keys)

    async def flush(self) -> None:
        found = self.state.stored
        if statements := take_statements(self.state):
            await self._transaction.write(statements, found)

    async def commit(self) -> None:
        found = self.state.stored
        await self._transaction.commit(take_statements(self.state), found)
