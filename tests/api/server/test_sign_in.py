"""The link of `workseal open` has a code that works once, and no token."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import pytest
from support.wire import outcome


def code_of(link):
    fragment = parse_qs(urlsplit(link.strip()).fragment)
    assert list(fragment) == ["code"]
    return fragment["code"][0]


@pytest.fixture
def new_code(workseal):
    return lambda *options: code_of(workseal("open", "--print", *options).out)


@pytest.fixture
def redeem(http, server, workspace):
    def post(code, url=server.url, workspace=workspace, **headers):
        return http.post(f"{url}/sign-in/{workspace}/token", json={"code": code}, headers=headers)

    return post


def test_the_browser_gets_a_code_that_works_once(workseal, redeem, connect, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda link: opened.append(link) or True)

    printed = workseal("open").out

    code = code_of(*opened)
    assert code not in printed
    assert connect(token=redeem(code).json()["data"]["token"]).viewer().name == "operator"
    assert outcome(redeem(code)) == (401, "UNVERIFIED")


def test_it_signs_in_the_named_actor(workseal, new_code, redeem, connect):
    workseal("actor", "add", "reader", "--access", "read")

    token = redeem(new_code("--as", "reader")).json()["data"]["token"]

    assert connect(token=token).viewer().name == "reader"


def test_any_server_process_redeems_it_and_only_one_caller_wins(new_code, redeem, server, replica):
    assert redeem(new_code(), replica.url).status_code == 200

    with ThreadPoolExecutor(6) as pool:
        for _ in range(10):
            answers = pool.map(redeem, [new_code()] * 6, [server.url, replica.url] * 3)
            assert sorted(answer.status_code for answer in answers) == [200, *[401] * 5]


def test_neither_code_nor_token_is_stored_or_logged(new_code, redeem, graph_state, server):
    before = graph_state()
    code = new_code()
    stored = graph_state()

    signature = redeem(code).json()["data"]["token"].rpartition(".")[2]

    assert stored != before
    for secret in (code, signature):
        assert secret not in f"{stored}{server.log.read_text()}"


def test_a_code_is_for_its_own_workspace_page_and_time(
    new_code, redeem, new_workspace, workspace, bolt
):
    code, late = new_code(), new_code()

    assert outcome(redeem(code, workspace=new_workspace())) == (401, "UNVERIFIED")
    assert outcome(redeem(code, origin="https://elsewhere.example")) == (403, "FORBIDDEN")
    assert outcome(redeem(7)) == (400, "INVALID")
    assert redeem(code).status_code == 200

    ageing = (
        "MATCH (r:Receipt {workspace: $name}) SET r.expires_at = r.expires_at - duration('PT5M')"
    )
    bolt(ageing, name=workspace)
    assert outcome(redeem(late)) == (401, "UNVERIFIED")


def test_a_stranger_gets_no_code_even_where_reads_are_public(
    workseal, owner, home, http, server, workspace, graph_state
):
    owner.configure("public_reads: true")
    home.ensure_key("stranger")
    before = graph_state()

    assert "UNVERIFIED" in workseal("open", "--print", "--as", "stranger", status=1).err
    assert outcome(http.post(f"{server.url}/sign-in/{workspace}/code")) == (401, "UNVERIFIED")

    assert graph_state() == before
