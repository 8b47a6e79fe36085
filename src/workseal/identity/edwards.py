"""The check on Ed25519 public keys that the libraries leave out.

They accept a point of small order as a key, and under such a key one fixed signature verifies
any message: anybody could speak for that DID. The curve is -x² + y² = 1 + d·x²·y² (RFC 8032).
"""

_P = 2**255 - 19
_D = -121665 * pow(121666, -1, _P) % _P


def is_sound_key(encoded: bytes) -> bool:
    """Whether these 32 bytes spell, in the one canonical way, a point of large order."""
    y = int.from_bytes(encoded, "little") % 2**255  # The top bit is only the sign of x.
    if y >= _P or not _is_square(_x_squared(y)):
        return False
    # The cofactor is 8, so three doublings take a small point to the identity, (0, 1).
    return _doubled(_doubled(_doubled(y))) != 1


def _x_squared(y: int) -> int:
    return (y * y - 1) * pow(_D * y * y + 1, -1, _P) % _P


def _doubled(y: int) -> int:
    xx = _x_squared(y)
    return (y * y + xx) * pow(1 - _D * xx * y * y, -1, _P) % _P


def _is_square(number: int) -> bool:
    return pow(number, (_P - 1) // 2, _P) != _P - 1
