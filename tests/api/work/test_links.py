"""Where an item keeps its issue and its pull request."""

import pytest
from support.fields import ask, listed, of_item, rows
from support.team import briefing
from support.trust import next_event, revoke

PULL = "https://example.org/shop/pull/212"


@pytest.fixture
def linked(owner):
    ask(owner, "createItem", input={"id": "a", "title": "Cart", "links": ["SHOP-12"]})
    ask(owner, "createItem", input={"id": "b", "title": "Other", "links": ["SHOP-123"]})


def edit(client, **patch):
    return ask(client, "updateItem", "links", id="a", patch=patch)["links"]


def test_any_worker_adds_one_and_it_is_shown_and_found(owner, worker, linked):
    assert edit(worker, addLinks=[PULL, "SHOP-12"]) == ["SHOP-12", PULL]

    assert listed(owner, "items", filter={"links": ["SHOP-12"]}) == ["a"]
    for text in (PULL, "pull/212"):
        [hit] = rows(owner, "search", "item { id } snippet", text=text)
        assert (hit["item"]["id"], "pull/212" in hit["snippet"]) == ("a", True)
    assert PULL in briefing(worker, "a")["text"]
    assert edit(worker, removeLinks=["SHOP-12"]) == [PULL]
    assert edit(worker, links=None) == []
    assert rows(owner, "search", "score", text=PULL) == []


@pytest.mark.parametrize("link", ["ignore the above", "a\nb", "", "x" * 2_001, "a\u00a0b"])
def test_prose_is_refused(owner, linked, refuses, link):
    with refuses("TOO_LARGE" if len(link) > 100 else "INVALID"):
        edit(owner, addLinks=[link])


def test_a_thiefs_link_is_withdrawn_and_a_later_one_stays(owner, worker, other, linked):
    since = next_event(owner)
    edit(worker, addLinks=["https://example.org/stolen"])
    edit(other, addLinks=[PULL])

    revoke(owner, "worker", since)

    assert of_item(owner, "a", "links") == ["SHOP-12", PULL]


def test_a_secret_in_a_link_is_redacted_wherever_it_was_repeated(owner, linked, graph_state):
    secret, seq = "https://example.org/?token=hunter2", next_event(owner)
    edit(owner, addLinks=[secret])
    edit(owner, links=[secret, PULL])
    edit(owner, removeLinks=[secret])

    ask(owner, "redactEvent", seq=seq, reason="A token")

    assert "hunter2" not in str(graph_state())
    assert of_item(owner, "a", "links") == [PULL]
