"""The usable keys of a DID document or a JWKS.

A key that we can't use is ignored, as RFC 7517 asks, since it may be meant for someone else.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from workseal.identity import public_keys
from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.public_keys import VerifyingKey

MAX_KEYS = 64  # Checking each key blocks the event loop for a moment.


class Purpose(StrEnum):
    """What a key is used for. Each value is the list in a DID document that must name the key."""

    REQUEST = "authentication"
    NOTE = "assertionMethod"


@dataclass(frozen=True, slots=True)
class KeySet:
    keys: Mapping[str | None, VerifyingKey]  # By id. A JWKS may have one key with none.
    listed: Mapping[Purpose, frozenset[str]] = field(default_factory=dict)


def from_jwks(document: Mapping[str, Any]) -> KeySet:
    if "keys" not in document:
        raise KeysUnavailableError("the JWKS has no list of keys")
    keys = {}
    for entry in _entries(document, "keys"):
        if isinstance(entry, dict) and isinstance(kid := entry.get("kid"), str | None):
            with suppress(IdentityError):
                keys[kid] = public_keys.from_jwk(entry)
    return KeySet(keys)


def from_did_document(document: Mapping[str, Any], did: str) -> KeySet:
    if not isinstance(document.get("id"), str):
        raise KeysUnavailableError("the DID document has no id")
    if document["id"] != did:
        raise IdentityError("the DID document names another DID")

    # A purpose's list holds references to methods, or whole methods that are only for that purpose.
    lists = {name: _entries(document, name) for name in ("verificationMethod", *Purpose)}
    methods = [entry for entries in lists.values() for entry in entries if isinstance(entry, dict)]
    keys: dict[str | None, VerifyingKey] = {}
    for method in methods:
        key_id, key = _id_of(method, did), _key_of(method)
        if not (key and key_id.startswith(f"{did}#") and method.get("controller") == did):
            continue
        if keys.setdefault(key_id, key).jwk_text != key.jwk_text:
            raise KeysUnavailableError("the DID document gives two keys the same id")
    listed = {use: frozenset(_id_of(entry, did) for entry in lists[use]) for use in Purpose}
    return KeySet(keys, listed)


def full_key_id(kid: str, did: str) -> str:
    """Return a key's DID URL. `kid` may be that URL, or its fragment with or without the #."""
    return kid if kid.startswith("did:") else f"{did}#{kid.removeprefix('#')}"


def _id_of(entry: object, did: str) -> str:
    named = entry.get("id") if isinstance(entry, dict) else entry
    return full_key_id(named, did) if isinstance(named, str) else ""


def _key_of(method: Mapping[str, Any]) -> VerifyingKey | None:
    with suppress(IdentityError):
        match method.get("publicKeyJwk"), method.get("publicKeyMultibase"):
            case dict(members), None:
                return public_keys.from_jwk(members)
            case None, str(multibase):
                return public_keys.from_did_key(f"did:key:{multibase}")
    return None


def _entries(document: Mapping[str, Any], name: str) -> list[Any]:
    entries = document.get(name, [])
    if not isinstance(entries, list) or len(entries) > MAX_KEYS:
        raise KeysUnavailableError(f"the key document's {name} must list at most {MAX_KEYS} keys")
    return entries
