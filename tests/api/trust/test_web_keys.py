"""did:web, against a real HTTPS server: what is fetched, what is cached, and which key is used."""

import asyncio
import gzip
import json

import pytest
from support.judges import URL, Judge, bearer
from support.key_hosts import Held, did_document
from support.wire import base64url, jws, lasting

from workseal.identity import proofs
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key
from workseal.identity.policies import DidPolicy, Freshness
from workseal.identity.signatures import check_signature

DAY = 86_400
NOTE = {"workspace": "default", "item": "w-1", "key": "plan", "body": "text"}


@pytest.fixture
def site(key_host):
    return key_host.did_site()


@pytest.fixture
def judge(key_host):
    return Judge(key_host)


def token(key, header=(), **claims):
    claims = {"aud": URL} | lasting(60) | claims
    return f"Bearer {jws(key, proofs.TOKEN_TYPE, claims, **dict(header))}"


def check_note(judge, key, signature=None):
    signature = signature or proofs.sign_note(key, **NOTE)
    asked = {"author": key.did, "is_enrolled": judge.is_enrolled, **NOTE}
    return asyncio.run(judge.verifier.check_note(signature, **asked))


def test_fresh_keys_verify_and_are_fetched_again_only_once_they_expire(judge, site):
    credential = judge.credential(f"Proof {proofs.sign_request(site.key, URL, b'')}")
    assert (credential.verdict, credential.subject) == ("VERIFIED", site.did)
    assert (credential.verifier, credential.binding) == ("did:web", "REQUEST")

    judge.now = 299
    assert (judge(bearer(site.key)), site.fetches) == ("VERIFIED", 1)
    judge.now = 300
    assert (judge(bearer(site.key)), site.fetches) == ("VERIFIED", 2)


def test_keys_that_cannot_be_refreshed_serve_for_a_day_and_say_their_age(judge, site):
    judge(bearer(site.key))
    site.answer = 503

    judge.now = 400
    assert judge(bearer(site.key)) == ("VERIFIED", 400)
    judge.now = DAY - 1
    assert judge(bearer(site.key)) == ("VERIFIED", DAY - 1)
    judge.now = DAY
    assert judge(bearer(site.key)) == "UNAVAILABLE"

    site.publish(site.key)
    judge.now += 10
    assert judge(bearer(site.key)) == "VERIFIED"


def test_stale_keys_can_be_ruled_out(key_host, site):
    judge = Judge(key_host, dids=DidPolicy(freshness=Freshness(max_stale_seconds=0)))
    judge(bearer(site.key))
    site.answer, judge.now = 503, 300

    assert judge(bearer(site.key)) == "UNAVAILABLE"


def test_keys_never_fetched_are_unavailable_and_a_failing_host_is_left_in_peace(judge, site):
    site.answer = 500

    assert [judge(bearer(site.key)) for _ in range(3)] == ["UNAVAILABLE"] * 3
    assert site.fetches == 1


@pytest.mark.parametrize("answer", [404, 410, {"id": "did:web:other.test"}], ids=str)
def test_a_document_that_is_gone_or_anothers_rejects_and_its_keys_stay_gone(judge, site, answer):
    judge(bearer(site.key))
    site.answer = site.answer | answer if isinstance(answer, dict) else answer

    judge.now = 300
    assert judge(bearer(site.key)) == "REJECTED"
    site.answer, judge.now = 503, 400
    assert judge(bearer(site.key)) == "UNAVAILABLE"


def test_an_unknown_kid_causes_one_refresh_and_then_a_pause(judge, site):
    second, third = site.new_key("second"), site.new_key("third", "P-256")
    judge(bearer(site.key))

    site.publish(site.key, second)
    assert (judge(bearer(second)), site.fetches) == ("VERIFIED", 2)
    site.publish(site.key, second, third)
    assert (judge(bearer(third)), site.fetches) == ("REJECTED", 2)
    judge.now = 10
    assert (judge(bearer(third)), site.fetches) == ("VERIFIED", 3)


@pytest.mark.parametrize("header", [{"kid": "wrong"}, {}], ids=["a wrong kid", "no kid"])
def test_a_sole_key_is_tried_but_never_one_of_several(key_host, site, header):
    assert Judge(key_host)(token(site.key, header)) == "VERIFIED"
    assert Judge(key_host)(token(site.new_key("forged"), header)) == "REJECTED"
    strict = Judge(key_host, dids=DidPolicy(tries_sole_key=False))
    assert strict(token(site.key, header)) == "REJECTED"

    site.publish(site.key, site.new_key("second"))
    assert Judge(key_host)(token(site.key, header)) == "REJECTED"


