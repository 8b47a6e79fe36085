"""Read-only Cypher, and each guard on it. A guard is aimed only at what its test has set up."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest
from support.listeners import listening
from support.planting import planted
from support.refusals import refused
from support.servers import serving, using
from support.stories import attempt, eventually, ids, plan

from workseal.client import Key
from workseal.rules.trust import cypher_guard

ANALYST = Key.generate()
ENDLESS = "UNWIND range(1, 2000000000) AS a MATCH (w:Workspace) WHERE w.seq < -a RETURN a"


@pytest.fixture(scope="module")
def impatient(server, database):
    settings = {"analysts": ANALYST.did, "cypher_seconds": 3}
    with serving(server.home, **using(database), **settings) as running:
        yield running


def test_it_reads_with_parameters_and_knows_its_workspace(owner):
    plan(owner, "a", b={"blocked_by": ["a"]})
    query = """MATCH path = (a:Item {workspace: $workspace, id: $id})-[edge:BLOCKS]->(b)
        RETURN b.id AS id, a, edge, path"""

    result = owner.cypher(query, {"id": "a"})

    [[name, node, edge, path]] = result.rows
    assert (result.columns, result.truncated, name) == (["id", "a", "edge", "path"], False, "b")
    assert (node["labels"], node["properties"]["title"]) == (["Item"], "a")
    assert (edge["type"], edge["from"]) == ("BLOCKS", node["id"])
    assert (path["nodes"][0], path["relationships"]) == (node, [edge])


def test_trusted_is_what_a_verified_read_shows(wire, owner):
    planted(wire, "")
    trusted = """MATCH (n:%s {workspace: $workspace}) WHERE n.id IS NOT NULL AND n.trusted
        AND NOT EXISTS { (n)-[:ON]->({trusted: false}) } RETURN n.id"""
    everything = list(owner.items(trust="ANY"))

    shown = {
        "Item": ids(owner.items()),
        "Note": [
            note.id
            for item in owner.items()
            for note in owner.notes(item.id, include_superseded=True)
        ]
        + [memory.id for memory in owner.memories(include_retired=True)],
    }

    for label, expected in shown.items():
        assert sorted(n for [n] in owner.cypher(trusted % label).rows) == sorted(expected)
    assert len(everything) > len(shown["Item"])


def test_every_kind_of_value_has_a_json_form(owner):
    query = "RETURN date('2027-01-31'), duration('PT90M'), point({x: 1, y: 2}), 0.0 / 0.0, {a: []}"

    assert owner.cypher(query).rows == [["2027-01-31", "PT1H30M", [1, 2], "nan", {"a": []}]]


@pytest.mark.parametrize(
    "query",
    [
        "/* why */ // not\n OPTIONAL MATCH (i:Item {workspace: $workspace, id: 'a'}) RETURN i.id",
        """MATCH (a:Item {workspace: $workspace, id: 'a'})
           MATCH (b:Item {workspace: $workspace, id: 'b'})
           MATCH p = shortestPath((a)-[:BLOCKS*]->(b)) RETURN length(p)""",
        """MATCH (a:Item {workspace: $workspace, id: 'a'}) ((x)-[:BLOCKS]->(y))+ (b)
           WHERE NOT EXISTS { (b)-[:BLOCKS]->() } RETURN [(b)<-[:BLOCKS]-(n) | n.id]""",
        "CALL () { RETURN 1 AS n UNION RETURN 2 AS n } RETURN DISTINCT n ORDER BY n SKIP 1 LIMIT 1",
        "MATCH (:Workspace) RETURN count(*)",
    ],
)
def test_ordinary_reads_pass(owner, query):
    plan(owner, "a", b={"blocked_by": ["a"]})

    assert len(owner.cypher(query).rows) == 1


def test_it_is_for_operators_and_enrolled_analysts(owner, enrol, connect, impatient):
    owner.configure("public_reads: true")
    analyst = connect(impatient.url, key=ANALYST)
    for caller in (enrol("boss", access="OWN"), connect(), analyst):
        with refused("FORBIDDEN", saying="analysts"):
            caller.cypher("RETURN 1")

    owner.enroll_actor(ANALYST.did, "analyst", access="READ")

    assert analyst.cypher("RETURN 1").rows == [[1]]


MINE = "MATCH (i:Item {workspace: $workspace, id: 'a'})"


@pytest.mark.parametrize(
    ("query", "why"),
    [
        (f"{MINE} SET i.title = 'x'", "writes"),
        (f"{MINE} CALL (i) {{ DETACH DELETE i }} RETURN 1", "writes"),
        ("CREATE (:Item {workspace: $workspace, id: 'new'})", "writes"),
        ("CREATE INDEX FOR (n:NeverUsed) ON (n.never_used)", "administration"),
        ("SHOW TRANSACTIONS", "administration"),
        ("SHOW SETTINGS", "administration"),
        ("SHOW USERS", "administration"),
        ("CALL db.labels()", "procedure"),
        ("CALL dbms.listConfig()", "procedure"),
        ("USE system SHOW USERS", "USE"),
        ("PROFILE RETURN 1", "PROFILE"),
        ("CYPHER runtime=slotted RETURN 1", "CYPHER"),
        ("// a\n/* b */ cypher 25 RETURN 1", "CYPHER"),
        ("/* \\u002a/ \\u0043YPHER 25 /* */ RETURN 1", "CYPHER"),
    ],
)
def test_whatever_is_more_than_a_read_is_refused(owner, refuses, query, why):
    plan(owner, "a")

    with refuses("FORBIDDEN", saying=why):
        owner.cypher(query)


def test_an_operator_that_is_not_known_to_read_is_refused():
    assert cypher_guard.check_plan("r", ["Filter", "ProduceResults"]) is None
    assert "FilterAndSend" in cypher_guard.check_plan("r", ["FilterAndSend"]).message


def test_no_file_or_url_is_read(owner, tmp_path):
    (tmp_path / "rows.csv").write_text("secret\n")
    load = "LOAD CSV FROM $source AS row RETURN row"

    with listening() as listener:
        for source in ((tmp_path / "rows.csv").as_uri(), listener.url):
            for query in (load, f"CALL () {{ {load} }} RETURN row", f"RETURN COUNT {{ {load} }}"):
                with refused("FORBIDDEN", saying="LOAD CSV"):
                    owner.cypher(query, {"source": source})


def test_no_transaction_is_ended(owner, database, bolt):
    mark = secrets.token_hex(8)
    with (
        neo4j.GraphDatabase.driver(database.uri, auth=(database.user, database.password)) as driver,
        driver.session() as session,
        session.begin_transaction(metadata={"mark": mark}) as ours,
    ):
        ours.run("RETURN 1").consume()
        shown = "SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.mark = $mark"
        [[own_id]] = bolt(f"{shown} RETURN id", mark=mark)

        with refused("FORBIDDEN", saying="end transactions"):
            owner.cypher("TERMINATE TRANSACTIONS $id", {"id": own_id})

        assert ours.run("RETURN 1").single().value() == 1


@pytest.mark.parametrize(
    ("query", "options", "why"),
    [
        ("RETURN\n nonsense", {}, "`nonsense` not defined (line 2, column 2)"),
        ("RETURN 1; RETURN 2", {}, "one statement"),
        ("RETURN 1 / 0", {}, "by zero"),
        ("RETURN $missing", {}, "missing"),
        (" // nothing", {}, "must open with a clause"),
        ("RETURN 1", {"max_rows": 0}, "maxRows"),
        ("RETURN $n", {"parameters": {"n": 2**63}}, "can't hold"),
        ("RETURN date({year: 99999})", {}, "no JSON form"),
    ],
)
def test_a_bad_query_says_why(owner, query, options, why):
    with refused("INVALID", saying=why):
        owner.cypher(query, **options)


def test_rows_bytes_and_depth_are_capped(owner):
    endless = owner.cypher("UNWIND range(1, 2000000000) AS n RETURN n", max_rows=3)
    assert (endless.rows, endless.truncated) == ([[1], [2], [3]], True)
    assert not owner.cypher("UNWIND range(1, 3) AS n RETURN n", max_rows=3).truncated

    wide = owner.cypher("UNWIND range(1, 20) AS n RETURN $text", {"text": "x" * 500_000})
    assert (len(wide.rows), wide.truncated) == (16, True)

    with refused("TOO_LARGE", saying="maxRows"):
        owner.cypher("RETURN 1", max_rows=10_001)
    with refused("TOO_LARGE", saying="nesting"):
        owner.cypher("RETURN reduce(inner = [], n IN range(1, 60) | [inner])")


def test_an_endless_query_runs_alone_and_is_stopped_while_agents_go_on(
    owner, worker, connect, impatient, bolt
):
    plan(owner, "a")
    analyst, agent = connect(impatient.url, key=owner.key), connect(impatient.url, key=worker.key)
    agent.release_claim(agent.claim_next().item_id)
    mark = secrets.token_hex(8)

    def running():
        shown = "SHOW TRANSACTIONS YIELD currentQuery AS query WHERE query ENDS WITH $mark"
        return bolt(f"{shown} AND NOT query CONTAINS 'EXPLAIN' RETURN count(*)", mark=mark)[0][0]

    with ThreadPoolExecutor() as pool:
        query = f"{ENDLESS} // {mark}"
        asked = [pool.submit(attempt, lambda: analyst.cypher(query)) for _ in range(2)]
        eventually(running)
        assert agent.claim_next().item_id == "a"
        assert running() == 1
        outcomes = sorted((each.result().code, str(each.result())) for each in asked)

    assert outcomes[0] == ("TOO_LARGE", "The query's time is over the limit of 3 s.")
    assert outcomes[1] in (outcomes[0], ("UNAVAILABLE", "Another analyst's query is running."))
    assert running() == 0
    assert analyst.cypher("RETURN 1").rows == [[1]]
