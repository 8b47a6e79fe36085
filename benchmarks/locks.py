"""Measures how long a workspace's write lock is held, by asking for it again and again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j

from benchmarks.stopwatch import stopwatch
from workseal.graph.queries import query
from workseal.local_neo4j.server import Address

_PAUSE_SECONDS = 0.02


@contextmanager
def lock_waits(database: Address, workspace: str) -> Iterator[list[float]]:
    """Yield a list that gains each wait for the lock, in seconds.

    The lock was held for at most `_PAUSE_SECONDS` longer than the wait.
    """
    waits: list[float] = []
    ended = threading.Event()

    def ask() -> None:
        with bolt.session() as session:
            while not ended.wait(_PAUSE_SECONDS):
                with session.begin_transaction() as transaction:
                    with stopwatch() as elapsed:
                        transaction.run(
                            query("workspaces/lock"), p={"workspace": workspace}
                        ).consume()
                    waits.append(elapsed.seconds)
                    transaction.rollback()

    auth = (database.user, database.password)
    with neo4j.GraphDatabase.driver(database.uri, auth=auth, telemetry_disabled=True) as bolt:
        asker = threading.Thread(target=ask)
        asker.start()
        try:
            yield waits
        finally:
            ended.set()
            asker.join()
