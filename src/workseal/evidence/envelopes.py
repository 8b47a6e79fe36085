"""DSSE envelopes, which carry a statement with its signatures. `identity` signs and verifies."""

import base64
import json
from dataclasses import dataclass

from workseal.evidence.errors import EvidenceError
from workseal.evidence.statements import CheckResult, json_object, read_statement

PAYLOAD_TYPE = "application/vnd.in-toto+json"
MAX_ENVELOPE = 600_000  # Characters. The fullest statement, all of it escaped, fits.
_MAX_SIGNATURES = 4


@dataclass(frozen=True)
class Signature:
    keyid: str  # Unsigned, so only a hint of which key to try.
    sig: bytes


@dataclass(frozen=True)
class Envelope:
    payload: bytes
    signatures: tuple[Signature, ...] = ()

    @property
    def signed_bytes(self) -> bytes:
        return pae(PAYLOAD_TYPE, self.payload)

    def to_json(self) -> str:
        signatures = [{"keyid": each.keyid, "sig": _encoded(each.sig)} for each in self.signatures]
        envelope = {"payloadType": PAYLOAD_TYPE, "payload": _encoded(self.payload)}
        return json.dumps({**envelope, "signatures": signatures}, separators=(",", ":"))


def pae(payload_type: str, payload: bytes) -> bytes:
    """Return DSSE's pre-authentication encoding: the bytes that a signature covers."""
    kind = payload_type.encode()
    return b"DSSEv1 %d %s %d %s" % (len(kind), kind, len(payload), payload)


def read_envelope(text: str) -> Envelope:
    """Parse an envelope. This doesn't verify its signatures."""
    if len(text) > MAX_ENVELOPE:
        raise EvidenceError(f"The envelope is longer than {MAX_ENVELOPE:,} characters.")
    match json_object(text, "envelope"):
        case {"payloadType": kind, "payload": str(payload), "signatures": list(signatures)}:
            if kind != PAYLOAD_TYPE:
                raise EvidenceError(f"The envelope's payloadType must be {PAYLOAD_TYPE}.")
            if len(signatures) > _MAX_SIGNATURES:
                raise EvidenceError(f"The envelope has more than {_MAX_SIGNATURES} signatures.")
            return Envelope(_decoded(payload), tuple(map(_signature, signatures)))
    raise EvidenceError("The envelope must have a payloadType, a payload and a list of signatures.")


def result_in(text: str) -> CheckResult:
    return read_statement(read_envelope(text).payload)


def _signature(given: object) -> Signature:
    match given:
        case {"sig": str(sig), **rest} if isinstance(keyid := rest.get("keyid") or "", str):
            return Signature(keyid, _decoded(sig))
    raise EvidenceError("Each of the envelope's signatures must have a sig, and text as its keyid.")


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _decoded(text: str) -> bytes:
    """Decode base64 in either alphabet, as DSSE asks."""
    standard = text.replace("-", "+").replace("_", "/") + "=" * (-len(text) % 4)
    try:
        return base64.b64decode(standard, validate=True)
    except ValueError:
        raise EvidenceError("The envelope's payload or a signature is not base64.") from None
