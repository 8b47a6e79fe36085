"""Reads a submission's large files in a process whose time and memory are capped.

Some text takes our readers, and Python's own for TOML and INI, time or memory that grows with the
square of its length. An agent writes that text, and must not be able to stop the checker with it.
"""

import json
import pickle
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

SMALL = 2**13  # Characters. Even the worst text of this length is read in about a second.
CPU_SECONDS = 10
MEMORY_BYTES = 2**30

_PROGRAM = (sys.executable, "-P", "-c", "from workseal.repository.capped import main; main()")

Reader = Callable[[str, str | None, Any], list[str]]  # It takes a path, and the old and new text.


class CappedReading:
    """For one submission. Once a file has gone over a cap, no other large one is tried."""

    def __init__(self) -> None:
        self._has_overrun = False

    def read(self, reader: Reader, path: str, old: str | None, new: str | None) -> list[str] | None:
        """Return what the reader finds, or None if that would cost too much."""
        if max(len(old or ""), len(new or "")) <= SMALL:
            return reader(path, old, new)
        if self._has_overrun:
            return None
        job = pickle.dumps((CPU_SECONDS, reader, (path, old, new)))
        done = subprocess.run(_PROGRAM, input=job, capture_output=True, check=False)
        self._has_overrun = done.returncode != 0
        return None if self._has_overrun else list(json.loads(done.stdout))


def main() -> None:
    seconds, reader, given = pickle.load(sys.stdin.buffer)
    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: MEMORY_BYTES}
    for kind, most in caps.items():
        with suppress(ValueError, OSError):  # It is lower already, or macOS doesn't cap it.
            resource.setrlimit(kind, (most, most))
    json.dump(reader(*given), sys.stdout)
