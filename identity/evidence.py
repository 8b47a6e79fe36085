"""Signatures that are checked long after they were made, with no server and no network."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from joserfc import jwk, jws
from joserfc.errors import JoseError

from workseal.identity import proofs
from workseal.identity.dids import jwk_of, public_key_of
from workseal.identity.encodings import from_base64url
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key

HEAD_TYPE = "workseal-head+jwt"

_ALGORITHMS = {"OKP": "Ed25519", "EC": "ES256", "RSA": "RS256"}
_REGISTRY = jws.JWSRegistry(algorithms=list(_ALGORITHMS.values()))


def sign_head(key: Key, claims: Mapping[str, Any]) -> str:
    return proofs.sign(key, HEAD_TYPE, dict(claims))


def check_head(compact: str, expected: Mapping[str, Any]) -> str:
    """Gives the did:key that signed it."""
    claims = signed_claims(compact, HEAD_TYPE, None)
    if any(claims.get(name) != value for name, value in expected.items()):
        raise IdentityError("it is for other contents")
    return str(claims["iss"])


def signed_claims(compact: str, kind: str, stored_jwk: str | None) -> dict[str, Any]:
    """A did:key is its own key. For any other issuer, the key is the one stored at the time."""
    try:
        header, payload, signature = compact.split(".")
        claims: dict[str, Any] = json.loads(from_base64url(payload))
        issuer = claims["iss"]
        key = _own_key(issuer) if issuer.startswith("did:key:") else _stored_key(stored_jwk or "")
        algorithm = _REGISTRY.get_alg(_ALGORITHMS[key.key_type])
        is_good = algorithm.verify(f"{header}.{payload}".encode(), from_base64url(signature), key)
        is_good = is_good and json.loads(from_base64url(header))["typ"] == kind
    except (JoseError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise IdentityError("it is not a well-formed JWT, or has no key") from None
    if not is_good:
        raise IdentityError("its issuer didn't sign it")
    return claims


@lru_cache(maxsize=4096)
def _own_key(did: str) -> jwk.Key:
    return jwk.import_key({**jwk_of(public_key_of(did))})


@lru_cache(maxsize=4096)
def _stored_key(text: str) -> jwk.Key:
    return jwk.import_key(json.loads(text))
