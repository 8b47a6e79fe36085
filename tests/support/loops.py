"""Threads that loop beside a test until it leaves them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


class Loops:
    def __init__(self):
        self.leaving, self._running = threading.Event(), []

    @contextmanager
    def running(self, *loops):
        """Each must return once `leaving` is set."""
        with ThreadPoolExecutor(len(loops)) as pool:
            self._running = [pool.submit(loop) for loop in loops]
            try:
                yield
            finally:
                self.leaving.set()
        self.check()

    def check(self):
        """Raise what any of them has raised."""
        for loop in self._running:
            if loop.done():
                loop.result()
