"""Cypher credits the right actor, shows what a verified read shows, and invents no value."""

import pytest
from support.refusals import refused
from support.shop import Shop
from support.stories import attempt, move, plan
from support.trust import endorse, next_event, revoke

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


def test_who_reviews_whom_counts_only_reviews_of_notes_that_stand(
    owner, stranger, worker, other, maintainer, delegate
):
    plan(owner, "a", "gone")
    plan(stranger, "withheld")
    session = delegate(worker, "session")
    for item, decision in (("a", "APPROVE"), ("a", "REJECT"), ("gone", "APPROVE")):
        maintainer.review_note(session.write_note(item, f"To {decision}").id, decision)
    owner.review_note(worker.write_note("withheld", "Text").id, "APPROVE")
    owner.review_note(stranger.write_note("a", "Unsigned").id, "APPROVE")
    since = next_event(owner)
    maintainer.review_note(worker.write_note("a", "Passed by a thief").id, "APPROVE")
    owner.review_note(other.write_note("a", "Written by a thief").id, "APPROVE")

    owner.delete_item("gone")
    for name in ("maintainer", "other"):
        revoke(owner, name, since)

    assert saved(owner, "who-reviews-whom") == [["maintainer", "worker", 2, 1, 2, 0]]


def test_and_only_reviews_of_work_that_stand_each_against_whoever_submitted_it(
    owner, enrol, connect, worker, other
):
    shop, thief = Shop(owner, enrol, connect), enrol("thief")
    plan(owner, "by-thief", "for-thief", essay={"type": "essay"}, stolen={"type": "essay"})
    move(shop.author, "essay", "START", "SUBMIT", "BLOCK")
    move(owner, "essay", "RESUME")
    other.review_item("essay", "REQUEST_CHANGES", "Too short.")
    move(worker, "essay", "SUBMIT")
    shop.approve("essay", by=other)
    since = next_event(owner)
    shop.submit("by-thief", by=thief)
    move(thief, "stolen", "START", "SUBMIT")
    shop.submit("for-thief")
    for name, reviewer in (("by-thief", other), ("stolen", other), ("for-thief", thief)):
        shop.approve(name, by=reviewer)

    revoke(owner, "thief", since)

    assert saved(owner, "who-reviews-whom") == [
        ["other", "author", 1, 0, 0, 1],
        ["other", "worker", 1, 1, 0, 1],
    ]


def test_a_burn_up_has_only_verified_items_and_a_cancelled_one_leaves_it(owner, stranger, worker):
    def old(name, created, finished=None, **more):
        ended = {"role": "TERMINAL", "finishedAt": f"2020-01-0{finished}T09:00:00Z"}
        item = {
            "where": "",
            "id": name,
            "title": name,
            "createdAt": f"2020-01-0{created}T08:00:00Z",
        }
        return item | (ended if finished else {}) | more

    items = [old("open", 1), old("done", 1, 3), old("dropped", 2, 4, outcome="CANCELLED")]
    owner.import_items({"origin": "test", "items": [*items, old("again", 3, 4), old("gone", 1)]})
    move(owner, "again", "REOPEN")
    owner.delete_item("gone")
    plan(stranger, "unsigned")
    since = next_event(owner)
    plan(worker, "stolen")
    revoke(owner, "worker", since)

    assert saved(owner, "burn-up") == [
        ["2020-01-01", 2, 0],
        ["2020-01-02", 3, 0],
        ["2020-01-03", 4, 1],
        ["2020-01-04", 3, 1],
    ]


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
