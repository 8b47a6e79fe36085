"""A server that lets the pages of one other site call its API, and one that lets none."""

from urllib.parse import urljoin

import pytest
from support.servers import serving, using
from support.sockets import opened
from support.wire import Wire, document, outcome
from websockets.exceptions import InvalidStatus

from workseal.server.origins import read_origin

BOARD = "https://board.example"
WRITE = document('mutation { createItem(input: {title: "From a page"}) { id } }')
ALLOW = "access-control-allow-origin"


@pytest.fixture(scope="module")
def open_server(server, database):
    origins = "http://localhost:5173, HTTPS://Board.example:443/"
    with serving(server.home, **using(database), allowed_origins=origins) as running:
        yield running


@pytest.fixture
def page(open_server, http, operator_key, workspace):
    return Wire(http, f"{open_server.url}/graphql/{workspace}", operator_key)


def preflight(http, url, origin):
    asked = "authorization,content-type,idempotency-key,workseal-claimed-name"
    headers = {"access-control-request-method": "POST", "access-control-request-headers": asked}
    return http.options(url, headers=headers | {"origin": origin})


def test_a_named_page_may_write_and_read_the_answer(page, http, owner):
    allowed = preflight(http, page.url, BOARD)
    answer = page.post(WRITE, origin=BOARD, idempotency_key="one")

    assert (allowed.status_code, allowed.headers[ALLOW]) == (200, BOARD)
    assert (outcome(answer), answer.headers[ALLOW]) == ((200, None), BOARD)
    assert "Retry-After" in answer.headers["access-control-expose-headers"]
    assert "access-control-allow-credentials" not in {*allowed.headers, *answer.headers}
    assert [item.title for item in owner.items()] == ["From a page"]


def test_it_still_needs_a_credential_and_can_read_why(page, owner):
    answer = page.post(WRITE, origin=BOARD, authorization=None)

    assert (outcome(answer), answer.headers[ALLOW]) == ((401, "UNVERIFIED"), BOARD)
    assert not owner.items(trust="ANY")


def test_a_named_page_may_open_a_socket(page):
    with opened(page.url, origin=BOARD) as socket:
        socket.send("connection_init", payload={"token": page.token()})

        assert socket.receive() == {"type": "connection_ack"}


@pytest.mark.parametrize(
    "origin", ["http://board.example", f"{BOARD}:8443", f"{BOARD}.example", "null"]
)
def test_any_other_page_is_refused(page, http, owner, origin):
    answer = page.post(WRITE, origin=origin)

    assert outcome(answer) == (403, "FORBIDDEN")
    assert ALLOW not in {*answer.headers, *preflight(http, page.url, origin).headers}
    assert not owner.items(trust="ANY")
    with pytest.raises(InvalidStatus, match="403"), opened(page.url, origin=origin):
        pass


def test_signing_in_the_explorer_and_exports_stay_closed_to_it(open_server, page, http, workspace):
    headers = {"origin": BOARD, "authorization": f"Bearer {page.token()}"}
    posts = [f"/sign-in/{workspace}/code", f"/sign-in/{workspace}/token"]

    for path in [*posts, f"/archive/{workspace}", "/", "/explorer/main.js"]:
        url = open_server.url + path
        answer = http.request("POST" if path in posts else "GET", url, headers=headers)

        assert outcome(answer) == (403, "FORBIDDEN"), path
        assert ALLOW not in {*answer.headers, *preflight(http, url, BOARD).headers}, path


def test_by_default_no_preflight_passes(wire, http):
    assert ALLOW not in preflight(http, wire.url, BOARD).headers


@pytest.mark.parametrize(
    "text",
    ["*", "https://*.example", "null", "board.example", f"{BOARD}/app", f"{BOARD}:99999", "ws://a"],
)
def test_what_is_not_an_origin_is_named(text):
    with pytest.raises(ValueError, match="is not an origin"):
        read_origin(text)


@pytest.mark.parametrize("path", ["/graphql", "/graphql/a%3Fb", "/healthz"])
def test_a_redirect_keeps_a_proxys_scheme_and_prefix(server, http, path):
    answer = http.get(f"{server.url}{path}/?query=%7Bx%7D")

    assert answer.status_code == 307
    outside = f"https://work.example/tools/workseal{path}"
    assert urljoin(f"{outside}/", answer.headers["location"]) == f"{outside}?query=%7Bx%7D"
