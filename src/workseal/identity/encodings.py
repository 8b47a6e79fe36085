"""Bytes as text: base64url for JOSE, base58btc for did:key."""

import base64

_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


def to_base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def from_base64url(text: str) -> bytes:
    """Raises ValueError on anything but base64."""
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)


def to_base58(data: bytes) -> str:
    number, digits = int.from_bytes(data), ""
    while number:
        number, digit = divmod(number, 58)
        digits = _BASE58[digit] + digits
    return "1" * (len(data) - len(data.lstrip(b"\0"))) + digits


def from_base58(text: str) -> bytes:
    """Raises ValueError on a character outside the alphabet. Quadratic, so bound the input."""
    number = 0
    for character in text:
        number = number * 58 + _BASE58.index(character)
    zeros = bytes(len(text) - len(text.lstrip("1")))
    return zeros + number.to_bytes((number.bit_length() + 7) // 8)
