"""Lets claims wait for work, without writing and without holding the writer.

One watcher serves all the claims that wait in a workspace. When the log grows or a time comes, it
tries them in the order of their arrival on a working set that is never saved, and wakes only those
that would get an answer. Those go to the writer as any claim does, and wait again if they lose.
"""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import inf
from typing import Any

from workseal.engine.jobs import Job, JobRunner
from workseal.engine.prefetch import Keys
from workseal.engine.ready_queue import ReadyQueue
from workseal.engine.working_set import WorkingSet
from workseal.graph.database import FAILURES, Database
from workseal.graph.places import Places
from workseal.graph.workspaces import Workspaces
from workseal.graph.write import loading
from workseal.records.rows import Row, maybe
from workseal.refusals import Refusal, unavailable
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller
from workseal.rules.work.readiness import queues_for

MOST_WAITING = 4_096  # No one actor may have more than a quarter of these.
_POLL_SECONDS = 0.4  # For other servers' writes. This one's are noticed at once.


@dataclass(eq=False, slots=True)
class Waiter:
    job: Job[Any]
    may_try: asyncio.Event = field(default_factory=asyncio.Event)


class Waiting:
    def __init__(
        self,
        database: Database,
        workspaces: Workspaces,
        operators: Sequence[Actor],
        on_fault: Callable[[Exception], None],
    ) -> None:
        self._new_watcher = partial(_Watcher, database, workspaces, operators, on_fault)
        self._watchers: dict[str, _Watcher] = {}
        self.places = Places(MOST_WAITING, MOST_WAITING / 4)
        self.is_closed = False

    def count(self) -> int:
        return self.places.count()

    @contextmanager
    def enter(self, workspace: str, job: Job[Any]) -> Iterator[Waiter]:
        """The job is a claim that has just found nothing."""
        caller = job.request.caller.subject
        if not self.places.take(caller):
            raise Refusal(unavailable("Too many claims are waiting"))
        if workspace not in self._watchers:
            self._watchers[workspace] = self._new_watcher(workspace)
        watcher, waiter = self._watchers[workspace], Waiter(job)
        watcher.waiters[waiter] = None
        watcher.must_look.set()  # Work may have come since the claim found none.
        try:
            yield waiter
        finally:
            self.places.give_back(caller)
            del watcher.waiters[waiter]
            if not watcher.waiters:
                self._watchers.pop(workspace).task.cancel()
            watcher.must_look.set()  # The claim may have left work that it was woken for.

    def notice(self, workspace: str, seq: int) -> None:
        """A command has been committed, and the log ends at this event."""
        if (watcher := self._watchers.get(workspace)) and seq > watcher.seq:
            watcher.must_look.set()

    def close(self) -> None:
        """End every wait, so that the server can stop."""
        self.is_closed = True
        for watcher in self._watchers.values():
            watcher.wake_all()


class _Watcher:
    """It is the `Storage` of the working set on which it tries the claims."""

    def __init__(
        self,
        database: Database,
        workspaces: Workspaces,
        operators: Sequence[Actor],
        on_fault: Callable[[Exception], None],
        name: str,
    ) -> None:
        self._name, self._database, self._workspaces = name, database, workspaces
        self._operators, self._on_fault = operators, on_fault
        self.waiters: dict[Waiter, None] = {}
        self.must_look = asyncio.Event()
        self.seq = 0  # The end of the log when it last looked.
        self._looks_at = inf  # By `time.monotonic`.
        self.task = asyncio.create_task(self._watch())

    def wake_all(self) -> None:
        for waiter in self.waiters:
            waiter.may_try.set()

    async def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        return await self._database.rows(query, workspace=self._name, **parameters)

    async def load(self, keys: Keys) -> list[Row]:
        return await loading.load(self, keys)

    async def flush(self) -> None:
        """Nothing is saved."""

    async def _watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(_POLL_SECONDS, self._looks_at - time.monotonic())):
                    await self.must_look.wait()
            began = time.monotonic()
            try:
                await self._look_if_changed()
            except Exception as error:  # Such as an outage, which the waits may outlast.
                if not isinstance(error, (Refusal, *FAILURES)):
                    self._on_fault(error)
                self._looks_at = time.monotonic() + _POLL_SECONDS
            # However busy the workspace is, looking takes at most a third of the time.
            await asyncio.sleep(min(2 * (time.monotonic() - began), _POLL_SECONDS))

    async def _look_if_changed(self) -> None:
        is_due = self.must_look.is_set() or time.monotonic() >= self._looks_at
        self.must_look.clear()
        if not (heads := await self.rows("workspaces/head")):  # A large change has closed it.
            self._looks_at = time.monotonic() + _POLL_SECONDS
            return
        [head] = heads
        has_grown = head["seq"] != self.seq
        if not (is_due or has_grown):
            return
        self.seq = head["seq"]
        filters = (waiter.job.command.claim_filter for waiter in self.waiters)
        queues = {queue for each in filters if each for queue in queues_for(each.filter)}
        [row] = await self.rows("ready/outlook", queues=list(queues))
        now, changes_at = (maybe(datetime.fromisoformat, row[k]) for k in ("now", "changes_at"))
        assert now is not None
        # A reader can see part of a commit, so after a change it looks once more.
        delays = [_POLL_SECONDS if has_grown else inf]
        delays += [(changes_at - now).total_seconds()] if changes_at else []
        self._looks_at = time.monotonic() + min(delays)
        if row["has_work"]:
            await self._try_claims(list(self.waiters), now)

    async def _try_claims(self, waiters: Sequence[Waiter], now: datetime) -> None:
        access = await self._workspaces.access_of(self._name, Caller(Verdict.ABSENT))
        state = WorkingSet(self, access.workspace, now)
        runner = JobRunner(state, ReadyQueue(state), self._operators, lambda *_: None)
        await state.load(set().union(*(waiter.job.prefetch() for waiter in waiters)))
        for waiter in waiters:
            if waiter in self.waiters:
                answer = await runner.run(waiter.job)
                if isinstance(answer, Refusal) or answer.is_final:
                    waiter.may_try.set()
                await asyncio.sleep(0)
