"""How the time and memory of exporting and verifying grow with the log."""

import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.service import WORKSEAL, Service
from benchmarks.stopwatch import stopwatch


@dataclass(frozen=True)
class Cost:
    seconds: float
    command_mb: float
    server_mb: float


def cost_of(service: Service, workspace: str, *arguments: str | Path) -> Cost:
    """Runs a command, and samples the resident memory of it and of the service."""
    environment = service.command_environment(workspace)
    with stopwatch() as elapsed:
        command = psutil.Popen(
            [WORKSEAL, *map(str, arguments)], env=environment, stdout=subprocess.DEVNULL
        )
        peaks = dict.fromkeys((command, psutil.Process(service.pid)), 0)
        while command.poll() is None:
            for process in peaks:
                with suppress(psutil.NoSuchProcess):
                    peaks[process] = max(peaks[process], process.memory_info().rss)
            time.sleep(0.02)
        if command.returncode:
            raise SystemExit(f"`workseal {arguments[0]}` failed.")
    return Cost(elapsed.seconds, *(peak / 1e6 for peak in peaks.values()))
