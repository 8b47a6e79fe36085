"""Cypher credits the right actor, shows what a verified read shows, and invents no value."""

import pytest
from support.refusals import refused
from support.stories import attempt, move, plan
from support.trust import endorse

from workseal.client import Refused


def saved(client, name):
    [query] = [analysis.query for analysis in client.analyses() if analysis.name == name]
    return client.cypher(query).rows


def test_throughput_goes_to_whoever_did_the_work_and_a_delegates_to_its_actor(
    owner, schemas, worker, other, delegate
):
    plan(owner, "quick", "gone", a={"type": "reviewed"}, epic={"type": "automatic"})
    plan(owner, child={"parent_id": "epic"})
    session = delegate(worker, "session")
    move(session, "a", "START", "SUBMIT")
    other.write_note("a", "Fine", key="verdict")
    move(other, "a", "COMPLETE")
    for name in ("quick", "child", "gone"):
        move(session, name, "COMPLETE")
    owner.delete_item("gone")

    assert saved(owner, "throughput-by-agent") == [["worker", 3]]


def test_other_saved_queries_count_a_delegate_as_its_actor_and_no_deleted_item(
    owner, worker, delegate
):
    plan(owner, "a", "gone")
    session = delegate(worker, "session")
    for name in ("a", "gone"):
        owner.review_note(session.write_note(name, "Text").id, "APPROVE")
        move(session, name, "COMPLETE")
    owner.delete_item("gone")

    assert saved(owner, "reviews-by-author") == [["worker", 1, 0]]
    assert [(row[0], row[-1]) for row in saved(owner, "time-in-role")] == [("QUEUE", 1)]


def test_a_note_is_trusted_only_while_a_verified_read_shows_it(owner, stranger):
    query = "MATCH (n:Note {workspace: $workspace}) WHERE n.trusted RETURN n.body"
    plan(stranger, "q")
    owner.write_note("q", "walrus")
    assert (owner.cypher(query).rows, owner.search("walrus").nodes) == ([], ())

    endorse(owner, items=["q"])
    assert (owner.cypher(query).rows, len(owner.search("walrus").nodes)) == ([["walrus"]], 1)

    owner.delete_item("q")
    assert (owner.cypher(query).rows, owner.search("walrus").nodes) == ([], ())


@pytest.mark.parametrize("shape", ["%s", "[%s]", "{a: %s}", "[{a: [%s]}]"])
def test_a_value_with_no_json_form_is_refused_at_any_depth(owner, shape):
    with refused("INVALID", saying="no JSON form"):
        owner.cypher("RETURN " + shape % "date('+10000-01-01')")


@pytest.mark.parametrize(
    ("value", "right"),
    [
        ("date('0000-01-01')", "0000-01-01"),
        ("date('0000-12-31')", "0000-12-31"),
        ("date('-0001-01-01')", "-0001-01-01"),
        ("localdatetime('0000-12-31T00:00')", "0000-12-31T00:00:00.000000000"),
        ("datetime('+10000-01-01T00:00Z')", "+10000-01-01T00:00:00.000000000+00:00"),
        ("datetime('2027-06-01T12:00[Europe/Paris]')", "2027-06-01T12:00:00.000000000+02:00"),
        ("time('12:00+05:30')", "12:00:00.000000000+05:30"),
        ("duration({days: -1, seconds: 1})", "P-1DT1S"),
        ("duration({nanoseconds: -1})", "PT-0.000000001S"),
        ("duration({years: 100000})", "P100000Y"),
    ],
)
def test_any_other_is_right_or_refused(owner, value, right):
    answer = attempt(lambda: owner.cypher(f"RETURN [{value}]").rows)

    assert answer.code == "INVALID" if isinstance(answer, Refused) else answer == [[[right]]]
