"""What unverified callers write is kept, hidden by default, and counts for nothing."""

import pytest
from support.stories import FAR_OFF, QUARANTINE, ids, move, plan
from support.wire import document

from workseal.client import Key

COUNTS = {"count_total": True, "count_withheld": True}


def comment(client, item_id, body, key=None):
    query = "mutation($note: NoteInput!) { writeNote(input: $note) { id body } }"
    return client.execute(query, {"note": {"itemId": item_id, "body": body, "key": key}})


def test_the_verdict_and_the_claimed_name_are_stored(owner, stranger, connect):
    callers = [
        connect(claimed_name="Zoë 漢"),
        connect(key=Key.generate(), claimed_name="operator"),
        connect(token="not.a.token"),
    ]

    answers = [caller.create_item("Mine") for caller in callers]

    assert answers == list(owner.items(trust="ANY"))
    authors = [item.attribution for item in answers]
    assert [(by.verdict, by.claimed_name, by.actor_id) for by in authors] == [
        ("ABSENT", "Zoë 漢", None),
        ("REJECTED", "operator", None),
        ("REJECTED", None, None),
    ]
    assert "not enrolled" in authors[1].reason


def test_a_verified_caller_cannot_claim_another_name(worker, connect):
    by = connect(key=worker.key, claimed_name="operator").create_item("Mine").attribution

    assert (by.actor_name, by.claimed_name) == ("worker", None)


def test_a_stranger_sees_what_it_wrote_and_reads_nothing_else(owner, stranger, refuses):
    plan(owner, "secret")

    assert comment(stranger, "secret", "Hello")["writeNote"]["body"] == "Hello"

    with refuses("UNVERIFIED"):
        stranger.items()


@pytest.mark.parametrize(
    "field",
    [
        'createItem(input: {title: "x", parentId: "a"}) { parent { title } }',
        'createItem(input: {title: "x", parentId: "a"}) {'
        " traverse(along: ANCESTORS) { nodes { title } } }",
        'writeNote(input: {itemId: "a", body: "x"}) { item { title } }',
    ],
)
def test_a_strangers_answer_is_no_way_to_read(owner, stranger, wire, field):
    plan(owner, a={"title": "Confidential"})

    answer = wire.post(document(f"mutation {{ {field} }}"), authorization=None)

    assert "UNVERIFIED" in answer.text
    assert "Confidential" not in answer.text


def test_every_list_counts_what_it_withheld(owner, stranger):
    plan(owner, "top", a={"parent_id": "top", "title": "walrus"})
    plan(stranger, q={"parent_id": "top", "title": "walrus"})
    comment(stranger, "top", "text")
    owner.write_note("top", "text")
    plan(owner, b={"blocked_by": ["a", "q"]})

    for read, shown, withheld in (
        (owner.items, 3, 1),
        (lambda **how: owner.items({"under": "top"}, **how), 1, 1),
        (owner.ready, 1, 1),
        (lambda **how: owner.search("walrus", **how), 1, 1),
        (lambda **how: owner.children("top", **how), 1, 1),
        (lambda **how: owner.notes("top", **how), 1, 1),
        (lambda **how: owner.dependencies("b", **how), 1, 1),
        (lambda **how: owner.traverse("b", "BLOCKERS", **how), 1, 1),
        (lambda **how: owner.events(item_id="top", **how), 2, 1),
        (lambda **how: owner.events(kinds=["item.created"], **how), 3, 1),
    ):
        page, every = read(**COUNTS), read(trust="ANY", **COUNTS)
        assert (len(page.nodes), page.total_count, page.withheld_count) == (shown, shown, withheld)
        assert len(every.nodes) == every.total_count == shown + withheld
        assert every.withheld_count == 0


def test_a_withheld_item_is_not_a_missing_one(owner, stranger, refuses):
    plan(stranger, "q")

    with refuses("WITHHELD", ids=["q"]):
        owner.item("q")
    assert owner.item("q", trust="ANY").title == "q"


