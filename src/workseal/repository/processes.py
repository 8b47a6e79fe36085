"""Runs a command until it ends, runs out of time or prints too much, and keeps its last words."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MAX_OUTPUT_BYTES = 256 * 2**20
OUT_OF_TIME = "it ran out of time"
FLOODED = f"it printed more than {MAX_OUTPUT_BYTES // 2**20} MiB"

_KEPT_BYTES = 64 * 2**10
_POLL_SECONDS = 0.2

# A watcher is called with each piece of the output, and with an empty one after each short
# silence. It may return a reason to stop the command.
Watcher = Callable[[bytes], str | None]


@dataclass(frozen=True)
class Ended:
    status: int | None  # None if we stopped it.
    output: str  # The last 64 KiB.
    stopped_because: str | None = None


@dataclass(frozen=True)
class Limits:
    seconds: float
    watcher: Watcher = lambda _: None
    # If this is not 0, a command that must stop first gets SIGINT, and this long to end by itself.
    grace_seconds: float = 0


def run_bounded(
    command: Sequence[str],
    *,
    folder: Path,
    variables: Mapping[str, str],
    limits: Limits,
    pass_fds: Sequence[int],
    on_start: Callable[[], Callable[[], None]],
    before_kill: Callable[[], None] = lambda: None,
) -> Ended:
    """`on_start` is called once the process exists, and returns a function that interrupts it."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        pass_fds=pass_fds,
    ) as process:
        try:
            interrupt, output = on_start(), _Output(process)
            why = output.read(limits.seconds, limits.watcher)
            if why and limits.grace_seconds:
                interrupt()
                # The watcher still gets the output, but can no longer cut the wait short.
                output.read(limits.grace_seconds, lambda piece: limits.watcher(piece) and None)
        finally:
            before_kill()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    return Ended(None if why else process.returncode, output.tail.decode(errors="replace"), why)


class _Output:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process, self._size = process, 0
        self.tail = b""

    def read(self, seconds: float, watcher: Watcher) -> str | None:
        """Read until the process ends, or return why it must be stopped.

        What it started may keep the pipe open after its end, or it may close the pipe early.
        """
        process, deadline = self._process, time.monotonic() + seconds
        assert process.stdout
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            while (left := deadline - time.monotonic()) > 0:
                has_ended, wait, piece = process.poll() is not None, min(left, _POLL_SECONDS), b""
                if selector.select(0 if has_ended else wait):
                    if not (piece := os.read(process.stdout.fileno(), _KEPT_BYTES)):
                        with suppress(subprocess.TimeoutExpired):
                            process.wait(wait)
                            return None
                elif has_ended:
                    return None
                self.tail, self._size = (self.tail + piece)[-_KEPT_BYTES:], self._size + len(piece)
                if why := watcher(piece) or (FLOODED if self._size > MAX_OUTPUT_BYTES else None):
                    return why
        return OUT_OF_TIME
