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
    meant = {"items/count", "items/groups", "stalls/gated", "stalls/gated_count"}
    of_whole_workspace = [
        f"{name}: {step['args']['Details']}"
        for name in sorted(found.keys() - meant)
        for step in found[name]
        if whole.search(step["args"].get("Details", ""))
    ]
    assert not of_whole_workspace, "\n".join(of_whole_workspace)
