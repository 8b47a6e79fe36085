"""Actors whose keys are on the web, through a real server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import jwt
import pytest
from support.key_hosts import Held
from support.servers import serving, using
from support.stories import eventually

from workseal.client import Key

IDENTITY_FILE = """
actor_authentication:
  private_hosts: [localhost]
  ca_file: {ca_file}
  verifier:
    - {{type: jwks, did_allowlist: [], algorithms: [EdDSA], cache_ttl_seconds: 1}}
    - {{type: jwks, oidc_discovery: "{discovery}", algorithms: [ES256], audience: tasks}}
"""
WRITE = """mutation { createItem(input: {title: "x"}) {
  attribution { verdict verifier staleKeySeconds actor { id } }
} }"""


@pytest.fixture(scope="module")
def issuer(key_host):
    key, keys = Key.generate("P-256"), key_host.site()
    discovery = key_host.site(".well-known/openid-configuration")
    name = discovery.url.partition("/.well-known")[0]
    keys.answer = {"keys": [key.public_jwk() | {"kid": "one"}]}
    discovery.answer = {"issuer": name, "jwks_uri": keys.url}

    def token(subject):
        claims = {"iss": name, "sub": subject, "aud": "tasks", "exp": int(time.time()) + 600}
        return jwt.encode(claims, jwt.PyJWK(key.private_jwk()), headers={"kid": "one"})

    return SimpleNamespace(name=name, discovery=discovery.url, token=token)


@pytest.fixture(scope="module")
def web_operator(key_host):
    return key_host.did_site()


@pytest.fixture(scope="module")
def url(database, key_host, issuer, web_operator, tmp_path_factory):
    """Of a second server on the same database, which trusts the tests' identity server."""
    home = tmp_path_factory.mktemp("web")
    path = home / "identity.yaml"
    path.write_text(IDENTITY_FILE.format(ca_file=key_host.ca_file, discovery=issuer.discovery))
    operators = f"{web_operator.did},{issuer.name}#admin"
    with serving(home, identity_file=path, operators=operators, **using(database)) as running:
        yield running.url
    assert '"fault"' not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def site(key_host, owner):
    site = key_host.did_site()
    owner.enroll_actor(site.did, "web")
    return site


def write(client):
    return client.execute(WRITE)["createItem"]["attribution"]


def test_a_did_web_writes_and_its_notes_keep_their_public_key(url, connect, site, bolt, workspace):
    agent = connect(url, key=Key.from_jwk(site.key.private_jwk()))

    by = write(agent)
    agent.write_note("w-1", "Signed from the web.")

    assert (by["actor"]["id"], by["verifier"], by["staleKeySeconds"]) == (site.did, "did:web", None)
    [[stored]] = bolt("MATCH (n:Note {workspace: $name}) RETURN n.public_key", name=workspace)
    assert json.loads(stored)["x"] == site.key.public_jwk()["x"]


def test_an_export_verifies_after_the_signers_document_is_gone(url, connect, site, workseal):
    agent = connect(url, key=site.key)
    agent.write_note(agent.create_item("x").id, "Signed from the web.")
    site.answer = 410

    assert workseal("verify", "--json").json["signatures"] == 1


def test_a_write_on_stale_keys_records_their_age(url, connect, site, workseal):
    agent = connect(url, key=site.key)
    agent.viewer()
    site.answer = 503

    eventually(lambda: write(agent)["staleKeySeconds"])

    assert write(agent)["verdict"] == "VERIFIED"
    assert "web [VERIFIED, on a key cached" in workseal("log", "-n", 500).out
    workseal("verify")  # The age is part of the event's hash.


def test_a_did_that_is_not_enrolled_here_is_never_fetched(
    url, connect, owner, key_host, site, new_workspace, refuses
):
    stranger = key_host.did_site()
    with refuses("UNVERIFIED", saying="not enrolled"):
        write(connect(url, key=stranger.key))
    with refuses("UNVERIFIED", saying="not enrolled"):
        write(connect(url, key=site.key, workspace=new_workspace()))
    owner.execute(f'mutation {{ revokeActor(id: "{site.did}", reason: "Retired") {{ id }} }}')
    with refuses("UNVERIFIED", saying="not enrolled"):
        write(connect(url, key=site.key))

    assert (stranger.fetches, site.fetches) == (0, 0)


def test_a_silent_key_host_holds_up_no_other_writer(url, connect, site, worker, refuses):
    held = site.answer = Held(503)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(write, connect(url, key=site.key))
        assert held.asked.wait(30)

        assert write(connect(url, key=worker.key))["verdict"] == "VERIFIED"

        with refuses("UNVERIFIED", saying="UNAVAILABLE"):
            held.released.set()
            waiting.result()


def test_an_issuers_subject_acts_once_it_is_enrolled(url, connect, owner, issuer, refuses):
    agent = connect(url, token=issuer.token("repo:shop/ci"))
    with refuses("UNVERIFIED", saying="not enrolled"):
        write(agent)

    enrolled = owner.enroll_actor(f"{issuer.name}#repo:shop/ci", "ci")

    by = write(agent)
    assert (by["actor"]["id"], by["verifier"]) == (enrolled.id, "oidc")


def test_an_operator_may_be_either(url, connect, issuer, web_operator):
    for operator in (connect(url, key=web_operator.key), connect(url, token=issuer.token("admin"))):
        assert operator.viewer().access == "OWN"
        assert write(operator)["verdict"] == "VERIFIED"
