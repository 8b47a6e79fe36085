"""Verdicts on request proofs, tokens and note signatures."""

import asyncio
import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joserfc import jwk, jws

from workseal.identity import proofs
from workseal.identity.credentials import SpentProofs, Verifier
from workseal.identity.dids import key_id_of
from workseal.identity.encodings import from_base64url, to_base64url
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key
from workseal.rules.trust.attribution import Binding, Verdict

URL = "http://127.0.0.1:7411/graphql"
BODY = b'{"query":"{viewer{id}}"}'
NOW = 1_800_000_000
KEY, OTHER = Key.generate(), Key.generate()
NOTE = {"workspace": "default", "item": "w-1", "key": "plan", "body": "é漢🙂"}


def verify(authorization, verifier=None, body=BODY):
    verifier = verifier or Verifier(clock=lambda: NOW)
    return asyncio.run(verifier.verify(authorization, {URL}, body))


def compact(header, claims, signer=KEY):
    signed = ".".join(to_base64url(json.dumps(part).encode()) for part in (header, claims))
    return f"{signed}.{to_base64url(signer.sign(signed.encode()))}"


def proof(header=(), signer=KEY, **changes):
    """A good proof at the time NOW, but for the changes."""
    claims = {"iss": KEY.did, "aud": URL, "iat": NOW, "exp": NOW + 120, "jti": "one"}
    claims |= {"body": proofs.digest(BODY), **changes}
    header = {"alg": "Ed25519", "typ": proofs.REQUEST_TYPE, **dict(header)}
    return "Proof " + compact(header, claims, signer)


def token(seconds):
    claims = {"iss": KEY.did, "aud": URL, "iat": NOW, "exp": NOW + seconds}
    return "Bearer " + compact({"alg": "Ed25519", "typ": proofs.TOKEN_TYPE}, claims)


@pytest.mark.parametrize("curve", ["Ed25519", "P-256"])
def test_a_signed_request_is_verified(curve):
    key = Key.generate(curve)

    credential = verify("Proof " + proofs.sign_request(key, URL, BODY), Verifier())

    assert (credential.verdict, credential.reason) == (Verdict.VERIFIED, None)
    assert (credential.subject, credential.verifier) == (key.did, "did:key")
    assert credential.binding is Binding.REQUEST
    assert credential.expires_at > time.time()


def test_a_token_is_good_again_and_for_any_body():
    verifier, authorization = Verifier(), "Bearer " + proofs.sign_token(KEY, URL)

    for body in (BODY, b"other"):
        credential = verify(authorization, verifier, body)
        assert (credential.verdict, credential.binding) == (Verdict.VERIFIED, Binding.TOKEN)
        assert credential.proof_id is None


def test_no_token_is_made_that_would_be_refused():
    with pytest.raises(IdentityError, match="86400 seconds"):
        proofs.sign_token(KEY, URL, ttl_seconds=86_401)


@pytest.mark.parametrize("authorization", [None, "", "  "])
def test_no_credential_is_absent(authorization):
    assert verify(authorization).verdict is Verdict.ABSENT


ACCEPTED = {
    "the algorithm's old name": proof({"alg": "EdDSA"}),
    "a kid": proof({"kid": key_id_of(KEY.did)}),
    "a list of audiences": proof(aud=["https://example.com", URL]),
    "a fast clock": proof(iat=NOW + 60),
    "a slow clock": proof(iat=NOW - 180, exp=NOW - 60),
    "a scheme in lower case": proof().replace("Proof", "proof "),
    "a token for a day": token(86_400),
}

REJECTED = {
    "scheme": "Basic dXNlcjpwYXNz",
    "well-formed": "Proof not.a.jws",
    "not the issuer's": proof(signer=OTHER),
    "must be Ed25519": proof({"alg": "none"}).rpartition(".")[0] + ".",
    "alg header": proof({"alg": "HS256"}),
    "extensions": proof({"crit": ["exp"]}),
    "kid": proof({"kid": key_id_of(OTHER.did)}),
    "must be workseal-token": proof().replace("Proof", "Bearer"),
    "must be workseal-request": token(60).replace("Bearer", "Proof"),
    "iss claim": proof(iss=None),
    "must be a did:key": proof(iss="did:example:123"),
    "trusted here": proof(iss="https://id.shop.test"),
    "aud claim": proof(aud=URL + "/other"),
    "another request body": proof(body=proofs.digest(b"other")),
    "jti": proof(jti=""),
    "at most 120": proof(exp=NOW + 121),
    "at most 86400": token(86_401),
    "expired": proof(iat=NOW - 120, exp=NOW - 61),
    "not valid yet": proof(iat=NOW + 61),
    "check the signer's clock": proof(nbf=NOW + 61),
    "exp claim must be a time": proof(exp=float("nan")),
    "iat claim must be a time": proof(iat=10**400),
}


