"""Checking that a JWS was signed by the DID that it names as its issuer."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from joserfc import jwk, jws
from joserfc.errors import JoseError
from joserfc.util import urlsafe_b64decode

from workseal.identity.dids import jwk_of, key_id_of, public_key_of
from workseal.identity.errors import IdentityError

_LONGEST = 8192  # Enough for a note signature whose key is 200 escaped characters.

# The key decides the algorithm; the header only has to agree. EdDSA is Ed25519's old name.
_ALGORITHM_NAMES = {"Ed25519": ("Ed25519", "EdDSA"), "P-256": ("ES256",)}
_REGISTRY = jws.JWSRegistry(algorithms=[names[0] for names in _ALGORITHM_NAMES.values()])


@dataclass(frozen=True, slots=True)
class Signed:
    """Claims that `issuer` did sign. Whether they are acceptable is still to be checked."""

    issuer: str
    claims: dict[str, Any]
    verifier: str  # What vouched for the key.
    public_jwk: str


@dataclass(frozen=True, slots=True)
class _IssuerKey:
    key: jwk.Key
    algorithm_names: tuple[str, ...]
    jwk_text: str


def check_signature(compact: str, kind: str) -> Signed:
    """Keys come from the issuer's DID alone: `jwk`, `jku` and `x5u` headers are never read."""
    parsed, claims = _parse(compact)
    header, issuer = parsed.protected, claims.get("iss")
    if header.get("typ") != kind:
        raise IdentityError(f"the typ header must be {kind}")
    if "crit" in header or "b64" in header:
        raise IdentityError("JWS extensions are not supported")
    if not isinstance(issuer, str):
        raise IdentityError("the iss claim must be the signer's DID")

    known = _key_of(issuer)
    if header.get("kid") not in (None, key_id_of(issuer)):
        raise IdentityError("the kid header must name the issuer's key, or be left out")
    if header["alg"] not in known.algorithm_names:
        raise IdentityError(f"the alg header must be {known.algorithm_names[0]} for this key")
    if not _verifies(parsed, known):
        raise IdentityError("the signature is not the issuer's")
    return Signed(issuer, claims, "did:key", known.jwk_text)


def _parse(compact: str) -> tuple[jws.CompactSignature, dict[str, Any]]:
    malformed = IdentityError("it is not a well-formed JWT")
    if len(compact) > _LONGEST:
        raise malformed
    try:
        parsed = jws.extract_compact(compact.encode("ascii"), registry=_REGISTRY)
        claims = json.loads(parsed.payload)
    except (JoseError, ValueError, TypeError, AttributeError, RecursionError):
        # joserfc takes the header for an object, and fails in several ways when it isn't.
        raise malformed from None
    if not isinstance(parsed.protected, dict) or not isinstance(claims, dict):
        raise malformed
    return parsed, claims


def _verifies(parsed: jws.CompactSignature, known: _IssuerKey) -> bool:
    # Not `jws.validate_compact`, which would warn at each use of the name EdDSA.
    algorithm = _REGISTRY.get_alg(known.algorithm_names[0])
    try:
        signature = urlsafe_b64decode(parsed.segments["signature"])
    except ValueError:
        return False
    signed = parsed.segments["header"] + b"." + parsed.segments["payload"]
    return algorithm.verify(signed, signature, known.key)


@lru_cache(maxsize=4096)
def _key_of(did: str) -> _IssuerKey:
    """Cached, since vetting a key costs more than checking a signature with it."""
    members = jwk_of(public_key_of(did))
    return _IssuerKey(
        key=jwk.import_key({**members}),
        algorithm_names=_ALGORITHM_NAMES[members["crv"]],
        jwk_text=json.dumps(members, separators=(",", ":")),
    )
