"""A tiny process that ends the JVM when the service is gone, even by SIGKILL.

The service holds the other end of our standard input, and the system closes that however the
service dies. Linux's PR_SET_PDEATHSIG won't do: it fires when the starting *thread* ends.
"""

import sys
import time
from contextlib import suppress

import psutil

GRACE_SECONDS = 30


def end(process: psutil.Process) -> None:
    """Ask a process to end, and kill it if it doesn't. Neo4j recovers every committed write.

    psutil remembers when the process began, so it never signals a later one with the same id.
    """
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        if not _wait_for_exit(process):
            process.kill()
            _wait_for_exit(process)


def _wait_for_exit(process: psutil.Process) -> bool:
    # An orphan stays a zombie where nothing reaps it, as in a container with no init. Its first
    # thread turns zombie while the others still hold the store's files, so they must be gone too.
    deadline = time.monotonic() + GRACE_SECONDS
    while process.is_running():
        if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
            break
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


if __name__ == "__main__":
    with suppress(psutil.NoSuchProcess):
        jvm = psutil.Process(int(sys.argv[1]))
        sys.stdin.buffer.read()
        end(jvm)
