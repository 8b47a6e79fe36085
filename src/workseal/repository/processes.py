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
_KEPT_BYTES = 64 * 2**10
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Ended:
    status: int | None  # None if we stopped it.
    output: str  # Its end.
    stopped_because: str | None = None


def run_bounded(
    command: Sequence[str],
    *,
    folder: Path,
    variables: Mapping[str, str],
    seconds: float,
    pass_fds: Sequence[int] = (),
    on_start: Callable[[], None] = lambda: None,
) -> Ended:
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
            on_start()
            tail, why = _watch(process, time.monotonic() + seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    return Ended(None if why else process.returncode, tail.decode(errors="replace"), why)


def _watch(process: subprocess.Popen[bytes], deadline: float) -> tuple[bytes, str | None]:
    """Read until the process ends. What it started may keep the pipe open, or it may close it."""
    assert process.stdout
    tail, size = b"", 0
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while (left := deadline - time.monotonic()) > 0:
            has_ended = process.poll() is not None
            if selector.select(0 if has_ended else min(left, _POLL_SECONDS)):
                if not (chunk := os.read(process.stdout.fileno(), _KEPT_BYTES)):
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(left)
                        return tail, None
                tail, size = (tail + chunk)[-_KEPT_BYTES:], size + len(chunk)
                if size > MAX_OUTPUT_BYTES:
                    return tail, f"it printed more than {MAX_OUTPUT_BYTES // 2**20} MiB"
            elif has_ended:
                return tail, None
    return tail, "it ran out of time"
