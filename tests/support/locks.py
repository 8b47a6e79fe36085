"""Holds a workspace's lock from outside, so that a server's writes stay in flight."""

from contextlib import contextmanager

import neo4j


@contextmanager
def locked(database, workspace):
    with (
        neo4j.GraphDatabase.driver(database.uri, auth=(database.user, database.password)) as driver,
        driver.session() as session,
        session.begin_transaction() as holder,
    ):
        holder.run("MATCH (w:Workspace {name: $name}) SET w.lock = true", name=workspace).consume()
        yield


def is_blocked(bolt, workspace):
    """Whether a write is waiting for the lock."""
    query = "SHOW TRANSACTIONS YIELD status, parameters WHERE status STARTS WITH 'Blocked'"
    return bool(bolt(f"{query} AND parameters.p.workspace = $name RETURN 1", name=workspace))