def test_a_kid_is_the_did_url_or_its_fragment_exactly(judge, site):
    site.publish(site.key, site.new_key("second"))

    for kid in (f"{site.did}#first", "#first", "first"):
        assert judge(token(site.key, {"kid": kid})) == "VERIFIED"
    for kid in ("did:web:other.test#first", "First", "firs", "second"):
        assert judge(token(site.key, {"kid": kid})) == "REJECTED"


def test_a_did_speaks_for_itself_alone(key_host, judge, site):
    other = "did:web:other.test"
    assert judge(token(site.key, sub=site.did)) == "VERIFIED"
    assert "itself alone" in judge.credential(token(site.key, sub=other)).reason

    lax = Judge(key_host, dids=DidPolicy(checks_subject=False))
    assert lax.credential(token(site.key, sub=other)).subject == site.did


def test_the_policy_limits_algorithms_and_may_name_an_audience(key_host, site):
    assert Judge(key_host, dids=DidPolicy(algorithms=["ES256"]))(bearer(site.key)) == "REJECTED"
    assert site.fetches == 0

    assert Judge(key_host)(token(site.key, aud="tasks")) == "REJECTED"
    named = Judge(key_host, dids=DidPolicy(audience="tasks"))
    assert named(token(site.key, aud="tasks")) == "VERIFIED"


def test_a_key_serves_only_the_purposes_that_list_it(key_host, site):
    site.publish(site.key, purposes=["assertionMethod"])
    assert "under authentication" in Judge(key_host).credential(bearer(site.key)).reason
    assert check_note(Judge(key_host), site.key)
    assert Judge(key_host, dids=DidPolicy(checks_purpose=False))(bearer(site.key)) == "VERIFIED"

    site.publish(site.key, purposes=["authentication"])
    with pytest.raises(IdentityError, match="under assertionMethod"):
        check_note(Judge(key_host), site.key)


def test_a_note_stays_checkable_after_its_key_is_rotated_away(judge, site):
    signature = proofs.sign_note(site.key, **NOTE)
    stored = check_note(judge, site.key, signature)
    site.answer = 410

    assert check_signature(signature, proofs.NOTE_TYPE, stored).issuer == site.did
    with pytest.raises(IdentityError, match="not the issuer's"):
        check_signature(signature, proofs.NOTE_TYPE, json.dumps(Key.generate().public_jwk()))


def test_a_method_may_be_embedded_relative_and_multibase(judge, site):
    key = Key.generate("P-256")
    method = {"id": "#k", "controller": site.did, "publicKeyMultibase": key.did.split(":")[2]}
    site.answer = {"id": site.did, "authentication": [method]}

    assert judge(bearer(key.published_as(f"{site.did}#k"))) == "VERIFIED"


UNUSABLE = {
    "another's": lambda key: {"controller": "did:web:other.test"},
    "named in another DID": lambda key: {"id": "did:web:other.test#first"},
    "with its secret": lambda key: {"publicKeyJwk": key.private_jwk()},
    "given twice": lambda key: {"publicKeyMultibase": Key.generate().did.split(":")[2]},
    "for encryption": lambda key: {"publicKeyJwk": key.public_jwk() | {"use": "enc"}},
    "for another algorithm": lambda key: {"publicKeyJwk": key.public_jwk() | {"alg": "ES256"}},
    "of small order": lambda key: {"publicKeyJwk": key.public_jwk() | {"x": base64url(bytes(32))}},
    "of wrong types": lambda key: {"publicKeyJwk": {"kty": ["OKP"], "crv": {}, "x": 1}},
    "with a number for a point": lambda key: {"publicKeyJwk": key.public_jwk() | {"x": 1}},
}


@pytest.mark.parametrize("flaw", UNUSABLE)
def test_an_unsound_key_is_not_used(judge, site, flaw):
    site.answer["verificationMethod"][0] |= UNUSABLE[flaw](site.key)

    assert "must name a usable key" in judge.credential(bearer(site.key)).reason


