"""Converts between public keys, did:key identifiers and public JWKs."""

from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from workseal.identity.encodings import from_base58, to_base58, to_base64url
from workseal.identity.errors import IdentityError

PublicKey = ed25519.Ed25519PublicKey | ec.EllipticCurvePublicKey

_METHOD = "did:key:"
_BASE58BTC = "z"
_MAX_LENGTH = 64  # The DIDs of both our curves are shorter.
# Multicodec prefixes.
_ED25519 = b"\xed\x01"
_P256 = b"\x80\x24"

_NEUTRAL_POINT = (1).to_bytes(32, "little")  # Ed25519's identity element, (0, 1).


def did_of(key: PublicKey) -> str:
    if isinstance(key, ed25519.Ed25519PublicKey):
        data = _ED25519 + key.public_bytes_raw()
    else:
        point = key.public_numbers()
        data = _P256 + bytes([2 + point.y % 2]) + point.x.to_bytes(32)  # SEC 1, compressed.
    return _METHOD + _BASE58BTC + to_base58(data)


def key_id_of(did: str) -> str:
    """Return the id that a did:key's document gives its one key."""
    return f"{did}#{did.removeprefix(_METHOD)}"


def jwk_of(key: PublicKey) -> dict[str, str]:
    """Return only a JWK's required members, in the order of an RFC 7638 thumbprint."""
    if isinstance(key, ed25519.Ed25519PublicKey):
        return {"crv": "Ed25519", "kty": "OKP", "x": to_base64url(key.public_bytes_raw())}
    point = key.public_numbers()
    x, y = (to_base64url(number.to_bytes(32)) for number in (point.x, point.y))
    return {"crv": "P-256", "kty": "EC", "x": x, "y": y}


def public_key_of(did: str) -> PublicKey:
    if not did.startswith(_METHOD + _BASE58BTC):
        raise IdentityError("the DID must be a did:key, which starts with did:key:z")
    unsupported = IdentityError("the did:key must hold a whole Ed25519 or P-256 public key")
    if len(did) > _MAX_LENGTH:
        raise unsupported
    try:
        data = from_base58(did.removeprefix(_METHOD + _BASE58BTC))
    except ValueError:
        raise IdentityError("the did:key holds a character that base58 doesn't have") from None

    codec, point = data[:2], data[2:]
    if codec == _ED25519 and len(point) == 32:
        if not is_safe_ed25519_key(point):
            raise IdentityError("the did:key is off its curve or of small order: make a new key")
        return ed25519.Ed25519PublicKey.from_public_bytes(point)
    if codec == _P256 and len(point) == 33:
        try:
            return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise IdentityError("the did:key is off its curve: make a new key") from None
    raise unsupported


def check_did(did: str) -> None:
    """Raise IdentityError unless a signature could be checked against this DID."""
    public_key_of(did)


def is_safe_ed25519_key(point: bytes) -> bool:
    """Whether these 32 bytes are the canonical encoding of a point that isn't of small order.

    `cryptography` accepts a key of small order. Under such a key one fixed signature verifies any
    message, so anybody could sign for that DID. libsodium's `is_valid_point` is too strict to use
    instead: it also refuses keys of mixed order, which a workspace may already have enrolled.
    """
    # Imported here, since the command line signs at every start but seldom checks a key.
    from nacl.bindings import crypto_core_ed25519_add as add
    from nacl.exceptions import CryptoError

    try:
        is_canonical = add(point, _NEUTRAL_POINT) == point  # A sum is always canonical.
    except CryptoError:  # It is not on the curve.
        return False
    for _ in range(3):  # The cofactor is 8, so this takes a point of small order to the identity.
        point = add(point, point)
    return is_canonical and point != _NEUTRAL_POINT
