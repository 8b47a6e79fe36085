"""Private keys.

They are stored as JWKs, since PEM would need `cryptography`'s serialization package, and
importing that alone would slow every start of the command line.
"""

from collections.abc import Mapping
from typing import Any, Literal, Self

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

from workseal.identity.dids import did_of, jwk_of
from workseal.identity.encodings import from_base64url, to_base64url
from workseal.identity.errors import IdentityError, WrongDid

Curve = Literal["Ed25519", "P-256"]


class Key:
    """A private key, and the DID that names its holder."""

    def __init__(self, private: ed25519.Ed25519PrivateKey | ec.EllipticCurvePrivateKey) -> None:
        self._private = private
        self.did = self.did_key = did_of(private.public_key())  # Publishing changes only `did`.
        self.key_id: str | None = None
        self.algorithm = "Ed25519" if isinstance(private, ed25519.Ed25519PrivateKey) else "ES256"

    def __repr__(self) -> str:
        return f"<Key {self.did}>"

    def published_as(self, key_id: str) -> Self:
        """Return the same key, signing for the did:web whose document lists it as `DID#NAME`."""
        did, _, name = key_id.partition("#")
        if not (did.startswith("did:web:") and name):
            raise IdentityError("a published key's id must be a did:web, then # and a name")
        published = type(self)(self._private)
        published.did, published.key_id = did, key_id
        return published

    @classmethod
    def generate(cls, curve: Curve = "Ed25519") -> Self:
        if curve == "P-256":
            return cls(ec.generate_private_key(ec.SECP256R1()))
        return cls(ed25519.Ed25519PrivateKey.generate())

    @classmethod
    def from_jwk(cls, jwk: Mapping[str, Any]) -> Self:
        """Load a private JWK. If its `kid` is in a did:web, the key signs for that DID.

        Its `did` may be missing, but must not be another's.
        """
        key, key_id = cls._from_secret(jwk), str(jwk.get("kid"))
        if key_id.startswith("did:web:"):
            key = key.published_as(key_id)
        if jwk.get("did", key.did) not in (key.did, key.did_key):
            raise WrongDid(f"its `did` is not that of its key, which is {key.did}")
        return key

    @classmethod
    def _from_secret(cls, jwk: Mapping[str, Any]) -> Self:
        try:
            curve, secret = jwk["crv"], from_base64url(jwk["d"])
            if curve == "Ed25519":
                return cls(ed25519.Ed25519PrivateKey.from_private_bytes(secret))
            if curve == "P-256":
                return cls(ec.derive_private_key(int.from_bytes(secret), ec.SECP256R1()))
        except (KeyError, TypeError, ValueError):
            pass  # The libraries' messages could quote the secret.
        raise IdentityError("the key must be a private JWK on the curve Ed25519 or P-256")

    def public_jwk(self) -> dict[str, str]:
        return jwk_of(self._private.public_key()) | ({"kid": self.key_id} if self.key_id else {})

    def private_jwk(self) -> dict[str, str]:
        """Return a key file's content. It has the DID, so that no reader need work that out."""
        if isinstance(self._private, ed25519.Ed25519PrivateKey):
            secret = self._private.private_bytes_raw()
        else:
            secret = self._private.private_numbers().private_value.to_bytes(32)
        return {"did": self.did, **self.public_jwk(), "d": to_base64url(secret)}

    def sign(self, message: bytes) -> bytes:
        """Return the signature in JWS form, which for ECDSA is r and s side by side, not DER."""
        if isinstance(self._private, ed25519.Ed25519PrivateKey):
            return self._private.sign(message)
        r, s = decode_dss_signature(self._private.sign(message, ec.ECDSA(hashes.SHA256())))
        return r.to_bytes(32) + s.to_bytes(32)
