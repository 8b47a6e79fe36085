"""Signatures that are checked long after they were made, with no server and no network."""

from collections.abc import Mapping
from typing import Any

from workseal.identity import proofs
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key
from workseal.identity.signatures import check_signature

HEAD_TYPE = "workseal-head+jwt"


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
    return check_signature(compact, kind, stored_jwk).claims
