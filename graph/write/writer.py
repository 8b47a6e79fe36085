"""The one write path. Each workspace is serial, and fast because its writes are batched.

A batch takes all the waiting commands, loads what they name, runs them in turn against that working
set, saves, commits, and only then answers. `turns` says when it takes the workspace's lock.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from workseal.graph import database
from workseal.graph.commands import Job, Outcome
from workseal.graph.database import FAILURES, Database
from workseal.graph.workspaces import Workspaces
from workseal.graph.write.batch import Batch
from workseal.graph.write.transaction import Turn
from workseal.refusals import Refusal, not_found, unavailable
from workseal.rules.workspaces import Workspace

MOST_WAITING = 4096
LARGEST_BATCH = 256

Answer = Outcome | Exception


@dataclass(frozen=True, slots=True)
class _Unconfirmed:
    """A batch whose commit may or may not have happened."""

    answers: list[Answer]
    workspace: Workspace  # As the batch left it.


class Writer:
    def __init__(self, db: Database, workspaces: Workspaces) -> None:
        self._database = db
        self._workspaces = workspaces
        self._waiting: dict[str, deque[tuple[Job, asyncio.Future[Answer]]]] = {}
        # How each workspace was left, and whether that turn found it as the one before had left it.
        self._left: dict[str, tuple[Workspace, bool]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.hindrance: str | None = None  # While it is set, every write is refused for it.

    async def write(self, workspace: str, job: Job) -> Outcome:
        """Returns once Neo4j has committed. A caller who leaves doesn't stop the write."""
        if self.hindrance:
            raise Refusal(unavailable(self.hindrance))
        if workspace not in self._waiting:
            self._waiting[workspace] = deque()
            task = asyncio.create_task(self._drain(workspace))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        if len(self._waiting[workspace]) >= MOST_WAITING:
            raise Refusal(unavailable("Too many writes are waiting"))
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting[workspace].append((job, future))
        answer = await future
        if isinstance(answer, Exception):
            raise answer
        return answer

    def count_waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    async def _drain(self, workspace: str) -> None:
        waiting = self._waiting[workspace]
        while waiting:
            taken = [waiting.popleft()]
            while waiting and len(taken) < LARGEST_BATCH:
                if taken[0][0].command.runs_alone or waiting[0][0].command.runs_alone:
                    break
                taken.append(waiting.popleft())
            # Any order of concurrent commands is valid. With claims first, one look at the ready
            # queue serves them all.
            taken.sort(key=lambda pair: pair[0].command.offer is None)
            answers = await self._answers(workspace, [job for job, _ in taken])
            for (_, future), answer in zip(taken, answers, strict=True):
                if not future.cancelled():
                    future.set_result(answer)
        del self._waiting[workspace]

    async def _answers(self, workspace: str, jobs: Sequence[Job]) -> list[Answer]:
        try:
            return await self._with_retries(workspace, jobs)
        except Exception as failure:
            if isinstance(failure, FAILURES) and database.is_disconnection(failure):
                return [database.outage() for _ in jobs]
            if len(jobs) > 1:  # Singly, so that one can't fail its neighbours.
                return [answer for job in jobs for answer in await self._answers(workspace, [job])]
            if database.is_oversized(failure):
                return [database.oversized()]
            is_passing = isinstance(failure, FAILURES) and database.is_passing(failure)
            return [database.outage(failure) if is_passing else failure]

    async def _with_retries(self, name: str, jobs: Sequence[Job]) -> list[Answer]:
        unconfirmed: _Unconfirmed | None = None
        tries = 3
        while True:
            # Taken, so that after any mishap the next turn is under the lock.
            left, is_alone = self._left.pop(name, (None, False))
            try:
                async with AsyncExitStack() as stack:
                    turn = Turn(self._database, name, stack)
                    found = left if is_alone else await self._lock(turn, name, jobs)
                    if found is None:
                        return [Refusal(not_found("workspace", name)) for _ in jobs]
                    if unconfirmed and await _has_landed(turn, unconfirmed.workspace):
                        return unconfirmed.answers
                    unconfirmed, batch = None, Batch(turn, found)
                    answers = await _run(batch, jobs)
                    try:
                        await batch.finish()
                    except FAILURES:
                        # A batch with no event changed only receipts, and is safe to run again.
                        if turn.may_have_committed and batch.stored.seq > found.seq:
                            unconfirmed = _Unconfirmed(answers, batch.stored)
                        raise
            except FAILURES as failure:
                if database.is_oversized(failure):
                    raise
                if (tries := tries - 1) and (is_alone or database.is_passing(failure)):
                    continue
                if unconfirmed:  # Running them again without having looked might do them twice.
                    return [database.outage(failure) for _ in jobs]
                raise
            except Exception:
                if is_alone:  # It was overtaken, or tripped on half of another's commit.
                    continue
                raise
            self._workspaces.remember(batch.stored)
            if batch.stored.seq > 0:
                self._left[name] = batch.stored, left is not None and left.stamp == found.stamp
            return answers

    async def _lock(self, turn: Turn, name: str, jobs: Sequence[Job]) -> Workspace | None:
        founding = any(job.command.founds_workspace for job in jobs)
        return await turn.lock(self._workspaces.last_seen(name), founding=founding)


async def _run(batch: Batch, jobs: Sequence[Job]) -> list[Answer]:
    claims = Counter(job.command.offer for job in jobs if job.command.offer)
    await batch.open(set().union(*(job.wants for job in jobs)), claims)
    answers: list[Answer] = []
    for job in jobs:
        try:
            answers.append(await job.run(batch))
        except Refusal as refusal:
            answers.append(refusal)
            batch.discard()
        else:
            batch.discard() if job.command.is_dry_run else batch.accept()
    return answers


async def _has_landed(turn: Turn, left: Workspace) -> bool:
    return bool(await turn.rows("write/landed", workspace=left.name, seq=left.seq, hash=left.head))
