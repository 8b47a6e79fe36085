"""The one write path. Each workspace is serial, and fast because its writes are batched.

A batch takes all the waiting commands, loads what they prefetch, runs them in turn against that
working set, saves, commits, and only then answers. `transaction.py` says when it takes the lock.
"""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from workseal.engine.jobs import Applied, Job, JobRunner
from workseal.graph import database
from workseal.graph.database import FAILURES, Database
from workseal.graph.workspaces import Workspaces
from workseal.graph.write.batch import Batch
from workseal.graph.write.keeping import KeptSets
from workseal.graph.write.saving import Overtaken
from workseal.graph.write.transaction import BatchTransaction
from workseal.refusals import Refusal, not_found, unavailable
from workseal.rules.trust.actors import Actor
from workseal.rules.workspaces import Workspace

R = TypeVar("R")

MOST_WAITING = 4096
LARGEST_BATCH = 256

Answer = Applied[Any] | Exception


class Observer(Protocol):
    """What the writer reports to the server's metrics and log."""

    def command_ran(self, name: str, seconds: float) -> None: ...

    def fault(self, error: Exception) -> None:
        """A fault of the server's own, which no request is there to be told of."""

    def unlocked_batch_failed(self, error: Exception) -> None:
        """A batch that read without the lock failed, and will run again under it."""


@dataclass(frozen=True, slots=True)
class _Unconfirmed:
    """A batch whose commit may or may not have happened."""

    answers: list[Answer]
    workspace: Workspace  # As the batch left it.


class _Queued(NamedTuple):
    job: Job[Any]
    answer: asyncio.Future[Answer]
    gone: asyncio.Future[None] | None
    since: float

    @property
    def is_wanted(self) -> bool:
        return not (self.answer.cancelled() or (self.gone and self.gone.done()))


class _LastBatch(NamedTuple):
    workspace: Workspace | None = None  # The workspace after that batch.
    had_no_other_writer: bool = False  # Whether no other process wrote since the batch before.


