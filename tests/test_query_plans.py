"""Speed that needs no clock to show: what Neo4j plans for each query on a graph of some size."""

import re

import neo4j
import pytest

from workseal.client import Client
from workseal.graph import queries

SORTS = {"Sort", "Top", "PartialSort", "PartialTop"}


@pytest.fixture(scope="module")
def plan(database, server, operator_key, new_workspace):
    with Client(server.url, key=operator_key, workspace=new_workspace()) as owner:
        items = [
            {"where": "", "id": f"t{n}", "title": "Task", "notes": [{"key": "k", "body": "Text"}]}
            | ({"parentId": f"t{n % 10}"} if n > 9 else {})
            for n in range(600)
        ]
        edges = [{"where": "", "from": f"t{n}", "to": f"t{n + 10}"} for n in range(10, 500)]
        owner.import_items({"origin": "test", "items": items, "dependencies": edges})

    auth = (database.user, database.password)
    with neo4j.GraphDatabase.driver(
        database.uri, auth=auth, notifications_min_severity="OFF"
    ) as bolt:
        bolt.execute_query("CALL db.prepareForReplanning()")
        yield lambda name: bolt.execute_query(f"EXPLAIN {queries.query(name)}", p={}).summary.plan


def steps(plan):
    return [plan, *(step for child in plan.get("children", []) for step in steps(child))]


def operators(plan):
    return [step["operatorType"].partition("@")[0] for step in steps(plan)]


def test_no_query_names_what_the_migration_has_not_made():
    """Neo4j would plan it again when that name is first used."""
    migration = " ".join(queries.migrations()[1])
    text = " ".join(map(queries.query, queries.names()))
    projected = set(re.findall(r"[{,]\s+\.(\w+)|\{\.(\w+)", text))
    names = {name for pair in projected for name in pair} | set(re.findall(r"\w:([A-Z]\w+)", text))
    assert len(names) > 100
    assert [name for name in names if not re.search(rf"\b{name}\b", migration)] == []


def test_an_items_events_are_sought_by_a_hint():
    """Planned on an empty database, such a lookup reads the whole log for each id."""
    lookups = re.compile(r":Event \{workspace: \$p\.workspace, item_id: \w+\}\)\s+(\w+)")
    found = [word for name in queries.names() for word in lookups.findall(queries.query(name))]
    assert set(found) == {"USING"}


def test_no_query_scans_the_database(plan):
    scans = {
        name: found
        for name in queries.names()
        if (found := [operator for operator in operators(plan(name)) if "Scan" in operator])
    }
    assert scans == {}


@pytest.mark.parametrize(
    "name",
    [
        "items/oldest",
        "items/newest",
        "items/priority",
        "items/recently_updated",
        "notes/page",
        "events/page",
        "events/of_item",
        "events/of_actor",
        "mail/inbox",
        "mail/messages",
    ],
)
def test_a_page_comes_in_order_from_its_index(plan, name):
    assert SORTS.isdisjoint(operators(plan(name)))


def test_the_ready_queue_is_cut_to_a_page_before_anything_is_sorted(plan):
    [limit] = [s for s in steps(plan("ready/page")) if s["operatorType"].startswith("Limit")]
    assert "NodeIndexSeek" in operators(limit)
    assert SORTS.isdisjoint(operators(limit))


@pytest.mark.parametrize(
    ("name", "walks"), [("traversal/page", 4), ("traversal/count", 4), ("cycles/reachable", 1)]
)
def test_a_walk_visits_each_item_once_rather_than_each_path(plan, name, walks):
    assert sum("Pruning" in operator for operator in operators(plan(name))) >= walks
