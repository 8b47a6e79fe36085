"""Tokens from an issuer, by JWKS file, JWKS URL and discovery. PyJWT makes them, not our code."""

import json
import time
from functools import cache

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from joserfc import jws
from support.judges import URL, Judge
from support.wire import base64url

from workseal.identity import key_sets, public_keys, signatures
from workseal.identity.policies import TokenIssuer

ISSUER = "https://id.shop.test"
MAKERS = {
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
    "RS512": lambda: private_key("RS256"),
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "ES384": lambda: ec.generate_private_key(ec.SECP384R1()),
    "ES512": lambda: ec.generate_private_key(ec.SECP521R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
}


@cache
def private_key(algorithm):
    return MAKERS[algorithm]()


def jwks(algorithm="RS256", key=None, **members):
    public = (key or private_key(algorithm)).public_key()
    entry = jwt.get_algorithm_by_name(algorithm).to_jwk(public, as_dict=True)
    return {"keys": [entry | {"kid": "one"} | members]}


def token(algorithm="RS256", header=(), key=None, lasts=600, **changes):
    now = int(time.time())
    claims = {"iss": ISSUER, "sub": "ci", "aud": URL, "iat": now, "exp": now + lasts} | changes
    given = {name: value for name, value in claims.items() if value is not None}
    key, header = key or private_key(algorithm), {"kid": "one", **dict(header)}
    return f"Bearer {jwt.encode(given, key, algorithm, header)}"


@pytest.fixture
def site(key_host):
    site = key_host.site()
    site.answer = jwks()
    return site


@pytest.fixture
def trusting(key_host):
    return lambda location, **options: Judge(
        key_host, issuers=[TokenIssuer(name=ISSUER, location=location, **options)]
    )


@pytest.mark.parametrize("algorithm", MAKERS)
def test_a_token_from_another_library_is_accepted(trusting, site, algorithm):
    site.answer = jwks(algorithm)

    credential = trusting(site.url).credential(token(algorithm))

    assert (credential.verdict, credential.subject) == ("VERIFIED", f"{ISSUER}#ci")
    assert (credential.verifier, credential.binding) == ("jwks", "TOKEN")


def test_what_issuers_differ_in_is_accepted(trusting, site):
    judge = trusting(site.url, audience="tasks")

    for each in (token(iat=None), token(aud=["x", "tasks"]), token(header={"typ": "at+jwt"})):
        assert judge(each) == "VERIFIED"


REJECTED = {
    "trusted here": lambda: token(iss=f"{ISSUER}/"),
    "aud claim": lambda: token(aud="elsewhere"),
    "the aud": lambda: token(aud=None),
    "exp claim must be a time": lambda: token(exp=None),
    "expired": lambda: token(iat=None, lasts=-100),
    "at most 86400": lambda: token(iat=None, lasts=90_000),
    "not valid yet": lambda: token(nbf=time.time() + 300),
    "sub claim": lambda: token(sub=None),
    "printable": lambda: token(sub="ci\x1b[2J"),
    "sent as Bearer": lambda: token().replace("Bearer", "Proof"),
    "the typ JWT": lambda: token(header={"typ": "workseal-note+jwt"}),
    "must name a usable key": lambda: token(header={"kid": "two"}),  # Though there is only one.
    "RS256 or ES256 for this issuer": lambda: token("HS256", key="s" * 32),
    "for this issuer": lambda: token("RS512"),
    "for this key": lambda: token("ES256"),
    "not the issuer's": lambda: token()[:-8] + "AAAAAAAA",
}


@pytest.mark.parametrize("reason", REJECTED)
def test_a_bad_token_is_rejected_with_the_reason(trusting, site, reason):
    credential = trusting(site.url, algorithms=["RS256", "ES256"]).credential(REJECTED[reason]())

    assert (credential.verdict, credential.subject) == ("REJECTED", None)
    assert reason in credential.reason


def test_a_token_cannot_say_where_its_key_is(key_host, trusting, site):
    own = key_host.site()
    own.answer = jwks("ES256", kid="mine")
    header = {"kid": "mine", "jku": own.url, "x5u": own.url, "jwk": own.answer["keys"][0]}

    assert (trusting(site.url)(token("ES256", header)), own.fetches) == ("REJECTED", 0)


def test_a_short_rsa_key_is_not_used(trusting, site):
    site.answer = jwks(key=rsa.generate_private_key(65537, 1024))

    assert "usable key" in trusting(site.url).credential(token()).reason


@pytest.mark.parametrize(
    ("bits", "is_used"), [(2047, False), (2048, True), (8192, True), (8193, False), (10**5, False)]
)
def test_an_rsa_key_has_2048_to_8192_bits(bits, is_used):
    modulus = base64url((2**bits - 1).to_bytes((bits + 7) // 8))

    found = key_sets.from_jwks({"keys": [{"kty": "RSA", "e": "AQAB", "n": modulus}]})

    assert bool(found.keys) == is_used


def test_a_jwks_is_rotated_goes_stale_and_is_taken_down(trusting, site):
    judge = trusting(site.url)
    assert judge(token()) == "VERIFIED"

    site.answer, rotated = jwks("ES256", kid="two"), token("ES256", {"kid": "two"})
    assert (judge(rotated), judge(token()), site.fetches) == ("VERIFIED", "REJECTED", 2)
    site.answer, judge.now = 502, 1000
    assert judge(rotated) == ("VERIFIED", 1000)
    assert trusting(site.url)(rotated) == "UNAVAILABLE"
    site.answer, judge.now = 404, 2000
    assert judge(rotated) == "REJECTED"


def test_a_jwks_file_is_read_again_like_a_url(trusting, tmp_path):
    path = tmp_path / "keys.json"
    path.write_text(json.dumps(jwks()))
    judge = trusting(path)
    assert judge(token()) == "VERIFIED"

    path.write_text("{")
    judge.now = 300
    assert judge(token()) == ("VERIFIED", 300)
    path.unlink()
    judge.now = 600
    assert judge(token()) == "REJECTED"


def test_discovery_leads_to_the_keys_of_that_issuer_alone(key_host, trusting, site):
    discovery = key_host.site(".well-known/openid-configuration")

    def judged(**document):
        discovery.answer = {"issuer": ISSUER, "jwks_uri": site.url} | document
        return trusting(discovery.url, is_discovered=True).credential(token())

    assert (judged().verdict, judged().verifier) == ("VERIFIED", "oidc")
    assert "another issuer" in judged(issuer="https://other.test").reason
    assert judged(jwks_uri=None).verdict == "UNAVAILABLE"
    assert "must be https" in judged(jwks_uri=site.url.replace("https", "http")).reason
    assert site.fetches == 2


def test_the_signature_of_rfc_8037_verifies_and_the_unsigned_token_of_rfc_7515_does_not(key_host):
    x = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"
    key = public_keys.from_jwk({"kty": "OKP", "crv": "Ed25519", "x": x})
    parts = jws.extract_compact(
        b"eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc.hgyY0il_MGCjP0JzlnLWG1PPOt7-09PG"
        b"cvMg3AIbQR6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg"
    )
    assert x in signatures.Unchecked("rfc", None, {}, parts).check(key, "jwks").public_jwk

    unsigned = (
        "Bearer eyJhbGciOiJub25lIn0.eyJpc3MiOiJqb2UiLA0KICJleHAiOjEzMDA4MTkzODAsDQogImh0dHA6Ly9leGF"
        "tcGxlLmNvbS9pc19yb290Ijp0cnVlfQ."
    )
    judge = Judge(key_host, issuers=[TokenIssuer(name="joe", location=key_host.site().url)])
    assert "alg header" in judge.credential(unsigned).reason