class Writer:
    def __init__(
        self, db: Database, workspaces: Workspaces, operators: Sequence[Actor], observer: Observer
    ) -> None:
        self._database = db
        self._workspaces = workspaces
        self._operators = operators
        self._observer = observer
        self._waiting: dict[str, deque[_Queued]] = {}
        self._oldest: dict[str, float] = {}  # When the first write of each running batch came.
        self._last: dict[str, _LastBatch] = {}
        self._kept = KeptSets()
        self._tasks: set[asyncio.Task[None]] = set()
        self.refusal_cause: str | None = None  # While it is set, every write is refused for it.

    async def write(
        self, workspace: str, job: Job[R], gone: asyncio.Future[None] | None = None
    ) -> Applied[R]:
        """Returns once Neo4j has committed. The job is refused if `gone` is done before it runs."""
        if self.refusal_cause:
            raise Refusal(unavailable(self.refusal_cause))
        if workspace not in self._waiting:
            self._waiting[workspace] = deque()
            task = asyncio.create_task(self._drain(workspace))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        if len(self._waiting[workspace]) >= MOST_WAITING:
            raise Refusal(unavailable("Too many writes are waiting"))
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting[workspace].append(_Queued(job, future, gone, time.monotonic()))
        answer = await future
        if isinstance(answer, Exception):
            raise answer
        return answer

    def count_waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    def longest_wait(self) -> float:
        """The seconds for which the oldest write has been unanswered."""
        now = time.monotonic()
        return now - min(self._oldest.values(), default=now)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    async def _drain(self, workspace: str) -> None:
        waiting = self._waiting[workspace]
        while waiting:
            taken = [waiting.popleft()]
            self._oldest[workspace] = taken[0].since
            while waiting and len(taken) < LARGEST_BATCH:
                if taken[0].job.command.runs_alone or waiting[0].job.command.runs_alone:
                    break
                taken.append(waiting.popleft())
            # Any order of concurrent commands is valid. With claims first, one look at the ready
            # queue serves them all.
            taken.sort(key=lambda each: each.job.command.claim_filter is None)
            for each, answer in zip(taken, await self._answers(workspace, taken), strict=True):
                if not each.answer.cancelled():
                    each.answer.set_result(answer)
        del self._waiting[workspace], self._oldest[workspace]

    async def _answers(self, workspace: str, taken: Sequence[_Queued]) -> list[Answer]:
        try:
            return await self._with_retries(workspace, taken)
        except Exception as failure:
            if isinstance(failure, FAILURES) and database.is_disconnection(failure):
                return [database.outage() for _ in taken]
            if len(taken) > 1:  # Singly, so that one can't fail the others.
                return [answer for one in taken for answer in await self._answers(workspace, [one])]
            return [database.refusal_for(failure) or failure]

    async def _with_retries(self, name: str, taken: Sequence[_Queued]) -> list[Answer]:
        """Run one batch, without the lock if it may, and after any failure under the lock.

        If a commit's answer was lost, the next try first looks whether that commit happened.
        """
        unconfirmed: _Unconfirmed | None = None
        may_have_stray_save = False
        jobs = [each.job for each in taken]
        tries, is_routine = 3, all(job.command.is_routine for job in jobs)
        while True:
            # Both are taken out, so that after any failure the next try locks and loads afresh.
            left, is_unlocked = self._last.pop(name, _LastBatch())
            kept = self._kept.take(name)
            kept = kept if is_unlocked and is_routine else None
            try:
                async with AsyncExitStack() as stack:
                    transaction = BatchTransaction(self._database, name, stack)
                    found = left if is_unlocked else await self._lock(transaction, name, jobs)
                    if found is None:
                        return [Refusal(not_found("workspace", name)) for _ in jobs]
                    if unconfirmed and await _has_landed(transaction, unconfirmed.workspace):
                        return unconfirmed.answers
                    unconfirmed, batch = None, Batch(transaction, found, kept)
                    answers = await self._run(batch, taken)
                    if may_have_stray_save:
                        batch.overtake_earlier_saves()
                    try:
                        await batch.commit()
                    except FAILURES:
                        if transaction.may_have_committed and _made_progress(found, batch):
                            unconfirmed = _Unconfirmed(answers, batch.state.stored)
                            may_have_stray_save = True
                        raise
            except Exception as failure:
                if database.is_oversized(failure):
                    raise
                is_neo4js = isinstance(failure, FAILURES)
                tries -= is_neo4js
                if is_unlocked:  # It was overtaken, or may have seen half of another's commit.
                    if not isinstance(failure, Overtaken):
                        self._observer.unlocked_batch_failed(failure)
                    continue
                if is_neo4js and tries and database.is_transient(failure):
                    continue
                if unconfirmed:  # Running them again without having looked might do them twice.
                    return [database.outage(failure) for _ in jobs]
                raise
            self._workspaces.remember(batch.state.stored)
            if batch.state.stored.seq > 0:
                had_no_other_writer = left is not None and left.stamp == found.stamp
                self._last[name] = _LastBatch(batch.state.stored, had_no_other_writer)
                if is_routine and had_no_other_writer:
                    self._kept.keep(batch.kept)
            return answers

    async def _lock(
        self, transaction: BatchTransaction, name: str, jobs: Sequence[Job[Any]]
    ) -> Workspace | None:
        creating = any(job.command.creates_workspace for job in jobs)
        return await transaction.lock(self._workspaces.last_seen(name), creating=creating)

    async def _run(self, batch: Batch, taken: Sequence[_Queued]) -> list[Answer]:
        await batch.open([each.job for each in taken])
        on_timed = self._observer.command_ran
        runner = JobRunner(batch.state, batch.ready_queue, self._operators, on_timed)
        return [await runner.run(each.job, is_wanted=each.is_wanted) for each in taken]


def _made_progress(found: Workspace, batch: Batch) -> bool:
    """Whether it logged an event or began a large change. If not, it is safe to run again."""
    left = batch.state.stored
    return left.seq > found.seq or left.last_large_id != found.last_large_id


async def _has_landed(transaction: BatchTransaction, left: Workspace) -> bool:
    given = {"workspace": left.name, "seq": left.seq, "hash": left.head}
    given["large_id"] = left.large_change and left.large_change.id
    return bool(await transaction.rows("write/landed", **given))
