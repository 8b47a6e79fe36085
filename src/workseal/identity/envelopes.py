"""Signs and verifies the DSSE envelopes of checks. A signature's `keyid` is its did:key."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

from workseal.evidence.envelopes import Envelope, Signature
from workseal.evidence.errors import EvidenceError
from workseal.evidence.statements import CheckResult, statement_of
from workseal.identity.dids import public_key_of
from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key


def signed_envelope(result: CheckResult, key: Key | None) -> str:
    """Return a result's envelope as JSON. With no key, it has no signatures."""
    unsigned = Envelope(statement_of(result))
    if key is None:
        return unsigned.to_json()
    sig = key.sign(unsigned.signed_bytes)
    if key.algorithm == "ES256":  # Other DSSE verifiers expect DER.
        sig = encode_dss_signature(int.from_bytes(sig[:32]), int.from_bytes(sig[32:]))
    return Envelope(unsigned.payload, (Signature(key.did_key, sig),)).to_json()


def signer_of(envelope: Envelope) -> str | None:
    """Return the did:key of the first signature, or None if there is none. All must verify."""
    for signature in envelope.signatures:
        try:
            key = public_key_of(signature.keyid)
            if isinstance(key, ed25519.Ed25519PublicKey):
                key.verify(signature.sig, envelope.signed_bytes)
            else:
                key.verify(signature.sig, envelope.signed_bytes, ec.ECDSA(hashes.SHA256()))
        except IdentityError as error:
            raise EvidenceError(f"The envelope's keyid is unusable: {error}.") from None
        except InvalidSignature:
            raise EvidenceError("The envelope's signature is not its key's.") from None
    return envelope.signatures[0].keyid if envelope.signatures else None
