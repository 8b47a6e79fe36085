"""The lists of work that is held back, and of work that is going nowhere."""

import pytest
from support.fields import ask, listed
from support.stories import FAR_OFF, LONG_AGO, eventually, move, plan
from support.workflow import add_gate, pass_gate

pytestmark = pytest.mark.usefixtures("schemas")


def test_blocked_lists_what_is_held_back_until_it_is_freed(owner, other):
    plan(owner, "free", "paused", "gated", waits={"blocked_by": ["free"]})
    plan(owner, later={"not_before": FAR_OFF}, due={"not_before": LONG_AGO})
    plan(owner, below={"parent_id": "waits"}, dropped={"blocked_by": ["free"]})
    move(owner, "paused", "BLOCK")
    move(owner, "dropped", "CANCEL")
    gate = add_gate(owner, "gated", "other")

    assert listed(owner, "blocked") == ["paused", "gated", "waits", "later", "below"]
    assert listed(owner, "blocked", filter={"under": "waits"}) == ["below"]

    move(owner, "free", "COMPLETE")
    move(owner, "paused", "RESUME")
    pass_gate(other, gate)
    assert listed(owner, "blocked") == ["later"]


def test_an_item_is_stalled_while_it_owes_a_note_of_its_role(owner, other):
    plan(owner, queued={"type": "specified"}, a={"type": "evidenced"}, b={"type": "reviewed"})
    move(owner, "a", "START")
    move(owner, "b", "START")
    assert listed(owner, "stalled") == ["a"]

    move(owner, "b", "SUBMIT")
    owner.write_note("a", "It passes", key="evidence")
    assert listed(owner, "stalled") == ["b"]

    other.write_note("b", "Checked", key="verdict")
    assert listed(owner, "stalled") == []


def test_a_lapsed_claim_stalls_an_item_until_it_is_taken_over(worker, other):
    plan(worker, "a")
    worker.claim_item("a", ttl_seconds=1)

    assert eventually(lambda: listed(worker, "stalled")) == ["a"]
    other.claim_item("a")
    assert listed(worker, "stalled") == []


def test_the_third_drop_stalls_an_item(worker):
    plan(worker, "a")
    found = []

    for _ in range(3):
        worker.claim_item("a")
        worker.release_claim("a")
        found.append(listed(worker, "stalled"))

    assert found == [[], [], ["a"]]


@pytest.mark.parametrize("field", ["blocked", "stalled"])
def test_each_list_is_paged_and_counts_what_it_withholds(owner, stranger, field):
    plan(stranger, q={"type": "evidenced"})
    plan(owner, **{name: {"type": "evidenced"} for name in "abc"})
    for item_id in "qabc":
        move(owner, item_id, "START")
        owner.update_item(item_id, not_before=FAR_OFF)
    page = "nodes { id } totalCount withheldCount pageInfo { endCursor hasNextPage }"

    first = ask(owner, field, page, first=2)
    rest = ask(owner, field, page, first=2, after=first["pageInfo"]["endCursor"])

    assert [row["id"] for row in first["nodes"] + rest["nodes"]] == ["a", "b", "c"]
    assert [each["pageInfo"]["hasNextPage"] for each in (first, rest)] == [True, False]
    assert (first["totalCount"], first["withheldCount"]) == (3, 1)