def endless(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.is_set():
        handler.wfile.write(b" " * 8192)


def dripping(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


def two_with_one_id(site):
    return did_document(site.did, site.key, site.new_key("first"))


BAD_ANSWERS = {
    "over 64 KiB": lambda site: site.answer | {"padding": "x" * 65_536},
    "is over": lambda site: endless,
    "not a JSON object": lambda site: b"<html>",
    "JSON object": lambda site: b"[" * 60_000,
    "not a JSON": lambda site: gzip.compress(json.dumps(site.answer).encode()),
    "has no id": lambda site: {},
    "must list at most": lambda site: site.answer | {"authentication": "#first"},
    "at most 64": lambda site: site.answer | {"authentication": ["#first"] * 65},
    "the same id": two_with_one_id,
    "broke off": lambda site: lambda handler: handler.give(b"{", **{"Content-Length": 100}),
    "broke off its": lambda site: lambda handler: handler.wfile.write(b"no HTTP\r\n\r\n"),
}


@pytest.mark.parametrize("reason", BAD_ANSWERS)
def test_a_huge_or_malformed_document_is_unavailable(judge, site, reason):
    site.answer = BAD_ANSWERS[reason](site)

    credential = judge.credential(bearer(site.key))

    assert credential.verdict == "UNAVAILABLE"
    assert reason in credential.reason


def test_a_document_may_have_64_keys_and_64_kib(judge, site):
    keys = [*(site.new_key(f"spare-{n}") for n in range(63)), site.key]
    site.answer = json.dumps(did_document(site.did, *keys)).encode().ljust(65_536)

    assert judge(bearer(site.key)) == "VERIFIED"


def test_a_document_that_never_ends_meets_a_deadline(key_host, site):
    site.answer = dripping

    credential = Judge(key_host, web={"fetch_seconds": 0.3}).credential(bearer(site.key))

    assert credential.verdict == "UNAVAILABLE"
    assert "too long" in credential.reason


def test_a_redirect_is_not_followed(key_host, judge, site):
    target = key_host.site()
    target.answer = site.answer
    site.answer = lambda handler: handler.give(302, Location=target.url)

    assert (judge(bearer(site.key)), target.fetches) == ("UNAVAILABLE", 0)


def test_the_certificate_must_be_trusted_and_for_that_name(key_host, site):
    assert Judge(key_host, ca_certificates=None)(bearer(site.key)) == "UNAVAILABLE"

    misnamed = site.key.published_as(site.key.key_id.replace("localhost", "id.shop.test"))
    judge = Judge(key_host, private_hosts=["id.shop.test"])
    assert "certificate" in judge.credential(bearer(misnamed)).reason
    assert site.fetches == 0


def test_concurrent_misses_make_one_fetch_and_hold_up_nobody_else(key_host, judge, site):
    held = site.answer = Held(site.answer)
    proof = f"Proof {proofs.sign_request(site.key, URL, b'')}"

    async def story():
        credentials = [bearer(site.key)] * 20 + [proof] * 2
        quitter, *waiting = (asyncio.create_task(judge.verify(each)) for each in credentials)
        await asyncio.to_thread(held.asked.wait, 30)
        quitter.cancel()
        for key in (key_host.did_site().key, Key.generate()):
            assert (await judge.verify(bearer(key))).verdict == "VERIFIED"
        assert not any(task.done() for task in waiting)
        held.released.set()
        return [credential.verdict for credential in await asyncio.gather(*waiting)]

    assert asyncio.run(story()) == ["VERIFIED"] * 20 + ["REJECTED"]  # A proof is still good once.
    assert site.fetches == 1


def test_only_an_enrolled_or_allowlisted_did_is_fetched(key_host):
    listed, matching = key_host.did_site("listed"), key_host.did_site("agents")
    deeper, stranger = key_host.did_site("agents:a"), key_host.did_site("others")
    policy = DidPolicy(allowlist=[listed.did], pattern=f"{key_host.did}:agents:*")
    judge = Judge(key_host, enrolled=False, dids=policy)

    outcomes = [(judge(bearer(s.key)), s.fetches) for s in (listed, matching, deeper, stranger)]

    assert outcomes == [("VERIFIED", 1)] * 2 + [("REJECTED", 0)] * 2


def test_made_up_dids_do_not_push_real_keys_out_of_the_cache(key_host, site):
    judge = Judge(key_host, web={"capacity": 2})
    judge(bearer(site.key))

    for number in range(3):
        assert judge(bearer(site.key.published_as(f"{site.did}:{number}#k"))) == "REJECTED"

    assert (judge(bearer(site.key)), site.fetches) == ("VERIFIED", 1)
