"""Passes what the writer reports on to the metrics and the log."""

from functools import cache

from workseal.server import logs, metrics, responses

_histogram = cache(metrics.COMMANDS.labels)


class WriterObserver:
    def command_ran(self, name: str, seconds: float) -> None:
        _histogram(name).observe(seconds)

    def fault(self, error: Exception) -> None:
        responses.fault(error)

    def unlocked_batch_failed(self, error: Exception) -> None:
        metrics.UNLOCKED_FAILURES.inc()
        logs.now_and_then("a batch will run again under the lock", cause=type(error).__name__)
