"""GraphQL over HTTP: methods, media types, statuses, and who may call from where."""

import json
from urllib.parse import urlencode

import pytest
from support.stories import plan
from support.wire import GRAPHQL_JSON, Wire, document, error_of, outcome

READ = document("{ workspace { name } }")
WRITE = document('mutation { createItem(input: {title: "x"}) { id } }')
OK, INVALID, FORBIDDEN = (200, None), (400, "INVALID"), (403, "FORBIDDEN")


@pytest.fixture
def unchanged(wire, graph_state):
    before = graph_state()
    yield
    assert graph_state() == before


def test_the_bare_path_serves_the_default_workspace(http, server, operator_key):
    for path in ("/graphql", "/graphql/default"):
        answer = Wire(http, server.url + path, operator_key).post(READ)
        assert answer.json() == {"data": {"workspace": {"name": "default"}}}


def test_the_answer_has_the_media_type_that_was_asked_for(wire):
    for accept, expected in {
        GRAPHQL_JSON: GRAPHQL_JSON,
        f"{GRAPHQL_JSON}, application/json;q=0.9": GRAPHQL_JSON,
        f"{GRAPHQL_JSON};q=0.5, application/json": "application/json",
        f"{GRAPHQL_JSON};q=0, */*": "application/json",
        "application/json": "application/json",
        "text/html, */*;q=0.8": "application/json",
        "": "application/json",
    }.items():
        answer = wire.post(READ, accept=accept)
        assert answer.headers["content-type"] == f"{expected}; charset=utf-8", accept
        assert (outcome(answer), answer.headers["cache-control"]) == (OK, "no-store")


def test_a_caller_that_takes_no_json_gets_406(wire, unchanged):
    for accept in ("text/html", "application/json;q=0"):
        assert outcome(wire.post(WRITE, accept=accept)) == (406, "INVALID")


def test_only_json_in_utf8_is_taken(wire, unchanged):
    forms = ("text/plain", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x")
    for kind in (None, *forms, "application/graphql", "application/json; charset=utf-16"):
        assert outcome(wire.post(WRITE, content_type=kind)) == (415, "INVALID"), kind

    assert outcome(wire.post(READ, content_type="Application/JSON; charset=UTF-8")) == OK


def test_get_reads_and_never_writes(wire, workspace, unchanged):
    def get(**parameters):
        text = urlencode(parameters)
        headers = {"authorization": wire.proof(text.encode())}
        return wire.http.get(f"{wire.url}?{text}", headers=headers)

    read = get(query="query($id: ID!) { actor(id: $id) { kind } }", variables='{"id": "operator"}')
    write = get(query=json.loads(WRITE)["query"])

    assert read.json() == {"data": {"actor": {"kind": "PERSON"}}}
    assert (outcome(write), write.headers["allow"]) == ((405, "INVALID"), "POST")
    assert outcome(get(query="{ __typename }", variables="{")) == INVALID


def test_other_methods_and_paths_are_refused_in_json(wire, server):
    assert outcome(wire.http.put(wire.url, content=READ)) == (405, "INVALID")
    for path in ("/nothing", "/graphql/no-such-workspace", "/graphql/a/b", "/graphql/%00%ff"):
        assert outcome(wire.post(READ, to=server.url + path)) == (404, "NOT_FOUND"), path


def test_the_host_must_be_ours(wire, server, unchanged):
    port = server.url.rpartition(":")[2]

    for host in ("other.example", f"localhost.other.example:{port}", "other.example@localhost"):
        proof = wire.proof(WRITE, aud=wire.url.replace(server.url, f"http://{host}"))
        assert outcome(wire.post(WRITE, host=host, authorization=proof)) == FORBIDDEN, host

    proof = wire.proof(READ, aud=wire.url.replace("127.0.0.1", "localhost"))
    assert outcome(wire.post(READ, host=f"localhost:{port}", authorization=proof)) == OK


def test_the_origin_must_be_ours(wire, server, unchanged):
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", f"{server.url}.example"):
        answer = wire.post(WRITE, origin=origin)
        assert outcome(answer) == FORBIDDEN, origin
        assert "access-control-allow-origin" not in answer.headers

    assert outcome(wire.post(READ, origin=server.url)) == OK


def test_a_malformed_body_gets_400_and_its_cause(wire, unchanged):
    for body, cause in {
        b"": "not valid JSON",
        WRITE[:-1]: "not valid JSON",
        b'{"query": "\xff"}': "not UTF-8",
        b"[" + WRITE + b"]": "one JSON object",
        b"{}": "no query",
        b'{"query": 1}': "query must be a string",
        b'{"query": "{ __typename }", "variables": []}': "variables must be an object",
        b'{"query": "{ __typename }", "operationName": 1}': "operationName must be a string",
        b'{"query": "{ __typename }", "variables": {"n": NaN}}': "NaN",
        b"[" * 100_000: "nested too deeply",
    }.items():
        answer = wire.post(body)
        assert outcome(answer) == INVALID, body[:80]
        assert cause in answer.json()["errors"][0]["message"]
        assert "data" not in answer.json()


def test_variables_nested_to_any_depth_are_refused_without_a_fault(wire, unchanged):
    create = 'mutation($m: JSON) { createItem(input: {title: "x", metadata: $m}) { id } }'

    for depth in (100, 500, *range(940, 1000, 2), 5_000):
        body = document(create, m="HERE").replace(b'"HERE"', b"[" * depth + b"]" * depth)
        assert error_of(wire.post(body, idempotency_key="k"))["code"] in ("INVALID", "TOO_LARGE")


def test_graphql_that_cannot_run_gets_the_status_of_its_media_type(wire, unchanged):
    for body in (
        document(""),
        document("{ workspace {"),
        document("{ nothing }"),
        document("{ ...A } fragment A on Query { ...A }"),
        document("query A { __typename } query B { __typename }"),
        document("subscription { nothing }"),
        document("type A { b: Int }"),
        document(f"{{ items(first: {'9' * 5000}) {{ totalCount }} }}"),
        document("query($id: ID!) { item(id: $id) { id } }"),
        document("query($t: DateTime) { events(since: $t) { totalCount } }", t="2030-01-01T00:00"),
        document("query($s: Seq) { events(afterSeq: $s) { totalCount } }", s=2**53),
    ):
        strict, plain = wire.post(body), wire.post(body, accept="application/json")
        assert (outcome(strict), outcome(plain)) == (INVALID, (200, "INVALID")), body[:80]
        assert "data" not in strict.json()


def test_operation_name_picks_the_operation(wire):
    body = {"query": "query A { a: __typename } query B { b: __typename }", "operationName": "B"}

    assert wire.post(json.dumps(body).encode()).json() == {"data": {"b": "Query"}}


def test_a_refusal_is_an_error_that_no_selection_can_miss(owner, wire):
    plan(owner, "a", b={"blocked_by": ["a"]})

    answer = wire.post(document('mutation { advanceItem(id: "b", trigger: START) { __typename } }'))

    assert outcome(answer) == (200, "BLOCKED")
    assert answer.json()["errors"][0]["path"] == ["advanceItem"]
    [obstacle] = error_of(answer)["obstacles"]
    assert set(obstacle) == {"code", "message", "remedy", "ids"}