def test_trust_binds_its_own_root_field_alone(owner, stranger):
    plan(owner, "a")
    comment(stranger, "a", "text")
    notes = "{ notes { totalCount } }"

    answer = owner.execute(f'{{ any: item(id: "a", trust: ANY) {notes} item(id: "a") {notes} }}')

    assert [item["notes"]["totalCount"] for item in answer.values()] == [1, 0]


def test_a_flood_cannot_crowd_out_a_verified_record(owner, stranger):
    stranger.create_items({"title": "walrus", "priority": 0} for _ in range(60))
    plan(owner, a={"description": "A long text that mentions a walrus once"})
    for _ in range(4):
        comment(stranger, "a", "flood")
    note = owner.write_note("a", "Mine")

    assert ids(owner.items(first=1).nodes) == ids(owner.ready(first=1).nodes) == ["a"]
    assert owner.search("walrus", first=1).nodes[0].item.id == "a"
    assert owner.notes("a", first=1).nodes == (note,)
    assert owner.claim_next().item_id == "a"
    assert owner.claim_next() is None


def test_traversal_does_not_pass_through_a_withheld_item(owner, stranger):
    plan(owner, "top")
    plan(stranger, q={"parent_id": "top"})
    plan(owner, leaf={"parent_id": "q"})

    below = owner.traverse("top", "DESCENDANTS", count_withheld=True)

    assert (ids(below), below.withheld_count) == ([], 2)
    assert not owner.traverse("leaf", "ANCESTORS")
    assert ids(owner.traverse("leaf", "ANCESTORS", trust="ANY")) == ["q", "top"]


def test_an_unverified_note_satisfies_no_gate_and_supersedes_nothing(owner, stranger, refuses):
    plan(owner, a={"type": "evidenced"})
    comment(stranger, "a", "It passes", key="evidence")
    assert [o.code for o in owner.obstacles("a", "COMPLETE", trust="ANY")] == ["NOTES_MISSING"]
    with refuses("NOTES_MISSING"):
        owner.advance("a", "COMPLETE")

    mine = owner.write_note("a", "It passes", key="evidence")
    comment(stranger, "a", " ", key="evidence")

    assert list(owner.notes("a")) == [mine]
    assert move(owner, "a", "COMPLETE").outcome == "DONE"


def test_a_quarantined_item_holds_nothing_back(owner, stranger):
    plan(owner, "parent")
    plan(stranger, "blocker", child={"parent_id": "parent"}, later={"not_before": FAR_OFF})
    plan(owner, waits={"blocked_by": ["blocker"]}, below={"parent_id": "later"})

    assert ids(owner.ready()) == ["parent", "waits", "below"]
    assert {move(owner, item.id, "COMPLETE").outcome for item in owner.ready()} == {"DONE"}


def test_a_stranger_adds_no_dependency(owner, stranger, refuses):
    plan(owner, "a")

    with refuses("UNVERIFIED"):
        plan(stranger, q={"blocked_by": ["a"]})


def test_a_quarantined_item_cannot_be_edited_into_a_verified_one(owner, stranger, refuses):
    plan(stranger, "q")

    for patch in ({"title": "Mine now"}, {"description": "Mine now"}):
        with refuses("FORBIDDEN", ids=["q"]):
            owner.update_item("q", **patch)

    assert owner.update_item("q", priority=0).attribution.verdict == "ABSENT"
    assert move(owner, "q", "CANCEL", "REOPEN").attribution.verdict == "ABSENT"
    assert owner.claim_next() is None


def test_an_edit_that_writes_nothing_is_no_way_to_read(owner, stranger, refuses):
    plan(stranger, "q")

    with refuses("WITHHELD", ids=["q"]):
        owner.update_item("q")


def test_public_reads_open_reads_and_keep_the_filter(owner, stranger):
    owner.configure(QUARANTINE + "public_reads: true")
    plan(owner, "a")
    plan(stranger, "q")

    assert stranger.viewer() is None
    assert ids(stranger.items()) == ["a"]
    assert ids(stranger.items(trust="ANY")) == ["a", "q"]


def test_a_workspace_may_show_everything_by_default(owner, stranger):
    plan(stranger, "q")

    owner.configure("default_trust: any")

    assert ids(owner.items()) == ["q"]
    assert not owner.items(trust="VERIFIED")
    assert owner.claim_next() is None
