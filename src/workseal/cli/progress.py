"""Shows how far a long command has come, on standard error. A short one shows nothing."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import click

from workseal.client import Client, WorksealError
from workseal.client.enums import ProgressKind
from workseal.render.errors import Failure

_QUIET_SECONDS = 1
_LOOK_SECONDS = 0.5
_LINE_SECONDS = 10  # Between lines, where there is no terminal to redraw one.
_WIDTH = 30


class Bar:
    def __init__(self) -> None:
        self._is_terminal = bool(sys.stderr and sys.stderr.isatty())
        self._due = time.monotonic() + _QUIET_SECONDS
        self._is_drawn = False

    def show(self, label: str, done: int, total: int | None) -> None:
        if time.monotonic() < self._due:
            return
        line = f"{label}: {done:,} records"
        if total:
            filled = "#" * (_WIDTH * done // total)
            line = f"{label} [{filled:-<{_WIDTH}}] {100 * done // total}%"
        if self._is_terminal:
            click.echo(f"\r{line}\x1b[K", nl=False, err=True)
            self._is_drawn = True
        else:
            click.echo(line, err=True)
            self._due = time.monotonic() + _LINE_SECONDS

    def clear(self) -> None:
        if self._is_drawn:
            click.echo("\r\x1b[K", nl=False, err=True)


@contextmanager
def showing_progress(client: Client, kind: ProgressKind, label: str) -> Iterator[Bar]:
    """Ask the server how far it is with work of this kind, while the block waits for that work."""
    bar, ended = Bar(), Event()

    def follow() -> None:
        while not ended.wait(_LOOK_SECONDS):
            with suppress(WorksealError):  # The command itself reports what is wrong.
                found = [each for each in client.progress() if each.kind == kind]
                if found and not ended.is_set():
                    bar.show(label, found[-1].done, found[-1].total)

    Thread(target=follow, daemon=True).start()
    try:
        yield bar
    except KeyboardInterrupt:
        remedy = "If the server had accepted the change, it finishes it all the same."
        raise Failure("Interrupted.", remedy) from None
    finally:
        ended.set()
        bar.clear()
