"""Verdicts on what a caller presents: request proofs, tokens and note signatures."""

import hashlib
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from workseal.identity import proofs
from workseal.identity.errors import IdentityError
from workseal.identity.replays import SpentProofs
from workseal.identity.signatures import Signed, check_signature

SKEW_SECONDS = 60


class Verdict(StrEnum):
    ABSENT = "ABSENT"
    UNCHECKED = "UNCHECKED"
    VERIFIED = "VERIFIED"
    REJECTED = "REJECTED"
    UNAVAILABLE = "UNAVAILABLE"


class Binding(StrEnum):
    TOKEN = "TOKEN"
    REQUEST = "REQUEST"


@dataclass(frozen=True, slots=True)
class Credential:
    """VERIFIED says that the signature and claims are good, not that the subject is enrolled."""

    verdict: Verdict
    reason: str | None = None
    subject: str | None = None
    verifier: str | None = None
    binding: Binding | None = None
    proof_id: str | None = None  # Of a request proof: a hash of its issuer and jti.
    expires_at: float | None = None  # The last moment at which it is accepted, skew included.


@dataclass(frozen=True, slots=True)
class _Scheme:
    kind: str
    binding: Binding
    max_seconds: int


_SCHEMES = {
    "proof": _Scheme(proofs.REQUEST_TYPE, Binding.REQUEST, proofs.MAX_REQUEST_SECONDS),
    "bearer": _Scheme(proofs.TOKEN_TYPE, Binding.TOKEN, proofs.MAX_TOKEN_SECONDS),
}


class Verifier:
    """For one event loop. The methods are async because other DID methods fetch their keys."""

    def __init__(self, *, clock: Callable[[], float] = time.time, capacity: int = 500_000) -> None:
        self._clock = clock
        self._spent = SpentProofs(capacity)

    async def verify(
        self, authorization: str | None, audiences: Collection[str], body: bytes
    ) -> Credential:
        """Judge an `Authorization` header, and spend it if it is a good request proof."""
        now = self._clock()
        credential = self._judge(authorization, audiences, body, now)
        if credential.proof_id is None or credential.expires_at is None:
            return credential
        if not self._spent.spend(credential.proof_id, credential.expires_at, now):
            return Credential(Verdict.UNAVAILABLE, "too many recent proofs: try again shortly")
        return credential

    async def peek(self, authorization: str | None, audiences: Collection[str]) -> Credential:
        """As `verify`, before the body has been read. It spends nothing, and grants nothing."""
        return self._judge(authorization, audiences, None, self._clock())

    async def check_note(
        self, signature: str, *, author: str, workspace: str, item: str, key: str | None, body: str
    ) -> str:
        """The author's public key as JWK text, if the author signed this very note."""
        signed = check_signature(signature, proofs.NOTE_TYPE)
        if signed.issuer != author:
            raise IdentityError("the note was signed by someone other than the caller")
        expected = proofs.note_claims(workspace=workspace, item=item, key=key, body=body)
        for name, value in expected.items():
            if signed.claims.get(name) != value:
                raise IdentityError(f"the signature is for a note with another {name}")
        _jti(signed.claims)
        return signed.public_jwk

    def _judge(
        self, authorization: str | None, audiences: Collection[str], body: bytes | None, now: float
    ) -> Credential:
        if authorization is None or not authorization.strip():
            return Credential(Verdict.ABSENT, "the request has no Authorization header")
        name, _, compact = authorization.strip().partition(" ")
        scheme = _SCHEMES.get(name.lower())
        if scheme is None:
            return Credential(Verdict.REJECTED, "the Authorization scheme must be Proof or Bearer")
        try:
            signed = check_signature(compact.strip(), scheme.kind)
            _check_audience(signed.claims, audiences)
            expires_at = _check_times(signed.claims, scheme.max_seconds, now)
            is_proof = scheme.binding is Binding.REQUEST
            proof_id = self._check_proof(signed, body) if is_proof else None
        except IdentityError as error:
            return Credential(Verdict.REJECTED, str(error))
        return Credential(
            Verdict.VERIFIED,
            subject=signed.issuer,
            verifier=signed.verifier,
            binding=scheme.binding,
            proof_id=proof_id,
            expires_at=expires_at,
        )

    def _check_proof(self, signed: Signed, body: bytes | None) -> str:
        """Gives its id, which is not a hash of the JWS: anyone can respell an ECDSA signature."""
        named = f"{signed.issuer} {_jti(signed.claims)}".encode(errors="surrogatepass")
        proof_id = hashlib.sha256(named).hexdigest()
        if body is not None and signed.claims.get("body") != proofs.digest(body):
            raise IdentityError("the proof was made for another request body")
        if proof_id in self._spent:
            raise IdentityError("the proof was already used: sign each request afresh")
        return proof_id


def _check_audience(claims: Mapping[str, Any], audiences: Collection[str]) -> None:
    claimed = claims.get("aud")
    named = claimed if isinstance(claimed, list) else [claimed]  # RFC 7519 allows both.
    if not any(isinstance(url, str) and url in audiences for url in named):
        raise IdentityError("the aud claim must be this workspace's URL")


def _check_times(claims: Mapping[str, Any], max_seconds: int, now: float) -> float:
    """Gives the last moment at which these claims are accepted."""
    issued, expires = _time(claims, "iat"), _time(claims, "exp")
    starts = max(issued, _time(claims, "nbf")) if "nbf" in claims else issued
    if not 0 <= expires - issued <= max_seconds:
        raise IdentityError(f"the exp claim must be at most {max_seconds} seconds after iat")
    if starts > now + SKEW_SECONDS:
        raise IdentityError("it is not valid yet: check the signer's clock")
    if now > expires + SKEW_SECONDS:
        raise IdentityError("it has expired: make a new one, or check the signer's clock")
    return expires + SKEW_SECONDS


def _time(claims: Mapping[str, Any], name: str) -> float:
    value = claims.get(name)
    # The range also keeps out NaN, which would pass every later comparison.
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 2**53:
        raise IdentityError(f"the {name} claim must be a time in seconds")
    return float(value)


def _jti(claims: Mapping[str, Any]) -> str:
    jti = claims.get("jti")
    if not isinstance(jti, str) or not jti:
        raise IdentityError("the jti claim must be a unique string")
    return jti
