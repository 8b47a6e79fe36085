"""Bytes as text: base64url for JOSE, base58btc for did:key."""

import base64

import base58


def to_base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def from_base64url(text: str) -> bytes:
    """Raises ValueError on anything but base64."""
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)


def to_base58(data: bytes) -> str:
    return base58.b58encode(data).decode()


def from_base58(text: str) -> bytes:
    """Raises ValueError on a character outside the alphabet. Quadratic, so bound the input."""
    if text != text.rstrip():  # The library would drop it, and one key would have many DIDs.
        raise ValueError("base58 has no white space")
    return base58.b58decode(text)
