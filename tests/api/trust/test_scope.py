"""What lies outside an actor's subtree doesn't exist for it, except as an id in an obstacle."""

from functools import partial

import pytest
from support.fields import ask, head, listed, of_item, rows
from support.shop import Shop, sha
from support.stories import ids, line, plan, roles
from support.trust import endorse, review, revoke, update_actor
from support.workflow import (
    add_gate,
    batch,
    cascades,
    copying,
    finish_tree,
    lease_history,
    pass_gate,
    stash,
)

from workseal.client import Key


@pytest.fixture
def insider(schemas, owner, enrol):
    """An owner, but only of `mine` and the `leaf` below it."""
    line(owner, "top", "mine", "leaf", type="automatic")
    plan(owner, out={"type": "staged", "priority": 0})
    client = enrol("insider", access="OWN")
    update_actor(owner, "insider", scope="mine")
    return client


def test_lists_and_their_counts_hold_only_the_subtree(insider):
    page = ask(insider, "items", "nodes { id parentId } totalCount withheldCount", trust="ANY")

    assert page == {
        "nodes": [{"id": "mine", "parentId": None}, {"id": "leaf", "parentId": "mine"}],
        "totalCount": 2,
        "withheldCount": 0,
    }
    assert insider.item("top") is None
    assert ids(insider.traverse("leaf", "ANCESTORS")) == ["mine"]
    assert [hit.item.id for word in ("out", "leaf") for hit in insider.search(word)] == ["leaf"]
    assert [event.item_id for event in insider.events()] == ["mine", "leaf"]
    assert insider.claim_next().item_id == "leaf"


@pytest.mark.parametrize("field", ["under", "parentId"])
def test_a_filter_cannot_name_an_item_outside(insider, refuses, field):
    for asked in ("items", "claimNext"):
        with refuses("NOT_FOUND", ids=["top"]):
            ask(insider, asked, filter={field: "top"})
    assert listed(insider, "items", filter={field: "mine"}) == ["leaf"]


def test_every_write_finds_an_outside_record_missing(owner, insider, refuses):
    note = owner.write_note("out", "Text")
    owner.claim_item("out")
    owner.add_dependency("out", "leaf")
    gate = add_gate(owner, "out", "insider", before="COMPLETE")
    stash(owner, "launch", "# Goal\nText")
    new = Key.generate().did

    for write in (
        partial(plan, insider, x={"parent_id": "out"}),
        partial(plan, insider, x={"parent_id": "mine", "blocked_by": ["out"]}),
        partial(plan, insider, x={"parent_id": "mine"} | copying("launch", "Goal")),
        partial(insider.update_item, "out", priority=1),
        partial(insider.update_item, "leaf", parent_id="out"),
        partial(insider.update_item, "mine", parent_id="top"),
        partial(insider.delete_item, "out"),
        partial(insider.add_dependency, "leaf", "out", "RELATES_TO"),
        partial(insider.remove_dependency, "out", "leaf"),
        partial(insider.write_note, "out", "Text"),
        partial(insider.claim_item, "out"),
        partial(insider.release_claim, "out"),
        partial(insider.advance, "out", "CANCEL"),
        partial(batch, insider, "out CANCEL"),
        partial(finish_tree, insider, "top"),
        partial(add_gate, insider, "out", "insider"),
        partial(pass_gate, insider, gate),
        partial(ask, insider, "removeGate", id=gate),
        partial(ask, insider, "forceReleaseLease", resource="db", reason="Mine"),
        partial(review, insider, note, "REJECT"),
        partial(endorse, insider, items=["out"]),
        partial(endorse, insider, notes=[note]),
        partial(ask, insider, "redactNote", id=note.id, reason="Mine"),
        partial(ask, insider, "delegate", id=new, name="new", scope="out"),
        partial(ask, insider, "enrollActor", input={"id": new, "name": "new", "scope": "top"}),
    ):
        with refuses("NOT_FOUND"):
            write()


def test_what_would_reach_the_whole_workspace_is_forbidden(insider, worker, refuses):
    for write in (
        partial(insider.create_item, "A root"),
        partial(insider.update_item, "leaf", parent_id=None),
        partial(insider.configure, "{}"),
        partial(insider.import_items, {"origin": "file", "items": []}),
        partial(revoke, insider, "worker"),
        partial(update_actor, insider, "insider", scope=None),
    ):
        with refuses("FORBIDDEN", saying="scope"):
            write()


def test_an_obstacle_names_what_is_outside_by_its_id_alone(owner, insider, refuses):
    owner.update_item("out", title="Unannounced")
    owner.claim_item("out")
    owner.add_dependency("out", "top")
    owner.update_item("leaf", traits=["db"])

    with refuses("BLOCKED", "RESOURCE_BUSY", ids=["out"]) as caught:
        insider.advance("leaf", "START")

    assert "Unannounced" not in str(caught.value.answer)
    assert lease_history(insider) == []
    assert ask(insider, "actor", "claims { itemId }", id="operator") == {"claims": []}


