"""A name that names nothing is refused, and never reads as an empty list or as the default."""

import pytest
from support.fields import ask, head, listed, of_item, rows
from support.refusals import refused
from support.sockets import signed_in
from support.stories import plan
from support.trust import update_actor

from workseal.client import Client, SetupError

FILTERED = ("claimNext", "dispatch", "ready", "items", "blocked", "stalled", "search", "similar")


@pytest.fixture(autouse=True)
def items(owner):
    plan(owner, "a", "apart")


@pytest.mark.parametrize("name", ["under", "parentId", "claimedBy"])
def test_in_a_filter_of_items(owner, refuses, name):
    with refused("NOT_FOUND"):
        ask(owner, "ready", filter={name: ""})
    for field in FILTERED:
        more = {"text": "a"} if field in ("search", "similar") else {}
        with refuses("NOT_FOUND", ids=["nope"]):
            ask(owner, field, filter={name: "nope"}, **more)
    with refused("NOT_FOUND", ids=["nope"]):
        of_item(
            owner, "a", f'traverse(along: BLOCKERS, filter: {{{name}: "nope"}}) {{ totalCount }}'
        )


@pytest.mark.parametrize(
    ("field", "arguments"),
    [
        ("events", {"itemId": "nope"}),
        ("events", {"actorId": "nope"}),
        ("leaseHistory", {"itemId": "nope"}),
        ("agents", {"filter": {"reportsTo": "nope"}}),
    ],
)
def test_in_another_list(owner, field, arguments):
    with refused("NOT_FOUND", ids=["nope"]):
        ask(owner, field, "totalCount", **arguments)


def test_a_kind_of_event(owner):
    with refused("INVALID", saying="item.made") as caught:
        owner.events(kinds=["item.created", "item.made"])
    assert "item.created" in caught.value.obstacles[0].remedy
    with signed_in(owner) as socket:
        socket.subscribe('events(afterSeq: 0, kinds: ["item.created", "item.made"]) { seq }')
        assert socket.receive()["type"] == "error"


@pytest.mark.parametrize(
    "line",
    [*(f"{name} --under nope" for name in ("claim", "ready", "list", "blocked")), "log nope"],
)
def test_on_the_command_line(workseal, line):
    assert workseal(*line.split(), "--json", status=1).json["error"]["code"] == "NOT_FOUND"


def test_an_item_outside_the_scope_is_refused_like_one_that_never_was(owner, worker):
    plan(owner, "gone")
    owner.delete_item("gone")
    update_actor(owner, "worker", scope="a")

    for name in ("apart", "gone", "nope"):
        for field, arguments in [
            ("ready", {"filter": {"under": name}}),
            ("claimNext", {"filter": {"under": name}}),
            ("events", {"itemId": name}),
        ]:
            with refused("NOT_FOUND") as caught:
                ask(worker, field, **arguments)
            assert str(caught.value) == f"There is no item {name}."


def test_a_deleted_items_log_still_reads_and_a_withheld_items_children_too(owner, stranger):
    owner.delete_item("a")
    plan(stranger, "q")
    plan(owner, below={"parent_id": "q"})

    assert rows(owner, "events", "kind", itemId="a")[-1] == {"kind": "item.deleted"}
    assert rows(owner, "leaseHistory", "resource", itemId="a") == []
    assert listed(owner, "items", filter={"under": "q"}) == ["below"]


@pytest.mark.parametrize(
    "line", ["show a", "brief a", "inbox a", "graph a", "why a", "tree a", "ready --under a"]
)
def test_a_read_of_a_deleted_item_says_that_it_was_deleted(workseal, owner, line):
    owner.delete_item("a")

    assert "it was deleted by operator" in workseal(*line.split(), status=1).err


def test_an_event_beyond_the_end_of_the_log(owner):
    newest = head(owner)

    assert owner.as_of("a", newest).seq == newest
    with refused("NOT_FOUND", saying=f"event {newest + 1}"):
        owner.as_of("a", newest + 1)


def test_an_empty_workspace_name(workseal, server):
    assert "empty" in workseal("ready", "--workspace", "", status=2).err
    with pytest.raises(SetupError, match="empty"):
        Client(server.url, workspace="")
