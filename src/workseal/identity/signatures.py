"""Parses a JWS, and checks it against a key. `jwk`, `jku` and `x5u` headers are never read."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from joserfc import jws
from joserfc.errors import JoseError
from joserfc.util import urlsafe_b64decode

from workseal.identity import public_keys
from workseal.identity.dids import key_id_of
from workseal.identity.errors import IdentityError
from workseal.identity.proofs import HEAD_TYPE
from workseal.identity.public_keys import ALGORITHMS, VerifyingKey

_MAX_LENGTH = 8192  # Enough for a note signature whose key is 200 escaped characters.
_REGISTRY = jws.JWSRegistry(algorithms=list(ALGORITHMS))


@dataclass(frozen=True, slots=True)
class Signed:
    """Claims that `issuer` did sign. Whether they are acceptable is still to be checked."""

    issuer: str
    claims: dict[str, Any]
    verifier: str  # Where the key came from: did:key, did:web, jwks or oidc.
    public_jwk: str
    stale_key_seconds: int | None = None


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A well-formed JWT whose signature has not been checked, so nothing in it can be trusted."""

    issuer: str
    kid: str | None
    claims: dict[str, Any]
    parts: jws.CompactSignature

    @property
    def kind(self) -> object:
        return self.parts.protected.get("typ")

    def require_kind(self, kind: str) -> None:
        if self.kind != kind:
            raise IdentityError(f"the typ header must be {kind}")

    def require_algorithm(self, allowed: Collection[str], whose: str) -> str:
        named = public_keys.algorithm_named(self.parts.protected["alg"])
        if not isinstance(named, str) or named not in allowed:
            raise IdentityError(f"the alg header must be {' or '.join(allowed)} for this {whose}")
        return named

    def check(self, key: VerifyingKey, verifier: str, stale_seconds: int | None = None) -> Signed:
        # Not `jws.validate_compact`, which would warn at each use of the name EdDSA.
        algorithm = _REGISTRY.get_alg(self.require_algorithm(key.algorithms, "key"))
        header, payload = self.parts.segments["header"], self.parts.segments["payload"]
        try:
            signature = urlsafe_b64decode(self.parts.segments["signature"])
        except ValueError:
            signature = b""
        signed = header + b"." + payload
        if not (
            key.is_plainly_signed(signed, signature) or algorithm.verify(signed, signature, key.key)
        ):
            raise IdentityError("the signature is not the issuer's")
        return Signed(self.issuer, self.claims, verifier, key.jwk_text, stale_seconds)

    def check_as_did_key(self) -> Signed:
        key = public_keys.from_did_key(self.issuer)
        if self.kid not in (None, key_id_of(self.issuer)):
            raise IdentityError("the kid header must name the issuer's key, or be left out")
        return self.check(key, "did:key")


def parse(compact: str) -> Unchecked:
    malformed = IdentityError("it is not a well-formed JWT")
    if len(compact) > _MAX_LENGTH:
        raise malformed
    try:
        parts = jws.extract_compact(compact.encode("ascii"), registry=_REGISTRY)
        claims = json.loads(parts.payload)
    except (JoseError, ValueError, TypeError, AttributeError, RecursionError):
        # joserfc takes the header for an object, and fails in several ways when it isn't.
        raise malformed from None
    if not isinstance(header := parts.protected, dict) or not isinstance(claims, dict):
        raise malformed
    if "crit" in header or "b64" in header:
        raise IdentityError("JWS extensions are not supported")
    if not isinstance(issuer := claims.get("iss"), str):
        raise IdentityError("the iss claim must be the signer's DID, or a token issuer")
    if not isinstance(kid := header.get("kid"), str | None):
        raise IdentityError("the kid header must be text")
    return Unchecked(issuer, kid, claims, parts)


def check_signature(compact: str, kind: str, stored_jwk: str | None = None) -> Signed:
    """Check a signature offline. A did:key contains its key, and a did:web needs `stored_jwk`."""
    token = parse(compact)
    token.require_kind(kind)
    if stored_jwk is None or token.issuer.startswith("did:key:"):
        return token.check_as_did_key()
    try:
        key = public_keys.from_jwk(json.loads(stored_jwk))
    except (ValueError, TypeError, RecursionError):
        raise IdentityError("the stored public key is not a JWK") from None
    return token.check(key, "did:web")


def check_head(compact: str, expected: Mapping[str, Any]) -> str:
    """Check the signature on an export's head, and return the did:key that made it."""
    claims = signed_claims(compact, HEAD_TYPE, None)
    if any(claims.get(name) != value for name, value in expected.items()):
        raise IdentityError("it is for other contents")
    return str(claims["iss"])


def signed_claims(compact: str, kind: str, stored_jwk: str | None) -> dict[str, Any]:
    """Check a stored signature, as `check_signature` does, and return its claims."""
    return check_signature(compact, kind, stored_jwk).claims