def test_the_log_names_nothing_outside(owner, insider):
    owner.add_dependency("out", "mine")

    created, linked = rows(insider, "events", "detail", itemId="mine")

    assert (created["detail"]["parentId"], linked["detail"]["from"]) == (None, None)
    assert (
        of_item(insider, "mine", f"asOf(seq: {head(owner)}) {{ blockerIds }}")["blockerIds"] == []
    )
    assert of_item(insider, "mine", "dependencies { totalCount withheldCount }") == {
        "totalCount": 0,
        "withheldCount": 0,
    }


def test_cascades_go_on_above_the_scope_unreported(owner, insider):
    owner.add_dependency("mine", "out")

    assert cascades(insider, "leaf", "START") == ["mine"]
    assert insider.advance("leaf", "COMPLETE").unblocked == ()
    assert roles(owner, "top") == ["TERMINAL"]
    assert ids(owner.ready()) == ["out"]


def test_whoever_it_brings_in_sees_no_more_than_it_does(insider, delegate, connect):
    helper, narrow = delegate(insider, "helper"), delegate(insider, "narrow", scope="leaf")
    enrolled = connect(key=Key.generate())
    insider.enroll_actor(enrolled.key.did, "enrolled")
    update_actor(insider, "helper", scope=None)

    assert [ids(client.items()) for client in (helper, enrolled, narrow)] == [
        ["mine", "leaf"],
        ["mine", "leaf"],
        ["leaf"],
    ]


def test_a_delegate_does_not_follow_its_item_out_of_its_parents_scope(
    owner, insider, delegate, refuses
):
    narrow = delegate(insider, "narrow", scope="leaf")

    owner.update_item("leaf", parent_id="out")

    assert ids(narrow.items()) == []
    with refuses("NOT_FOUND"):
        narrow.write_note("leaf", "Text")


def test_narrowing_a_parent_narrows_its_delegates(owner, insider, worker, delegate):
    free, elsewhere = delegate(worker, "free"), delegate(worker, "elsewhere", scope="out")

    update_actor(owner, "worker", scope="mine")

    assert [ids(client.items()) for client in (free, elsewhere)] == [["mine", "leaf"], []]


def test_deleting_its_subtree_leaves_an_actor_with_nothing(owner, insider):
    owner.delete_item("mine", recursive=True)

    assert (ids(insider.items()), list(insider.events())) == ([], [])
    assert insider.claim_next() is None


@pytest.fixture
def shop(owner, enrol, connect):
    """Its host sees only `mine`. A commit has landed and another waits, both there and outside."""
    shop = Shop(owner, enrol, connect)
    plan(
        owner, "mine", "out-landed", "out", landed={"parent_id": "mine"}, leaf={"parent_id": "mine"}
    )
    for name in ("out-landed", "landed", "out", "leaf"):
        shop.prepare(name)
    shop.land("out-landed", "landed")
    update_actor(owner, "host", scope="mine", access="MAINTAIN")
    return shop


def test_code_outside_is_in_no_list_and_a_landing_is_in_no_scope(shop, owner):
    host, counts = shop.host, "totalCount withheldCount"
    impact = partial(ask, actorId="reviewer", sinceSeq=1)

    assert [each.item_id for each in host.merge_queue()] == ["leaf"]
    assert ask(host, "mergeQueue", counts) == {"totalCount": 1, "withheldCount": 0}
    assert ask(host, "landings", f"nodes {{ id }} {counts}", trust="ANY") == {
        "nodes": [],
        "totalCount": 0,
        "withheldCount": 0,
    }
    outside = [sha("out"), shop.submission("out-landed").merge_commit]
    assert [len(owner.submissions(commit)) for commit in outside] == [1, 1]
    assert [host.submissions(commit) for commit in outside] == [[], []]
    assert [(s.state, s.landing_id) for s in host.submissions(sha("landed"))] == [("LANDED", None)]
    assert impact(owner, "impact", "files") == {"files": ["landed.py", "out-landed.py"]}
    assert impact(host, "impact", "files") == {"files": ["landed.py"]}
    assert {event.item_id for event in host.events()} == {"mine", "landed", "leaf"}


def test_a_host_with_a_scope_judges_only_inside_it_and_lands_nothing(shop, owner, enrol, refuses):
    host, commit, person = shop.host, sha("out"), enrol("person", kind="PERSON", access="MAINTAIN")
    update_actor(owner, "person", scope="mine")
    [landing] = owner.landings()

    for write in (
        partial(host.submit, "out", commit),
        partial(shop.check, "out"),
        partial(host.report_check, "out", commit, "lint", passed=True),
        partial(shop.approve, "out", by=host),
        partial(host.waive_code, "out", reason="Mine"),
        partial(host.return_submission, shop.submission("out").id, "CONFLICT"),
    ):
        with refuses("NOT_FOUND"):
            write()
    for write in (
        partial(shop.begin, "leaf"),
        partial(host.finish_landing, landing.id),
        partial(host.abandon_landing, landing.id),
        partial(person.endorse_commit, commit, reason="Mine"),
    ):
        with refuses("FORBIDDEN", saying="scope"):
            write()

    assert shop.check("leaf", passed=False).state == "RETURNED"
