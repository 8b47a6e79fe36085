"""Makes request proofs, tokens and signatures. `credentials` and `signatures` check them.

Each is a compact JWS with a `typ` of its own, so that none can be used as another. They are put
together without a JOSE library, because importing one would slow the command line.
"""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from typing import Any

from workseal.identity.encodings import to_base64url
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key

REQUEST_TYPE = "workseal-request+jwt"
TOKEN_TYPE = "workseal-token+jwt"
NOTE_TYPE = "workseal-note+jwt"
HEAD_TYPE = "workseal-head+jwt"

MAX_REQUEST_SECONDS = 120
MAX_TOKEN_SECONDS = 24 * 60 * 60


def sign_request(key: Key, audience: str, body: bytes) -> str:
    """Make a proof for `Authorization: Proof`. It is good once, for this body at this URL."""
    claims = {"aud": audience, "body": digest(body), "jti": _new_jti()}
    return sign(key, REQUEST_TYPE, claims | _time_claims(MAX_REQUEST_SECONDS // 2))


def sign_token(key: Key, audience: str, ttl_seconds: int = 3600) -> str:
    """Make a token for `Authorization: Bearer`. Its holder acts as the signer until it expires."""
    if not 1 <= ttl_seconds <= MAX_TOKEN_SECONDS:
        raise IdentityError(f"a token must last from 1 to {MAX_TOKEN_SECONDS} seconds")
    return sign(key, TOKEN_TYPE, {"aud": audience} | _time_claims(ttl_seconds))


def sign_note(signer: Key, *, workspace: str, item: str, key: str | None, body: str) -> str:
    """Make a `NoteInput.signature`. It never expires, since it grants no access."""
    claims = note_claims(workspace=workspace, item=item, key=key, body=body)
    return sign(signer, NOTE_TYPE, claims | {"jti": _new_jti()})


def sign_head(key: Key, claims: Mapping[str, Any]) -> str:
    """Sign the head of a log, for the last line of an export."""
    return sign(key, HEAD_TYPE, dict(claims))


def note_claims(*, workspace: str, item: str, key: str | None, body: str) -> dict[str, str | None]:
    # Refusing a lone surrogate is the server's job, and it can name the field.
    hashed = digest(body.encode(errors="surrogatepass"))
    return {"workspace": workspace, "item": item, "key": key, "body": hashed}


def digest(data: bytes) -> str:
    return to_base64url(hashlib.sha256(data).digest())


def sign(key: Key, kind: str, claims: dict[str, Any]) -> str:
    header, payload = {"alg": key.algorithm, "typ": kind}, {"iss": key.did, **claims}
    if key.key_id:
        header["kid"] = key.key_id
    signed = f"{_segment(header)}.{_segment(payload)}"
    return f"{signed}.{to_base64url(key.sign(signed.encode()))}"


def _segment(members: dict[str, Any]) -> str:
    return to_base64url(json.dumps(members, separators=(",", ":")).encode())


def _time_claims(seconds: int) -> dict[str, Any]:
    now = int(time.time())
    return {"iat": now, "exp": now + seconds}


def _new_jti() -> str:
    return to_base64url(os.urandom(16))
