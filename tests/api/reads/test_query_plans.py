"""Speed that needs no clock to show: what Neo4j plans for each query."""

import re
from itertools import accumulate
from operator import indexOf

import neo4j
import pytest
from support.clients import clients_of
from support.query_plans import check_that_nothing_is_scanned, planning, steps
from support.shop import Shop

from workseal.graph import queries
from workseal.records.kinds import SUBMISSIONS

SORTS = {"Sort", "Top", "PartialSort", "PartialTop"}


@pytest.fixture(scope="module")
def plan(database, server, operator_key, new_workspace):
    with clients_of(server.url, new_workspace(), operator_key) as (owner, enrol, connect):
        items = [
            {"where": "", "id": f"t{n}", "title": "Task", "notes": [{"key": "k", "body": "Text"}]}
            | ({"parentId": f"t{n % 10}"} if n > 9 else {})
            for n in range(600)
        ]
        edges = [{"where": "", "from": f"t{n}", "to": f"t{n + 10}"} for n in range(10, 500)]
        owner.import_items({"origin": "test", "items": items, "dependencies": edges})
        shop = Shop(owner, enrol, connect)
        for n in range(590, 600):
            shop.prepare(f"t{n}")
        shop.land(*(f"t{n}" for n in range(590, 595)))

    with planning(database) as explain:
        yield explain


def operators(plan):
    return [step["operatorType"].partition("@")[0] for step in steps(plan)]


def test_no_query_names_what_the_migration_has_not_made():
    """Neo4j would plan it again when that name is first used."""
    migration = " ".join(" ".join(statements) for statements in queries.migrations().values())
    text = " ".join(map(queries.query, queries.names()))
    projected = set(re.findall(r"[{,]\s+\.(\w+)|\{\.(\w+)", text))
    names = {name for pair in projected for name in pair} | set(re.findall(r"\w:([A-Z]\w+)", text))
    assert len(names) > 100
    assert [name for name in names if not re.search(rf"\b{name}\b", migration)] == []


def test_no_query_has_an_aggregate_in_a_subquery_expression():
    """Neo4j 5.26 takes it for one of the expression around it, and may refuse the query."""

    def subqueries(text):
        for start in re.finditer(r"\b(COLLECT|COUNT|EXISTS) \{", text):
            depths = accumulate((c == "{") - (c == "}") for c in text[start.end() :])
            yield text[start.end() :][: indexOf(depths, -1)]

    found = [(name, each) for name in queries.names() for each in subqueries(queries.query(name))]
    aggregate = re.compile(r"\b(min|max|sum|avg|count|collect)\(")
    assert len(found) > 100
    assert {name for name, each in found if aggregate.search(each)} == set()


def test_no_query_goes_through_the_whole_database_or_workspace(plan):
    check_that_nothing_is_scanned(plan)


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
        *(f"notes/{name}" for name in ("all", "of_actor", "of_key")),
        *(queries.descending(f"notes/{name}") for name in ("all", "of_actor", "of_key")),
        *(queries.descending(f"events/{name}") for name in ("page", "of_item", "of_actor")),
        "mail/inbox",
        "mail/messages",
        "attempts/all",
        "memories/page",
    ],
)
def test_a_page_comes_in_order_from_its_index(plan, name):
    assert SORTS.isdisjoint(operators(plan(name)))


@pytest.mark.parametrize(
    ("name", "seek"),
    [
        ("submissions/queue", "Submission(workspace, state)"),
        ("submissions/of_commit", "Commit(workspace, id)"),
        ("landings/page", "Landing(workspace, state)"),
        ("attempts/spending", "Attempt(workspace, until)"),
        ("attempts/recent", "Attempt(workspace, is_open)"),
        ("items/pending", "Item(workspace, holder_id)"),
        ("digest/period", "Event(workspace, seq)"),
        ("needs/paused", "Item(workspace, role, number)"),
        ("needs/waiting", "Gate(workspace, before)"),
        ("impact/code", "Submission(workspace, state)"),
        (queries.for_kind("records/save", SUBMISSIONS), "Commit(workspace, id)"),
        (queries.for_kind("records/save", SUBMISSIONS), "File(workspace, path)"),
    ],
)
def test_commits_files_and_the_merge_queue_are_found_by_their_indexes(plan, name, seek):
    assert any(seek in step["args"].get("Details", "") for step in steps(plan(name)))


def test_the_ready_queue_is_cut_to_a_page_before_anything_is_sorted(plan):
    [limit] = [s for s in steps(plan("ready/page")) if s["operatorType"].startswith("Limit")]
    assert "NodeIndexSeek" in operators(limit)
    assert SORTS.isdisjoint(operators(limit))


@pytest.mark.parametrize(
    ("name", "walks"),
    [
        ("traversal/page", 2),
        ("traversal/count", 2),
        ("traversal/junctions", 5),
        ("items/workers", 1),
        ("cycles/reachable", 1),
        ("insight/upstream", 1),
    ],
)
def test_a_walk_visits_each_item_once_rather_than_each_path(plan, name, walks):
    assert sum("Pruning" in operator for operator in operators(plan(name))) >= walks


def test_the_search_for_root_causes_stops_at_finished_work(database, owner, workspace):
    """`short` waits on a chain of two finished items, and `long` on one of 200."""
    items = [{"where": "", "id": f"t{n}", "title": "Done", "role": "TERMINAL"} for n in range(200)]
    items += [{"where": "", "id": name, "title": "Open"} for name in ("short", "long")]
    pairs = [*((f"t{n}", f"t{n + 1}") for n in range(199)), ("t1", "short"), ("t199", "long")]
    edges = [{"where": "", "from": blocker, "to": waiting} for blocker, waiting in pairs]
    owner.import_items({"origin": "test", "items": items, "dependencies": edges})

    def cost(key):
        given = {"workspace": workspace, "keys": [key], "trust": "VERIFIED"}
        result = bolt.execute_query(f"PROFILE {queries.query('insight/upstream')}", p=given)
        assert [item[1] for item in result.records[0]["items"]] == [key]
        return sum(step.get("dbHits", 0) for step in steps(result.summary.profile))

    with neo4j.GraphDatabase.driver(database.uri, auth=(database.user, database.password)) as bolt:
        assert cost("long") <= 2 * cost("short")
