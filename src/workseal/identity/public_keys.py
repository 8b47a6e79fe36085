"""Public keys that are safe to check a signature with, and the algorithms that each may use."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from joserfc import jwk
from joserfc.errors import JoseError
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from workseal.identity.dids import is_safe_ed25519_key, jwk_of, public_key_of
from workseal.identity.encodings import from_base64url
from workseal.identity.errors import IdentityError

# The key decides the algorithm; a header only has to agree.
_ALGORITHMS = {
    ("OKP", "Ed25519"): ("Ed25519",),
    ("EC", "P-256"): ("ES256",),
    ("EC", "P-384"): ("ES384",),
    ("EC", "P-521"): ("ES512",),
    ("RSA", None): ("RS256", "RS384", "RS512"),
}
ALGORITHMS = tuple(name for names in _ALGORITHMS.values() for name in names)

_MEMBERS = {"OKP": ("crv", "kty", "x"), "EC": ("crv", "kty", "x", "y"), "RSA": ("e", "kty", "n")}
_PRIVATE_MEMBERS = {"d", "p", "q", "dp", "dq", "qi", "oth", "k"}
_RSA_BITS = range(2048, 8193)


@dataclass(frozen=True, slots=True)
class VerifyingKey:
    key: jwk.Key
    algorithms: tuple[str, ...]
    jwk_text: str  # The required members alone.
    ed25519: VerifyKey | None = None

    def is_plainly_signed(self, message: bytes, signature: bytes) -> bool:
        """Whether libsodium, which takes half of OpenSSL's time, accepts the signature.

        It refuses some odd signatures that are valid and may have been stored, so after a no the
        caller must ask OpenSSL.
        """
        with suppress(BadSignatureError, ValueError):
            return bool(self.ed25519 and self.ed25519.verify(message, signature))
        return False


def algorithm_named(name: object) -> object:
    """Return an algorithm's current name. EdDSA is Ed25519's old one (RFC 9864)."""
    return "Ed25519" if name == "EdDSA" else name


@lru_cache(maxsize=4096)
def from_did_key(did: str) -> VerifyingKey:
    """Return a did:key's key. This is cached, as checking a key costs more than using it."""
    return _import_key(jwk_of(public_key_of(did)))


def from_jwk(given: Mapping[str, Any]) -> VerifyingKey:
    if not _PRIVATE_MEMBERS.isdisjoint(given):
        raise IdentityError("the key was published with its secret")
    try:
        members = {name: given[name] for name in _MEMBERS[given["kty"]]}
        may_verify = given.get("use", "sig") == "sig" and "verify" in given.get("key_ops", "verify")
        if may_verify and _is_strong(members):
            return _import_key(members, algorithm_named(given.get("alg")))
    except (JoseError, KeyError, TypeError, ValueError):
        pass
    raise IdentityError("the key is malformed, weak, or not for signatures")


def _is_strong(members: Mapping[str, str]) -> bool:
    if members["kty"] == "OKP":
        point = from_base64url(members["x"])
        return len(point) == 32 and is_safe_ed25519_key(point)
    if members["kty"] == "RSA":
        # The upper bounds keep a stranger from choosing how long a check takes.
        n, e = (int.from_bytes(from_base64url(members[name])) for name in "ne")
        return n.bit_length() in _RSA_BITS and 3 <= e < 2**32
    return True  # Importing checks that the point is on its curve.


def _import_key(members: Mapping[str, str], only: object = None) -> VerifyingKey:
    suited = _ALGORITHMS[members["kty"], members.get("crv")]
    algorithms = tuple(name for name in suited if only in (None, name))
    if not algorithms:
        raise IdentityError("the key is for an algorithm that is not supported")
    text = json.dumps(members, separators=(",", ":"))
    key = jwk.import_key({**members})
    quick = VerifyKey(from_base64url(members["x"])) if members["kty"] == "OKP" else None
    return VerifyingKey(key, algorithms, text, quick)