@pytest.mark.parametrize("variation", ACCEPTED)
def test_what_other_signers_may_send_is_accepted(variation):
    assert verify(ACCEPTED[variation]).verdict is Verdict.VERIFIED


@pytest.mark.parametrize("reason", REJECTED)
def test_a_bad_credential_is_rejected_with_the_reason(reason):
    credential = verify(REJECTED[reason])

    assert (credential.verdict, credential.subject) == (Verdict.REJECTED, None)
    assert reason in credential.reason


def test_a_proof_is_good_once_until_it_expires():
    now = NOW
    verifier = Verifier(clock=lambda: now)
    first = verify(proof(), verifier)

    now = first.expires_at

    assert verify(proof(jti="two"), verifier).verdict is Verdict.VERIFIED
    assert "already used" in verify(proof(), verifier).reason
    assert verify(proof(iss=OTHER.did, signer=OTHER), verifier).verdict is Verdict.VERIFIED


def test_respelling_an_ecdsa_signature_does_not_make_a_new_proof():
    order = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
    verifier = Verifier()
    original = "Proof " + proofs.sign_request(Key.generate("P-256"), URL, BODY)
    signed, _, encoded = original.rpartition(".")
    signature = from_base64url(encoded)
    mirrored = signature[:32] + (order - int.from_bytes(signature[32:])).to_bytes(32)

    assert verify(original, verifier).verdict is Verdict.VERIFIED
    assert "already used" in verify(f"{signed}.{to_base64url(mirrored)}", verifier).reason


def test_a_full_memory_refuses_rather_than_forgets():
    now = NOW
    verifier = Verifier(clock=lambda: now, spent=SpentProofs(1, lambda: now))
    verify(proof(), verifier)

    assert verify(proof(jti="two"), verifier).verdict is Verdict.UNAVAILABLE
    assert verify(proof(), verifier).verdict is Verdict.REJECTED
    now += 181
    assert verify(proof(jti="two", iat=now, exp=now), verifier).verdict is Verdict.VERIFIED


def test_a_proof_that_expires_on_its_way_to_be_spent_is_refused():
    """By then an earlier use of it may have been forgotten."""
    verifier = Verifier(clock=lambda: NOW, spent=SpentProofs(clock=lambda: NOW + 181))

    assert "has expired" in verify(proof(), verifier).reason


def test_neither_a_peek_nor_a_wrong_body_spends_a_proof():
    verifier = Verifier(clock=lambda: NOW)

    assert asyncio.run(verifier.peek(proof(), {URL})).subject == KEY.did
    assert verify(proof(), verifier, b"other").verdict is Verdict.REJECTED
    assert verify(proof(), verifier).verdict is Verdict.VERIFIED
    assert asyncio.run(verifier.peek(proof(), {URL})).verdict is Verdict.REJECTED


any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["alg", "\ud800"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["alg", "b64"]), inner),
    max_leaves=4,
)


@settings(deadline=None)
@given(
    st.text().map("Proof ".__add__)
    | st.text().map(proof().__add__).filter(lambda text: text.strip() != proof())
    | st.builds(compact, any_json, any_json).map("Proof ".__add__)
    | st.builds(
        proof, st.dictionaries(st.sampled_from(["alg", "typ", "b64"]), any_json, min_size=1)
    )
    | st.builds(
        lambda name, value: proof(**{name: value}),
        st.sampled_from(["iss", "aud", "body"]),
        any_json,
    )
)
def test_nonsense_gets_a_verdict_and_not_an_exception(authorization):
    assert verify(authorization).verdict is Verdict.REJECTED


def check_note(signature, **changes):
    return asyncio.run(Verifier().check_note(signature, **{"author": KEY.did, **NOTE, **changes}))


@pytest.mark.parametrize("curve", ["Ed25519", "P-256"])
@pytest.mark.parametrize("note_key", [None, "🙂" * 200])
def test_a_note_can_be_checked_later_with_the_stored_key_alone(curve, note_key):
    key = Key.generate(curve)
    signature = proofs.sign_note(key, **{**NOTE, "key": note_key})

    stored = jwk.import_key(json.loads(check_note(signature, author=key.did, key=note_key)))

    assert not stored.is_private
    assert b'"w-1"' in jws.deserialize_compact(signature, stored, [key.algorithm]).payload


@pytest.mark.parametrize("field", NOTE)
def test_a_note_signature_covers_each_field(field):
    with pytest.raises(IdentityError, match=f"another {field}"):
        check_note(proofs.sign_note(KEY, **NOTE), **{field: "other"})


def test_a_note_signed_by_another_is_refused():
    with pytest.raises(IdentityError, match="other than the caller"):
        check_note(proofs.sign_note(OTHER, **NOTE))
