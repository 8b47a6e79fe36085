"""Where there is no sandbox, this program runs a command and ends all that the command started.

`guard.py FD COMMAND...` does so when the command exits, and when the other end of the socket FD is
closed, which the system does however its owner dies. A byte from FD interrupts the command.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.02


def main(channel: int, command: list[str]) -> int:
    if sys.platform == "linux":  # Orphans then become our children, and can't hide.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    process = subprocess.Popen(command, process_group=0)
    while process.poll() is None:
        if select.select([channel], [], [], _POLL_SECONDS)[0]:
            if not os.read(channel, 1):
                break
            process.send_signal(signal.SIGINT)
    while left := psutil.Process().children(recursive=True):
        for each in left:
            with suppress(psutil.Error):
                each.kill()
        process.wait()
        psutil.wait_procs(left, timeout=1)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
