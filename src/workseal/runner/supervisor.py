"""The runner's loop. One thread decides all; each attempt, and the steward, has a thread too."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from datetime import UTC, datetime
from threading import Event, Thread
from typing import TypeVar

from workseal.client import Attempt, Refused, RunnerProblem, Submission, WorksealError
from workseal.client.enums import SessionStatus
from workseal.runner import progress, recovery
from workseal.runner.attempts import Run
from workseal.runner.background import in_background
from workseal.runner.context import Context
from workseal.runner.crew import Crew
from workseal.runner.dispatcher import Dispatcher
from workseal.runner.notices import Notices
from workseal.runner.outcomes import Result
from workseal.runner.steward import Steward

T = TypeVar("T")

# The longest wait. No event marks a lapsed claim, the end of a deferral or a push to the target.
_IDLE_SECONDS = 60
_GATHER_SECONDS = 0.1  # Events come in bursts. The end of a job cuts this wait short.
_NO_NEWS = ("claim.renewed", "lease.renewed", "attempt.updated", "agent.", "actor.", "message.")


class Supervisor:
    def __init__(self, context: Context, crew: Crew, notices: Notices, under: str | None) -> None:
        self._context, self._host, self._crew, self._notices = context, context.host, crew, notices
        self._dispatcher = Dispatcher(context, crew, under)
        self._steward = Steward(context)
        self._running: dict[Run, Future[tuple[Attempt, Result]]] = {}
        self._stewarding: Future[None] | None = None
        self._steward_problems = list[RunnerProblem]()
        self._steward_status: SessionStatus = "IDLE"
        self._wake, self._job_ended = Event(), Event()

    @property
    def landed(self) -> list[str]:
        return self._steward.landed

    @property
    def is_broken(self) -> bool:
        """Whether an agent's program can't run."""
        return any(health.problem for health in self._dispatcher.health.values())

    def stop(self) -> None:
        """Any thread may call this."""
        self._context.stop.set()
        self._wake.set()

    def run(self, *, until_idle: bool, on_outage: Callable[[], None]) -> None:
        recovery.clear_up_folder(self._context)
        seq = self._host.workspace().seq
        Thread(target=self._follow, args=(seq, on_outage), daemon=True).start()
        was_idle = False
        try:
            while not self._context.stop.is_set():
                self._wake.clear()
                self._job_ended.clear()
                seconds = self._pass()
                if seconds is None and until_idle:
                    break
                if seconds is None and not was_idle:
                    self._context.say("There is nothing to start now. It waits, until Ctrl-C.")
                was_idle = seconds is None
                if self._wake.wait(_IDLE_SECONDS if seconds is None else seconds):
                    self._job_ended.wait(_GATHER_SECONDS)
        finally:
            self._context.stop.set()
            self._reap(wait=True)
            self._steward.close()
            recovery.remove_finished_clones(self._context, ())

    def _pass(self) -> float | None:
        """Do what can be done. Return how long to wait for news, or None if none is to come."""
        self._reap(wait=False)
        others = self._reconcile()
        in_use = {each.item_id for each in (*others, *(run.attempt for run in self._running))}
        # A worker's commit is in its clone alone until its attempt has ended.
        queue = [each for each in self._queue() if each.item_id not in in_use]
        if self._stewarding is None:
            self._keep_steward_busy(queue)
        for run in self._dispatcher.begin(self._running, queue, in_use | self._steward.waiting):
            self._context.say(progress.begun_line(run.attempt, self._context.settings.attempts))
            self._running[run] = self._start(run.run)
        self._show_steward()
        in_use.update(run.attempt.item_id for run in self._running)
        recovery.remove_finished_clones(self._context, in_use)
        self._tell_the_person()

        now = time.monotonic()
        timers = [self._dispatcher.next_try]
        timers += [now + (each.expires_at - datetime.now(UTC)).total_seconds() for each in others]
        timers += [now + _IDLE_SECONDS if self._running or self._stewarding else None]
        timers += [None if self._stewarding else self._steward.next_quick_try]
        waits = [at - now for at in timers if at is not None]
        return min(max(min(waits), _GATHER_SECONDS), _IDLE_SECONDS) if waits else None

    def _reap(self, *, wait: bool) -> None:
        for run, future in list(self._running.items()):
            if wait or future.done():
                del self._running[run]
                with suppress(Refused):  # Its item was deleted, or `_reconcile` will end it.
                    attempt, result = future.result()
                    self._say_ended(attempt)
                    self._dispatcher.note(run.attempt, result)
        if (stewarding := self._stewarding) and (wait or stewarding.done()):
            self._stewarding = None
            stewarding.result()

    def _reconcile(self) -> list[Attempt]:
        """End the attempts that nothing runs any more. Return those that other runners have."""
        ours, others = {run.attempt.id for run in self._running}, []
        for attempt in list(self._host.attempts(is_open=True)):
            if attempt.id in ours:
                continue
            if member := self._crew.former(attempt.agent_id):
                self._say_ended(recovery.end_own(self._context, member, attempt))
                self._crew.show_idle(attempt.agent_id)
            elif ended := recovery.end_if_expired(self._context, attempt):
                self._say_ended(ended)
            else:
                others.append(attempt)
        return others

    def _queue(self) -> list[Submission]:
        queue = [each for each in self._host.merge_queue() if each.item_id]
        if not (queue and (wanted := self._dispatcher.filter)):
            return queue
        within = {item.id for item in self._host.items({**wanted, "roles": ["REVIEW"]})}
        return [each for each in queue if each.item_id in within]

    def _keep_steward_busy(self, queue: list[Submission]) -> None:
        due = self._steward.due(queue)
        self._steward_problems = list(self._steward.problems())
        if due or self._steward.should_look_at_target:
            self._stewarding = self._start(lambda: self._steward.work(due))

    def _show_steward(self) -> None:
        """Write the steward's status from the loop, so that no check or landing waits for it."""
        status: SessionStatus = "RUNNING" if self._stewarding else "IDLE"
        if status != self._steward_status:
            self._crew.steward.set_session(status)
            self._steward_status = status

    def _tell_the_person(self) -> None:
        dispatcher = self._dispatcher
        found = [dispatcher.budget_problem, *(each.problem for each in dispatcher.health.values())]
        self._notices.report([*dict.fromkeys(filter(None, found)), *self._steward_problems])
        self._notices.tell()

    def _say_ended(self, attempt: Attempt) -> None:
        for line in progress.ended_lines(attempt):
            self._context.say(line)

    def _start(self, job: Callable[[], T]) -> Future[T]:
        def wake(_: Future[T]) -> None:
            self._job_ended.set()
            self._wake.set()

        future = in_background(job)
        future.add_done_callback(wake)
        return future

    def _follow(self, seq: int, on_outage: Callable[[], None]) -> None:
        """Wake the loop when the log grows."""
        is_down = False
        while not self._context.stop.is_set():
            try:
                with closing(self._host.follow_events(after_seq=seq, retry_seconds=20)) as events:
                    for event in events:
                        seq, is_down = event.seq, False
                        self._take_in(event.kind, event.item_id)
                        if self._context.stop.is_set():
                            return
            except WorksealError as error:
                if not (is_down or self._context.stop.is_set()):
                    self._context.say(f"{error} The runner waits, and its agents go on.")
                is_down = True
                with suppress(WorksealError):
                    if not self._context.stop.wait(1):
                        on_outage()

    def _take_in(self, kind: str, item_id: str | None) -> None:
        if kind in ("claim.ended", "item.deleted"):
            for run in list(self._running):
                if run.attempt.item_id == item_id:
                    run.heartbeat.look_now()
        if not kind.startswith(_NO_NEWS):
            self._wake.set()
