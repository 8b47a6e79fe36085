"""Codes that stand in for a token in a link.

The server stores the token encrypted with its code, under a hash of that code. The code itself is
stored nowhere, so what is in the database can't be turned back into a token.
"""

import hashlib
import secrets
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet

CODE_SECONDS = 300


def new_code() -> str:
    return secrets.token_urlsafe(32)


def code_id(code: str) -> str:
    return _derived("id", code).hex()


def encrypt(token: str, code: str) -> str:
    return _cipher(code).encrypt(token.encode()).decode()


def decrypt(encrypted: str, code: str) -> str:
    return _cipher(code).decrypt(encrypted).decode()


def _cipher(code: str) -> Fernet:
    return Fernet(urlsafe_b64encode(_derived("key", code)))


def _derived(purpose: str, code: str) -> bytes:
    """A plain hash will do, since a code is 256 random bits."""
    return hashlib.sha256(f"sign-in {purpose} {code}".encode(errors="replace")).digest()
