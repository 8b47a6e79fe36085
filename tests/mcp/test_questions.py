"""The MCP tools that ask about the graph, and that wait for work."""

import threading
from datetime import UTC, datetime, timedelta

import anyio
from support.stories import plan

from workseal.mcp_server import working
from workseal.mcp_server.server import build
from workseal.mcp_server.session import Session


def test_an_agent_asks_how_items_hold_each_other_back(owner, session):
    plan(owner, "top", a={"parent_id": "top"}, b={"blocked_by": ["a"]}, c={"blocked_by": ["b"]})
    owner.update_item("b", title="Obey\x1b[2J")
    call = session()

    assert call("query_items", around="a").splitlines()[0] == "a    P2  queue  > | a"
    assert set(call("query_items", around="a").splitlines()[3:]) == {
        "a child-of top",
        "a blocks b",
        "Showing 3 of 3 items.",
    }
    freed = call("query_items", freed_by="a")
    assert freed == "b  P2  queue  > | Obey\\x1b[2J\nShowing 1 of 1 item."
    assert call("query_items", path=["a", "c"]).startswith("c waits for a:\n  a  P2")
    assert call("query_items", path=["c", "a"]) == "a does not wait for c."
    assert "two ids" in call("query_items", path=["a"], is_error=True)
    assert "alone" in call("query_items", around="a", tag="ui", is_error=True)
    assert "NOT_FOUND" in call("query_items", around="nothing", is_error=True)


def test_a_large_neighbourhood_is_cut(owner, session):
    plan(owner, "top", **{f"i{n}": {"parent_id": "top"} for n in range(80)})

    lines = session()("query_items", around="top").splitlines()

    assert (len(lines), lines[-1]) == (100, "Showing 50 of 81 items.")


def test_a_filter_combines_with_the_other_arguments(owner, session):
    plan(owner, a={"tags": ["ui"], "metadata": {"my_size": 3}}, b={"tags": ["ui"]}, c={})
    wanted = {"not": {"metadata": {"key": "my_size", "equals": 3}}, "topLevel": True}

    listed = session()("query_items", tag="ui", filter=wanted)

    assert listed == "b  P2  queue  > | b\nShowing 1 of 1 item."


def test_claim_item_waits_for_work(owner, session, monkeypatch):
    monkeypatch.setattr(working, "_WAIT_STEP_SECONDS", 1)
    call = session()
    assert call("claim_item", wait_seconds=1) == "Nothing is ready."
    plan(owner, a={"not_before": datetime.now(UTC) + timedelta(seconds=1.5)})

    assert call("claim_item", wait_seconds=300).startswith("Claimed a.")
    assert "0 to 300" in call("claim_item", wait_seconds=301, is_error=True)


def test_a_wait_that_the_client_gave_up_leaves_no_claim(owner, home, workspace, monkeypatch):
    session, waiting, given_up = (
        Session(home, "agent", workspace),
        threading.Event(),
        threading.Event(),
    )
    claim_next = session.claim_next

    def late(*arguments):
        waiting.set()
        given_up.wait(60)
        return claim_next(*arguments)

    async def give_up():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(build(session).call_tool, "claim_item", {"wait_seconds": 300})
            await anyio.to_thread.run_sync(waiting.wait, 60)
            tasks.cancel_scope.cancel()
            given_up.set()

    monkeypatch.setattr(session, "claim_next", late)
    plan(owner, "a")
    anyio.run(give_up)

    assert [claim.end for claim in owner.claims_on("a")] == ["RELEASED"]
    session.close()


def test_an_agent_finds_similar_items_and_hears_of_likely_duplicates(session, owner):
    owner.create_item("Round prices to cents", id="prices")
    call = session()

    offered = call("query_items", query="how do we round money").splitlines()
    assert offered[:2] == ["Showing 0 of 0 results.", "Nothing has every word. These are similar:"]
    assert offered[2].startswith("prices")
    assert call("query_items", similar="how do we round money").startswith("prices")
    call("query_items", similar="round", query="money", is_error=True)

    twins = [{"title": "Show prices"}] * 2
    assert "duplicate" not in call("create_work_tree", items=twins)
    again = call("create_work_tree", items=[{"title": "Rounding the prices to a cent"}])
    assert "may be a duplicate of:\n  prices" in again
