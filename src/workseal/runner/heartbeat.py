"""Keeps an attempt and its claim alive, and records its usage, while its program runs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from threading import Event, Thread

from workseal.client import Attempt, Refused, WorksealError
from workseal.runner import launching, outcomes
from workseal.runner.context import Context
from workseal.runner.drivers.base import Usage
from workseal.runner.launching import Launcher

_BEATS_IN_A_CLAIM = 5
_LINGER_SECONDS = 60  # How long an agent may go on after it has submitted or decided.


class Heartbeat:
    def __init__(self, context: Context, attempt: Attempt, launcher: Launcher) -> None:
        self._context, self._attempt, self._launcher = context, attempt, launcher
        self._due, self._is_over = Event(), False
        self.reported = Usage()

    def look_now(self) -> None:
        """Something has happened to the item."""
        self._due.set()

    @contextmanager
    def beating(self) -> Iterator[None]:
        thread = Thread(target=self._beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._is_over = True
            self._due.set()
            thread.join()

    def _beat(self) -> None:
        seconds = self._context.settings.claim_seconds
        while True:
            self._due.wait(seconds / _BEATS_IN_A_CLAIM)
            self._due.clear()
            if self._is_over:
                return
            try:
                self._renew(seconds)
            except Refused as refused:
                if refused.code == "UNAVAILABLE":
                    continue
                self._launcher.stop_in(0, launching.TAKEN_AWAY)
                return
            except WorksealError:
                time.sleep(1)

    def _renew(self, seconds: int) -> None:
        host, usage = self._context.host, self._launcher.stream.usage
        attempt = host.update_attempt(self._attempt.id, ttl_seconds=seconds, **asdict(usage))
        self.reported = usage
        if not attempt.is_held and (result := outcomes.in_graph(host, attempt)):
            if result.outcome == "STOPPED":
                self._launcher.stop_in(0, launching.TAKEN_AWAY)
            else:
                self._launcher.stop_in(_LINGER_SECONDS, launching.DONE)
