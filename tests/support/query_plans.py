"""What Neo4j plans for each query."""

import re
from contextlib import contextmanager

import neo4j

from workseal.graph import queries


@contextmanager
def planning(database):
    auth = (database.user, database.password)
    with neo4j.GraphDatabase.driver(
        database.uri, auth=auth, notifications_min_severity="OFF"
    ) as bolt:
        bolt.execute_query("CALL db.prepareForReplanning()")
        yield lambda name: bolt.execute_query(f"EXPLAIN {queries.query(name)}", p={}).summary.plan


def steps(plan):
    return [plan, *(step for child in plan.get("children", []) for step in steps(child))]


def check_that_nothing_is_scanned(plan):
    """Where a hint isn't enough to stop a scan, name the key in a WITH before the MATCH."""
    whole = re.compile(r"workspace = \$p\.workspace AND \w+ IS NOT NULL")
    found = {name: steps(plan(name)) for name in queries.names()}
    scanning = [name for name in found if any("Scan" in s["operatorType"] for s in found[name])]
    assert not scanning, scanning
    of_whole_workspace = {
        name
        for name in found
        if any(whole.search(s["args"].get("Details", "")) for s in found[name])
    }
    meant = {"items/count", "items/groups", "stalls/gated", "stalls/gated_count"}
    assert of_whole_workspace <= meant, of_whole_workspace - meant
