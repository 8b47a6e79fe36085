"""The page follows the workspace, or says that it doesn't, and signing in loses nothing."""

import time
from functools import partial

import pytest
from playwright.sync_api import expect
from support.browser import Tab, button, region
from support.servers import free_port, serving, using
from support.stories import plan
from support.wire import Wire

from workseal.client.sign_ins import sign_in_link

SUBSCRIPTION = "subscription { events { itemId } }"


def dying_token(client, seconds):
    """With the allowance for clocks, it has this long to live."""
    start = int(time.time()) - 120
    return Wire(None, client.address.url, client.key).token(iat=start, exp=start + 60 + seconds)


def graphiql(tab, query, headers="{}"):
    store = "given => Object.entries(given).forEach(pair => localStorage.setItem(...pair))"
    tab.page.evaluate(store, {"graphiql:query": query, "graphiql:headers": headers})
    frame = tab.open("graphiql").frame_locator("iframe")
    frame.locator(".graphiql-execute-button").click()
    return frame.locator(".result-window")


def test_a_link_signs_in_one_browser_and_no_second(tab_of, owner):
    plan(owner, "cart")
    first, second = tab_of(owner, signed_in=False), tab_of(owner, signed_in=False)
    first.may_lose_requests = second.may_lose_requests = True
    link = f"{first.new_link()}&item=cart"
    first.page.goto(first.home)  # So the link changes only the fragment of an open page.
    expect(first.main).to_contain_text("Sign in")

    first.page.goto(link)
    expect(first.page.get_by_role("navigation")).to_contain_text("operator")
    second.page.goto(link)

    assert first.page.url.endswith("#/item/cart")
    expect(second.main).to_contain_text("already used")
    assert second.page.evaluate("Object.keys(localStorage).filter(k => k.includes('token'))") == []


def test_a_link_that_was_opened_while_signed_out_opens_after_signing_in(tab_of, owner):
    plan(owner, cart={"priority": 1})
    tab = tab_of(owner, signed_in=False)
    tab.may_lose_requests = True
    tab.page.goto(f"{tab.home}#/board?priority=1")
    expect(tab.main).to_contain_text("Sign in")

    opened = Tab(tab.page.context, owner)
    opened.sign_in()

    for each in (opened, tab):
        expect(region(each.main, "Queue")).to_contain_text("cart")
        assert each.page.url.endswith("#/board?priority=1")


def test_an_expired_token_is_told_and_a_new_one_loses_no_typing(tab_of, owner):
    plan(owner, "cart")
    tab = tab_of(owner)
    tab.may_lose_requests = True
    tab.open("item/cart").get_by_label("Write a note").fill("Half a thought")
    other = Tab(tab.page.context, owner)
    other.may_lose_requests = True
    other.page.goto(sign_in_link(owner.address, dying_token(owner, 4)))

    expect(tab.status).to_have_text("Signed out")
    button(tab.main, "Write note").click()
    expect(tab.main.get_by_role("alert")).to_be_visible()
    expect(tab.header).to_contain_text("This page is behind")
    owner.update_item("cart", title="Changed meanwhile")
    other.sign_in()

    expect(tab.main).to_contain_text("Changed meanwhile")
    expect(tab.status).to_have_text("Live")
    expect(tab.main.get_by_label("Write a note")).to_have_value("Half a thought")


def test_a_slow_answer_is_told_and_holds_up_no_later_one(tab, owner, worker):
    plan(owner, "cart")
    view, held = tab.open("board"), []
    tab.page.clock.install()
    tab.page.route("**/graphql/*", lambda route: held.append(route), times=1)

    owner.update_item("cart", title="Renamed")
    while not held:
        tab.page.wait_for_timeout(20)
    tab.page.clock.fast_forward("00:50")
    expect(tab.status).to_have_text("Catching up…")
    held[0].continue_()
    expect(view).to_contain_text("Renamed")
    worker.claim_item("cart")

    expect(region(view, "In work")).to_contain_text("worker")  # Not after twice 50 s.
    expect(tab.status).to_have_text("Live")


def test_a_restart_is_told_and_then_the_page_and_a_subscription_follow_again(
    tab_of, server, database, owner, worker, connect
):
    plan(owner, "cart")
    start = partial(serving, server.home, port=free_port(), **using(database))
    with start() as passing:
        tab, other = (tab_of(connect(passing.url, key=owner.key)) for _ in range(2))
        tab.may_lose_requests = other.may_lose_requests = True
        view, result = tab.open("board"), graphiql(other, SUBSCRIPTION)
    expect(tab.status).to_contain_text("Connection lost")
    expect(tab.header).to_contain_text("This page is behind")
    expect(view).to_contain_text("cart")
    expect(result).to_contain_text("The subscription has stopped")
    owner.create_item("Made meanwhile")

    with start():
        expect(view).to_contain_text("Made meanwhile")
        expect(result).to_contain_text("Subscribed again")
        worker.claim_item("cart")
        expect(region(view, "In work")).to_contain_text("worker")
        expect(result).to_contain_text('"itemId": "cart"')
        expect(tab.status).to_have_text("Live")


@pytest.mark.parametrize(
    ("query", "seconds", "shown"),
    [("{ viewer { name } }", 50, '"name": "worker"'), (SUBSCRIPTION, 5, "has stopped")],
)
def test_graphiql_uses_the_token_in_its_headers(query, seconds, shown, tab, worker):
    headers = f'{{"authorization": "Bearer {dying_token(worker, seconds)}"}}'

    expect(graphiql(tab, query, headers)).to_contain_text(shown)
