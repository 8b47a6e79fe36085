"""Which ids, URLs and addresses may lead to a key document. No test here makes a connection."""

import asyncio
import socket

import pytest
from support.judges import Judge, bearer

from workseal.identity import locations
from workseal.identity.actor_ids import check_actor_id
from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.hosts import checked_addresses

HOST = "id.shop.test"
PUBLIC = ["8.0.0.1", "2600::1"]
PRIVATE = ["127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.0.1", "100.64.0.1", "::1", "fd00::1"]
WRAPPED = ["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"]
RESERVED = ["192.0.0.100", "240.0.0.1", "255.255.255.255", "fec0::1"]
NO_SERVER = ["169.254.0.7", "::ffff:169.254.0.7", "fe80::1", "224.0.0.1", "ff0e::1", "0.0.0.0"]


def check(*addresses, private_hosts=()):
    """Only the check runs, on what a substitute for DNS gives."""

    async def resolver(host):
        if not addresses:
            raise socket.gaierror
        return list(addresses)

    return asyncio.run(checked_addresses(HOST, private_hosts, resolver))


@pytest.mark.parametrize(
    ("did", "url"),
    [
        ("did:web:example.com", "https://example.com/.well-known/did.json"),
        ("did:web:example.com:user:alice", "https://example.com/user/alice/did.json"),
        ("did:web:example.com%3A3000:user:alice", "https://example.com:3000/user/alice/did.json"),
    ],
)
def test_the_published_examples_lead_to_their_urls(did, url):
    assert locations.document_url(did) == url
    locations.check_url(url)


@pytest.mark.parametrize(
    "rest",
    [
        *("", "127.0.0.1", "2130706433", "0x7f.0x1", "[::1]", "A.test", "a.test.", "é.test"),
        *("a.test%3A0", "a.test%3A65536", "a.test%2Fb", "a.test%40b.test", "b@a.test", "a" * 600),
        *("a.test:", "a.test::b", "a.test:..:b", "a.test:.", "a.test:%2e%2e", "a.test:b/c"),
        *("a.test:b?c", "a.test#key", "a.test\n"),
    ],
)
def test_a_did_that_could_lead_elsewhere_is_refused(rest):
    with pytest.raises(IdentityError, match="a did:web must be"):
        check_actor_id(f"did:web:{rest}")


@pytest.mark.parametrize(
    "url",
    [
        *("http://a.test/k", "file:///k", "https://127.0.0.1/k", "https://[::1]/k"),
        *("https://b@a.test/k", "https://a.test/../k", "https://a.test//k", "https://a.test/%2e"),
    ],
)
def test_the_same_holds_for_a_url(url):
    with pytest.raises(IdentityError, match="must be https"):
        locations.check_url(url)


@pytest.mark.parametrize("id", ["alice", "#bob", "https://a.test#", "did:other:a#b", "a#b\x1b"])
def test_an_id_of_no_known_form_is_refused(id):
    with pytest.raises(IdentityError, match="must be"):
        check_actor_id(id)


def test_a_star_spans_neither_a_colon_nor_an_escape():
    assert locations.matches("did:web:shop.test:agents:*", "did:web:shop.test:agents:a")
    assert not locations.matches("did:web:shop.test:agents:*", "did:web:shop.test:agents:a:b")
    assert locations.matches("did:web:*.shop.test", "did:web:bots.shop.test")
    assert not locations.matches("did:web:*.shop.test", "did:web:other.test%2F.shop.test")
    assert not locations.matches("did:web:*.shop.test", "did:web:bots-shop.test")


def test_public_addresses_pass_and_a_name_with_none_is_unavailable():
    assert check(*PUBLIC) == PUBLIC
    with pytest.raises(KeysUnavailableError, match="has no address"):
        check()


@pytest.mark.parametrize("address", PRIVATE + WRAPPED + RESERVED + NO_SERVER)
def test_one_address_that_is_not_public_refuses_the_host(address):
    with pytest.raises(KeysUnavailableError, match="not public"):
        check(*PUBLIC, address, private_hosts=["another.shop.test"])


def test_a_host_named_as_private_may_be_private_but_not_link_local():
    assert check(*PRIVATE, private_hosts=[HOST]) == PRIVATE
    for address in NO_SERVER:
        with pytest.raises(KeysUnavailableError):
            check(address, private_hosts=[HOST])


def test_a_refused_host_is_never_connected_to(key_host):
    site, before = key_host.did_site(), key_host.connections

    credential = Judge(key_host, private_hosts=[]).credential(bearer(site.key))

    assert (credential.verdict, key_host.connections) == ("UNAVAILABLE", before)
    assert "private_hosts" in credential.reason
