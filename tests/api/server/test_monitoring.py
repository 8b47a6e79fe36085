"""What an operator sees: metrics, request ids, the log and `doctor`."""

import json
import logging

import pytest
import structlog
from prometheus_client.parser import text_string_to_metric_families
from support.refusals import refused
from support.servers import free_port, using
from support.wire import document, outcome

from workseal.server import logs, responses
from workseal.server.addresses import Addresses

SECRET = "hunter2"


def samples(http, server):
    families = text_string_to_metric_families(http.get(f"{server.url}/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_metrics_count_requests_and_quote_none(http, server, owner, workspace):
    counted = ("workseal_request_seconds_count", "mutation", "200")
    before = samples(http, server)

    owner.execute(f'mutation {SECRET} {{ createItem(input: {{title: "{SECRET}"}}) {{ id }} }}')

    after = samples(http, server)
    assert after[counted] == before[counted] + 1
    assert not any(text in str(after) for text in (SECRET, workspace, owner.key.did))


def test_each_command_is_timed_under_its_name_even_if_refused(http, server, owner):
    def counts():
        found = samples(http, server)
        names = ("createItem", "advanceItem")
        return [found.get(("workseal_command_seconds_count", name), 0) for name in names]

    created, advanced = counts()

    owner.create_item("A", id="a")
    owner.advance("a", "START")
    with refused("INVALID_TRANSITION"):
        owner.advance("a", "START")

    assert counts() == [created + 1, advanced + 2]
    assert samples(http, server)["workseal_command_seconds_sum", "advanceItem"] > 0


def test_each_limit_is_counted_before_it_is_first_reached(http, server):
    assert ("workseal_overloads_total", "SOCKETS") in samples(http, server)


def test_metrics_are_open_only_on_a_server_that_is_local(http, server):
    answer = http.get(f"{server.url}/metrics", headers={"host": "evil.example"})

    assert outcome(answer) == (403, "FORBIDDEN")
    assert Addresses(["127.0.0.1"], None, []).are_local
    assert not Addresses(["0.0.0.0"], None, []).are_local
    assert not Addresses(["127.0.0.1", "work.example"], None, []).are_local
    assert not Addresses(["127.0.0.1"], "https://work.example", []).are_local


def test_each_answer_has_an_id_of_its_own(wire):
    answers = [wire.post(body) for body in (document("{ __typename }"), b"{", b"{")]

    assert len({answer.headers["x-request-id"] for answer in answers}) == 3


@pytest.fixture
def logged(capsys, monkeypatch):
    """Gives the lines that this process has logged, set up as a server's."""
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.set_up()
    token = logs.request_id.set("abc")
    yield lambda: [json.loads(line) for line in capsys.readouterr().err.splitlines()]
    logs.request_id.reset(token)
    structlog.reset_defaults()


def failure(bolt):
    """An error whose message quotes a parameter, and whose cause's does too."""
    with pytest.raises(Exception, match=SECRET) as caught:
        bolt("RETURN datetime($text)", text=SECRET)
    error = RuntimeError(SECRET)
    error.__cause__ = caught.value
    return error


def test_a_fault_is_logged_by_its_place_and_id_and_not_its_words(logged, bolt):
    answer = responses.described(responses.fault(failure(bolt)))

    [line] = logged()
    assert line["request_id"] == answer["extensions"]["requestId"] == "abc"
    assert line["causes"][1]["code"].startswith("Neo.ClientError")
    assert any("test_monitoring.py" in place for place in line["causes"][1]["at"])
    assert SECRET not in str([line, answer])


def test_so_is_what_a_library_reports(logged, bolt):
    logging.getLogger("asyncio").error(f"Exception in f({SECRET!r})", exc_info=failure(bolt))
    logging.getLogger("uvicorn.error").error("Bad header %s", SECRET)

    lines = logged()
    assert [line["event"] for line in lines] == ["Exception in f", "Bad header"]
    assert SECRET not in str(lines)


@pytest.fixture
def doctor(workseal, home, database, monkeypatch):
    """Gives what each failed check said."""
    home.key_path("operator").chmod(0o600)
    for name, value in using(database).items():
        monkeypatch.setenv(f"WORKSEAL_{name.upper()}", value)

    def run(status):
        findings = workseal("doctor", "--json", status=status).json
        return {finding["check"]: finding["detail"] for finding in findings if not finding["ok"]}

    return run


def test_doctor_passes_a_sound_set_up(doctor, workseal):
    assert doctor(status=0) == {}
    assert "you are operator, with OWN access" in workseal("doctor").out


@pytest.mark.parametrize(
    ("variable", "value", "check", "said"),
    [
        ("ACTOR_RATE", "0", "settings", "WORKSEAL_ACTOR_RATE"),
        ("ACTOR_RAET", "5", "settings", "Did you mean WORKSEAL_ACTOR_RATE?"),
        ("NEO4J_URI", "nonsense", "neo4j", "not a Neo4j address"),
        ("NEO4J_URI", "bolt://127.0.0.1:PORT", "neo4j", "Can't use Neo4j"),
        ("URL", "http://127.0.0.1:PORT", "server", "workseal serve"),
        ("ACTOR", "nobody", "actor", "no key for nobody"),
        ("WORKSPACE", "nowhere", "actor", "no workspace nowhere"),
    ],
)
def test_doctor_names_a_bad_setting(doctor, monkeypatch, variable, value, check, said):
    monkeypatch.setenv(f"WORKSEAL_{variable}", value.replace("PORT", str(free_port())))

    [(failed, detail)] = doctor(status=1).items()

    assert (failed, said in detail) == (check, True), detail


def test_doctor_names_an_open_key_and_newer_data(doctor, home, monkeypatch):
    monkeypatch.delenv("WORKSEAL_NEO4J_URI")
    home.key_path("operator").chmod(0o644)
    (home.path / "data/neo4j").mkdir(parents=True)
    (home.path / "data/neo4j/version").write_text("9999.1")

    failed = doctor(status=1)

    assert "chmod 600" in failed.pop("keys")
    assert "Upgrade Workseal" in failed.pop("neo4j")
    assert failed == {}
